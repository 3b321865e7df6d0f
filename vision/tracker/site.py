"""Where the pile lies and how large its cards are, learned as play goes on."""

from __future__ import annotations

import statistics
from collections import deque
from collections.abc import Sequence

from vision.geometry import Box, Point
from vision.reading import Reading
from vision.reading.types import BEST_SIZE

# In card widths: between a card's opposite indices, and the size of an ordinary index.
_DIAGONAL, _USUAL_INDEX = 1.3, 0.15
# In card widths from the pile's centre: what is looked at, and where a card's centre must be to count as played.
_VIEW, _LANDING = 1.55, 1.05
_SMALLEST_CARD_SEEN = 64
_MOST_ENLARGEMENT = 1.5


def opposite_corners(readings: Sequence[Reading]) -> tuple[Reading, Reading] | None:
    return next(((a, b) for place, a in enumerate(readings) for b in readings[:place] if a.faces(b)), None)


def card_width(readings: Sequence[Reading]) -> float:
    pair = opposite_corners(readings)
    return abs(pair[0].centre - pair[1].centre) / _DIAGONAL if pair else readings[0].size / _USUAL_INDEX


def card_centre(readings: Sequence[Reading], width: float) -> Point:
    """From the corners that show of one card. An index is usually on the left, which is where one alone is put."""
    if pair := opposite_corners(readings):
        return (pair[0].centre + pair[1].centre) / 2
    corner = readings[0]
    return corner.centre + corner.oriented * corner.down / corner.size * width * (0.53 - 0.3j)


class Site:
    def __init__(self, centre: Point, width: float, index_size: float | None = None) -> None:
        self.centre, self.width, self._index_size = centre, width, index_size or width * _USUAL_INDEX
        self._widths, self._index_sizes = deque[float](maxlen=9), deque[float](maxlen=9)

    @classmethod
    def of_card(cls, readings: Sequence[Reading]) -> Site:
        width = card_width(readings)
        return cls(card_centre(readings, width), width, readings[0].size)

    @classmethod
    def of_zone(cls, zone: Box) -> Site:
        return cls(zone.centre, max(zone.width, zone.height) / 2 / _VIEW)

    @property
    def zone(self) -> Box:
        return Box.around(self.centre, _VIEW * self.width)

    @property
    def scale(self) -> float:
        """The cheapest scale at which both the indices and the cards are large enough."""
        return min(
            _MOST_ENLARGEMENT,
            max(min(BEST_SIZE / self._index_size, 100 / self.width), _SMALLEST_CARD_SEEN / self.width),
        )

    def holds(self, centre: Point) -> bool:
        return abs(centre - self.centre) < _LANDING * self.width

    def learn(self, readings: Sequence[Reading], pull: float) -> None:
        """From a card at rest on the pile. `pull` is how far the centre moves towards it."""
        self._index_sizes.append(readings[0].size)
        self._index_size = statistics.median(self._index_sizes)
        if opposite_corners(readings):
            self._widths.append(card_width(readings))
            self.width = statistics.median(self._widths)
        self.centre += (card_centre(readings, self.width) - self.centre) * pull
