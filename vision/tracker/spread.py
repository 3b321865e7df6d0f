"""Cards laid anywhere in the picture, with no pile: each is reported once, until the table is cleared."""

from __future__ import annotations

import statistics
from collections.abc import Callable
from dataclasses import replace

from engine.evidence import Arrival, Surface, Sweep
from vision.geometry import Array, Box
from vision.reading import CardReader, Look
from vision.reading.types import BEST_SIZE
from vision.sources import Frame
from vision.tracker.glimpses import trust_in
from vision.tracker.motion import Overview, changed_cells
from vision.tracker.reports import Reports, Sighting, differs
from vision.tracker.tracks import Track, follow

# The whole picture is costly, so it is read less often but at a larger scale.
_LOOK_SECONDS = 0.12
_ENLARGEMENT = 1.25


class SpreadTracker:
    def __init__(self, reader: CardReader, new_id: Callable[[], int]) -> None:
        self._reader, self._reports = reader, Reports(new_id, blind_since=None)
        self._tracks: list[Track] = []
        self._said: dict[Track, Arrival] = {}
        self._overview: Overview | None = None
        self._seen: Array | None = None
        self._looked_t, self._looks_owed = -1.0, 0

    def finish(self) -> list[Sighting]:
        return []

    def see(self, frame: Frame) -> list[Sighting]:
        t, picture = frame.t, frame.picture
        if not self._overview or self._overview.box != Box.whole(picture):
            self._overview, self._seen = Overview(picture), None
        if t - self._looked_t < _LOOK_SECONDS:
            return []
        self._overview.update(picture)
        if self._seen is None or changed_cells(self._seen, self._overview.now).sum() > 2:
            self._looks_owed = 3
        if self._looks_owed:
            self._seen, self._looked_t, self._looks_owed = self._overview.now, t, self._looks_owed - 1
            self._follow(t, self._look(picture))
        return self._reports.take()

    def _look(self, picture: Array) -> Look:
        sizes = [track.last[0].size for track in self._said if track.whole]
        scales = [min(2, _ENLARGEMENT * BEST_SIZE / statistics.median(sizes))] if sizes else [_ENLARGEMENT, 0.6, 0.3]
        looks = [self._reader.look(picture, Box.whole(picture), scale) for scale in scales]
        return max(looks, key=lambda look: sum(reading.confidence**2 for reading in look.readings))

    def _follow(self, t: float, look: Look) -> None:
        self._tracks += follow(self._tracks, look.readings, t)
        for track in self._tracks:
            old = self._said.get(track)
            repeated = any(other.card == track.card for other in self._said if other is not track)
            if track.now and not repeated and (old or trust_in(track) > 0.5):
                arrival = old or Arrival(id=self._reports.next_id(t), t=round(track.first_t, 3))
                new = replace(arrival, candidates=track.candidates, trust=trust_in(track))
                if not old or differs(old, new):
                    self._said[track] = new
                    self._reports.add(new)
        self._tracks = [track for track in self._tracks if track in self._said or t - track.last_t < 3]
        if self._said and all(look.surfaces[kind].max() < 0.8 for kind in (Surface.FACE, Surface.HAND)):
            self._reports.add(Sweep(id=self._reports.next_id(t), t=round(t, 3)))
            self._tracks, self._said = [], {}
