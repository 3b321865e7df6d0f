"""The shipped pair of models: the finder points at each corner index, and the reader names it."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from dataclasses import replace

import cv2
import numpy as np

from models.inputs import upright_crop
from vision.geometry import Array, Box
from vision.reading.centre_pip import with_centre_pips
from vision.reading.deck_guess import DeckGuess, TaughtDecks
from vision.reading.finder import Finder, Found
from vision.reading.naming import Namer
from vision.reading.portrait import with_portraits
from vision.reading.taught_deck import TaughtDeck
from vision.reading.types import Look, Reading

_SURE_SCORE = 0.4
_SETTLED_CONFIDENCE = 0.97
# The largest change of a crop, in grey levels and as a share of its contrast, that still counts as the same index.
_UNCHANGED_LEVELS, _UNCHANGED_SHARE = 12, 0.2


def _unchanged(picture: Array, reading: Reading) -> bool:
    if reading.crop is None or reading.confidence < _SETTLED_CONFIDENCE:
        return False
    points, crop = reading.crop
    index = np.s_[6:34, 10:25]
    contrast = int(crop[index].max()) - int(crop[index].min())
    change = cv2.norm(upright_crop(picture, points)[index], crop[index], cv2.NORM_INF)
    return change < _UNCHANGED_LEVELS + _UNCHANGED_SHARE * contrast


class IndexReader:
    """It keeps a guess at the deck, which each look may improve."""

    def __init__(self) -> None:
        self._finder, self.namer = Finder(), Namer()
        self._decks = TaughtDecks()
        self._guess = DeckGuess(self._decks)

    @property
    def guess(self) -> DeckGuess:
        # The decks change on another thread, so they are kept apart from what a look writes.
        self._guess = guess = self._guess.with_decks(self._decks)
        return guess

    def apart(self) -> IndexReader:
        return copy(self)

    def use_decks(self, taught: Sequence[TaughtDeck], chosen: bool) -> None:
        self._decks = TaughtDecks(tuple(taught), chosen)

    def look(self, picture: Array, box: Box, scale: float, previous: Look | None = None) -> Look:
        box = box.within(Box.whole(picture))
        found, surfaces = self._finder.find(picture, box, scale)
        kept = [reading for reading in (previous.readings if previous else ()) if _unchanged(picture, reading)]
        fresh = [index for index in found if all(abs(index.centre - old.centre) > 0.5 * old.size for old in kept)]
        return Look(box, kept + self.with_faces(picture, self._read(picture, fresh)), surfaces)

    def reconsidered(self, reading: Reading) -> Reading:
        return replace(reading, likelihoods=self.guess.likelihoods(reading.shapes)) if reading.shapes else reading

    def with_faces(self, picture: Array, readings: list[Reading]) -> list[Reading]:
        return with_centre_pips(self.namer, picture, with_portraits(picture, readings))

    def _read(self, picture: Array, found: list[Found]) -> list[Reading]:
        if not found:
            return []
        ends = np.array([(centre - down / 2, centre + down / 2) for centre, down, _ in found])
        points = np.stack([ends.real, ends.imag], -1)
        crops = [upright_crop(picture, pair) for pair in points]
        named = [
            shapes._replace(presence=shapes.presence * min(1, index.score / _SURE_SCORE) ** 0.5)
            for index, shapes in zip(found, self.namer(crops), strict=True)
        ]
        self._guess = guess = self.guess.after(named)
        return [
            Reading(centre, down, shapes.presence, guess.likelihoods(shapes), crop=(pair, crop), shapes=shapes)
            for (centre, down, _), pair, crop, shapes in zip(found, points, crops, named, strict=True)
        ]
