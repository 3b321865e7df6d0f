"""The score pad's counters while they are being filled in. What one side gains, another gives up."""

from __future__ import annotations

from enum import StrEnum

from engine.cards import ACE, DECK, JACK, TEN_OF_DIAMONDS, TWO_OF_CLUBS, Card
from engine.heap import RANK_MASKS, Heap, cards_in
from engine.pad import PistiTally, Tally
from engine.rules import Rules
from engine.values import PISTI_POINTS


class Counter(StrEnum):
    ACES = "aces"
    JACKS = "jacks"
    TWO_OF_CLUBS = "two_of_clubs"
    TEN_OF_DIAMONDS = "ten_of_diamonds"
    MOST_CARDS = "most_cards"
    PISTIS = "pistis"
    ACE_PISTIS = "ace_pistis"
    JACK_PISTIS = "jack_pistis"
    DOUBLE_PISTIS = "double_pistis"
    TRUE_BLUFFS = "true_bluffs"
    CAUGHT_BLUFFS = "caught_bluffs"


IN_DECK = {
    Counter.ACES: 4,
    Counter.JACKS: 4,
    Counter.TWO_OF_CLUBS: 1,
    Counter.TEN_OF_DIAMONDS: 1,
    Counter.MOST_CARDS: 1,
}
"""How many there are of each thing that the sides share out."""
_CARDS_OF = {
    Counter.ACES: cards_in(RANK_MASKS[ACE]),
    Counter.JACKS: cards_in(RANK_MASKS[JACK]),
    Counter.TWO_OF_CLUBS: [TWO_OF_CLUBS],
    Counter.TEN_OF_DIAMONDS: [TEN_OF_DIAMONDS],
}
_MOST_PISTIS = 23


def counters(rules: Rules) -> list[Counter]:
    """Those that these rules use."""
    used = {
        Counter.ACE_PISTIS: rules.ace_pisti != PISTI_POINTS,
        Counter.JACK_PISTIS: rules.jack_on_any > PISTI_POINTS,
        Counter.TRUE_BLUFFS: rules.bluff,
        Counter.CAUGHT_BLUFFS: rules.bluff,
    }
    return [counter for counter in Counter if used.get(counter, True)]


def _counts(tally: Tally) -> dict[Counter, int]:
    shared = {counter: int(getattr(tally, counter)) for counter in IN_DECK}
    made = {Counter(name): count for name, count in tally.pistis._asdict().items()}
    return shared | made | {Counter.PISTIS: tally.pistis.pistis - tally.pistis.ace_pistis - tally.pistis.jack_pistis}


class Tallies:
    """Starts from what was seen in `heaps`. Cards that were not seen belong to nobody until a person says."""

    def __init__(self, rules: Rules, heaps: tuple[Heap, ...] = (), missing: tuple[Card, ...] = ()) -> None:
        self.missing = missing
        seen = [_counts(Tally.of(rules, heap)) for heap in heaps or (Heap(),) * rules.sides]
        self.counts = {counter: [side[counter] for side in seen] for counter in Counter}
        sizes = [heap.cards for heap in heaps]
        self.tied = sum(sizes) == len(DECK) - len(missing) and sizes.count(max(sizes)) > 1
        # The side that was set longest ago, or never, is the one that follows.
        self._followers = {counter: list(reversed(range(rules.sides))) for counter in IN_DECK}

    def in_deck(self, counter: Counter) -> int:
        """How many there are to share out, without those that are `missing`."""
        return IN_DECK[counter] - sum(card in _CARDS_OF.get(counter, ()) for card in self.missing)

    def toggle_missing(self, card: Card) -> None:
        """Whoever was given the card only because the rest must be somewhere, loses it."""
        self.missing = tuple(sorted({*self.missing} ^ {card}))
        for counter in _CARDS_OF:
            counts = self.counts[counter]
            for side in self._followers[counter]:
                counts[side] -= min(counts[side], max(0, sum(counts) - self.in_deck(counter)))

    def set(self, counter: Counter, side: int, count: int) -> None:
        counts = self.counts[counter]
        counts[side] = max(0, min(count, self.in_deck(counter) if counter in IN_DECK else _MOST_PISTIS))
        if counter not in IN_DECK:
            return
        others = [other for other in self._followers[counter] if other != side]
        self._followers[counter] = [*others, side]
        for other in others:
            counts[other] = max(0, counts[other] + self.in_deck(counter) - sum(counts))
        self.tied &= counter is not Counter.MOST_CARDS

    def tie(self) -> None:
        """Nobody has the most cards."""
        self.counts[Counter.MOST_CARDS] = [0] * len(self.counts[Counter.MOST_CARDS])
        self.tied = True

    @property
    def unshared(self) -> list[Counter]:
        """The counters that do not add up yet."""
        short = (counter for counter in IN_DECK if sum(self.counts[counter]) != self.in_deck(counter))
        return [counter for counter in short if not (counter is Counter.MOST_CARDS and self.tied)]

    def of(self, side: int) -> Tally:
        count = {counter: counts[side] for counter, counts in self.counts.items()}
        return Tally(
            aces=count[Counter.ACES],
            jacks=count[Counter.JACKS],
            two_of_clubs=bool(count[Counter.TWO_OF_CLUBS]),
            ten_of_diamonds=bool(count[Counter.TEN_OF_DIAMONDS]),
            most_cards=bool(count[Counter.MOST_CARDS]),
            pistis=PistiTally(
                pistis=count[Counter.PISTIS] + count[Counter.ACE_PISTIS] + count[Counter.JACK_PISTIS],
                double_pistis=count[Counter.DOUBLE_PISTIS],
                ace_pistis=count[Counter.ACE_PISTIS],
                true_bluffs=count[Counter.TRUE_BLUFFS],
                caught_bluffs=count[Counter.CAUGHT_BLUFFS],
                jack_pistis=count[Counter.JACK_PISTIS],
            ),
        )
