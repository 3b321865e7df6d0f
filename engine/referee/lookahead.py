"""How well the rest of the facts can be explained from each point in a round.

It is a backward pass over (leader's seat, stage, top of the pile), which forgets which cards are used. With it the
search can drop a reading at the moment it goes wrong, rather than thirty plays later.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from engine.cards import DECK
from engine.evidence import Sweep
from engine.heap import ALL_CARDS
from engine.referee import habits, odds
from engine.referee.clues import LAST_STAGE, Clue, Clues
from engine.referee.moves import CAPTURED, EMPTY, TOPS, TURNING, Move, known_moves, unseen_moves

Table = NDArray[np.float64]


@dataclass(frozen=True)
class Outlook:
    """For one clue, on one scale: from before its gap, from after its gap, and from after the clue.

    `best_top` is the last of these for the best top card, a bound that saves trying each move.
    """

    before_gap: Table
    after_gap: Table
    after_clue: Table
    best_top: Table


def _transitions(clues: Clues, moves: Callable[[int], tuple[Move, ...]], unseen: bool) -> Table:
    """Weights by (captures or not, new top, old top)."""
    table, everything = np.zeros((2, TOPS, TOPS)), clues.unclaimed.count(ALL_CARDS) + 1e-9
    for top in range(TOPS):
        for move in moves(top):
            below = clues.unclaimed.count(move.below) / everything if move.matched not in (None, top) else 1
            table[int(move.captures), move.top, top] += (
                habits.ON_AVERAGE[move.choice] * below * (clues.unclaimed.count(move.cards) if unseen else 1)
            )
    return table


@cache
def _draws(seats: int, unswept: float, too_soon: tuple[int, ...]) -> Table:
    """The chance of any one card, where a card can come at all. At the stages `too_soon`, a deal should come first."""
    draws = np.zeros((seats, LAST_STAGE + 1, TOPS))
    draws[:, :-1] = 1 / (len(DECK) - np.arange(LAST_STAGE))[:, None]
    draws[..., CAPTURED] *= unswept
    draws[:, too_soon] *= odds.QUICK_AFTER_DEAL
    draws[:, 1:, TURNING] = 0
    return draws


def _before_play(after: Table, transitions: Table, draws: Table) -> Table:
    before = np.zeros(after.shape)
    # With seats and stages laid end to end this is one product. What crosses between seats has no draw.
    np.dot(after.reshape(-1, TOPS)[1:], transitions, out=before.reshape(-1, TOPS)[:-1])
    before[:, 0, TURNING] += after[:, 0, TURNING] * transitions[TURNING, TURNING]
    before *= draws
    return before


def _before_sweep(after: Table, clue: Clue, capture_odds: Table) -> Table:
    before = after * clue.nothing
    before[..., CAPTURED] = after[..., EMPTY] * capture_odds
    before[:, LAST_STAGE] = after[:, LAST_STAGE, EMPTY, None]
    return before


def look_ahead(clues: Clues) -> list[Outlook]:
    unseen = _transitions(clues, unseen_moves, unseen=True)
    known = [_transitions(clues, partial(known_moves, rank=rank), unseen=False) for rank in range(13)]
    seats = (np.arange(clues.leader_seats)[:, None] + np.arange(LAST_STAGE + 1) - 1) % clues.rules.players
    deals = tuple(filter(clues.opens_deal, range(LAST_STAGE)))
    after = np.full((clues.leader_seats, LAST_STAGE + 1, TOPS), clues.unfinished)
    after[:, LAST_STAGE] = 1
    after[:, 1:, TURNING] = 0
    outlooks = []
    for clue in reversed(clues.clues):
        draws = _draws(clues.leader_seats, clue.gap.unswept, deals if clue.quick else ())
        if isinstance(clue.item, Sweep):
            after_gap = _before_sweep(after, clue, np.array(clue.seat_odds)[seats - 1])
        elif clue.offers or clue.any_card:
            offers = (known[card.rank] * weight * clue.later.unrivalled(card) for card, weight in clue.offers.items())
            both = sum(offers, unseen * clue.any_card)
            after_gap = _before_play(after, both.sum(0) if clue.captures is None else both[int(clue.captures)], draws)
            after_gap *= np.array(clue.seat_odds)[seats, None]
            after_gap += after * clue.nothing
        else:
            after_gap = after.copy()
        after_gap[:, 0, TURNING] += after[:, 0, TURNING] * clue.before_round
        after_gap[:, LAST_STAGE, EMPTY] += after[:, LAST_STAGE, EMPTY] * clue.after_round
        before_gap = further = after_gap
        missed = unseen[0] * clue.gap.missed + unseen[1] * clue.gap.missed_capturing
        for _ in range(clue.gap.most_missed):
            further = _before_play(further, missed, draws)
            before_gap = before_gap + further
        scale = before_gap.max() or 1
        best_top = np.ascontiguousarray(after.transpose(2, 0, 1)).max(0)
        outlooks.append(Outlook(before_gap / scale, after_gap / scale, after / scale, best_top / scale))
        after = outlooks[-1].before_gap
    return outlooks[::-1]
