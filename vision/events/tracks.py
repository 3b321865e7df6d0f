"""Give each index to the card that it belongs to, and keep each card's track up to date."""

from __future__ import annotations

import math
import statistics
from collections import deque
from collections.abc import Sequence

from vision.events.table import FACE, TABLE, TableMap, share
from vision.events.track import FREE_SECONDS, GONE, Track
from vision.observation import Index, Observation, Shift

# In card widths: between a card's opposite indices, and how far a card may slide or be carried and stay itself.
_DIAGONAL, _SLIDE, _CARRY = 1.3, 0.9, 2
_BODY, _SURROUND = 0.55, 1.0
_LEAST_PRESENCE, _POOR, _SURE = 0.4, 0.45, 0.9
_ALIKE, _ALIKE_IN_PLACE = 0.2, 0.01
_RECENT_SECONDS, _TWITCH = 0.7, 0.08
_MOST_TRACKS = 80


def opposite_corners(corners: Sequence[Index]) -> tuple[Index, Index] | None:
    return next(((a, b) for place, a in enumerate(corners) for b in corners[:place] if a.faces(b)), None)


class Tracks:
    """The cards in view. `width` is that of the latest cards, in cells."""

    def __init__(self, table: TableMap) -> None:
        self._table, self.all = table, list[Track]()
        self.width = table.columns / 11
        self._widths, self._measured = deque[float](maxlen=15), deque[tuple[Track, Index]](maxlen=20)

    def see(self, seen: Observation, may_have_jumped: bool) -> list[Track]:
        """Give each index to its card, and return the tracks that begin here."""
        new: list[Track] = []
        for track in self.all:
            track.now = []
        for index in sorted(seen.indices, key=lambda index: -index.confidence):
            if index.presence >= _LEAST_PRESENCE:
                fits = {track: self._fit(track, index, seen.t, may_have_jumped) for track in self.all}
                owner = max(fits, key=fits.__getitem__, default=None)
                if not owner or not fits[owner]:
                    new.append(owner := Track(seen.t, dict(index.candidates), index.card, seen.t))
                    self.all.append(owner)
                owner.now.append(index)
        for track in self.all:
            if track.now:
                self._note_sighting(track, seen)
            elif seen.looked and track.corners and not track.vanished:
                self._note_absence(track, seen)
        return new

    def age(self, track: Track, t: float, seconds: float, thorough: bool) -> None:
        """Count the time for which it has lain in sight, and notice when its place is bare."""
        table = self._table
        if thorough and not track.now and t - track.last_t > _RECENT_SECONDS:
            track.corner_cells = [
                cell for cell in track.corner_cells if table.showing[cell] != TABLE or table.moved_t[cell] > t - 0.1
            ]
        showing = map(table.showing.__getitem__, track.corner_cells)
        track.visible = not track.vanished and (bool(track.now) or FACE in showing)
        if track.visible and t > track.landed_t:
            track.rested_seconds += seconds
            if track.free_seconds < FREE_SECONDS and share(table.handled(track.surround, t)) < 0.03:
                track.free_seconds += seconds
        if thorough and track.gone_t is None and not track.now and track.cleared(table, -math.inf) > GONE:
            track.gone_t = t
        elif (
            track.gone_t is not None
            and t - track.gone_t < 1
            and track.visible
            and table.share(track.cells, FACE) > GONE
        ):
            # A hand of the table's colour passed over it.
            track.gone_t = None

    def forget_stale(self, t: float) -> None:
        def stale(track: Track) -> bool:
            lost = track.gone_t is not None or track.vanished or (not track.visible and track.rested_seconds < 0.5)
            return lost and not track.in_pile and t - track.last_t > 2.5

        kept = [track for track in self.all if not stale(track)]
        self.all = [track for place, track in enumerate(kept) if track.in_pile or len(kept) - place <= _MOST_TRACKS]

    def shift(self, shift: Shift) -> None:
        for track in self.all:
            track.centre, track.anchor = shift.of(track.centre), track.anchor and shift.of(track.anchor)
            track.corners = [c._replace(centre=shift.of(c.centre), down=shift.turn * c.down) for c in track.corners]
            track.corner_cells = [self._table.cell_at(corner.centre) for corner in track.corners]
            track.cells, track.surround = (self._table.shifted(cells, shift) for cells in (track.cells, track.surround))

    def centre_of(self, corners: Sequence[Index]) -> complex:
        """The middle of the card with these corners. An index is usually on the left, so one alone is put there."""
        if pair := opposite_corners(corners):
            return (pair[0].centre + pair[1].centre) / 2
        corner = corners[0]
        return corner.centre + corner.oriented * corner.down / corner.size * self.width * (0.53 - 0.25j)

    def enlargement(self, track: Track) -> float:
        """The log of its index's size over that of other cards, or 0 with none to compare.

        A low camera shortens whatever points up the picture, so only indices that lie as level are compared.
        """
        corner = min(track.corners, key=lambda corner: corner.size)
        level = abs(corner.down.real) / corner.size - 0.1
        sizes = sorted(
            i.size for owner, i in self._measured if owner is not track and abs(i.down.real) >= level * i.size
        )
        return math.log(corner.size / sizes[-1 - len(sizes) // 5]) if sizes else 0

    def span_a_card(self, first: Index, second: Index) -> bool:
        """Whether the two lie just as the opposite corners of a card of the usual size."""
        length = abs(first.centre - second.centre) / (_DIAGONAL * self.width)
        return first.faces(second) and 0.8 < length < 1.2 and abs(first.down + second.down) < 0.3 * first.size

    def _fit(self, track: Track, index: Index, t: float, may_have_jumped: bool) -> float:
        """Above 0 if the index belongs to this track, and the higher the surer."""
        alike = sum(likelihood * track.likelihoods.get(card, 0) for card, likelihood in index.candidates)
        if alike < _ALIKE_IN_PLACE and index.confidence > _POOR and track.sureness > _POOR:
            return 0
        recent, known = t - track.last_t < _RECENT_SECONDS, track.in_pile and track.trust > 0.5
        if track.gone_t is not None and not (recent or known):
            return 0
        in_place = any(index.same_place(corner) for corner in track.corners)
        # The next card may be a like one: a doubtful view must not move a known card, nor a clear one rename it.
        if track.sureness > _SURE and not recent and not track.now:
            clear = index.confidence > _SURE
            if (clear and index.card != track.card) or not (clear or in_place):
                return 0
        if in_place:
            return 1 + alike if alike > _ALIKE_IN_PLACE or index.confidence <= _POOR or recent else 0
        opposite = any(map(index.faces, track.now)) or any(self.span_a_card(index, old) for old in track.corners)
        if opposite and alike > (_ALIKE_IN_PLACE if track.now or recent else _ALIKE):
            return 1 + alike
        if alike < _ALIKE:
            return 0
        # One doubtful corner may be a misread, so it lays no claim to that card when it really comes.
        known &= track.whole or track.sureness > _SURE
        if track.now:
            return alike if abs(index.centre - self.centre_of(track.now)) < 1.2 * self.width else 0
        if known and (track.anchor is None or may_have_jumped):
            return alike
        reach = (_CARRY if track.in_hand and t - track.last_t < 1 else _SLIDE) * self.width
        near = track.anchor is not None and abs(self.centre_of([index]) - track.anchor) < reach
        as_large = recent or not track.corners or 0.8 < index.size / track.corners[0].size < 1.25
        return alike if near and as_large and (recent or known) else 0

    def _note_sighting(self, track: Track, seen: Observation) -> None:
        t, table, now = seen.t, self._table, track.now
        in_place = any(corner.same_place(earlier) for corner in now for earlier in track.corners)
        if track.sureness > _SURE and not in_place and all(corner.confidence < _POOR for corner in now):
            return
        pair = opposite_corners([corner for corner in now if corner.confidence > _POOR])
        if pair and pair[0].card // 4 == pair[1].card // 4:
            self._learn_size(track, pair)
            track.whole, track.whole_t = True, t
        # The far corner may lie outside this look, or under a finger.
        others = [old for old in track.corners if any(self.span_a_card(old, corner) for corner in now)]
        others = [old for old in others if not any(map(old.same_place, now))]
        centre = self.centre_of(corners := [*now, *others[:1]])
        track.whole |= bool(others) and min(corner.confidence for corner in corners) > _SURE
        if others and t - track.last_t < 0.3:
            track.whole_t = t
        if track.corners and not in_place and not others:
            track.moves += 1
            if (not track.said or track.in_hand) and abs(centre - track.centre) > 0.25 * self.width:
                track.landed_t = t
        track.stayed |= in_place
        if any(corner.card == track.card and corner.confidence > _SURE for corner in now):
            track.clear_t = t
        track.twitches += all(abs(c.centre - old.centre) > _TWITCH * c.size for c in now for old in track.corners)
        if not in_place or opposite_corners(corners):
            own_width = abs(pair[0].centre - pair[1].centre) / _DIAGONAL if pair else 0
            track.centre, track.surround = centre, table.disc(centre, _SURROUND * max(self.width, own_width))
        track.anchor = (
            centre
            if track.anchor is None or track.in_hand or abs(centre - track.anchor) > _CARRY * self.width
            else track.anchor
        )
        body = table.disc(track.centre, _BODY * self.width)
        track.cells = body[table.surfaces[body] != TABLE]
        track.looks_bare = 1 - len(track.cells) / len(body)
        track.corners, track.last_t, track.looks = corners, t, track.looks + 1
        track.corner_cells = [table.cell_at(corner.centre) for corner in corners]
        track.vanished, track.gone_t = False, None
        track.pool()

    def _note_absence(self, track: Track, seen: Observation) -> None:
        """A corner is no longer there if a look finds nothing at its place, or the table shows."""
        table, margin = self._table, 0.12 * self.width

        def hidden(cell: int) -> bool:
            # A spot that has only just been uncovered counts as covered, though the look could read it.
            near = table.disc(complex(table.places[cell]), 0.3 * self.width)
            return bool(table.covered[cell]) and share(table.covered[near]) > 0.5

        missing = [
            cell for corner in track.corners
            if table.showing[cell := table.cell_at(corner.centre)] == TABLE
            or (not hidden(cell) and any(region.holds(corner.centre, margin) for region in seen.looked))
        ]  # fmt: skip
        track.corner_cells = [cell for cell in track.corner_cells if cell not in missing]
        track.vanished = not track.corner_cells

    def _learn_size(self, track: Track, pair: tuple[Index, Index]) -> None:
        if not track.whole:
            self._widths.append(abs(pair[0].centre - pair[1].centre) / _DIAGONAL)
            self._measured.append((track, pair[0]))
            self.width = statistics.median(self._widths)
