"""Where the hand that laid a card or took the pile came from, and when one hand hid its card until the next came."""

from __future__ import annotations

import cmath
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import cv2
import numpy as np

from engine.evidence import Surface, angle_between
from vision.geometry import Array
from vision.tracker.motion import changed_cells
from vision.tracker.view import View

_LEAST_AGREEMENT = 0.6
# In square card widths, summed over looks. Fingertips that shift at rest must not pass for a second hand.
_LEAST_AREA, _LEAST_AREA_OF_SECOND = 0.05, 0.25
_REMEMBERED_SECONDS = 4
# Shares of the pile's middle under a hand.
_COVERED, _UNCOVERED = 0.3, 0.15
_SETTLING_SECONDS, _SHORTEST_REST_SECONDS, _LIFTING_SECONDS = 0.1, 0.25, 0.35
_ANOTHER_SEAT = 0.7


class _Trace(NamedTuple):
    t: float
    pull: complex
    area: float

    @classmethod
    def of(cls, view: View, cover: Array) -> _Trace:
        offsets, distances = view.offsets, np.abs(view.offsets) + 1e-6
        weights = cover * (distances > 0.9) * abs(offsets[0, 0] - offsets[0, 1]) ** 2
        return cls(view.t, complex((weights * offsets / distances).sum()), float(weights.sum()))


def landing(landed: float, now: float) -> tuple[float, float]:
    """The time in which whatever brought a card was on its way in."""
    return landed - 0.2, min(now, landed + 0.05)


def _direction(traces: Iterable[_Trace], start: float, end: float, least_area: float = _LEAST_AREA) -> float | None:
    """None if nothing came, or if things came from several sides."""
    traces = [trace for trace in traces if start <= trace.t <= end]
    pull, area = sum(trace.pull for trace in traces), sum(trace.area for trace in traces)
    return round(cmath.phase(pull), 3) if area > least_area and abs(pull) > _LEAST_AGREEMENT * area else None


@dataclass
class _Rest:
    """A hand lying on the pile. `others` is what came meanwhile, outside the `cells` that it takes up."""

    start: float
    end: float
    direction: float | None
    view: View
    cells: Array | None = None
    others: deque[_Trace] = field(default_factory=lambda: deque(maxlen=20))


class Handover(NamedTuple):
    """A hand lay on the pile from `t` until a card came from another seat, so it had most likely just played."""

    t: float
    first: float
    second: float
    view: View


class Approaches:
    """Remembers on which side of the pile something was, look by look."""

    def __init__(self) -> None:
        self._traces: deque[_Trace] = deque()
        self._before: View | None = None
        self._rest: _Rest | None = None
        self._uncovered = False

    def note(self, view: View) -> None:
        """Hands count, and so does anything else that moves outside the pile: a tossed card comes with no hand."""
        hand = view.look.surfaces[Surface.HAND] > 0.75
        before, self._before, cover = self._before, view, hand.astype(np.float32)
        if before and before.look.box == view.look.box and before.thumbnail.shape == view.thumbnail.shape:
            cover += 0.5 * changed_cells(before.thumbnail, view.thumbnail)
        else:
            self._rest = None
        self._traces.append(_Trace.of(view, cover))
        while view.t - self._traces[0].t > _REMEMBERED_SECONDS:
            self._traces.popleft()
        self._note_rest(view, hand, cover)

    def direction(self, start: float, end: float) -> float | None:
        return _direction(self._traces, start, end)

    def take_handover(self, landed: float, now: float) -> Handover | None:
        """Call it for each card that has come to rest. A hand that only lifts off its own card is no handover."""
        rest, self._rest, self._uncovered = self._rest, None, False
        if not rest or landed - rest.start < _SHORTEST_REST_SECONDS or landed - rest.end > _LIFTING_SECONDS:
            return None
        first = rest.direction
        second = _direction(rest.others, *landing(landed, now), _LEAST_AREA_OF_SECOND)
        if first is None or second is None or angle_between(first, second) < _ANOTHER_SEAT:
            return None
        return Handover(rest.start, first, second, rest.view)

    def forget_rest(self) -> None:
        """That hand was taking the pile."""
        self._rest, self._uncovered = None, False

    def _note_rest(self, view: View, hand: Array, cover: Array) -> None:
        t, covered, rest = view.t, view.hand_on_middle > _COVERED, self._rest
        if covered and self._uncovered and not (rest and rest.cells is not None and t - rest.end < _LIFTING_SECONDS):
            rest = self._rest = _Rest(t, t, self.direction(t - 0.2, t), view)
        self._uncovered = not covered and (self._uncovered or view.hand_on_middle < _UNCOVERED)
        if not rest:
            return
        if rest.cells is not None:
            rest.others.append(_Trace.of(view, cover * ~rest.cells))
        elif covered and t - rest.start >= _SETTLING_SECONDS:
            rest.cells, rest.view = cv2.dilate(hand.astype(np.uint8), np.ones((5, 5), np.uint8)) > 0, view
        rest.end = t if covered else rest.end
