"""Run the reader network: what each upright crop of an index shows."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from models.inputs import FEATURES, FOLDER, GLYPHS_AND_STRANGE, READER_FILE, SUITS
from vision.geometry import Array
from vision.reading.runtime import Network
from vision.reading.types import Shapes

_BATCH = 64


class Namer:
    def __init__(self) -> None:
        self._network = Network(FOLDER / READER_FILE)

    def __call__(self, crops: Sequence[Array]) -> list[Shapes]:
        shapes = []
        for start in range(0, len(crops), _BATCH):
            for row in self._network(np.stack(crops[start : start + _BATCH])):
                glyphs, suits = row[GLYPHS_AND_STRANGE] + 1e-7, row[SUITS] + 1e-7
                presence = float(min(glyphs.sum(), suits.sum(), 1))
                shapes.append(Shapes(presence, glyphs / glyphs.sum(), suits / suits.sum(), row[FEATURES].copy()))
        return shapes
