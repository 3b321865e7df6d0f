"""What the camera reports. Evidence that is sent again under the same `id` replaces the earlier report.

`t` is in seconds. A `direction` is where the hand came from, as an angle in the picture, in radians. `trust` is the
probability that the thing happened at all.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import IntEnum

from engine.cards import Card


def angle_between(first: float, second: float) -> float:
    return abs(math.remainder(first - second, math.tau))


class Surface(IntEnum):
    """What the camera sees at a spot on the table."""

    TABLE = 0
    FACE = 1
    BACK = 2
    HAND = 3


@dataclass(frozen=True, kw_only=True, slots=True)
class Arrival:
    """A card landed on the pile.

    `candidates` are likeliest first, and empty if it could not be read. `turned` says that it is the first face on
    face-down cards, which is how a round starts.
    """

    id: int
    t: float
    candidates: tuple[tuple[Card, float], ...] = ()
    trust: float = 1.0
    direction: float | None = None
    turned: bool = False

    @property
    def card(self) -> Card | None:
        return self.candidates[0][0] if self.candidates else None


@dataclass(frozen=True, kw_only=True, slots=True)
class Sweep:
    """The pile left the table."""

    id: int
    t: float
    trust: float = 1.0
    direction: float | None = None


@dataclass(frozen=True, kw_only=True, slots=True)
class Blind:
    """The camera saw nothing for the `seconds` before `t`."""

    id: int
    t: float
    seconds: float


@dataclass(frozen=True, kw_only=True, slots=True)
class Lull:
    """The table has been bare for a while, or the film ended with it bare."""

    id: int
    t: float


Evidence = Arrival | Sweep | Blind | Lull
