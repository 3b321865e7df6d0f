"""Draw the stage, redrawing as little as possible."""

from __future__ import annotations

import cmath
import math
from typing import NamedTuple

import cv2
import numpy as np

from datasets.drawing import Array, placement
from datasets.films.layout import seen_through
from datasets.films.props import TABLE_PIXELS, Props
from datasets.films.stage import Kind, Piece, Pose, Stage

_NEARER = 1.45


class _Sighting(NamedTuple):
    piece: Piece
    pose: Pose
    travel: complex


class Painter:
    """Keeps the bare table, the table with all that rests on it, and the last frame."""

    def __init__(self, stage: Stage, props: Props, size: tuple[int, int], shutter: float) -> None:
        self._stage, self._props, self._size, self._shutter = stage, props, size, shutter
        self._to_picture: Array = np.zeros((3, 3))
        self._resting: list[_Sighting] = []
        self._moving: list[_Sighting] = []

    def _aim(self, to_picture: Array) -> None:
        self._to_picture, self._in_sight = to_picture, seen_through(to_picture, self._size)
        height, width = self._props.table.shape[:2]
        matrix = to_picture @ placement(-width / 2 / TABLE_PIXELS, -height / 2 / TABLE_PIXELS, scale=1 / TABLE_PIXELS)
        self._table = cv2.warpPerspective(self._props.table, matrix, self._size, borderMode=cv2.BORDER_REFLECT)
        self._still, self._resting = self._table.copy(), []

    def _draw(self, picture: Array, sightings: list[_Sighting]) -> None:
        for piece, (at, angle, face_up), travel in sightings:
            edge_on = np.diag([max(0.1, abs(math.cos(math.pi * face_up))), 1, 1])
            to_table = placement(at.real, at.imag, angle, _NEARER if piece.kind is Kind.LIFTED_CARD else 1) @ edge_on
            cutout = self._props.cutout(piece, face_up > 0.5)
            cutout.paste(picture, to_table, self._to_picture, self._in_sight, travel * cmath.rect(1, -angle))

    def paint(self, time: float, to_picture: Array) -> Array:
        """The stage at `time`. It is the very same array as before if nothing has changed."""
        resting, moving = [], []
        for piece in self._stage.at(time):
            pose = piece.pose_at(time)
            if piece.kind is Kind.SHADOW:
                moving.append(_Sighting(piece, pose, 0))
            elif piece.kind is Kind.ARM or time < piece.move_at(time).end:
                moving.append(_Sighting(piece, pose, pose.at - piece.pose_at(time - self._shutter).at))
            else:
                resting.append(_Sighting(piece, pose, 0))
        if not np.array_equal(to_picture, self._to_picture):
            self._aim(to_picture)
        elif (resting, moving) == (self._resting, self._moving):
            return self._frame
        if resting[: len(self._resting)] != self._resting:
            self._still, self._resting = self._table.copy(), []
        self._draw(self._still, resting[len(self._resting) :])
        self._frame: Array = self._still.copy()
        self._draw(self._frame, moving)
        self._resting, self._moving = resting, moving
        return self._frame
