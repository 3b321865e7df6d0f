"""Each card's stay at one place on the table: its corners, its name pooled over looks, and how it lay."""

from __future__ import annotations

import math
import statistics
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from engine.cards import DECK, Card
from engine.evidence import Arrival
from vision.events.table import FACE, TABLE, Cells, TableMap, share
from vision.observation import Index, Observation, Shift

# In card widths: between a card's opposite indices, and how far a card may slide or be carried and stay itself.
_DIAGONAL, _SLIDE, _CARRY = 1.3, 0.9, 2
_BODY, _SURROUND = 0.55, 0.95
_LEAST_PRESENCE, _POOR, _SURE = 0.4, 0.45, 0.9
_ALIKE, _ALIKE_IN_PLACE, _UNLISTED = 0.2, 0.01, 2e-4
_RECENT_SECONDS = 0.7
_VIEWS_KEPT, _MOST_TRACKS = 10, 80
GONE, FREE_SECONDS = 0.7, 0.25


def opposite_corners(corners: Sequence[Index]) -> tuple[Index, Index] | None:
    return next(((a, b) for place, a in enumerate(corners) for b in corners[:place] if a.faces(b)), None)


@dataclass(eq=False)
class Track:
    """`landed_t` is when it came to its present place, and `cells` are those in which its face showed."""

    first_t: float
    likelihoods: dict[int, float]
    card: int
    landed_t: float = 0
    last_t: float = -math.inf
    centre: complex = 0
    anchor: complex | None = None
    corners: list[Index] = field(default_factory=list)
    corner_cells: list[int] = field(default_factory=list)
    now: list[Index] = field(default_factory=list)
    views: list[Index] = field(default_factory=list)
    cells: Cells = field(default_factory=lambda: np.zeros(0, int))
    surround: Cells = field(default_factory=lambda: np.zeros(0, int))
    looks: int = 0
    moves: int = 0
    sureness: float = 0
    # Both ends have shown at once; it was read twice in one place; a look at its place no longer finds it.
    whole: bool = False
    whole_t: float = -math.inf
    stayed: bool = False
    vanished: bool = False
    visible: bool = True
    rested_seconds: float = 0
    free_seconds: float = 0
    gone_t: float | None = None
    # Filled in by whoever follows the play.
    birth: dict[str, float] = field(default_factory=dict)
    direction: float | None = None
    trust: float = 0
    in_pile: bool = False
    opens_pile: bool = False
    counted: bool = False
    said: Arrival | None = None

    @classmethod
    def remembered(cls, card: int) -> Track:
        """A card of the pile from before a restart, whose place is not known."""
        return cls(
            -math.inf,
            {card: 1},
            card,
            -math.inf,
            sureness=1,
            whole=True,
            visible=False,
            trust=1,
            in_pile=True,
            counted=True,
        )

    @property
    def candidates(self) -> tuple[tuple[Card, float], ...]:
        best = sorted(self.likelihoods.items(), key=lambda entry: -entry[1])[:4]
        return tuple((Card(card), round(likelihood, 4)) for card, likelihood in best if likelihood > 0.002)

    @property
    def in_hand(self) -> bool:
        """Whether it opened a pile and has yet to be let go of, as a card is while it is turned up."""
        return self.opens_pile and self.rested_seconds < 0.5 and not self.free_seconds

    def likeness(self, other: Track) -> float:
        """The probability that the two have the same name."""
        return sum(likelihood * other.likelihoods.get(card, 0) for card, likelihood in self.likelihoods.items())

    def cleared(self, table: TableMap, since: float) -> float:
        """The share of its cells that have been bare since then, and since it was last read."""
        return share(table.bare_t[self.cells] > max(since, self.last_t))

    def pool(self) -> None:
        named = self.sureness > 0.99 and self.whole
        # A half-covered corner is misread again and again, and would in time outvote the few clear views.
        fresh = [view for view in self.now if view not in self.views and not (named and view.card != self.card)]
        if not fresh:
            return
        self.views = sorted([*self.views, *fresh], key=lambda view: -view.confidence)[:_VIEWS_KEPT]
        weights = [view.confidence**2 + 1e-6 for view in self.views]
        # Views of a card that lies still repeat the same mistake, so they count for little more than one.
        worth, gains = (1 + self.whole + 0.3 * (self.looks > 1)) / sum(weights), dict[int, float]()
        for view, weight in zip(self.views, weights, strict=True):
            for card, likelihood in view.candidates:
                gains[card] = gains.get(card, 0) + worth * weight * math.log(1 + likelihood / _UNLISTED)
        total = sum(map(math.exp, gains.values())) + len(DECK) - len(gains)
        self.likelihoods = {card: math.exp(gain) / total for card, gain in gains.items()}
        self.card = max(gains, key=gains.__getitem__)
        self.sureness = max(view.presence * dict(view.candidates).get(self.card, 0) for view in self.views)


class Tracks:
    """The cards in view. `width` is that of the cards read lately and `index_size` that of their larger indices, in cells."""

    def __init__(self, table: TableMap) -> None:
        self._table, self.all = table, list[Track]()
        self.width, self.index_size = table.columns / 11, 0.0
        self._widths, self._sizes = deque[float](maxlen=15), deque[float](maxlen=15)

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
        showing = map(table.showing.__getitem__, track.corner_cells)
        track.visible = not track.vanished and (bool(track.now) or FACE in showing)
        if track.visible and t > track.landed_t:
            track.rested_seconds += seconds
            if track.free_seconds < FREE_SECONDS and share(table.covered[track.surround]) < 0.04:
                track.free_seconds += seconds
        if thorough and track.gone_t is None and not track.now and track.cleared(table, -math.inf) > GONE:
            track.gone_t = t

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

    def _fit(self, track: Track, index: Index, t: float, may_have_jumped: bool) -> float:
        """Above 0 if the index belongs to this track, and the higher the surer."""
        alike = sum(likelihood * track.likelihoods.get(card, 0) for card, likelihood in index.candidates)
        if alike < _ALIKE_IN_PLACE and index.confidence > _POOR and track.sureness > _POOR:
            return 0
        recent, known = t - track.last_t < _RECENT_SECONDS, track.in_pile and track.trust > 0.5
        if track.gone_t is not None and not (recent or known):
            return 0
        if any(index.same_place(corner) for corner in track.corners):
            return 1 + alike if alike > _ALIKE_IN_PLACE or index.confidence <= _POOR or recent else 0
        if (alike > _ALIKE_IN_PLACE and any(index.faces(corner) for corner in track.now or track.corners)) and (
            track.now or recent or alike > _ALIKE
        ):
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
        return alike if near and (recent or known) else 0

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
        others = [old for old in track.corners if any(map(old.faces, now)) and not any(map(old.same_place, now))]
        centre = self.centre_of(corners := [*now, *others[:1]])
        track.whole |= bool(others) and min(corner.confidence for corner in corners) > _SURE
        if track.corners and not in_place and not others:
            track.moves += 1
            if (not track.said or track.in_hand) and abs(centre - track.centre) > 0.25 * self.width:
                track.landed_t = t
        track.stayed |= in_place
        if not in_place or opposite_corners(corners):
            track.centre, track.surround = centre, table.disc(centre, _SURROUND * self.width)
        track.anchor = (
            centre
            if track.anchor is None or track.in_hand or abs(centre - track.anchor) > _CARRY * self.width
            else track.anchor
        )
        body = table.disc(track.centre, _BODY * self.width)
        track.cells = body[table.surfaces[body] != TABLE]
        track.corners, track.last_t, track.looks = corners, t, track.looks + 1
        track.corner_cells = [table.cell_at(corner.centre) for corner in corners]
        track.vanished, track.gone_t = False, None
        track.pool()

    def _note_absence(self, track: Track, seen: Observation) -> None:
        table, margin = self._table, 0.12 * self.width
        left = [
            corner for corner in track.corners
            if table.covered[table.cell_at(corner.centre)]
            or not any(region.holds(corner.centre, margin) for region in seen.looked)
        ]  # fmt: skip
        track.vanished |= not left

    def _learn_size(self, track: Track, pair: tuple[Index, Index]) -> None:
        if not track.whole:
            self._widths.append(abs(pair[0].centre - pair[1].centre) / _DIAGONAL)
            self._sizes.append((pair[0].size + pair[1].size) / 2)
            self.width, self.index_size = (
                statistics.median(self._widths),
                sorted(self._sizes)[-1 - len(self._sizes) // 6],
            )
