"""Follow each card through the looks at it, pooling what is read over time and over its corners."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from engine.cards import DECK, Card
from vision.geometry import Array
from vision.reading import Reading
from vision.reading.photo import pooled
from vision.tracker.site import opposite_corners

LEAST_PRESENCE = 0.5
_SURE, _BEYOND_DOUBT = 0.9, 0.99
_ALIKE, _ALIKE_IN_PLACE = 0.2, 0.01
_VIEWS_KEPT = 12
# A doubtful card is soon forgotten, or it would swallow the real one when that is played.
_DOUBTFUL_SECONDS = 0.6


@dataclass(eq=False)
class Track:
    """One physical card. `now` are its corners in the latest look, and `last` those of the last look that had any."""

    first_t: float
    likelihoods: Array
    last_t: float = 0
    now: list[Reading] = field(default_factory=list)
    last: list[Reading] = field(default_factory=list)
    views: deque[Reading] = field(default_factory=lambda: deque(maxlen=_VIEWS_KEPT))
    looks: int = 0
    whole: bool = False
    stayed: bool = False
    in_view: bool = True
    # The best single view of the card that the pooled views name.
    sureness: float = 1

    @classmethod
    def remembered(cls, card: Card) -> Track:
        return cls(0, np.eye(len(DECK))[card])

    @property
    def card(self) -> Card:
        return Card(self.likelihoods.argmax())

    @property
    def solid(self) -> bool:
        return self.stayed and (self.whole or self.looks > 2) and self.sureness > 0.7

    @property
    def candidates(self) -> tuple[tuple[Card, float], ...]:
        best = np.argsort(-self.likelihoods)[:4]
        return tuple(
            (Card(card), round(float(self.likelihoods[card]), 4)) for card in best if self.likelihoods[card] > 0.002
        )

    def affinity(self, reading: Reading, t: float) -> float:
        """Above 0 if the reading is of this card: it reads alike, or it is a poor view from the same place."""
        if not self.in_view and self.looks and not self.solid and t - self.last_t > _DOUBTFUL_SECONDS:
            return 0
        alike = float(self.likelihoods @ reading.likelihoods)
        if any(reading.same_place(corner) for corner in self.last):
            covers_it = reading.confidence > _SURE and (self.sureness > _SURE or not self.in_view)
            return 1 + alike if alike > _ALIKE_IN_PLACE or not covers_it else 0
        if any(reading.faces(corner) for corner in self.now) and alike > _ALIKE_IN_PLACE:
            return 1 + alike
        # One corner may be a misread of a half-covered index, so it lays no claim to that card elsewhere.
        lone_corner = self.looks and not self.whole and t - self.first_t > _DOUBTFUL_SECONDS
        moved = not self.now and t - self.last_t < _DOUBTFUL_SECONDS
        return alike if alike > _ALIKE and (moved or not lone_corner) else 0

    def close_look(self, t: float) -> None:
        self.in_view = bool(self.now)
        if not self.now:
            return
        self.stayed |= any(corner.same_place(earlier) for corner in self.now for earlier in self.last)
        pair = opposite_corners([corner for corner in self.now if corner.confidence > 0.5])
        self.whole |= pair is not None and pair[0].card.rank == pair[1].card.rank
        named = bool(self.views) and self.solid and self.sureness > _BEYOND_DOUBT
        # A poor view somewhere else may be a like card landing, and must not draw a known card to that place.
        placed = [c for c in self.now if not named or c.confidence > _SURE or any(map(c.same_place, self.last))]
        self.last, self.last_t, self.looks = placed or self.last, t, self.looks + 1
        # A half-covered corner is misread again and again, and would in time outvote the few clear views.
        telling = (corner for corner in self.now if not named or corner.card == self.card)
        if fresh := [corner for corner in telling if corner not in self.views]:
            self.views = deque(sorted([*self.views, *fresh], key=lambda view: view.confidence), _VIEWS_KEPT)
            # Views of a card that lies still repeat the same mistake, so they count for little more than one.
            self.likelihoods = pooled(self.views, 1 + self.whole + 0.3 * (self.looks > 1))
            card = self.card
            self.sureness = max(view.presence * float(view.likelihoods[card]) for view in self.views)


def follow(tracks: Sequence[Track], readings: Iterable[Reading], t: float) -> list[Track]:
    """Give each reading to the card that it belongs to. Returns the tracks of cards not seen before."""
    new: list[Track] = []
    for track in tracks:
        track.now = []
    known = [corner for track in tracks if track.in_view for corner in track.last]
    present = [reading for reading in readings if reading.presence >= LEAST_PRESENCE]
    for reading in sorted(present, key=lambda reading: (not any(map(reading.same_place, known)), -reading.confidence)):
        affinities = {track: track.affinity(reading, t) for track in (*tracks, *new)}
        owner = max(affinities, key=affinities.__getitem__, default=None)
        if owner is None or not affinities[owner]:
            new.append(owner := Track(t, reading.likelihoods))
        owner.now.append(reading)
    for track in (*tracks, *new):
        track.close_look(t)
    return new
