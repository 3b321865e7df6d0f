"""One round of a record: check it against the rules, and put it as facts for the referee."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from engine.cards import DECK, JACK, Card
from engine.heap_count import HeapCount
from engine.pad import Tally, pad_claims
from engine.record.refusals import IllegalRecord
from engine.record.syntax import Written
from engine.round_facts import Claim, Entered, RoundFacts, Shortage, taker_answer
from engine.rules import CENTRE_CARDS, PLAYS_IN_ROUND, Bluff, Rules, Taking, captures
from engine.verdict import Answer, Topic


@dataclass
class WrittenRound:
    """`up` is None for a round whose cards were not followed. `heaps` and `tallies` are by side."""

    number: int
    line: int
    rules: Rules
    leader: int
    unsure: tuple[Answer, ...] | None = None
    score: Answer | None = None
    up: list[Written] | None = None
    plays: list[Written] = field(default_factory=list)
    missing: list[Written] = field(default_factory=list)
    heaps: dict[int, list[Written]] = field(default_factory=dict)
    tallies: dict[int, Tally] = field(default_factory=dict)

    def refused(self, cause: str, /, **values: object) -> IllegalRecord:
        return IllegalRecord.because(cause, **{"round": self.number, "line": self.line} | values)

    @property
    def _length(self) -> int:
        return PLAYS_IN_ROUND - len(self.missing)

    def facts(self, first_id: int, last: bool) -> RoundFacts:
        """Its cards get ids from `first_id` on. Only the `last` round may be unfinished."""
        if self.score is not None:
            return RoundFacts(claims=(Claim(topic=Topic.SCORE, answers=(self.score,)),), unsure=self.unsure)
        items = () if self.up is None else tuple(self._items(self.up, first_id))
        claims = (*self._slips(first_id + len(self.up or ())), *self._claims())
        facts = RoundFacts(items=items, claims=claims, counts=self._counts(), unsure=self.unsure)
        if self.up is None and not facts.closed:
            raise self.refused("not_counted")
        if not (last or facts.closed or self.unsure is not None) and len(self.plays) < self._length:
            raise self.refused("too_few_plays", count=len(self.plays), most=self._length)
        return facts

    def _items(self, up: list[Written], first_id: int) -> Iterator[Entered]:
        self._check_each_card_once([*up, *self.plays, *self.missing])
        self._check_turned_cards(up)
        if len(self.plays) > self._length:
            raise self.refused("too_many_plays", most=self._length, line=self.plays[self._length].line)
        taking = [*(place < len(up) - 1 for place in range(len(up))), *self._captures(up[-1])]
        below = up[0].card
        for number, (written, takes) in enumerate(zip([*up, *self.plays], taking, strict=True), first_id):
            # Left open where the cards tell, so that correcting one card later cannot contradict the next.
            told = takes if (written.card is None or below is None) and not (written.bluff or written.slipped) else None
            yield Entered(id=number, card=written.card, captures=told, player=written.player, bluff=written.bluff)
            below = written.card

    def _slips(self, first_id: int) -> Iterator[Claim]:
        for number, play in enumerate(self.plays, first_id):
            if play.slipped:
                taking = None if play.taker is None else Taking(self.rules.side_of(play.taker), play.pisti)
                yield Claim(topic=Topic.TAKER, subject=number, answers=(taker_answer(taking),))
        if self.missing:
            shortage = Shortage(len(self.missing), tuple(written.card for written in self.missing if written.card))
            yield Claim(topic=Topic.SHORT, answers=(shortage.answer,))

    def _claims(self) -> tuple[Claim, ...]:
        if all(tally == Tally(pistis=tally.pistis) for tally in self.tallies.values()):
            return tuple(tally.pistis.claim(side) for side, tally in self.tallies.items())
        try:
            tallies = [self.tallies.get(side, Tally()) for side in range(self.rules.sides)]
            return pad_claims(tallies, [written.card for written in self.missing if written.card])
        except ValueError:
            raise self.refused("pad_sum") from None

    def _counts(self) -> tuple[HeapCount, ...]:
        held = [written for heap in self.heaps.values() for written in heap]
        self._check_each_card_once([*held, *self.missing])
        deck = len(DECK) - len(self.missing)
        if len(held) > deck or (len(self.heaps) == self.rules.sides and len(held) < deck):
            raise self.refused("heap_size", line=held[-1].line if held else self.line)
        return tuple(
            HeapCount(side=side, added=tuple(written.card for written in heap if written.card), size=len(heap))
            for side, heap in self.heaps.items()
        )

    def _check_each_card_once(self, cards: Iterable[Written]) -> None:
        lines: dict[Card, int] = {}
        for written in cards:
            if (card := written.card) in lines:
                cause = "card_twice_in_line" if lines[card] == written.line else "card_twice"
                raise self.refused(cause, card=str(card), first=lines[card], line=written.line)
            if card:
                lines[card] = written.line

    def _check_turned_cards(self, up: list[Written]) -> None:
        if not up:
            raise self.refused("nothing_turned")
        *covered, top = up
        if any(written.card and written.card.rank != JACK for written in covered):
            raise self.refused("covered")
        top_is_jack = top.card is not None and top.card.rank == JACK
        if len(covered) + top_is_jack >= CENTRE_CARDS:
            raise self.refused("four_jacks")
        if top_is_jack:
            raise self.refused("jack_on_top")
        if any(written.marked for written in up):
            raise self.refused("turned_marked")

    def _captures(self, turned: Written) -> Iterator[bool]:
        top: Written | None = turned
        lone = False
        for turn, play in enumerate(self.plays):
            if play.bluff:
                self._check_bluff(play, top if lone else None, turn + len(self.missing))
            takes = _takes(play, top)
            if play.marked:
                self._check_marks(play, top, takes)
            yield takes
            top, lone = None if takes else play, top is None

    def _refused_play(self, cause: str, play: Written, /, **values: object) -> IllegalRecord:
        return self.refused(cause, card=str(play.card or "?"), line=play.line, **values)

    def _check_marks(self, play: Written, top: Written | None, takes: bool) -> None:
        for player in (play.player, play.taker):
            if player is not None and player >= self.rules.players:
                raise self._refused_play("no_such_player", play, player=player + 1, count=self.rules.players)
        if play.slipped and not top:
            raise self._refused_play("nothing_to_take", play)
        if play.captures and not top:
            raise self._refused_play("nothing_to_capture", play)
        if play.captures and top and not takes:
            raise self._refused_play("cannot_capture", play, top=str(top.card or "?"))

    def _check_bluff(self, play: Written, lone: Written | None, turn: int) -> None:
        if not self.rules.bluff:
            raise self._refused_play("bluff_rule", play)
        if not lone or not self.rules.pisti_points(JACK, turn):
            raise self._refused_play("bluff_place", play)
        challenged = play.bluff is not Bluff.BELIEVED
        if challenged and play.card and lone.card and (play.card.rank == lone.card.rank) != (play.bluff is Bluff.TRUE):
            raise self._refused_play("bluff_outcome", play, top=str(lone.card), text=play.bluff.name.lower())


def _takes(play: Written, top: Written | None) -> bool:
    """Whether the play captures: by its cards where they tell, and else by its mark."""
    if play.slipped:
        return not play.left
    if play.bluff:
        return play.bluff is not Bluff.FALSE
    if top and play.card and (top.card or play.card.rank == JACK):
        return captures(play.card.rank, (top.card or play.card).rank)
    return top is not None and play.captures
