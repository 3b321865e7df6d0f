"""The shipped pair of models: the finder points at each corner index, and the reader names it."""

from __future__ import annotations

import cv2
import numpy as np

from models.inputs import FOLDER, READER_FILE, upright_crop
from vision.geometry import Array, Box
from vision.reading.finder import Finder, Found
from vision.reading.runtime import Network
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
    def __init__(self) -> None:
        self._finder, self._reader = Finder(), Network(FOLDER / READER_FILE)

    def look(self, picture: Array, box: Box, scale: float, previous: Look | None = None) -> Look:
        box = box.within(Box.whole(picture))
        found, surfaces = self._finder.find(picture, box, scale)
        kept = [reading for reading in (previous.readings if previous else ()) if _unchanged(picture, reading)]
        fresh = [index for index in found if all(abs(index.centre - old.centre) > 0.5 * old.size for old in kept)]
        return Look(box, kept + self._read(picture, fresh), surfaces)

    def _read(self, picture: Array, found: list[Found]) -> list[Reading]:
        if not found:
            return []
        ends = np.array([(centre - down / 2, centre + down / 2) for centre, down, _ in found])
        points = np.stack([ends.real, ends.imag], -1)
        crops = np.stack([upright_crop(picture, pair) for pair in points])
        readings = []
        for index, pair, crop, answer in zip(found, points, crops, self._reader(crops) + 1e-7, strict=True):
            ranks, suits = answer[:13], answer[14:18]
            presence = float(min(ranks.sum(), suits.sum(), 1)) * min(1, index.score / _SURE_SCORE) ** 0.5
            likelihoods = np.outer(ranks / ranks.sum(), suits / suits.sum()).ravel()
            readings.append(Reading(index.centre, index.down, presence, likelihoods, crop=(pair, crop)))
        return readings
