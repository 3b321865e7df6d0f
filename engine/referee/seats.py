"""Learn where the players sit from where the hands come from. It is only a hint, since arms cross."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

_FEWEST_HANDS = 8
_MOST_RELIABLE = 0.95


@dataclass(frozen=True)
class Seating:
    """`directions` are in turn order, starting anywhere. `reliability` is how often a hand shows the right seat."""

    directions: tuple[float, ...]
    reliability: float

    def odds(self, direction: float | None) -> tuple[float, ...]:
        """How much likelier than chance this hand is, for each seat."""
        count = len(self.directions)
        if direction is None:
            return (1.0,) * count
        closeness = [math.exp(8 * math.cos(direction - seat)) for seat in self.directions]
        return tuple(self.reliability * count * near / sum(closeness) + 1 - self.reliability for near in closeness)


@lru_cache(maxsize=2)
def learn_seating(directions: tuple[float | None, ...], players: int) -> Seating | None:
    """The seating, from the hands of successive cards. None unless they go round the table clearly."""
    known = np.array([direction is not None for direction in directions])
    if known.sum() < _FEWEST_HANDS:
        return None
    hands = np.exp(1j * np.array([direction for direction in directions if direction is not None]))
    adjacent = np.diff(np.flatnonzero(known)) == 1
    evenly = np.exp(1j * math.tau * (np.arange(4)[:, None] / 4 + np.arange(players)) / players)
    # Starts for seats all round the table, and for players bunched on one side of it.
    starts = [*evenly, *(hands[first : first + players] for first in range(0, len(hands) - players, 12))]
    best, best_share = None, 0.0
    for seats in starts:
        for _ in range(4):
            nearest = np.abs(hands[:, None] - seats).argmin(1)
            sums = hands @ (nearest[:, None] == np.arange(players)) + 1e-6 * seats
            seats = sums / np.abs(sums)
        angles = np.sort(np.angle(seats))
        for order in (angles, angles[::-1]):
            steps = np.diff(np.abs(hands[:, None] - np.exp(1j * order)).argmin(1))[adjacent] % players
            share = (np.sum(steps == 1) + 1) / (len(steps) + 2)
            if share > best_share:
                best, best_share = order, share
    above_chance = (best_share - 1 / players) / (1 - 1 / players)
    if best is None or above_chance < 0.35:
        return None
    # A step takes two right hands, and is also spoilt by a missed card or a phantom.
    return Seating(tuple(best.tolist()), min(float(above_chance) ** 0.3, _MOST_RELIABLE))
