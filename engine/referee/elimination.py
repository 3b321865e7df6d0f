"""Fill a reading's blanks from the cards that nobody saw, and score each way of doing it."""

from __future__ import annotations

import heapq
import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from engine.cards import Card
from engine.heap import ALL_CARDS, SCORING_CARDS, Heap, cards_in, with_majority
from engine.referee import habits, odds
from engine.referee.clues import LAST_STAGE
from engine.referee.position import Blank
from engine.referee.search import Reading

_MOST_PARTIAL_FILLINGS = 600


class Filling(NamedTuple):
    """`ways` of filling the blanks that give each side the same `scoring` cards. `options` is a mask per blank."""

    ways: float
    scoring: tuple[int, ...]
    example: tuple[Card, ...]
    options: tuple[int, ...]

    def merged(self, other: Filling) -> Filling:
        options = tuple(mine | theirs for mine, theirs in zip(self.options, other.options, strict=True))
        return Filling(self.ways + other.ways, self.scoring, self.example, options)


@dataclass(slots=True)
class Outcome:
    weight: float
    heaps: tuple[Heap, ...]
    points: tuple[int, ...]
    complete: bool
    reading: Reading
    filling: Filling


@lru_cache(maxsize=256)
def _fillings(unseen: int, blanks: tuple[Blank, ...], first_taker: int, sides: int) -> list[Filling]:
    """What is left when the blanks are filled lay face down in the centre, and went to `first_taker`."""
    partial: dict[tuple[int, tuple[int, ...], int], Filling] = {}
    partial[unseen, (0,) * sides, -1] = Filling(1, (0,) * sides, (), ())
    for place, blank in enumerate(blanks):
        rank_matters = place + 1 < len(blanks) and blanks[place + 1].on_blank
        cards, grown = cards_in(blank.cards & unseen), dict[tuple[int, tuple[int, ...], int], Filling]()
        for (left, scoring, rank_below), filling in partial.items():
            for card in cards:
                bit = 1 << card
                if left & bit and card >> 2 != rank_below:
                    won = scoring
                    if bit & SCORING_CARDS:
                        won = (*scoring[: blank.side], scoring[blank.side] | bit, *scoring[blank.side + 1 :])
                    key = left & ~bit, won, card >> 2 if rank_matters else -1
                    ways = filling.ways * (habits.MATCH_PASSED if bit & blank.passed else 1)
                    longer = Filling(ways, won, (*filling.example, card), (*filling.options, bit))
                    grown[key] = grown[key].merged(longer) if key in grown else longer
        partial = dict(heapq.nlargest(_MOST_PARTIAL_FILLINGS, grown.items(), key=lambda entry: entry[1].ways))
    whole: dict[tuple[int, ...], Filling] = {}
    for (left, scoring, _), filling in partial.items():
        won = tuple(cards | left & SCORING_CARDS * (side == first_taker) for side, cards in enumerate(scoring))
        whole[won] = whole[won].merged(filling) if won in whole else filling._replace(scoring=won)
    return list(whole.values())


def outcomes(reading: Reading, dealer_side: int, unfinished_odds: float) -> list[Outcome]:
    position = reading.position.settled()
    unseen = ALL_CARDS & ~position.used
    if position.stage < LAST_STAGE:
        options = tuple(blank.cards & unseen for blank in position.blanks)
        filling = Filling(math.prod(cards.bit_count() for cards in options), (), (), options)
        points = tuple(heap.points for heap in position.heaps)
        return [
            Outcome(reading.weight * filling.ways * unfinished_odds, position.heaps, points, False, reading, filling)
        ]
    position = position.collected(dealer_side if position.taker is None else position.taker)
    counted, results = with_majority(position.heaps), []
    if len(position.blanks) > odds.MOST_UNSEEN:
        # Filling so many is slow, and the round is a guess in any case.
        fillings = [
            Filling(
                math.factorial(len(position.blanks)),
                (0,) * len(counted),
                (),
                tuple(blank.cards & unseen for blank in position.blanks),
            )
        ]
    else:
        fillings = _fillings(unseen, position.blanks, position.first_taker or 0, len(counted))
    for filling in fillings:
        heaps = tuple(
            heap._replace(scoring=heap.scoring | won) for heap, won in zip(counted, filling.scoring, strict=True)
        )
        points = tuple(heap.points for heap in heaps)
        results.append(Outcome(reading.weight * filling.ways, heaps, points, True, reading, filling))
    return results
