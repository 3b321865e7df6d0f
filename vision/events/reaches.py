"""Times when something lay over the pile. One that no card accounts for may have hidden a play."""

from __future__ import annotations

from dataclasses import dataclass

from engine.evidence import angle_between
from vision.events.pile import Pile
from vision.events.table import TableMap, share
from vision.events.track import Track
from vision.events.weights import Cues

_COVERED, _UNCOVERED = 0.6, 0.3
ANOTHER_SEAT = 0.7


@dataclass
class Reach:
    start: float
    end: float
    direction: float | None
    place: complex
    most_covered: float = 0
    still_seconds: float = 0

    def lasted_until(self, track: Track) -> bool:
        return self.end > track.landed_t - 0.35

    def cues(self, track: Track, pile: Pile) -> Cues:
        """That it brought a card which was never read. `track` is the card that came next."""
        top, until = pile.top, self.lasted_until(track)
        return {
            "covered": self.most_covered,
            "lay_still": min(1, self.still_seconds / 0.3),
            "until_the_next": until,
            "handed_over": until and self._apart_from(track.direction),
            "from_another_seat": self._apart_from(track.direction),
            "not_the_last_player": self._apart_from(top.direction) if top else 0.5,
            "top_seen_since": top is not None and not until and (top.visible or top.whole_t > self.end),
            "table_bare_since": top is None and not until,
            "took_the_pile": self.start < pile.swept_t + 0.1 or (top is not None and top.gone_t is not None),
        }

    def _apart_from(self, direction: float | None) -> bool:
        if direction is None or self.direction is None:
            return False
        return angle_between(direction, self.direction) > ANOTHER_SEAT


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

    def covered_for(self, t: float) -> float:
        return t - self._open.start if self._open else 0

    def forget(self) -> None:
        """A card has landed, or the pile has left, and that accounts for them."""
        self.since_last_play, self._open, self._was_clear = [], None, False

    def last_direction(self, after: float, before: float) -> float | None:
        reaches = [reach for reach in self.since_last_play if reach.end > after and reach.start < before]
        return reaches[-1].direction if reaches else None

    def before(self, track: Track) -> Reach | None:
        """The last reach that began too early to have brought `track`."""
        return next((reach for reach in reversed(self.since_last_play) if reach.start < track.landed_t - 0.45), None)
