"""Keep each card's track up to date."""

from __future__ import annotations

import math
from itertools import combinations

import numpy as np

from engine.cards import Card
from vision.events.card_size import CardSize, opposite_corners
from vision.events.matching import CARRY_WIDTHS, POOR, RECENT_SECONDS, fit
from vision.events.table import FACE, TABLE, Move, TableMap, moved, share
from vision.events.track import FREE_SECONDS, GONE, PUT_DOWN_SECONDS, SURE, Track
from vision.observation import Index, Observation, Shift

_LEAST_PRESENCE = 0.4
_BODY_WIDTHS = 0.55
_SURROUND_WIDTHS = 1.0
_LANDS_ANEW_WIDTHS = 0.25
_ON_FALSE_FACE_SHARE = 0.5
_PUSHED_WIDTHS = 0.1
_LOOK_MARGIN_WIDTHS = 0.12
_ROUND_A_CORNER_WIDTHS = 0.3
_TWITCH_INDEX_SIZES = 0.08
_FREE_HANDLED_SHARE = 0.03
_HIDDEN_COVERED_SHARE = 0.5
_JUST_MOVED_SECONDS = 0.1
_BOTH_ENDS_SECONDS = 0.3
_PASSING_HAND_SECONDS = 1
_STALE_SECONDS = 2.5
_MOST_TRACKS = 80


class Tracks:
    """The cards in view."""

    def __init__(self, table: TableMap) -> None:
        self._table = table
        self.all = list[Track]()
        self.size = CardSize(table.columns)

    @property
    def width(self) -> float:
        """That of the latest cards, in cells."""
        return self.size.width

    def see(self, seen: Observation, may_have_jumped: bool) -> list[Track]:
        """Give each index to its card, and return the tracks that begin here."""
        new: list[Track] = []
        if may_have_jumped:
            self._table.jumped_t = seen.t
        for track in self.all:
            track.now = []
        plane = self._table.plane
        indices = seen.indices if plane.is_flat else [moved(index, plane.to_table) for index in seen.indices]
        # A corner that has not moved claims its card first, so that the card's other corners find it.
        for index in sorted(indices, key=lambda index: (not self._lies_as_known(index), -index.confidence)):
            if index.presence >= _LEAST_PRESENCE:
                fits = {track: fit(track, index, seen.t, self.size, may_have_jumped) for track in self.all}
                owner = max(fits, key=fits.__getitem__, default=None)
                if not owner or not fits[owner]:
                    owner = Track(first_t=seen.t, likelihoods=dict(index.candidates), card=index.card, landed_t=seen.t)
                    new.append(owner)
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
        if thorough and not track.now and t - track.last_t > RECENT_SECONDS:
            track.corner_cells = [
                cell
                for cell in track.corner_cells
                if table.showing[cell] != TABLE
                or table.moved_t[cell] > t - _JUST_MOVED_SECONDS
                or table.is_untouched(track.cells, track.last_t)
            ]
        showing = map(table.showing.__getitem__, track.corner_cells)
        # A corner that nothing has moved over is still in sight, whatever its surface was taken for.
        untouched = (table.is_untouched(cell, track.last_t) for cell in track.corner_cells)
        track.visible = not track.vanished and (bool(track.now) or FACE in showing or any(untouched))
        if track.visible and t > track.landed_t:
            track.rested_seconds += seconds
            if track.free_seconds < FREE_SECONDS and share(table.handled(track.surround, t)) < _FREE_HANDLED_SHARE:
                track.free_seconds += seconds
        if thorough and track.gone_t is None and not track.now and track.cleared(table, -math.inf) > GONE:
            track.gone_t = None if table.is_untouched(track.cells, track.last_t) else t
        elif (
            track.gone_t is not None
            and t - track.gone_t < _PASSING_HAND_SECONDS
            and track.visible
            and table.share(track.cells, FACE) > GONE
        ):
            # A hand of the table's colour passed over it.
            track.gone_t = None

    def forget_stale(self, t: float) -> None:
        def stale(track: Track) -> bool:
            glimpsed = not track.visible and track.rested_seconds < PUT_DOWN_SECONDS
            lost = track.gone_t is not None or track.vanished or glimpsed
            return lost and not track.in_pile and t - track.last_t > _STALE_SECONDS

        kept = [track for track in self.all if not stale(track)]
        self.all = [track for place, track in enumerate(kept) if track.in_pile or len(kept) - place <= _MOST_TRACKS]

    def shift(self, shift: Shift) -> None:
        """Their cells, in a grid that was laid afresh."""
        for track in self.all:
            track.corner_cells = self._table.shifted(np.array(track.corner_cells, int), shift).tolist()
            track.cells = self._table.shifted(track.cells, shift)
            track.surround = self._table.shifted(track.surround, shift)

    def move(self, move: Move) -> None:
        self.size.move(move)
        for track in self.all:
            track.corners = [moved(corner, move) for corner in track.corners]
            track.hides = track.hides and [moved(corner, move) for corner in track.hides]
            track.centre = move(track.centre)
            track.anchor = track.anchor and move(track.anchor)

    def _lies_as_known(self, index: Index) -> bool:
        if index.confidence <= SURE:
            return False
        named_so = (track for track in self.all if track.card == index.card)
        return any(index.same_place(corner) for track in named_so for corner in track.corners)

    def _note_sighting(self, track: Track, seen: Observation) -> None:
        t = seen.t
        table = self._table
        now = track.now
        in_place = any(corner.same_place(earlier) for corner in now for earlier in track.corners)
        if track.sureness > SURE and not in_place and all(corner.confidence < POOR for corner in now):
            return
        legible = [corner for corner in now if corner.confidence > POOR]
        diagonal = opposite_corners(legible)
        if diagonal and Card(diagonal.first.card).rank == Card(diagonal.second.card).rank:
            if not track.whole:
                self.size.learn(track, diagonal)
            track.whole = True
            track.whole_t = t
        elif any(self.size.span_a_side(*pair) for pair in combinations(legible, 2)):
            track.whole = True
            track.whole_t = t
        # The far corner may lie outside this look, or under a finger.
        others = [old for old in track.corners if any(self.size.span_a_card(old, corner) for corner in now)]
        others = [old for old in others if not any(map(old.same_place, now))]
        corners = [*now, *others[:1]]
        centre = self.size.centre_of(corners)
        track.whole |= bool(others) and min(corner.confidence for corner in corners) > SURE
        if others and t - track.last_t < _BOTH_ENDS_SECONDS:
            track.whole_t = t
        if track.corners and not in_place and not others:
            track.moves += 1
            if (not track.said or track.in_hand) and abs(centre - track.centre) > _LANDS_ANEW_WIDTHS * self.width:
                track.landed_t = t
        if track.corners and not in_place and abs(centre - track.centre) > _PUSHED_WIDTHS * self.width:
            track.moved_t = t
        track.stayed |= in_place
        if any(corner.card == track.card and corner.confidence > SURE for corner in now):
            track.clear_t = t
        if all(abs(new.centre - old.centre) > _TWITCH_INDEX_SIZES * new.size for new in now for old in track.corners):
            track.twitches += 1
        if not in_place or opposite_corners(corners):
            own_width = diagonal.card_width if diagonal else 0
            track.centre = centre
            track.surround = table.disc(centre, _SURROUND_WIDTHS * max(self.width, own_width))
        if track.anchor is None or track.in_hand or abs(centre - track.anchor) > CARRY_WIDTHS * self.width:
            track.anchor = centre
        body = table.disc(track.centre, _BODY_WIDTHS * self.width)
        track.cells = table.face_in(body)
        track.on_false_face = share(table.passes_for_face[body]) > _ON_FALSE_FACE_SHARE
        track.looks_bare = table.share(body, TABLE)
        track.corners = corners
        track.read_last = now
        track.missed_t = math.inf
        track.last_t = t
        track.looks = track.looks + 1
        track.corner_cells = [table.cell_at(corner.centre) for corner in corners]
        track.vanished = False
        track.gone_t = None
        track.pool()

    def _note_absence(self, track: Track, seen: Observation) -> None:
        """A corner is no longer there if a look finds nothing at its place, or the table shows."""
        table = self._table
        margin = _LOOK_MARGIN_WIDTHS * self.width / table.plane.stretch

        def hidden(cell: int) -> bool:
            # A spot that has only just been uncovered counts as covered, though the look could read it.
            near = table.disc(complex(table.places[cell]), _ROUND_A_CORNER_WIDTHS * self.width)
            return bool(table.covered[cell]) and share(table.covered[near]) > _HIDDEN_COVERED_SHARE

        def stirred(cell: int) -> bool:
            # What has not been touched since it was read is still there, even if this look has missed it.
            near = table.disc(complex(table.places[cell]), _ROUND_A_CORNER_WIDTHS * self.width)
            return not table.is_untouched(near, track.last_t)

        missing = []
        for corner in track.corners:
            cell = table.cell_at(corner.centre)
            looked_at = any(region.holds(table.plane.to_grid(corner.centre), margin) for region in seen.looked)
            if (table.showing[cell] == TABLE or (looked_at and not hidden(cell))) and stirred(cell):
                missing.append(cell)
        track.corner_cells = [cell for cell in track.corner_cells if cell not in missing]
        track.vanished = not track.corner_cells
