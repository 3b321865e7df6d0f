"""Take each frame through steadying, change and looking, and say what was seen."""

from __future__ import annotations

import math
from dataclasses import replace

import cv2
import numpy as np

from vision.geometry import Array, Box
from vision.observation import SLOW_STEP, UNREAD, Observation, Shift
from vision.observe.changes import Changes
from vision.observe.grid import SMALL, SPOTS, Grid, rounded
from vision.observe.looking import Looker
from vision.observe.steadying import Steadier
from vision.observe.turning import TurnedFrame, find_again, is_upside_down, turned_back
from vision.reading import CardReader
from vision.sources import Frame

_SHORTEST_STEP, _IDLE_SECONDS = 0.055, 0.25
_GLANCE_SIZE, _GLANCE_LEVELS, _GLANCE_PIXELS = (128, 72), 8, 4
_DARK, _LEAST_DETAIL_SHARE = 9, 0.3
# How long another view must have been steady to be taken for the table, and one with little in it.
_NEW_VIEW_SECONDS, _FLAT_VIEW_SECONDS = 0.35, 3
_MOST_STRAYED = 0.05
# The camera is in a hand once it has moved in this many more frames than it has kept still. A knock is over sooner.
_HAND_HELD_FRAMES = 20


def _spots(small: Array) -> Array:
    return cv2.resize(small, None, fx=SPOTS / SMALL, fy=SPOTS / SMALL, interpolation=cv2.INTER_AREA)


def _detail(spots: Array) -> float:
    grey = cv2.resize(cv2.extractChannel(spots, 1), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.norm(cv2.Laplacian(grey, cv2.CV_16S), cv2.NORM_L2) / math.sqrt(grey.size) / (cv2.mean(grey)[0] + 20)


def _has_sharp_edges(small: Array) -> bool:
    """A card on a plain table has, and a covered lens has not."""
    grey = cv2.extractChannel(small, 1)
    steps = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    return bool(np.count_nonzero(steps > 12 + 0.25 * cv2.mean(grey)[0]) > 40)


def _is_upright(box: Box) -> bool:
    return box.height > box.width


class Observer:
    """`zone` limits where to look, in shares of the picture. `clock` is added to every frame's time."""

    def __init__(self, reader: CardReader, zone: tuple[float, ...] | None = None, clock: float = 0) -> None:
        self._reader, self._zone, self._clock = reader, zone, clock
        self._glance: Array = np.zeros(0)
        self._calm = False
        self._grid: Grid | None = None
        self._steadier = Steadier()
        self._changes: Changes | None = None
        self._small: Array | None = None
        self._last: Observation | None = None
        self._t = self._differed_t = self._unsettled_t = -math.inf
        self._usual_detail = 0.0
        self._restless_frames = 0
        # Frames are turned clockwise by this many quarters, so that the table stays as it was first seen.
        self._quarters = 0
        self._frame_box: Box | None = None
        self._table_frame: TurnedFrame | None = None
        self._bearings_lost = False
        self._zoom = 1.0

    def to_pixels(self) -> Shift:
        """From a place on the table to its place in the latest frame."""
        if not (grid := self._grid):
            return Shift()
        return grid.to_pixels(self._steadier.pose).then(turned_back(grid.box, self._quarters))

    def in_frame(self, zone: tuple[float, ...]) -> tuple[float, ...]:
        """A zone in shares of the grid, in shares of the latest frame, which may have turned."""
        for _ in range(self._quarters):
            x, y, width, height = zone
            zone = y, round(1 - x - width, 4), height, width
        return zone

    def observe(self, frame: Frame) -> Observation | None:
        """None for a frame that follows the last too closely, or that has nothing to add to the last observation."""
        t = frame.t + self._clock
        if t - self._t < _SHORTEST_STEP:
            return None
        step, self._t = round(t - self._t, 3) if self._last else 0, t
        # Most of a frame's cost is spared while nothing stirs, its colours included.
        glance = cv2.resize(frame.grey, _GLANCE_SIZE)
        if self._last and self._calm and t - self._last.t < _IDLE_SECONDS:
            stirred = np.count_nonzero(cv2.absdiff(glance, self._glance) > _GLANCE_LEVELS)
            if stirred < _GLANCE_PIXELS:
                return None
        if self._frame_box and self._frame_box != Box.whole(frame.grey):
            self._take_bearings(frame.picture)
        elif self._last and not self._last.blind and is_upside_down(self._glance, glance):
            self._quarters = (self._quarters + 2) % 4
        self._frame_box = Box.whole(frame.grey)
        seen = self._observe(t, step, frame)
        repeated = self._changes is not None and self._changes.repeated is not None
        self._glance = glance
        self._calm = not (seen.looked or seen.moving.any() or repeated)
        last, eventful = self._last, seen.looked or seen.shift or seen.new_view or step >= SLOW_STEP
        if last and not eventful and t - last.t < _IDLE_SECONDS and np.array_equal(seen.cells, last.cells):
            return None
        self._last = seen
        return seen

    def _take_bearings(self, given: Array) -> None:
        """Find the table as it was in a picture that is unlike the last."""
        if self._table_frame is None:
            return
        same_way_up = self._frame_box and _is_upright(self._frame_box) == _is_upright(Box.whole(given))
        expected = self._quarters if same_way_up else None
        match = find_again(self._table_frame.picture, given, expected)
        self._quarters = match.quarters if match else self._quarters
        self._zoom = match.zoom if match else 1
        self._bearings_lost = not match

    def _observe(self, t: float, step: float, given: Frame) -> Observation:
        frame = TurnedFrame(given, self._quarters)
        if not (grid := self._grid) or grid.box != frame.box:
            grid = self._grid = Grid(frame.box, self._zone)
            self._looker, self._changes, self._small = Looker(self._reader, grid), None, None
        before = self._small
        small = self._small = self._small_copy(frame, grid)
        frozen = round(t - step - self._differed_t, 3) if step else 0
        if before is None or cv2.norm(small, before, cv2.NORM_INF) > 1:
            self._differed_t = t
        known = self._changes
        if not (changes := self._follow(t, small, before)):
            return Observation(round(t, 3), step, np.full((grid.rows, grid.columns), UNREAD, np.uint8), blind=True)
        if known and changes is not known:
            quarters = self._quarters
            self._take_bearings(given.picture)
            if quarters != self._quarters or self._zoom != 1:
                self._grid = None
                return self._observe(t, step, given)
        everywhere = step >= SLOW_STEP or not step
        looked, indices = self._looker.look(t, frame, self._steadier.pose, changes, everywhere)
        shift = None if looked else self._lay_grid_afresh(changes, small)
        if self._zoom != 1:
            shift = Shift(self._zoom, (1 - self._zoom) * complex(grid.columns, grid.rows) / 2)
        seen = Observation(round(t, 3), step, changes.cells(), looked, indices, frozen=max(0, frozen), shift=shift)
        new_view, self._bearings_lost = self._bearings_lost, False
        self._table_frame = frame
        self._zoom = 1
        return replace(seen, new_view=True) if new_view else seen

    def _small_copy(self, frame: TurnedFrame, grid: Grid) -> Array:
        """The quick way skips pixels, which makes a fine pattern flicker under a camera that never keeps still."""
        size = grid.columns * SMALL, grid.rows * SMALL
        if self._restless_frames < _HAND_HELD_FRAMES:
            self._restless_frames = max(0, self._restless_frames + (1 if self._steadier.moved else -1))
            return frame.sampled(*size)
        return cv2.resize(frame.sampled(2 * size[0], 2 * size[1]), size, interpolation=cv2.INTER_AREA)

    def _follow(self, t: float, small: Array, before: Array | None) -> Changes | None:
        """The changes brought up to date, or None while the picture shows no table."""
        if cv2.mean(small[::8, ::8])[1] < _DARK and small.max() < 4 * _DARK:
            self._unsettled_t = t
            return None
        if changes := self._changes:
            spots = _spots(self._steadier.steadied(t, small))
            if changes.update(t, spots, self._looker.card_spots):
                self._unsettled_t = t
                return changes
            if not self._is_new_view(t, spots, small, small if before is None else before):
                return None
        self._steadier = Steadier()
        spots = _spots(self._steadier.steadied(t, small))
        self._changes, self._usual_detail = Changes(t, spots), _detail(spots)
        return self._changes

    def _is_new_view(self, t: float, spots: Array, small: Array, before: Array) -> bool:
        """Whether a picture unlike the table as it was is the table all the same, and no covered lens or fade."""
        if abs(math.log((cv2.mean(small)[1] + 1) / (cv2.mean(before)[1] + 1))) > 0.02:
            self._unsettled_t = t
        if _detail(spots) < _LEAST_DETAIL_SHARE * self._usual_detail:
            return t - self._unsettled_t >= _FLAT_VIEW_SECONDS and _has_sharp_edges(small)
        return t - self._unsettled_t >= _NEW_VIEW_SECONDS

    def _lay_grid_afresh(self, changes: Changes, small: Array) -> Shift | None:
        if self._steadier.strayed(small) < _MOST_STRAYED:
            return None
        turn, slide = self._steadier.pose.undone()
        changes.shift(Shift(turn, slide * SPOTS / SMALL))
        self._steadier = Steadier()
        self._steadier.steadied(self._t, small)
        return Shift(complex(round(turn.real, 5), round(turn.imag, 5)), rounded(slide / SMALL))
