"""The score pad: a round kept with counters, and which scores the rules allow."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from engine.cards import TEN_OF_DIAMONDS, TWO_OF_CLUBS
from engine.heap import Heap
from engine.round_facts import Claim
from engine.rules import MAJORITY_POINTS, PISTI_POINTS, PLAYS_IN_ROUND, Rules
from engine.verdict import NOBODY, Topic

CARD_POINTS = 13
# The first capture is never a pişti, and each pişti takes two plays.
_MOST_PISTIS = (PLAYS_IN_ROUND - 1) // 2


class PistiTally(NamedTuple):
    """A side's piştis and won challenges. `ace_pistis` are among `pistis`, and `double_pistis` are not.

    A believed bluff is a pişti. A challenge over a card whose pişti is worth 20 counts as two.
    """

    pistis: int = 0
    double_pistis: int = 0
    ace_pistis: int = 0
    true_bluffs: int = 0
    caught_bluffs: int = 0

    @classmethod
    def of(cls, rules: Rules, heap: Heap) -> PistiTally:
        """The counters that give this heap's points from piştis and bluffs."""
        extra = heap.pisti_points - heap.pistis * PISTI_POINTS - heap.double_pistis * rules.jack_pisti
        challenges = product(*(range(count, 2 * count + 1) for count in (heap.true_bluffs, heap.caught_bluffs)))
        true, caught = min(
            challenges, key=lambda won: abs(won[0] * rules.true_bluff + won[1] * rules.false_bluff - heap.bluff_points)
        )
        return cls(heap.pistis, heap.double_pistis, extra // PISTI_POINTS, true, caught)

    def heap(self, rules: Rules) -> Heap:
        """A heap with these piştis and bluffs, and no cards."""
        points = self.pistis * PISTI_POINTS + self.ace_pistis * (rules.ace_pisti - PISTI_POINTS)
        return Heap(
            pistis=self.pistis,
            double_pistis=self.double_pistis,
            pisti_points=points + self.double_pistis * rules.jack_pisti,
            true_bluffs=self.true_bluffs,
            caught_bluffs=self.caught_bluffs,
            bluff_points=self.true_bluffs * rules.true_bluff + self.caught_bluffs * rules.false_bluff,
        )

    def claim(self, side: int) -> Claim:
        return Claim(topic=Topic.PISTI_TALLY, subject=side, answers=(tuple(self),))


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
        return self.aces + self.jacks + singles + majority + self.pistis.heap(rules).play_points


def pad_claims(tallies: Sequence[Tally]) -> tuple[Claim, ...]:
    """What a full pad says, one tally for each side. Raises ValueError unless it shares out the deck exactly."""
    aces, jacks = [tally.aces for tally in tallies], [tally.jacks for tally in tallies]
    clubs = [side for side, tally in enumerate(tallies) if tally.two_of_clubs]
    diamonds = [side for side, tally in enumerate(tallies) if tally.ten_of_diamonds]
    most = [side for side, tally in enumerate(tallies) if tally.most_cards] or [NOBODY]
    if (sum(aces), sum(jacks), len(clubs), len(diamonds), len(most)) != (4, 4, 1, 1, 1):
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


def _fewest_pistis(rules: Rules, most_points: int) -> dict[int, int]:
    """For each sum up to `most_points` that piştis and bluffs can make, the fewest that make it."""
    multiples = {1, rules.jack_pisti // PISTI_POINTS, rules.ace_pisti // PISTI_POINTS}
    amounts = (PISTI_POINTS, rules.true_bluff, rules.false_bluff) if rules.bluff else (PISTI_POINTS,)
    fewest, latest = {0: 0}, {0}
    for count in range(1, _MOST_PISTIS + 1):
        sums = {total + amount * multiple for total in latest for amount in amounts for multiple in multiples}
        latest = {total for total in sums if total <= most_points and total not in fewest}
        fewest |= dict.fromkeys(latest, count)
    return fewest


def is_possible(rules: Rules, points: Sequence[int]) -> bool:
    """Whether a round can give these points: 13 from the cards, 3 or 0 for the majority, and the rest from piştis."""
    if len(points) != rules.sides or min(points) < 0:
        return False
    fewest, whole = _fewest_pistis(rules, max(points)), CARD_POINTS + MAJORITY_POINTS
    # Four jacks and four aces make at most two piştis each; only a bluff gets more out of them.
    doubled = 2 * (rules.jack_pisti > PISTI_POINTS) + 2 * (rules.ace_pisti > PISTI_POINTS)
    ways = ([cards for cards in range(whole + 1) if total - cards in fewest] for total in points)
    for from_cards in product(*ways):
        from_play = [total - cards for total, cards in zip(points, from_cards, strict=True)]
        few_enough = sum(fewest[total] for total in from_play) <= _MOST_PISTIS
        few_enough &= rules.bluff or sum(from_play) <= (_MOST_PISTIS + doubled) * PISTI_POINTS
        if few_enough and sum(from_cards) in (CARD_POINTS, whole):
            return True
    return False
