"""Times when something lay over the pile. One that no card accounts for may have hidden a play."""

from __future__ import annotations

from dataclasses import dataclass

from engine.evidence import angle_between
from vision.events.table import TableMap, share
from vision.events.tracks import Track
from vision.events.weights import Cues

_COVERED, _UNCOVERED = 0.6, 0.3
_ANOTHER_SEAT = 0.7


@dataclass
class Reach:
    start: float
    end: float
    direction: float | None
    place: complex
    most_covered: float = 0
    still_seconds: float = 0


class Reaches:
    def __init__(self) -> None:
        self.since_last_play: list[Reach] = []
        self._open: Reach | None = None
        self._was_clear = False

    def see(self, t: float, step: float, table: TableMap, place: complex, width: float) -> None:
        cells = table.disc(place, 0.6 * width)
        covered = share(table.covered[cells])
        if covered < _UNCOVERED:
            self._open, self._was_clear = None, True
        elif covered > _COVERED and self._was_clear:
            self._open, self._was_clear = Reach(t, t, table.approach(place, width, t - 0.5, t)[0], place), False
            self.since_last_play = [*self.since_last_play[-3:], self._open]
        if reach := self._open:
            reach.end, reach.most_covered = t, max(reach.most_covered, covered)
            reach.still_seconds += step * (share(table.moved_t[cells] == t) < 0.4)

    def forget(self) -> None:
        """A card has landed, or the pile has left, and that accounts for them."""
        self.since_last_play, self._open, self._was_clear = [], None, False

    def last_direction(self, after: float, before: float) -> float | None:
        reaches = [reach for reach in self.since_last_play if reach.end > after and reach.start < before]
        return reaches[-1].direction if reaches else None

    def before(self, track: Track, top: Track | None) -> tuple[Reach, Cues] | None:
        """The last reach that did not bring `track`, and the cues that it brought an unread card."""
        earlier = [reach for reach in self.since_last_play if reach.start < track.landed_t - 0.45]
        if not earlier:
            return None
        reach = earlier[-1]
        handed_over = reach.end > track.landed_t - 0.35

        def apart(direction: float | None) -> bool:
            known = direction is not None and reach.direction is not None
            return known and angle_between(direction or 0, reach.direction or 0) > _ANOTHER_SEAT

        return reach, {
            "covered": reach.most_covered,
            "lay_still": min(1, reach.still_seconds / 0.3),
            "until_the_next": handed_over,
            "handed_over": handed_over and apart(track.direction),
            "from_another_seat": apart(track.direction),
            "not_the_last_player": apart(top.direction) if top else 0.5,
            "top_seen_since": top is not None and not handed_over and (top.visible or top.whole_t > reach.end),
            "table_bare_since": top is None and not handed_over,
        }
