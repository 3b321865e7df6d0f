"""Find the pile: the place where whole cards keep turning up, best of all on top of face-down ones."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from engine.cards import Card
from engine.evidence import Surface
from vision.geometry import Array, Box, Point
from vision.reading import CardReader, Look, Reading
from vision.tracker.motion import Overview, changed_cells
from vision.tracker.site import Site, opposite_corners

_SURE = 0.85
_LEAST_CHANGED_CELLS = 4
_REMEMBERED_SECONDS = 20
_MARGIN_CELLS = 4
_USUAL_SIDE = 1280


@dataclass(frozen=True)
class Find:
    """A card that has turned up outside the pile's zone. `run` counts it and those that came to that place before."""

    t: float
    card: Card
    site: Site
    whole: bool
    on_backs: bool
    run: int


class Scout:
    def __init__(self, reader: CardReader, overview: Overview, area: Box) -> None:
        self._reader, self._overview, self._area = reader, overview, area
        self._scanned: Array | None = None
        self._backs: Array = np.zeros(overview.now.shape, np.float32)
        self._finds: list[Find] = []
        self.read_something = False

    def forget(self) -> None:
        self._finds.clear()

    def scan(self, t: float, picture: Array, scale: float | None) -> list[Find]:
        """Look wherever the picture has changed and come to rest. With no `scale`, at cards of any size."""
        usual = min(1, _USUAL_SIDE / max(picture.shape[:2]) * 1.2)
        scales = (scale,) if scale else (usual, usual / 2.2)
        looks = [self._reader.look(picture, box, each) for box in self._settled_changes() for each in scales]
        corners: dict[Card, list[Reading]] = {}
        for reading in sorted((reading for look in looks for reading in look.readings), key=lambda r: -r.confidence):
            if reading.confidence > (0.5 if reading.card in corners else _SURE):
                corners.setdefault(reading.card, []).append(reading)
        self.read_something = bool(corners)
        self._finds = [find for find in self._finds if t - find.t < _REMEMBERED_SECONDS]
        finds = [find for card, readings in corners.items() if (find := self._find(t, card, readings))]
        self._finds += finds
        for look in looks[:: len(scales)]:
            self._note_backs(look)
        return finds

    def _cell(self, point: Point) -> tuple[int, int]:
        rows, columns = self._backs.shape
        row, column = point.imag / self._overview.box.height * rows, point.real / self._overview.box.width * columns
        return int(np.clip(row, 0, rows - 1)), int(np.clip(column, 0, columns - 1))

    def _find(self, t: float, card: Card, readings: list[Reading]) -> Find | None:
        site, whole = Site.of_card(readings), opposite_corners(readings) is not None
        if not self._area.holds(site.centre) or any(find.card == card and find.whole >= whole for find in self._finds):
            return None
        before = {
            find.card for find in self._finds if find.t < t and find.card != card and site.holds(find.site.centre)
        }
        return Find(t, card, site, whole, bool(self._backs[self._cell(site.centre)] > 0.5), len(before) + 1)

    def _note_backs(self, look: Look) -> None:
        """What lies under a hand or a face stays as it was last seen."""
        (top, left), (bottom, right) = (self._cell(complex(*look.box[:2]) + n * complex(*look.box[2:])) for n in (0, 1))
        known = self._backs[top : bottom + 1, left : right + 1]
        backs, table = (cv2.resize(look.surfaces[kind], known.shape[::-1]) for kind in (Surface.BACK, Surface.TABLE))
        np.copyto(known, backs, where=backs + table > 0.6)

    def _settled_changes(self) -> list[Box]:
        now, whole = self._overview.now, self._overview.box
        if self._scanned is None:
            self._scanned = now.copy()
            return [self._area]
        restless = cv2.dilate(self._overview.moving.astype(np.uint8), np.ones((3, 3), np.uint8)) > 0
        settled = changed_cells(self._scanned, now) & ~restless
        spread = cv2.dilate(settled.astype(np.uint8), np.ones((2 * _MARGIN_CELLS + 1,) * 2, np.uint8))
        count, _, stats, _ = cv2.connectedComponentsWithStats(spread)
        boxes, across, down = [], whole.width / now.shape[1], whole.height / now.shape[0]
        for x, y, width, height in stats[1:count, :4].tolist():
            cells = np.s_[y : y + height, x : x + width]
            if settled[cells].sum() >= _LEAST_CHANGED_CELLS:
                np.copyto(self._scanned[cells], now[cells], where=~restless[cells])
                boxes.append(Box(round(x * across), round(y * down), round(width * across), round(height * down)))
        return boxes
