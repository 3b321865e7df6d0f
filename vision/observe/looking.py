"""Run the networks on the windows that are due."""

from __future__ import annotations

import math
from collections import deque
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from engine.evidence import Surface
from vision.geometry import Array, Box
from vision.observation import Index, Region, Shift
from vision.observe.attention import Attention, CardSize
from vision.observe.changes import Changes, grown
from vision.observe.flattening import Flattener
from vision.observe.focus import Focus
from vision.observe.grid import SPOTS, Grid, Window, region_of
from vision.observe.turning import TurnedFrame
from vision.plane import Plane, PlaneFinder
from vision.reading import CardReader, Look, Reading

_SLOW_ENLARGEMENTS = 1.15, 1.6
_LEAST_PRESENCE, _REMEMBERED_READINGS = 0.25, 40
_NEAR_INDEX = 1.7
_SURE, _MOST_OPINIONS, _CLOSE_UP_SIZE = 0.93, 2, 16
# A new face of this many square card widths must show a legible index, or it is looked at more closely.
# One that shows no clear index is looked at again if the picture becomes sharper.
_NEW_FACE_AREA = 0.18
# On another card, little but its ink is new. That is enough while it may be a low camera that makes it hard to read.
_NEW_INK_AREA = 0.05
_LEGIBLE, _CLEAR = 0.8, 0.98
_CLOSER, _CLOSEST_SCALE = 1.7, 2
# Until cards have shown how the camera leans, it may be a phone on the table.
_LOW_DEGREES = 62
# A card's width grows with its nearness, and its depth with the square of that.
_NEARNESS_POWER = 1.5
# A look's scale allows for nearness only within these. A large window has far cards in it too.
_FARTHEST_LOOK, _NEAREST_LOOK = 0.8, 1.25


class _Sight(NamedTuple):
    """One frame, and how the camera had strayed when it was taken."""

    t: float
    picture: Array
    pose: Shift


class _Face(NamedTuple):
    """Where a face has just come to rest, and the confidence of the best index on it."""

    window: Window
    confidence: float


def _spread_over(look: Look, box: Box) -> Array:
    """The look's surfaces over all of `box`, part of which lies outside the picture if the camera has strayed."""
    inner, (_, rows, columns) = look.box, look.surfaces.shape
    margins = (
        (inner.y - box.y, box.y + box.height - inner.y - inner.height, rows / inner.height),
        (inner.x - box.x, box.x + box.width - inner.x - inner.width, columns / inner.width),
    )
    padding = [(max(0, round(before * per)), max(0, round(after * per))) for before, after, per in margins]
    return look.surfaces if inner == box else np.pad(look.surfaces, [(0, 0), *padding], "edge")


def _spot_of(index: Index, window: Window) -> tuple[int, int]:
    """Its column and row in the window."""
    rows, columns = window
    place = index.centre * SPOTS - complex(columns.start, rows.start)
    return round(place.real), round(place.imag)


class Looker:
    def __init__(self, reader: CardReader, grid: Grid) -> None:
        self._reader, self._grid = reader, grid
        self._size, self._attention = CardSize(max(grid.box.width, grid.box.height)), Attention(grid.allowed.shape)
        self._planes = PlaneFinder((grid.rows, grid.columns))
        self._flattener = Flattener(self._planes.plane)
        self._low_flattener = Flattener(Plane.leaning((grid.rows, grid.columns), 1j, _LOW_DEGREES))
        self._focus = Focus()
        self._read_again = False
        self._known = deque[Index](maxlen=_REMEMBERED_READINGS)
        # Readings and sizes are in the pixels of the flattened picture.
        self._readings: list[Reading] = []

    @property
    def card_spots(self) -> float:
        return math.sqrt(self._card.real * self._card.imag)

    @property
    def _card(self) -> complex:
        """A card's width in spots, across and down."""
        return self._flattener.to_picture(1 + 1j) * self._size.width / self._grid.cell * SPOTS

    def look(
        self, t: float, frame: TurnedFrame, pose: Shift, changes: Changes, everywhere: bool
    ) -> tuple[tuple[Region, ...], tuple[Index, ...]]:
        """The regions looked at and the indices in them. To look `everywhere` costs nothing from the budget."""
        grid, regions, indices = self._grid, list[Region](), list[Index]()
        sharper = self._focus.sharper(t, lambda window: grid.box_of(window, pose).cut(frame.picture))
        read_again, self._read_again = self._read_again, False
        if not (sharper or read_again) and np.count_nonzero(changes.changed & grid.allowed) < 3:
            return (), ()
        landed, others = (grid.allowed, grid.allowed) if everywhere else changes.due(t)
        landed, others = landed & grid.allowed, others & grid.allowed
        if sharper:
            landed[sharper] |= ~changes.moving[sharper]
        if read_again:
            landed |= (changes.surfaces == Surface.FACE) & grid.allowed & ~changes.moving
        for window in self._attention.windows(t, changes, landed, others, self._card):
            found = self._look_at(window, _Sight(t, frame.picture, pose), changes, everywhere)
            indices += [index for index in found if not any(map(index.same_place, indices))]
            regions.append(region_of(window))
        if indices and self._planes.learn(indices):
            self._flatten_anew()
        return tuple(regions), tuple(indices)

    def _look_at(self, window: Window, sight: _Sight, changes: Changes, everywhere: bool) -> list[Index]:
        t, picture, pose = sight
        box, scales = self._grid.box_of(window, pose), self._size.scales(t)
        flat, box = self._flattener.drawn(picture, box, self._size.width / 2), self._flattener.box(box)
        nearness = min(max(self._nearness(box.centre), _FARTHEST_LOOK), _NEAREST_LOOK)
        scales = tuple(scale / nearness for scale in scales)
        if everywhere and len(scales) == 1:
            scales = tuple(min(2, scales[0] * enlargement) for enlargement in _SLOW_ENLARGEMENTS)
        if not everywhere:
            self._attention.spend(window, box.width * box.height * sum(scale**2 for scale in scales))
        readings, shares = self._read(t, flat, box, scales, reuse=not everywhere)
        found = self._indices(readings, pose, self._flattener)
        size = changes.surfaces[window].shape[::-1]
        shares = np.stack([cv2.resize(share, size) for share in shares])
        face = None if everywhere else self._new_face(window, changes, shares, found)
        if face and face.confidence < _CLEAR:
            self._focus.await_sharper(t, face.window, self._grid.box_of(face.window, pose).cut(picture))
            closer = self._look_closer(face, sight, scales[0])
            views = sorted([*found, *closer], key=lambda index: -index.confidence)
            found = [view for place, view in enumerate(views) if not any(map(view.same_place, views[:place]))]
            # The card is there, whatever the first look took its paper for.
            paper = changes.new_paper(window) & self._near([i for i in closer if i.confidence > _LEGIBLE], window)
            shares[:, paper] = np.eye(len(shares))[:, Surface.FACE, None]
        changes.accept(t, window, shares, self._near(found, window), moving_too=everywhere)
        self._known.extend(index for index in found if index.confidence > _CLEAR)
        return found

    def _nearness(self, point: complex) -> float:
        """How much larger a card looks at this point of the flattened picture than in its middle."""
        place = self._flattener.to_picture(point) / self._grid.cell
        return float(self._planes.plane.scale_at(place) ** _NEARNESS_POWER)

    def _flatten_anew(self) -> None:
        old, new = self._flattener, Flattener(self._planes.plane)
        if (old.across, old.down) != (new.across, new.down):
            self._size.stretch(math.sqrt(new.stretch / old.stretch))
            self._flattener = new
            self._readings = []
            self._read_again = True

    def _indices(self, readings: list[Reading], pose: Shift, flattener: Flattener) -> list[Index]:
        if flattener.stretch != 1:
            back = flattener.to_picture
            readings = [replace(reading, centre=back(reading.centre), down=back(reading.down)) for reading in readings]
        return [self._grid.index_of(reading, pose) for reading in readings]

    def _is_wanted(self, reading: Reading, flattener: Flattener) -> bool:
        return reading.presence > _LEAST_PRESENCE and self._grid.zone.holds(flattener.to_picture(reading.centre))

    def _new_face(self, window: Window, changes: Changes, shares: Array, found: list[Index]) -> _Face | None:
        face = (shares[Surface.FACE] > 0.5) | (changes.new_paper(window) & (shares[Surface.HAND] < 0.5))
        new = face & changes.changed[window] & ~changes.moving[window]
        area = np.count_nonzero(new) / self.card_spots**2
        if area < _NEW_INK_AREA:
            return None
        near = grown(new, 3)
        fresh = (
            index for index in found if not any(old.card == index.card and old.same_place(index) for old in self._known)
        )
        on_it = [index.confidence for index in fresh if Box(*_spot_of(index, window), 1, 1).cut(near).any()]
        if area < _NEW_FACE_AREA and (self._planes.is_settled or not on_it):
            return None
        x, y, width, height = cv2.boundingRect(grown(near, 5).view(np.uint8))
        top, left = window[0].start + y, window[1].start + x
        return _Face(np.s_[top : top + height, left : left + width], max(on_it, default=0))

    def _look_closer(self, face: _Face, sight: _Sight, scale: float) -> list[Index]:
        """Its print may be smaller than that of the cards so far, or the camera lower than it has seemed."""
        window = face.window
        ways = [(self._flattener, min(_CLOSEST_SCALE, scale * _CLOSER))] if face.confidence < _LEGIBLE else []
        if self._flattener.stretch == 1 and not self._planes.is_settled:
            ways.append((self._low_flattener, scale))
        box, indices = self._grid.box_of(window, sight.pose), list[Index]()
        for flattener, enlargement in ways:
            if self._attention.can_spare(pixels := box.width * box.height * flattener.stretch * enlargement**2):
                self._attention.spend(window, pixels)
                flat = flattener.drawn(sight.picture, box, self._size.width / 2)
                look = self._reader.look(flat, flattener.box(box), enlargement)
                readings = [reading for reading in look.readings if self._is_wanted(reading, flattener)]
                indices += self._indices(readings, sight.pose, flattener)
                if flattener is self._flattener:
                    self._remember(sight.t, [reading for reading in readings if reading.confidence > _LEGIBLE])
        return indices

    def _remember(self, t: float, readings: list[Reading]) -> None:
        self._size.learn(t, readings, self._nearness)
        self._readings = [*readings, *(old for old in self._readings if not any(map(old.same_place, readings)))]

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
            known_place = any(abs(reading.centre - other.centre) < 0.6 * other.size for other in readings)
            if self._is_wanted(reading, self._flattener) and not known_place:
                readings.append(reading)
        self._size.learn(t, [reading for reading in readings if reading not in known], self._nearness)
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
            cv2.circle(near, _spot_of(index, window), round(_NEAR_INDEX * self.card_spots), (1,), -1)
        return near.view(bool)
