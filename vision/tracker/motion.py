"""Cheap questions asked of every frame: has anything changed, is the lens covered, was the camera bumped?"""

from __future__ import annotations

import cv2
import numpy as np

from vision.geometry import Array, Box, Point

_THUMBNAIL_CELLS = 64 * 36
_DARK = 10
_LEAST_DETAIL_SHARE = 0.3
_LEAST_CHANGE, _CHANGE_SHARE = 7, 0.09


def thumbnail(picture: Array, box: Box, columns: int, rows: int) -> Array:
    """Each cell averages four spread samples, which costs little whatever the size of the picture."""
    samples = cv2.resize(box.cut(picture), (2 * columns, 2 * rows), interpolation=cv2.INTER_LINEAR)
    return cv2.resize(cv2.extractChannel(samples, 1), (columns, rows), interpolation=cv2.INTER_AREA)


def changed_cells(before: Array, after: Array) -> Array:
    """Relative to the brightness, so that it works in dim light and a slow drift of exposure counts for little."""
    limit = cv2.convertScaleAbs(cv2.max(before, after), alpha=_CHANGE_SHARE, beta=_LEAST_CHANGE)
    return np.asarray(cv2.absdiff(before, after) > limit)


class Overview:
    """The whole picture at a glance, a few times a second."""

    def __init__(self, picture: Array) -> None:
        self.box = Box.whole(picture)
        self._cell = (self.box.width * self.box.height / _THUMBNAIL_CELLS) ** 0.5
        self._size = max(4, round(self.box.width / self._cell)), max(4, round(self.box.height / self._cell))
        self.now = self._still = thumbnail(picture, self.box, *self._size)
        self.moving: Array = np.zeros(self.now.shape, bool)
        self.covered, self._usual_detail = False, 0.0

    def update(self, picture: Array) -> Point:
        """Returns how far the picture has jumped since it was last still, which is nearly always 0."""
        before, self.now = self.now, thumbnail(picture, self.box, *self._size)
        self.moving = changed_cells(before, self.now)
        brightness = cv2.mean(self.now)[0]
        edges = cv2.Laplacian(cv2.blur(self.now, (2, 2)), cv2.CV_16S)
        detail = cv2.norm(edges, cv2.NORM_L2) / self.now.size**0.5 / (brightness + 20)
        self.covered = brightness < _DARK or (
            detail < _LEAST_DETAIL_SHARE * self._usual_detail and changed_cells(self._still, self.now).mean() > 0.5
        )
        if self.covered or self.moving.mean() > 0.1:
            return 0
        self._usual_detail += (detail - self._usual_detail) * 0.2
        still, self._still = self._still, self.now
        return self._jump(still) if changed_cells(still, self.now).mean() > 0.04 else 0

    def accept_view(self) -> None:
        """A card was read, so this is a table after all."""
        self.covered, self._usual_detail, self._still = False, 0, self.now

    def _jump(self, still: Array) -> Point:
        before, after = (cv2.GaussianBlur(view.astype(np.float32), (3, 3), 0) for view in (still, self.now))
        (across, down), _ = cv2.phaseCorrelate(before - before.mean(), after - after.mean())
        shifted = cv2.warpAffine(
            before, np.array([[1, 0, across], [0, 1, down]]), self._size, None, 1, cv2.BORDER_REFLECT
        )
        explains = np.abs(shifted - after).mean() < 0.55 * np.abs(before - after).mean()
        return complex(across, down) * self._cell if explains else 0
