"""Which cards a heap holds, pooled over photos and camera frames that each show all of it or a batch."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.cards import DECK, Card
from vision.geometry import Array
from vision.reading import Reading
from vision.reading.photo import pooled

FAINTEST = 0.2
"""A card that is less likely than this is not even a maybe."""
_SURE = 0.9
_LOOKS_NEEDED, _LOOKS_KEPT, _LOOKS_MISSED = 2, 12, 2


@dataclass
class _LyingCard:
    """One card's readings in successive frames."""

    readings: list[Reading]
    missed: int = 0

    def fits(self, reading: Reading) -> bool:
        last = self.readings[-1]
        replaced = min(last.confidence, reading.confidence) > _SURE
        return reading.card == last.card or (reading.same_place(last) and not replaced)

    @property
    def reading(self) -> Reading:
        # Frames of one scene share their faults, so together they are worth one view.
        presence = float(np.mean([reading.presence for reading in self.readings]))
        return replace(self.readings[-1], presence=presence, likelihoods=pooled(self.readings, 1))


class HeapTally:
    """A card stays in the tally after it has left the picture, so a heap can be shown in batches."""

    def __init__(self) -> None:
        self._gone = np.zeros(len(DECK))
        self._lying: list[_LyingCard] = []

    def add_photo(self, readings: Iterable[Reading]) -> None:
        self._gone = _strongest(self._gone, readings)

    def add_frame(self, readings: Sequence[Reading]) -> list[Reading]:
        """Returns the cards now in view. One frame is not enough for a card, since a moving one is easily misread."""
        unmatched = list(readings)
        for lying in self._lying:
            fitting = [reading for reading in unmatched if lying.fits(reading)]
            if match := max(fitting, key=lambda reading: reading.card == lying.readings[-1].card, default=None):
                unmatched.remove(match)
                lying.readings, lying.missed = [*lying.readings, match][-_LOOKS_KEPT:], 0
            else:
                lying.missed += 1
        self._gone = _strongest(self._gone, _steady(lying for lying in self._lying if lying.missed >= _LOOKS_MISSED))
        self._lying = [lying for lying in self._lying if lying.missed < _LOOKS_MISSED]
        self._lying += [_LyingCard([reading]) for reading in unmatched]
        return _steady(lying for lying in self._lying if not lying.missed)

    @property
    def likelihoods(self) -> dict[Card, float]:
        """For each card that may have been shown, how likely it is that it was."""
        best = _strongest(self._gone, _steady(self._lying))
        return {card: round(float(best[card]), 4) for card in DECK if best[card] > FAINTEST}


def _steady(cards: Iterable[_LyingCard]) -> list[Reading]:
    return [lying.reading for lying in cards if len(lying.readings) >= _LOOKS_NEEDED]


def _strongest(known: Array, readings: Iterable[Reading]) -> Array:
    """The best view of each card. Adding views up would turn one misreading, seen often, into a certainty."""
    return np.asarray(np.max([known, *(reading.presence * reading.likelihoods for reading in readings)], axis=0))
