"""One round of a record: check it against the rules, and put it as facts for the referee."""

from __future__ import annotations

from dataclasses import dataclass, field

from engine.cards import JACK, Card
from engine.record.syntax import IllegalRecord, Written
from engine.round_facts import Claim, Entered, RoundFacts
from engine.rules import CENTRE_CARDS, PLAYS_IN_ROUND, Rules
from engine.verdict import Answer, Topic


@dataclass
class WrittenRound:
    number: int
    line: int
    leader: int
    unsure: tuple[Answer, ...] | None = None
    score: Answer | None = None
    up: list[Written] = field(default_factory=list)
    plays: list[Written] = field(default_factory=list)

    def facts(self, rules: Rules) -> RoundFacts:
        if self.score is not None:
            return RoundFacts(claims=(Claim(topic=Topic.SCORE, answers=(self.score,)),), unsure=self.unsure)
        self._check_each_card_once()
        self._check_turned_cards()
        if len(self.plays) > PLAYS_IN_ROUND:
            line = self.plays[PLAYS_IN_ROUND].line
            raise IllegalRecord(f"more than {PLAYS_IN_ROUND} plays in round {self.number}, on line {line}")
        captures = [*(place < len(self.up) - 1 for place in range(len(self.up))), *self._captures(rules)]
        items = (
            # Left open where the cards tell, so that correcting one card later cannot contradict the next.
            Entered(id=place, card=card, captures=taking if card is None or below is None else None, player=player)
            for place, ((_, card, _, player), taking, below) in enumerate(
                zip([*self.up, *self.plays], captures, self._cards_below(), strict=True)
            )
        )
        return RoundFacts(items=tuple(items), unsure=self.unsure)

    def _cards_below(self) -> list[Card | None]:
        written = [*self.up, *self.plays]
        return [written[0].card, *(below.card for below in written[:-1])]

    def _check_each_card_once(self) -> None:
        lines: dict[Card, int] = {}
        for line, card, _, _ in (*self.up, *self.plays):
            if card in lines:
                where = f"on line {line}" if lines[card] == line else f"on lines {lines[card]} and {line}"
                raise IllegalRecord(f"{card} appears twice in round {self.number}, {where}")
            if card:
                lines[card] = line

    def _check_turned_cards(self) -> None:
        where = f"on line {self.line}"
        if not self.up:
            raise IllegalRecord(f"up: needs the card that was turned up, {where}")
        *covered, top = self.up
        if any(written.card and written.card.rank != JACK for written in covered):
            raise IllegalRecord(f"only a jack is covered by another turned card, {where}")
        top_is_jack = top.card is not None and top.card.rank == JACK
        if len(covered) + top_is_jack >= CENTRE_CARDS:
            raise IllegalRecord(f"four turned jacks mean a new deal, {where}")
        if top_is_jack:
            raise IllegalRecord(f"a turned jack needs another card turned onto it, {where}")
        if any(written.captures or written.player is not None for written in self.up):
            raise IllegalRecord(f"a turned card is not played and captures nothing, {where}")

    def _captures(self, rules: Rules) -> list[bool]:
        top: Written | None = self.up[-1]
        captures = []
        for play in self.plays:
            name = f"{play.card or '?'} on line {play.line}"
            if play.player is not None and play.player >= rules.players:
                raise IllegalRecord(f"{name} is given to player {play.player + 1}, but {rules.players} are playing")
            takes = top is not None and play.captures
            if top and play.card and (top.card or play.card.rank == JACK):
                takes = play.card.rank in (JACK, top.card and top.card.rank)
            if play.captures and not takes:
                raise IllegalRecord(f"{name} is marked ! but cannot capture {top.card if top else 'an empty table'}")
            captures.append(takes)
            top = None if takes else play
        return captures
