"""How well the rest of the testimony can be explained from each point in a round.

It is a backward pass over (leader's seat, stage, top of the pile), which forgets which cards are used. With it the
search can drop a reading at the moment it goes wrong, rather than thirty plays later.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.cards import DECK
from engine.evidence import Sweep
from engine.heap import ALL_CARDS
from engine.referee import habits, odds
from engine.referee.clues import LAST_STAGE, Clue, Clues, Gap
from engine.referee.moves import CAPTURED, EMPTY, TOPS, TURNING, Move, known_moves, unseen_moves

Table = NDArray[np.float64]
_DRAW = 1 / (len(DECK) - np.arange(LAST_STAGE))[:, None]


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


def _before_play(after: Table, transitions: Table, gap: Gap) -> Table:
    before = np.zeros(after.shape)
    before[:, :-1] = after[:, 1:] @ transitions * _DRAW
    before[:, 0, TURNING] += after[:, 0, TURNING] * transitions[TURNING, TURNING] * _DRAW[0, 0]
    before[..., CAPTURED] *= gap.unswept
    before[:, 1:, TURNING] = 0
    return before


def _before_sweep(after: Table, clue: Clue) -> Table:
    before = after * clue.nothing
    before[..., CAPTURED] = after[..., EMPTY]
    before[:, LAST_STAGE] = after[:, LAST_STAGE, EMPTY, None]
    return before


def look_ahead(clues: Clues) -> list[Outlook]:
    unseen = _transitions(clues, unseen_moves, unseen=True)
    known = [_transitions(clues, lambda top, rank=rank: known_moves(top, rank), False) for rank in range(13)]  # type: ignore[misc]
    seats = (np.arange(clues.leader_seats)[:, None] + np.arange(LAST_STAGE + 1) - 1) % clues.rules.players
    pace = np.array([odds.QUICK_AFTER_DEAL if clues.opens_deal(stage) else 1 for stage in range(LAST_STAGE + 1)])
    after = np.full((clues.leader_seats, LAST_STAGE + 1, TOPS), clues.unfinished)
    after[:, LAST_STAGE] = 1
    after[:, 1:, TURNING] = 0
    outlooks = []
    for clue in reversed(clues.clues):
        if isinstance(clue.item, Sweep):
            after_gap = _before_sweep(after, clue)
        elif clue.offers or clue.any_card:
            offers = (known[card.rank] * weight * (clue.later.share(card) or 1) for card, weight in clue.offers.items())
            both = sum(offers, unseen * clue.any_card)
            after_gap = _before_play(
                after, both.sum(0) if clue.captures is None else both[int(clue.captures)], clue.gap
            )
            after_gap *= (np.array(clue.seat_odds)[seats] * (pace if clue.quick else 1))[..., None]
            after_gap += after * clue.nothing
        else:
            after_gap = after.copy()
        after_gap[:, 0, TURNING] += after[:, 0, TURNING] * clue.before_round
        after_gap[:, LAST_STAGE, EMPTY] += after[:, LAST_STAGE, EMPTY] * clue.after_round
        before_gap = further = after_gap
        missed = unseen[0] * clue.gap.missed + unseen[1] * clue.gap.missed_capturing
        for _ in range(clue.gap.most_missed):
            further = _before_play(further, missed, clue.gap)
            before_gap = before_gap + further
        scale = before_gap.max() or 1
        outlooks.append(Outlook(before_gap / scale, after_gap / scale, after / scale, after.max(2) / scale))
        after = outlooks[-1].before_gap
    return outlooks[::-1]
