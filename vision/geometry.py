"""Boxes and directions in a picture."""

from __future__ import annotations

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
# A point or a direction in the picture is a complex number: x to the right, y down.
Point = complex


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @classmethod
    def whole(cls, picture: Array) -> Box:
        return cls(0, 0, picture.shape[1], picture.shape[0])

    @classmethod
    def around(cls, centre: Point, reach: float) -> Box:
        return cls(round(centre.real - reach), round(centre.imag - reach), round(2 * reach), round(2 * reach))

    def part(self, shares: tuple[float, ...]) -> Box:
        """The box whose x, y, width and height are these shares of this one's size."""
        return Box(*(round(share * side) for share, side in zip(shares, self[2:] * 2, strict=True)))

    def shares(self, whole: Box) -> tuple[float, ...]:
        return tuple(round(value / side, 4) for value, side in zip(self, whole[2:] * 2, strict=True))

    @property
    def centre(self) -> Point:
        return complex(self.x + self.width / 2, self.y + self.height / 2)

    def holds(self, point: Point) -> bool:
        return 0 <= point.real - self.x <= self.width and 0 <= point.imag - self.y <= self.height

    def within(self, outer: Box) -> Box:
        """The overlap, and at least one pixel of `outer`."""
        left = min(max(self.x, outer.x), outer.x + outer.width - 1)
        top = min(max(self.y, outer.y), outer.y + outer.height - 1)
        right = min(self.x + self.width, outer.x + outer.width)
        bottom = min(self.y + self.height, outer.y + outer.height)
        return Box(left, top, max(1, right - left), max(1, bottom - top))

    def cut(self, picture: Array) -> Array:
        x, y, width, height = self.within(Box.whole(picture))
        return picture[y : y + height, x : x + width]


def shrunk(picture: Array, width: int, height: int) -> Array:
    """Halving first keeps thin strokes, at a fraction of the cost of averaging areas at an odd ratio."""
    while picture.shape[1] >= 2 * width and picture.shape[0] >= 2 * height:
        even = picture[: picture.shape[0] & ~1, : picture.shape[1] & ~1]
        picture = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return picture if picture.shape[:2] == (height, width) else cv2.resize(picture, (width, height))


def cell_centres(box: Box, rows: int, columns: int) -> Array:
    across = box.x + (np.arange(columns) + 0.5) * box.width / columns
    down = box.y + (np.arange(rows) + 0.5) * box.height / rows
    return np.asarray(across + 1j * down[:, None], np.complex64)
