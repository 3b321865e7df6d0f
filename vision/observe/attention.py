"""Choose the windows to look at and the scale to look at them, within a budget."""

from __future__ import annotations

import math
import statistics
from collections import deque
from collections.abc import Callable, Iterator, Sequence

import cv2
import numpy as np

from vision.geometry import Array
from vision.observe.changes import Changes
from vision.observe.grid import Window
from vision.reading import Reading
from vision.reading.types import BEST_SIZE

# The budget counts the pixels given to the finder, not seconds, so that every machine observes a film alike.
_PIXELS_A_SECOND, _MOST_SAVED = 480_000, 1_500_000
_KEPT_SHARE = 0.3
# A place's heat counts its recent looks. Each beyond the first few makes it wait this many seconds for the next.
_COOLING_SECONDS, _FREE_LOOKS, _WAIT_PER_LOOK = 1.5, 3.5, 0.1
# Shares of the savings that must be left for a look to be worth it.
_RESERVE_PER_HEAT, _RESERVE_PER_DRAWBACK = 0.07, 0.3
_LEAST_SPOTS, _SOLID_SHARE = 5, 0.15
# In card widths: the margin round a change, and the least side of a window.
_MARGIN, _LEAST_SIDE = 0.3, 1.7
_DIAGONAL, _USUAL_INDEX = 1.3, 0.15
_SMALLEST_CARD_SEEN, _LARGEST_CARD_NEEDED, _MOST_ENLARGEMENT = 64, 100, 1.5
_SURE = 0.9
_ENOUGH_CARDS, _MUCH_SMALLER = 2, 0.7
_SEARCH_AFTER_SECONDS, _SEARCH_EVERY_SECONDS = 15, 2


def _core(mask: Array) -> Array:
    return cv2.erode(mask.view(np.uint8), np.ones((3, 3), np.uint8))


class CardSize:
    """How large cards are in this picture, in pixels, going by the latest that were read."""

    def __init__(self, longest_side: int) -> None:
        self._usual_scale = min(1, 1536 / longest_side)
        self._indices, self._widths = deque[float](maxlen=25), deque[float](maxlen=15)
        self.width, self.scale = longest_side / 11, self._usual_scale
        self._read_t = self._searched_t = -math.inf
        self._cards = set[int]()

    def scales(self, t: float) -> tuple[float, ...]:
        """One scale while cards are being read, and now and then others when they are not."""
        if len(self._cards) < _ENOUGH_CARDS and self.scale < _MUCH_SMALLER * self._usual_scale:
            # The only card so far may lie right in front of the lens, as the stock's bottom card can.
            return self._usual_scale, self.scale
        if t - self._read_t < _SEARCH_AFTER_SECONDS or t - self._searched_t < _SEARCH_EVERY_SECONDS * bool(
            self._indices
        ):
            return (self.scale,)
        self._searched_t = t
        return self._usual_scale, self._usual_scale / 2.2

    def stretch(self, factor: float) -> None:
        """The picture is now flattened more or less than it was, which makes cards about this much larger."""
        self._indices = deque((size * factor for size in list(self._indices)[-2:]), self._indices.maxlen)
        self._widths.clear()
        self.width *= factor
        self.scale = min(_MOST_ENLARGEMENT, self.scale / factor)

    def learn(self, t: float, readings: Sequence[Reading], nearness: Callable[[complex], float]) -> None:
        """`nearness` says how much larger things look at a place than in the middle of the picture."""
        if not (sure := [reading for reading in readings if reading.confidence > _SURE]):
            return
        self._read_t = t
        self._cards.update(reading.card for reading in sure)
        self._indices.extend(reading.size / nearness(reading.centre) for reading in sure[:4])
        self._widths.extend(
            abs(first.centre - second.centre) / _DIAGONAL / nearness((first.centre + second.centre) / 2)
            for place, first in enumerate(sure)
            for second in sure[:place]
            if first.card == second.card and first.faces(second)
        )
        index = statistics.median(self._indices)
        self.width = statistics.median(self._widths) if self._widths else index / _USUAL_INDEX
        enough = min(BEST_SIZE / index, _LARGEST_CARD_NEEDED / self.width)
        self.scale = min(_MOST_ENLARGEMENT, max(enough, _SMALLEST_CARD_SEEN / self.width))


class Attention:
    """The newest change goes first. A place that keeps changing, such as a swaying hand of cards, waits its turn."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self._heat, self._looked_t = np.zeros(shape, np.float32), np.full(shape, -math.inf)
        self._saved, self._t = float(_MOST_SAVED), -math.inf

    def windows(self, t: float, changes: Changes, landed: Array, others: Array, card: complex) -> Iterator[Window]:
        """Call `spend` for each window before taking the next. `card` is a card's width in spots, across and down."""
        self._saved = min(_MOST_SAVED, self._saved + _PIXELS_A_SECOND * (t - self._t))
        self._heat *= math.exp((self._t - t) / _COOLING_SECONDS)
        self._t, due = t, landed | others
        if np.count_nonzero(due) < _LEAST_SPOTS:
            return
        changed = changes.changed
        margins = np.ones([2 * max(1, round(_MARGIN * side)) + 1 for side in (card.imag, card.real)], np.uint8)
        count, labels, boxes, _ = cv2.connectedComponentsWithStats(cv2.dilate(due.view(np.uint8), margins))
        wanted = []
        for label, (x, y, width, height) in enumerate(boxes[1:count, :4].tolist(), 1):
            window = np.s_[y : y + height, x : x + width]
            spots = due[window] & (labels[window] == label)
            urgent = np.count_nonzero(spots & landed[window]) >= _LEAST_SPOTS
            if urgent or np.count_nonzero(spots) >= 3 * _LEAST_SPOTS:
                # A shaking camera or a swaying hand changes edges only. A card that is played changes an area.
                solid = urgent and np.count_nonzero(_core(changed[window])) > _SOLID_SHARE * card.real * card.imag
                heats = self._heat[window][spots] / (2.5 if solid else 1)
                waited = t - self._looked_t[window][spots]
                if np.count_nonzero(waited > _WAIT_PER_LOOK * (heats - _FREE_LOOKS)) >= _LEAST_SPOTS:
                    drawbacks = (not urgent) + (not solid) + changes.may_be_smeared(window, spots)
                    wanted.append((_RESERVE_PER_HEAT * float(heats.mean()) + _RESERVE_PER_DRAWBACK * drawbacks, window))
        for reserve, window in sorted(wanted, key=lambda want: want[0]):
            # The last of the savings are kept for cards that land where little has happened of late.
            if self._saved > _MOST_SAVED * (min(0.95, reserve) - 0.3):
                yield self._widened(window, _LEAST_SIDE * card)

    def can_spare(self, pixels: float) -> bool:
        """For a second look, which must leave enough for the next cards."""
        return self._saved - pixels > _KEPT_SHARE * _MOST_SAVED

    def spend(self, window: Window, pixels: float) -> None:
        self._saved -= pixels
        self._heat[window] += 1
        self._looked_t[window] = self._t

    def _widened(self, window: Window, least: complex) -> Window:
        spans = []
        for span, limit, side in zip(window, self._heat.shape, (least.imag, least.real), strict=True):
            length = min(limit, max(round(side), span.stop - span.start))
            start = min(max(0, (span.start + span.stop - length) // 2), limit - length)
            spans.append(slice(start, start + length))
        return spans[0], spans[1]
