"""How well the rest of the facts can be explained from each point in a round.

It is a backward pass over (leader's seat, stage, top of the pile), which forgets which cards are used. With it the
search can drop a history at the moment it goes wrong, rather than thirty plays later.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from engine.cards import DECK, Card
from engine.evidence import Sweep
from engine.heap import ALL_CARDS
from engine.play.moves import CAPTURED, EMPTY, TOPS, TURNING, Way, moves_on
from engine.referee import habits, odds
from engine.referee.clues import Clue, Clues
from engine.rules import Bluff

Table = NDArray[np.float64]
# The card may have been misread, so a capture by a side that does not hold it is not ruled out.
_LEAST_HOLDER_ODDS = 0.003
_LONE_PILES = 0.3


@dataclass(frozen=True)
class Outlook:
    """For one clue, on one scale: from within its gap after each number of misses, from its end, and from after it.

    `best_top` is the last of these for the best top card, a bound that saves trying each move.
    """

    in_gap: list[Table]
    after_gap: Table
    after_clue: Table
    best_top: Table


class _Transitions:
    """The weights of a card's moves by (captures or not, new top, old top), each worked out when first wanted."""

    def __init__(self, clues: Clues) -> None:
        self._free = clues.unclaimed.count
        self._tables: dict[tuple[int | None, Way], Table] = {}

    def of(self, rank: int | None, way: Way = Bluff.NONE) -> Table:
        if (rank, way) not in self._tables:
            table, everything = np.zeros((2, TOPS, TOPS)), self._free(ALL_CARDS) + 1e-9
            for top in range(TOPS):
                for move in moves_on(top, rank, way):
                    below = self._free(move.below) / everything if move.matched not in (None, top) else 1
                    cards = self._free(move.cards) if rank is None else 1
                    table[int(move.captures), move.top, top] += habits.ON_AVERAGE[move.choice] * below * cards
            self._tables[rank, way] = table
        return self._tables[rank, way]

    def at(self, clue: Clue) -> Table:
        """By (new top, old top), over all the cards that the clue may be."""
        both = np.zeros((2, TOPS, TOPS))
        for way, chance in clue.ways.items():
            both += self.of(None, way) * (clue.any_card * chance)
            for card, weight in clue.offers.items():
                both += self.of(card.rank, way) * (weight * chance * clue.free_later.chance_free(card))
        table: Table = both[0] + both[1] if clue.captures is None else both[int(clue.captures)]
        return table


@cache
def _draws(seats: int, last_stage: int, too_soon: tuple[int, ...]) -> Table:
    """The chance of any one card, where a card can come at all. At the stages `too_soon`, a deal should come first."""
    draws = np.zeros((seats, last_stage + 1, TOPS))
    draws[:, :-1] = 1 / (len(DECK) - np.arange(last_stage))[:, None]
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
    before[:, -1] = after[:, -1, EMPTY, None]
    return before


def _after_card(clues: Clues, after: Table, card: Card | None) -> Table:
    """`after`, weighed by what the stock's bottom card and the counts say about when this card was played."""
    if card is not None and card == clues.bottom:
        after = after * np.array([clues.bottom_odds(stage - 1) for stage in range(clues.last_stage + 1)])[:, None]
    if card is not None and (holders := clues.query.holders):
        takers = (clues.query.leader + np.arange(clues.last_stage + 1) - 2) % clues.rules.sides
        after = after.copy()
        after[..., CAPTURED] *= np.array([max(row[card], _LEAST_HOLDER_ODDS) for row in holders.odds])[takers]
    return after


def _in_turn_odds(clues: Clues, clue: Clue) -> Table:
    """For each stage, how well it fits people's word on who played this card and who took the pile."""
    rules = clues.rules
    players = ((clues.query.leader + stage - 1) % rules.players for stage in range(clues.last_stage + 1))
    return np.array([clues.slip_odds(clue, player) for player in players])


def look_ahead(clues: Clues) -> list[Outlook]:
    """One outlook for each clue."""
    transitions = _Transitions(clues)
    last_stage = clues.last_stage
    lying, capturing = transitions.of(None)
    if clues.rules.bluff:
        capturing = capturing + transitions.of(None, Bluff.BELIEVED)[1] * odds.UNSEEN_BLUFF * _LONE_PILES
    missed = cache(lambda chance: lying * chance + capturing * max(chance, odds.MISSED_CAPTURING_PLAY))
    seats = (np.arange(clues.leader_seats)[:, None] + np.arange(last_stage + 1) - 1) % clues.rules.players
    deals = tuple(filter(clues.opens_deal, range(last_stage)))
    after = np.full((clues.leader_seats, last_stage + 1, TOPS), float(clues.unfinished))
    after[:, last_stage] = 1
    after[:, 1:, TURNING] = 0
    outlooks = []
    for clue in reversed(clues.clues):
        draws = _draws(clues.leader_seats, last_stage, deals if clue.quick else ()).copy()
        draws[..., CAPTURED] *= clue.gap.unswept
        if isinstance(clue.item, Sweep):
            after_gap = _before_sweep(after, clue, np.array(clue.seat_odds)[seats - 1])
        elif clue.offers or clue.any_card:
            likeliest = next(iter(clue.offers), None) if clue.player is None and not clue.taking else None
            after_gap = _before_play(_after_card(clues, after, likeliest), transitions.at(clue), draws)
            after_gap *= np.array(clue.seat_odds)[seats, None]
            if clue.player is not None or clue.taking:
                after_gap *= _in_turn_odds(clues, clue)[:, None]
            after_gap += after * clue.nothing
        else:
            after_gap = after.copy()
        after_gap[:, 0, TURNING] += after[:, 0, TURNING] * clue.before_round
        after_gap[:, last_stage, EMPTY] += after[:, last_stage, EMPTY] * clue.after_round
        in_gap = [after_gap]
        for chance in reversed(clue.gap.missed):
            in_gap.append(_before_play(in_gap[-1], missed(chance), draws))
            in_gap[-1] += after_gap
        best_top = np.ascontiguousarray(after.transpose(2, 0, 1)).max(0)
        outlooks.append(Outlook(in_gap[::-1], after_gap, after, best_top))
        after = in_gap[-1] / (in_gap[-1].max() or 1)
    return outlooks[::-1]
