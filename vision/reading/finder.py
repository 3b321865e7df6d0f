"""Run the finder: where the corner indices are, and what kind of surface lies where."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from models.inputs import FINDER_FILE, FINDER_MULTIPLE, FINDER_STRIDE, FOLDER
from vision.geometry import Array, Box, Point, shrunk
from vision.reading.runtime import Network

# Low, because the reader is the better judge of what is an index.
_LEAST_SCORE = 0.12
_MOST_INDICES = 150
_SIZES = 5.0, 34.0


class Found(NamedTuple):
    centre: Point
    down: Point
    score: float


def _gather(scores: Array, centres: Array, downs: Array) -> list[Found]:
    """Average the cells that point at the same index, best first."""
    found, left = list[Found](), np.ones(len(scores), bool)
    for best in np.argsort(-scores):
        if left[best] and len(found) < _MOST_INDICES:
            size = abs(downs[best])
            near = left & (np.abs(centres - centres[best]) < 0.7 * size)
            weights = scores * scores * (near & (np.abs(downs - downs[best]) <= 0.5 * size))
            left &= ~near
            if _SIZES[0] < size < _SIZES[1]:
                weights /= weights.sum()
                found.append(Found(complex(weights @ centres), complex(weights @ downs), float(scores[best])))
    return found


class Finder:
    def __init__(self) -> None:
        self._network = Network(FOLDER / FINDER_FILE)

    def find(self, picture: Array, box: Box, scale: float) -> tuple[list[Found], Array]:
        """`box` must lie within the picture. The indices are in the picture's own pixels."""
        width, height = (max(2, round(side * scale / FINDER_MULTIPLE)) * FINDER_MULTIPLE for side in box[2:])
        maps = self._network(np.ascontiguousarray(shrunk(box.cut(picture), width, height))[None])[0]
        rows, columns = np.nonzero(maps[0] > _LEAST_SCORE)
        scores, rank_x, rank_y, sign_x, sign_y = maps[:5, rows, columns].astype(np.float64)
        ranks, signs = rank_x + 1j * rank_y, sign_x + 1j * sign_y
        found = _gather(scores, (columns + 1j * rows) * FINDER_STRIDE + (ranks + signs) / 2, signs - ranks)

        def stretched(point: Point) -> Point:
            return complex(point.real * box.width / width, point.imag * box.height / height)

        origin = complex(box.x - 0.5, box.y - 0.5)
        return [Found(origin + stretched(c + 0.5 + 0.5j), stretched(d), score) for c, d, score in found], maps[5:]
