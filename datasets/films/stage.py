"""Everything that lies or moves on the table, as a function of time.

A place is a complex number in card widths from the middle of the pile, x to the picture's right and y down it.
"""

from __future__ import annotations

import itertools
import math
from bisect import bisect_right
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple


class Kind(Enum):
    CARD = auto()
    UNREADABLE_CARD = auto()
    LIFTED_CARD = auto()
    PACK = auto()
    GLASS = auto()
    ARM = auto()
    SHADOW = auto()


class Pose(NamedTuple):
    """`face_up` runs from 0 to 1 as a card is turned over. An arm is placed by its fingertips."""

    at: complex
    angle: float = 0
    face_up: float = 0


class Move(NamedTuple):
    start: float
    end: float
    source: Pose
    target: Pose
    layer: int
    abrupt: bool


class Piece:
    """One thing, for as long as it is in sight. `which` is a card's number or an arm's player."""

    def __init__(self, kind: Kind, which: int, time: float, pose: Pose, layers: Iterator[int]) -> None:
        self.kind, self.which, self.appears, self.vanishes = kind, which, time, math.inf
        self._layers = layers
        self._moves = [Move(time, time, pose, pose, next(layers), False)]
        self._starts = [time]

    @property
    def pose(self) -> Pose:
        """Where the moves so far leave it."""
        return self._moves[-1].target

    def move(self, start: float, end: float, target: Pose, *, abrupt: bool = False) -> None:
        """Add a move, which also puts the piece on top. An abrupt one does not slow down before it stops."""
        self._moves.append(Move(start, end, self.pose, target, next(self._layers), abrupt))
        self._starts.append(start)

    def move_at(self, time: float) -> Move:
        return self._moves[max(0, bisect_right(self._starts, time) - 1)]

    def pose_at(self, time: float) -> Pose:
        start, end, source, target, _, abrupt = self.move_at(time)
        if time >= end or time <= start:
            return target if time >= end else source
        share = (time - start) / (end - start)
        share = share if abrupt else share * share * (3 - 2 * share)
        return Pose(
            source.at + share * (target.at - source.at),
            source.angle + share * math.remainder(target.angle - source.angle, math.tau),
            source.face_up + share * (target.face_up - source.face_up),
        )


class Stage:
    def __init__(self) -> None:
        self.pieces: list[Piece] = []
        self._layers = itertools.count()

    def add(self, kind: Kind, time: float, pose: Pose, which: int = 0) -> Piece:
        self.pieces.append(Piece(kind, which, time, pose, self._layers))
        return self.pieces[-1]

    def at(self, time: float) -> list[Piece]:
        """The pieces in sight, bottom first: whatever was moved last is on top, under the arms and the shadows."""
        present = (piece for piece in self.pieces if piece.appears <= time < piece.vanishes)
        return sorted(
            present, key=lambda piece: (piece.kind is Kind.SHADOW, piece.kind is Kind.ARM, piece.move_at(time).layer)
        )
