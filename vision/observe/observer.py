"""Take each frame through steadying, change, attention and reading, and say what was seen."""

from __future__ import annotations

import math

import cv2
import numpy as np

from vision.geometry import Array, Box
from vision.observation import GRID_CELLS, SLOW_STEP, UNREAD, Index, Observation, Region, Shift
from vision.observe.attention import Attention, CardSize
from vision.observe.changes import Changes, Window
from vision.observe.steadying import Steadier
from vision.reading import CardReader, Look, Reading

# Pixels of the small frame to a cell, and spots to a cell.
_SMALL, _SPOTS = 4, 2
_SHORTEST_STEP, _IDLE_SECONDS = 0.055, 0.25
_SLOW_ENLARGEMENTS = 1.15, 1.6
_DARK, _LEAST_DETAIL_SHARE = 9, 0.3
_NEW_VIEW_SECONDS, _FLAT_VIEW_SECONDS = 0.35, 3
_MOST_STRAYED = 0.05
_LEAST_PRESENCE, _REMEMBERED_READINGS = 0.25, 40


def _detail(spots: Array) -> float:
    grey = cv2.resize(cv2.extractChannel(spots, 1), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.norm(cv2.Laplacian(grey, cv2.CV_16S), cv2.NORM_L2) / math.sqrt(grey.size) / (cv2.mean(grey)[0] + 20)


def _rounded(place: complex) -> complex:
    return complex(round(place.real, 2), round(place.imag, 2))


class Observer:
    """For frames of one size. `zone` limits where to look, in shares of the picture."""

    def __init__(self, reader: CardReader, picture: Array, zone: tuple[float, ...] | None = None) -> None:
        self._reader, self.box = reader, Box.whole(picture)
        self._cell = math.sqrt(self.box.width * self.box.height / GRID_CELLS)
        self._shape = rows, columns = tuple(max(4, round(side / self._cell)) for side in picture.shape[:2])
        self._stretch = self.box.width / columns, self.box.height / rows
        self._zone = self.box.part(zone) if zone else self.box
        self._allowed = np.zeros((rows * _SPOTS, columns * _SPOTS), bool)
        whole = Box.whole(self._allowed)
        (whole.part(zone) if zone else whole).cut(self._allowed)[:] = True
        self._size, self._attention = CardSize(max(picture.shape[:2])), Attention(self._allowed.shape)
        self._steadier = Steadier()
        self._changes: Changes | None = None
        self._readings: list[Reading] = []
        self._small: Array | None = None
        self._last: Observation | None = None
        self._t = self._differed_t = self._unsettled_t = -math.inf
        self._usual_detail = 0.0

    @property
    def _card_spots(self) -> float:
        return self._size.width / self._cell * _SPOTS

    def to_pixels(self) -> Shift:
        """From a place on the table to its place in the latest frame."""
        turn, slide = self._steadier.pose
        return Shift(turn, slide / _SMALL).undone().then(Shift(self._cell))

    def observe(self, t: float, picture: Array) -> Observation | None:
        """None for a frame that follows too closely on the last, or that only repeats it."""
        if t - self._t < _SHORTEST_STEP:
            return None
        step, self._t = 0 if self._small is None else round(t - self._t, 3), t
        small = cv2.resize(picture, (self._shape[1] * _SMALL, self._shape[0] * _SMALL))
        frozen = round(t - step - self._differed_t, 3) if step else 0
        if self._small is None or cv2.norm(small, self._small, cv2.NORM_INF) > 1:
            self._differed_t = t
        before, self._small = self._small, small
        if changes := self._follow(t, small, before):
            looked, indices = self._look_where_due(t, picture, changes, step)
            cells, shift = changes.cells(), None if looked else self._lay_grid_afresh(changes, small)
            seen = Observation(
                round(t, 3), step, changes.cells() if shift else cells, looked, indices, False, frozen, shift
            )
        else:
            seen = Observation(round(t, 3), step, np.full(self._shape, UNREAD, np.uint8), blind=True)
        last = self._last
        news = not last or seen.looked or seen.shift or step >= SLOW_STEP or not np.array_equal(seen.cells, last.cells)
        if last and not news and t - last.t < _IDLE_SECONDS:
            return None
        self._last = seen
        return seen

    def _follow(self, t: float, small: Array, before: Array | None) -> Changes | None:
        """The changes brought up to date, or None while the picture shows no table."""
        if cv2.mean(small[::8, ::8])[1] < _DARK and small.max() < 4 * _DARK:
            self._unsettled_t = t
            return None
        if changes := self._changes:
            spots = self._spots(self._steadier.steadied(t, small))
            if changes.update(t, spots, self._card_spots):
                self._unsettled_t = t
                return changes
            # Another view, a covered lens or a fade. It is taken for the table once it has settled.
            if before is None or abs(math.log((cv2.mean(small)[1] + 1) / (cv2.mean(before)[1] + 1))) > 0.02:
                self._unsettled_t = t
            flat = _detail(spots) < _LEAST_DETAIL_SHARE * self._usual_detail
            if t - self._unsettled_t < (_FLAT_VIEW_SECONDS if flat else _NEW_VIEW_SECONDS):
                return None
            if flat and not self._shows_a_card(t, small):
                return None
        self._steadier = Steadier()
        spots = self._spots(self._steadier.steadied(t, small))
        self._changes, self._usual_detail = Changes(t, spots), _detail(spots)
        return self._changes

    def _shows_a_card(self, t: float, small: Array) -> bool:
        """Whether a view with little in it has anything with sharp edges, which a covered lens has not."""
        self._unsettled_t = t
        grey = cv2.extractChannel(small, 1)
        steps = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        return bool(np.count_nonzero(steps > 12 + 0.25 * cv2.mean(grey)[0]) > 40)

    @staticmethod
    def _spots(small: Array) -> Array:
        return cv2.resize(small, None, fx=_SPOTS / _SMALL, fy=_SPOTS / _SMALL, interpolation=cv2.INTER_AREA)

    def _lay_grid_afresh(self, changes: Changes, small: Array) -> Shift | None:
        if self._steadier.strayed(small) < _MOST_STRAYED:
            return None
        turn, slide = self._steadier.pose.undone()
        changes.shift(Shift(turn, slide * _SPOTS / _SMALL))
        self._steadier = Steadier()
        self._steadier.steadied(self._t, small)
        return Shift(complex(round(turn.real, 5), round(turn.imag, 5)), _rounded(slide / _SMALL))

    def _look_where_due(
        self, t: float, picture: Array, changes: Changes, step: float
    ) -> tuple[tuple[Region, ...], tuple[Index, ...]]:
        if np.count_nonzero(changed := changes.changed & self._allowed) < 3:
            return (), ()
        slow, regions, indices = step >= SLOW_STEP or not step, list[Region](), list[Index]()
        landed, others = (self._allowed, changed) if slow else changes.due(t)
        for window in self._attention.windows(t, landed & self._allowed, others & self._allowed, self._card_spots):
            scales = self._size.scales(t)
            if slow and len(scales) == 1:
                scales = tuple(min(2, scales[0] * enlargement) for enlargement in _SLOW_ENLARGEMENTS)
            box = self._box_of(window)
            self._attention.spend(window, 0 if slow else box.width * box.height * sum(scale**2 for scale in scales))
            readings, shares = self._read(t, picture, box, scales, reuse=not slow)
            found = [self._index(reading) for reading in readings]
            self._accept(t, changes, window, shares, found, slow)
            indices += [index for index in found if not any(map(index.same_place, indices))]
            rows, columns = window
            regions.append(Region(*(edge / _SPOTS for edge in (columns.start, rows.start, columns.stop, rows.stop))))
        return tuple(regions), tuple(indices)

    def _box_of(self, window: Window) -> Box:
        (rows, columns), to_pixels = window, self.to_pixels()
        first = to_pixels.of(complex(columns.start, rows.start) / _SPOTS)
        last = to_pixels.of(complex(columns.stop, rows.stop) / _SPOTS)
        across, down = (stretch / self._cell for stretch in self._stretch)
        size = last - first
        return Box(*map(round, (first.real * across, first.imag * down, size.real * across, size.imag * down)))

    def _read(
        self, t: float, picture: Array, box: Box, scales: tuple[float, ...], reuse: bool
    ) -> tuple[list[Reading], Array]:
        """The best reading of each index at any of the scales, and the shares of the surfaces over all of `box`."""
        known = [reading for reading in self._readings if box.holds(reading.centre)] if reuse else []
        looks = [self._reader.look(picture, box, scale, Look(box, known, np.zeros(0))) for scale in scales]
        readings: list[Reading] = []
        for reading in sorted((r for look in looks for r in look.readings), key=lambda reading: -reading.confidence):
            wanted = reading.presence > _LEAST_PRESENCE and self._zone.holds(reading.centre)
            if wanted and not any(abs(reading.centre - other.centre) < 0.6 * other.size for other in readings):
                readings.append(reading)
        self._size.learn(t, [reading for reading in readings if reading not in known])
        elsewhere = [reading for reading in self._readings if not box.holds(reading.centre)]
        self._readings = [*readings, *elsewhere][:_REMEMBERED_READINGS]
        best = max(looks, key=lambda look: sum(reading.confidence**4 for reading in look.readings))
        # The camera may have strayed, so that part of the box lies outside the picture.
        inner, (_, rows, columns) = best.box, best.surfaces.shape
        margins = (
            (inner.y - box.y, box.y + box.height - inner.y - inner.height, rows / inner.height),
            (inner.x - box.x, box.x + box.width - inner.x - inner.width, columns / inner.width),
        )
        padding = [(max(0, round(before * per)), max(0, round(after * per))) for before, after, per in margins]
        return readings, best.surfaces if inner == box else np.pad(best.surfaces, [(0, 0), *padding], "edge")

    def _index(self, reading: Reading) -> Index:
        to_table, (across, down) = self.to_pixels().undone(), (self._cell / stretch for stretch in self._stretch)
        best = np.argsort(-reading.likelihoods)[:4].tolist()
        likelihoods = [round(float(reading.likelihoods[card]), 4) for card in best]
        return Index(
            _rounded(to_table.of(complex(reading.centre.real * across, reading.centre.imag * down))),
            _rounded(to_table.turn * reading.down),
            round(reading.presence, 3),
            tuple((card, likelihood) for card, likelihood in zip(best, likelihoods, strict=True) if likelihood > 0.001),
            reading.oriented,
        )

    def _accept(
        self, t: float, changes: Changes, window: Window, shares: Array, found: list[Index], slow: bool
    ) -> None:
        rows, columns = changes.surfaces[window].shape
        near, corner = np.zeros((rows, columns), np.uint8), complex(window[1].start, window[0].start)
        for index in found:
            place, reach = index.centre * _SPOTS - corner, 1.7 * self._card_spots
            cv2.circle(near, (round(place.real), round(place.imag)), round(reach), (1,), -1)
        shares = np.stack([cv2.resize(share, (columns, rows)) for share in shares])
        changes.accept(t, window, shares, near.view(bool), moving_too=slow)
