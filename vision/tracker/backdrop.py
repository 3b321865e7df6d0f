"""Learn what the bare table looks like, for cloths and woods that the finder takes for cards or fingers."""

from __future__ import annotations

from collections import deque
from dataclasses import replace

import cv2
import numpy as np

from engine.evidence import Surface
from vision.geometry import Array, Box
from vision.reading import Look
from vision.tracker.motion import changed_cells, thumbnail
from vision.tracker.site import Site
from vision.tracker.tracks import LEAST_PRESENCE

_CELLS, _MOST_CHANGED = 24, 0.03
_DECEPTIVE = 0.05


def _changes(before: Array, after: Array, box: Box, columns: int, rows: int) -> Array:
    old, new = (thumbnail(picture, box, columns, rows) for picture in (before, after))
    gain = float(np.clip(np.median((new + 4.0) / (old + 4.0)), 0.75, 1.33))
    return changed_cells(cv2.convertScaleAbs(old, alpha=gain), new)


class Backdrop:
    """A view with no index in it that comes back unchanged, after cards have lain there, is the table."""

    def __init__(self, first_picture: Array) -> None:
        self._blank_views = deque([(-np.inf, first_picture)], maxlen=4)
        self._deceptive: Array | None = None

    def corrected(self, t: float, picture: Array, look: Look, site: Site, still: bool, last_card_t: float) -> Look:
        if all(reading.presence < LEAST_PRESENCE for reading in look.readings):
            middle = Box.around(site.centre, 0.7 * site.width)
            since = [
                seen for seen, old in self._blank_views
                if _changes(old, picture, middle, _CELLS, _CELLS).mean() < _MOST_CHANGED
            ]  # fmt: skip
            if still and not since:
                self._blank_views.append((t, picture))
            elif since and min(since) < last_card_t and (still or self._deceptive is None):
                rows, columns = (slice(side // 3, side - side // 3) for side in look.surfaces.shape[1:])
                fooled = (look.surfaces[Surface.TABLE, rows, columns] < 0.5).mean() > _DECEPTIVE
                self._deceptive = picture if fooled else None
        if self._deceptive is None:
            return look
        changes = _changes(self._deceptive, picture, look.box, look.surfaces.shape[2], look.surfaces.shape[1])
        covered = cv2.morphologyEx(changes.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
        return replace(look, surfaces=look.surfaces * covered)
