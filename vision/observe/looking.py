"""Run the networks on the windows that are due."""

from __future__ import annotations

import cv2
import numpy as np

from vision.geometry import Array, Box
from vision.observation import Index, Region, Shift
from vision.observe.attention import Attention, CardSize
from vision.observe.changes import Changes
from vision.observe.grid import SPOTS, Grid, Window, region_of
from vision.reading import CardReader, Look, Reading

_SLOW_ENLARGEMENTS = 1.15, 1.6
_LEAST_PRESENCE, _REMEMBERED_READINGS = 0.25, 40
_NEAR_INDEX = 1.7
_SURE, _MOST_OPINIONS, _CLOSE_UP_SIZE = 0.93, 2, 16


def _spread_over(look: Look, box: Box) -> Array:
    """The look's surfaces over all of `box`, part of which lies outside the picture if the camera has strayed."""
    inner, (_, rows, columns) = look.box, look.surfaces.shape
    margins = (
        (inner.y - box.y, box.y + box.height - inner.y - inner.height, rows / inner.height),
        (inner.x - box.x, box.x + box.width - inner.x - inner.width, columns / inner.width),
    )
    padding = [(max(0, round(before * per)), max(0, round(after * per))) for before, after, per in margins]
    return look.surfaces if inner == box else np.pad(look.surfaces, [(0, 0), *padding], "edge")


class Looker:
    def __init__(self, reader: CardReader, grid: Grid) -> None:
        self._reader, self._grid = reader, grid
        self._size, self._attention = CardSize(max(grid.box.width, grid.box.height)), Attention(grid.allowed.shape)
        self._readings: list[Reading] = []

    @property
    def card_spots(self) -> float:
        return self._size.width / self._grid.cell * SPOTS

    def look(
        self, t: float, picture: Array, pose: Shift, changes: Changes, everywhere: bool
    ) -> tuple[tuple[Region, ...], tuple[Index, ...]]:
        """The regions looked at and the indices in them. To look `everywhere` costs nothing from the budget."""
        grid, regions, indices = self._grid, list[Region](), list[Index]()
        if np.count_nonzero(changes.changed & grid.allowed) < 3:
            return (), ()
        landed, others = (grid.allowed, grid.allowed) if everywhere else changes.due(t)
        due = landed & grid.allowed, others & grid.allowed
        for window in self._attention.windows(t, changes.changed, *due, self.card_spots):
            box, scales = grid.box_of(window, pose), self._size.scales(t)
            if everywhere and len(scales) == 1:
                scales = tuple(min(2, scales[0] * enlargement) for enlargement in _SLOW_ENLARGEMENTS)
            if not everywhere:
                self._attention.spend(window, box.width * box.height * sum(scale**2 for scale in scales))
            readings, shares = self._read(t, picture, box, scales, reuse=not everywhere)
            found = [grid.index_of(reading, pose) for reading in readings]
            size = changes.surfaces[window].shape[::-1]
            shares = np.stack([cv2.resize(share, size) for share in shares])
            changes.accept(t, window, shares, self._near(found, window), moving_too=everywhere)
            indices += [index for index in found if not any(map(index.same_place, indices))]
            regions.append(region_of(window))
        return tuple(regions), tuple(indices)

    def _read(
        self, t: float, picture: Array, box: Box, scales: tuple[float, ...], reuse: bool
    ) -> tuple[list[Reading], Array]:
        """The best reading of each index at any of the scales, and the shares of the surfaces."""
        known = [reading for reading in self._readings if box.holds(reading.centre)] if reuse else []
        looks = [self._reader.look(picture, box, scale, Look(box, known, np.zeros(0))) for scale in scales]
        views = [reading for look in looks for reading in look.readings]
        readings: list[Reading] = []
        views += self._second_opinions(picture, views) if reuse else []
        for reading in sorted(views, key=lambda reading: -reading.confidence):
            wanted = reading.presence > _LEAST_PRESENCE and self._grid.zone.holds(reading.centre)
            if wanted and not any(abs(reading.centre - other.centre) < 0.6 * other.size for other in readings):
                readings.append(reading)
        self._size.learn(t, [reading for reading in readings if reading not in known])
        elsewhere = [reading for reading in self._readings if not box.holds(reading.centre)]
        self._readings = [*readings, *elsewhere][:_REMEMBERED_READINGS]
        best = max(looks, key=lambda look: sum(reading.confidence**4 for reading in look.readings))
        return readings, _spread_over(best, box)

    def _second_opinions(self, picture: Array, views: list[Reading]) -> list[Reading]:
        """New indices that read doubtfully, found again at a larger scale. A slapped card gives no second chance."""
        doubtful = [
            view for view in views
            if view.oriented and view.presence > _LEAST_PRESENCE and view.confidence < _SURE
            and not any(map(view.same_place, self._readings))
        ]  # fmt: skip
        opinions = []
        for view in sorted(doubtful, key=lambda view: -view.confidence)[:_MOST_OPINIONS]:
            look = self._reader.look(picture, Box.around(view.centre, 3 * view.size), _CLOSE_UP_SIZE / view.size)
            opinions += [again for again in look.readings if abs(again.centre - view.centre) < 0.6 * view.size]
        return opinions

    def _near(self, found: list[Index], window: Window) -> Array:
        """The window's spots that a card with one of these indices could cover."""
        rows, columns = window
        near = np.zeros((rows.stop - rows.start, columns.stop - columns.start), np.uint8)
        for index in found:
            place = index.centre * SPOTS - complex(columns.start, rows.start)
            cv2.circle(near, (round(place.real), round(place.imag)), round(_NEAR_INDEX * self.card_spots), (1,), -1)
        return near.view(bool)
