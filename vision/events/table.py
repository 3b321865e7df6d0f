"""What each cell of the table shows now, and what it has shown of late."""

from __future__ import annotations

import cmath
import math
from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.evidence import Surface
from vision.observation import MOVING, UNREAD, Index, Observation, Shift
from vision.plane import Plane

Cells = NDArray[Any]
# From a place to what it is called after the camera has moved, or the plane has been found anew.
Move = Callable[[complex], complex]
TABLE = int(Surface.TABLE)
FACE = int(Surface.FACE)
BACK = int(Surface.BACK)
HAND = int(Surface.HAND)
_REMEMBERED_SECONDS = 6
_HANDLED_SECONDS = 1
_RESTING_SECONDS = 0.5
_LEAST_TELLING_SHARE = 0.15
# The ring round a card in which an approach is measured, and what it takes to name its direction.
_RING_INNER_WIDTHS = 0.6
_RING_OUTER_WIDTHS = 2.6
_LEAST_APPROACH_SQUARE_WIDTHS = 0.15
_LEAST_AGREEMENT = 0.58
_CARD_WIDTHS = 0.55
_BEYOND_THE_CARD_WIDTHS = 0.8
_BRINGING_SECONDS = 0.41
_ARM_SECONDS = 0.6
# A camera that has not strayed for so long has come to rest.
_TRAVEL_SECONDS = 5


class Approach(NamedTuple):
    """The side from which things moved in on a place, if they agree, and their area in square card widths."""

    direction: float | None
    area: float


class _Advance(NamedTuple):
    """The cells that something had just moved over."""

    t: float
    cells: Cells


def moved(index: Index, move: Move) -> Index:
    rank, sign = move(index.centre - index.down / 2), move(index.centre + index.down / 2)
    return index._replace(centre=move(index.centre), down=sign - rank)


class TableMap:
    """Cells are numbered row by row. `bare_t`, `back_t` and `moved_t` say when each was last bare, a back or moving.

    Places are on the table's `plane`, so a card is as large wherever it lies. `areas` are the cells' on that plane.
    `passes_for_face` cells were taken for a card while none lay there, as a white patch of a cloth may be.
    `strange` cells came into view since the camera began to travel, so whatever lies there may have lain there long.
    """

    def __init__(self, first: Observation) -> None:
        self.rows, self.columns = map(int, first.cells.shape)
        self.shape = self.rows, self.columns
        self._in_grid = (np.arange(self.columns) + 0.5 + 1j * (np.arange(self.rows)[:, None] + 0.5)).ravel()
        self.lay_on(Plane())
        self.strange = np.zeros(self.places.size, bool)
        self.passes_for_face = np.zeros(self.places.size, bool)
        self._shifted_t = -math.inf
        self.is_travelling = False
        self._bearing: complex = 1
        self.bare_t = np.full(self.places.size, -math.inf)
        self.back_t = np.full(self.places.size, -math.inf)
        self.moved_t = np.full(self.places.size, -math.inf)
        # When things may last have changed without being seen to move.
        self.jumped_t = -math.inf
        self.surfaces = first.surfaces.ravel()
        self.covered: Cells = self.surfaces >= HAND
        self.showing = self.surfaces.tobytes()
        self.on_cards: Cells = (self.surfaces != TABLE) & ~self.covered
        self._advances = deque[_Advance]()

    def lay_on(self, plane: Plane) -> None:
        self.plane = plane
        self.places = plane.to_table(self._in_grid)
        self.areas = plane.stretch / plane.scale_at(self._in_grid) ** 3

    def see(self, seen: Observation) -> None:
        cells = seen.cells.ravel()
        covered_before = self.covered
        self.surfaces = cells & (MOVING - 1)
        moving = cells >= MOVING
        self.covered = self.surfaces >= HAND
        self.showing = self.surfaces.tobytes()
        self.on_cards = (self.surfaces != TABLE) & ~self.covered
        self.bare_t[self.surfaces == TABLE] = seen.t
        self.back_t[self.surfaces == BACK] = seen.t
        self.moved_t[moving] = seen.t
        if self.is_travelling and seen.t - self._shifted_t > _TRAVEL_SECONDS:
            self.is_travelling = False
            self.strange[:] = False
        if len(advanced := np.flatnonzero((self.surfaces == UNREAD) & moving & ~covered_before)):
            self._advances.append(_Advance(seen.t, advanced))
        while self._advances and seen.t - self._advances[0].t > _REMEMBERED_SECONDS:
            self._advances.popleft()

    def note_no_card(self, cells: Cells, t: float) -> None:
        resting = cells[(self.moved_t[cells] < t - _RESTING_SECONDS) & ~self.covered[cells]]
        self.passes_for_face[resting] = self.surfaces[resting] == FACE

    def face_in(self, body: Cells) -> Cells:
        """The cells of a card's `body` that will tell when it has left."""
        showing: Cells = body[self.surfaces[body] != TABLE]
        telling: Cells = showing[~self.passes_for_face[showing]]
        return telling if len(telling) > _LEAST_TELLING_SHARE * len(showing) else showing

    def shift(self, t: float, shift: Shift) -> Move:
        """`shift` is in the grid."""
        origins = shift.undone().turn * self._in_grid + shift.undone().slide
        sources = self._cells_at(origins)
        self.strange = self.strange[sources] | ~self._holds(origins)
        self._shifted_t = t
        self.is_travelling = True
        self._bearing *= shift.turn
        self._advances = deque(_Advance(when, self.shifted(cells, shift)) for when, cells in self._advances)
        self.passes_for_face = self.passes_for_face[sources]
        self.bare_t = self.bare_t[sources]
        self.back_t = self.back_t[sources]
        self.moved_t = self.moved_t[sources]
        self.covered = self.covered[sources]
        return lambda place: self.plane.to_table(shift.of(self.plane.to_grid(place)))

    def shifted(self, cells: Cells, shift: Shift) -> Cells:
        """Those that are still in view."""
        places = shift.turn * self._in_grid[cells] + shift.slide
        return self._cells_at(places[self._holds(places)])

    def _holds(self, places: Cells) -> Cells:
        return np.asarray(
            (places.real >= 0) & (places.imag >= 0) & (places.real < self.columns) & (places.imag < self.rows)
        )

    def _cells_at(self, places: Cells) -> Cells:
        rows = np.clip(places.imag, 0, self.rows - 1)
        columns = np.clip(places.real, 0, self.columns - 1)
        return np.asarray(rows.astype(int) * self.columns + columns.astype(int))

    def cell_at(self, place: complex) -> int:
        place = self.plane.to_grid(place)
        row = min(max(0, int(place.imag)), self.rows - 1)
        column = min(max(0, int(place.real)), self.columns - 1)
        return row * self.columns + column

    def disc(self, centre: complex, radius: float) -> Cells:
        """The cells within `radius` of `centre`; at least one."""
        rows = [centre.imag - radius, centre.imag + radius]
        if not self.plane.is_flat:
            rows = [self.plane.to_grid(centre + radius * corner).imag for corner in (1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j)]
        start = max(0, int(min(rows))) * self.columns
        band = self.places[start : max(0, int(max(rows) + 1)) * self.columns]
        cells = start + np.flatnonzero(np.abs(band - centre) <= radius)
        return cells if len(cells) else np.array([self.cell_at(centre)])

    def share(self, cells: Cells, surface: int) -> float:
        return share(self.surfaces[cells] == surface)

    def handled(self, cells: Cells, t: float) -> Cells:
        """Which of `cells` are covered by something that has moved of late."""
        return np.asarray(self.covered[cells] & (self.moved_t[cells] > t - _HANDLED_SECONDS))

    def depth(self, place: complex) -> float:
        """How far inside the picture's edge a place is."""
        spot = self.plane.to_grid(place)
        inside = min(spot.real, spot.imag, self.columns - spot.real, self.rows - spot.imag) > 0
        edges = 1j * spot.imag, spot.real, self.columns + 1j * spot.imag, spot.real + 1j * self.rows
        distance = min(abs(self.plane.to_table(edge) - place) for edge in edges)
        return float(distance if inside else -distance)

    def approach(self, centre: complex, width: float, start: float, end: float) -> Approach:
        advances = [advance.cells for advance in self._advances if start <= advance.t <= end]
        if not advances:
            return Approach(None, 0)
        return self._pull(np.concatenate(advances), centre, width, _RING_INNER_WIDTHS)

    def side_of_arm(self, centre: complex, width: float, t: float) -> float | None:
        """The side from which a card was brought by `t`: where things moved in until it landed, and an arm now lies."""
        advances = [advance for advance in self._advances if advance.t <= t]
        recent = [advance for advance in advances if advance.t >= t - _BRINGING_SECONDS]
        over_it = np.cumsum([np.sum(abs(self.places[cells] - centre) < _CARD_WIDTHS * width) for _, cells in recent])
        # What moves after it has landed is the arm going back, or dragging the pile.
        landed_t = recent[int(np.searchsorted(over_it, over_it[-1] / 2))].t if over_it.any() else t
        before = [cells for when, cells in advances if landed_t - _BRINGING_SECONDS <= when <= landed_t]
        arm = np.flatnonzero(self.covered & (self.moved_t > t - _ARM_SECONDS))
        return self._pull(np.concatenate([*before, arm]), centre, width, _BEYOND_THE_CARD_WIDTHS).direction

    def is_untouched(self, cells: Cells | int, since: float) -> bool:
        """Whether they have been watched since then, and nothing has moved over any of them."""
        moved_t = self.moved_t[cells]
        return self.jumped_t <= since and moved_t.size > 0 and bool(moved_t.max() <= since)

    def _pull(self, cells: Cells, centre: complex, width: float, inner_widths: float) -> Approach:
        offsets = (self.places[cells] - centre) / width
        distances = np.abs(offsets)
        near = (distances > inner_widths) & (distances < _RING_OUTER_WIDTHS)
        areas = self.areas[cells[near]]
        # Seats keep the directions that they had before the camera turned.
        pull = complex(areas @ (offsets[near] / distances[near])) / self._bearing * abs(self._bearing)
        count = float(areas.sum())
        agreed = count > _LEAST_APPROACH_SQUARE_WIDTHS * width**2 and abs(pull) > _LEAST_AGREEMENT * count
        return Approach(round(cmath.phase(pull), 3) if agreed else None, count / width**2)


def share(flags: Cells) -> float:
    return int(np.count_nonzero(flags)) / max(1, len(flags))
