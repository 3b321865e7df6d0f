"""Where the hand that laid a card or took the pile came from."""

from __future__ import annotations

import cmath
from collections import deque
from typing import NamedTuple

import numpy as np

from engine.evidence import Surface
from vision.tracker.motion import changed_cells
from vision.tracker.view import View

_LEAST_AGREEMENT = 0.6
_LEAST_AREA = 0.05
_REMEMBERED_SECONDS = 4


class _Trace(NamedTuple):
    t: float
    pull: complex
    area: float


class Approaches:
    """Remembers on which side of the pile something was, look by look."""

    def __init__(self) -> None:
        self._traces: deque[_Trace] = deque()
        self._before: View | None = None

    def note(self, view: View) -> None:
        """Hands count, and so does anything else that moves outside the pile: a tossed card comes with no hand."""
        t, offsets, cover = view.t, view.offsets, (view.look.surfaces[Surface.HAND] > 0.75).astype(np.float32)
        before, self._before = self._before, view
        if before and before.look.box == view.look.box and before.thumbnail.shape == view.thumbnail.shape:
            cover += 0.5 * changed_cells(before.thumbnail, view.thumbnail)
        distances = np.abs(offsets) + 1e-6
        weights = cover * (distances > 0.9) * abs(offsets[0, 0] - offsets[0, 1]) ** 2
        self._traces.append(_Trace(t, complex((weights * offsets / distances).sum()), float(weights.sum())))
        while t - self._traces[0].t > _REMEMBERED_SECONDS:
            self._traces.popleft()

    def direction(self, start: float, end: float) -> float | None:
        """None if nothing came, or if things came from several sides."""
        traces = [trace for trace in self._traces if start <= trace.t <= end]
        pull, area = sum(trace.pull for trace in traces), sum(trace.area for trace in traces)
        return round(cmath.phase(pull), 3) if area > _LEAST_AREA and abs(pull) > _LEAST_AGREEMENT * area else None
