"""The score pad: a round kept with counters."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from engine.cards import ACE, JACK, SUITS, TEN_OF_DIAMONDS, TWO_OF_CLUBS, Card
from engine.heap import Heap
from engine.round_facts import Claim
from engine.rules import Rules
from engine.values import CARD_VALUES, MAJORITY_POINTS, PISTI_POINTS
from engine.verdict import NOBODY, Topic


class PistiTally(NamedTuple):
    """A side's piştis and won challenges. `ace_pistis` and `jack_pistis` are among `pistis`; `double_pistis` are not.

    A believed bluff is a pişti. A challenge over a card whose pişti is worth 20 counts as two. `jack_pistis` are
    jacks on a lone card of another rank, which need no counter unless they are worth 20.
    """

    pistis: int = 0
    double_pistis: int = 0
    ace_pistis: int = 0
    true_bluffs: int = 0
    caught_bluffs: int = 0
    jack_pistis: int = 0

    @classmethod
    def of(cls, rules: Rules, heap: Heap) -> PistiTally:
        """The counters that give this heap's points from piştis and bluffs."""
        extra = heap.pisti_points - heap.pistis * PISTI_POINTS - heap.double_pistis * rules.jack_pisti
        challenges = product(*(range(count, 2 * count + 1) for count in (heap.true_bluffs, heap.caught_bluffs)))
        true, caught = min(
            challenges, key=lambda won: abs(won[0] * rules.true_bluff + won[1] * rules.false_bluff - heap.bluff_points)
        )
        doubled = extra // PISTI_POINTS
        with_aces = doubled
        if rules.jack_on_any > PISTI_POINTS:
            # A heap does not say which were worth 20, so they are put down to aces as far as those go.
            with_aces = min(doubled, heap.aces // (1 if rules.bluff else 2)) if rules.ace_pisti > PISTI_POINTS else 0
        return cls(heap.pistis, heap.double_pistis, with_aces, true, caught, doubled - with_aces)

    def heap(self, rules: Rules) -> Heap:
        """A heap with these piştis and bluffs, and no cards."""
        points = self.pistis * PISTI_POINTS + self.ace_pistis * (rules.ace_pisti - PISTI_POINTS)
        points += self.jack_pistis * max(0, rules.jack_on_any - PISTI_POINTS)
        return Heap(
            pistis=self.pistis,
            double_pistis=self.double_pistis,
            pisti_points=points + self.double_pistis * rules.jack_pisti,
            true_bluffs=self.true_bluffs,
            caught_bluffs=self.caught_bluffs,
            bluff_points=self.true_bluffs * rules.true_bluff + self.caught_bluffs * rules.false_bluff,
        )

    def claim(self, side: int) -> Claim:
        counters = tuple(self) if self.jack_pistis else self[:-1]
        return Claim(topic=Topic.PISTI_TALLY, subject=side, answers=(counters,))


@dataclass(frozen=True, kw_only=True)
class Tally:
    """One side's counters."""

    aces: int = 0
    jacks: int = 0
    two_of_clubs: bool = False
    ten_of_diamonds: bool = False
    most_cards: bool = False
    pistis: PistiTally = field(default_factory=PistiTally)

    @classmethod
    def of(cls, rules: Rules, heap: Heap) -> Tally:
        """The counters filled in with what was seen."""
        return cls(
            aces=heap.aces,
            jacks=heap.jacks,
            two_of_clubs=heap.holds(TWO_OF_CLUBS),
            ten_of_diamonds=heap.holds(TEN_OF_DIAMONDS),
            most_cards=bool(heap.majority),
            pistis=PistiTally.of(rules, heap),
        )

    def points(self, rules: Rules) -> int:
        singles = TWO_OF_CLUBS.points * self.two_of_clubs + TEN_OF_DIAMONDS.points * self.ten_of_diamonds
        majority = MAJORITY_POINTS * self.most_cards
        ranks = CARD_VALUES["A"] * self.aces + CARD_VALUES["J"] * self.jacks
        return ranks + singles + majority + self.pistis.heap(rules).play_points


def pad_claims(tallies: Sequence[Tally], missing: Collection[Card] = ()) -> tuple[Claim, ...]:
    """What a full pad says, one tally for each side.

    Raises ValueError unless it shares out each scoring card once. Those that are `missing` may be left out.
    """
    aces = [tally.aces for tally in tallies]
    jacks = [tally.jacks for tally in tallies]
    clubs = [side for side, tally in enumerate(tallies) if tally.two_of_clubs] or [NOBODY] * (TWO_OF_CLUBS in missing)
    diamonds = [side for side, tally in enumerate(tallies) if tally.ten_of_diamonds]
    diamonds = diamonds or [NOBODY] * (TEN_OF_DIAMONDS in missing)
    most = [side for side, tally in enumerate(tallies) if tally.most_cards] or [NOBODY]
    ranks_add_up = all(
        0 <= len(SUITS) - sum(counts) <= sum(card.rank == rank for card in missing)
        for rank, counts in ((ACE, aces), (JACK, jacks))
    )
    if not ranks_add_up or (len(clubs), len(diamonds), len(most)) != (1, 1, 1):
        raise ValueError("the sides share four aces, four jacks, one 2♣ and one 10♦, and one at most has most cards")
    if min(*aces, *jacks, *(count for tally in tallies for count in tally.pistis)) < 0:
        raise ValueError("a counter cannot be below zero")
    return (
        *(Claim(topic=Topic.ACES, subject=side, answers=((count,),)) for side, count in enumerate(aces)),
        *(Claim(topic=Topic.JACKS, subject=side, answers=((count,),)) for side, count in enumerate(jacks)),
        Claim(topic=Topic.HOLDER, subject=int(TWO_OF_CLUBS), answers=(tuple(clubs),)),
        Claim(topic=Topic.HOLDER, subject=int(TEN_OF_DIAMONDS), answers=(tuple(diamonds),)),
        Claim(topic=Topic.MAJORITY, answers=(tuple(most),)),
        *(tally.pistis.claim(side) for side, tally in enumerate(tallies)),
    )
