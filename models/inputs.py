"""What training and playing must agree on: where the models are and how a picture is prepared for them."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from engine.lettering import GLYPHS

FOLDER = Path(__file__).parent
FINDER_FILE, READER_FILE = "finder.onnx", "reader.onnx"

FINDER_STRIDE = 8
FINDER_MULTIPLE = 32

CROP_SIZE = 40
# Where the centres of the rank and of the suit sign go in a crop. The room on the right takes in the nearest pip.
CROP_COLUMN, CROP_RANK_ROW, CROP_SPACING = 17.0, 14.0, 13.0

# The parts of the reader's output. `STRANGE` is an index whose glyph is in no lettering that it knows.
STRANGE = len(GLYPHS)
GLYPHS_AND_STRANGE = slice(0, STRANGE + 1)
SUITS = slice(STRANGE + 2, STRANGE + 6)
FEATURES = slice(STRANGE + 7, None)


def upright_crop(picture: NDArray[Any], points: NDArray[Any]) -> NDArray[Any]:
    """The reader's view of the index whose rank and suit sign are centred on `points`."""
    (rank_x, rank_y), (sign_x, sign_y) = points.tolist()
    down_x, down_y = (sign_x - rank_x) / CROP_SPACING, (sign_y - rank_y) / CROP_SPACING
    # A large index is sampled finely and then averaged, or thin strokes would fall between the samples.
    fineness = int(min(8, max(1, np.hypot(down_x, down_y) + 0.7)))
    column, row = CROP_COLUMN + (fineness - 1) / (2 * fineness), CROP_RANK_ROW + (fineness - 1) / (2 * fineness)
    to_picture = np.array([
        [down_y / fineness, down_x / fineness, rank_x - column * down_y - row * down_x],
        [-down_x / fineness, down_y / fineness, rank_y + column * down_x - row * down_y],
    ])  # fmt: skip
    size, flags = CROP_SIZE * fineness, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    crop = cv2.warpAffine(picture, to_picture, (size, size), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return crop if fineness == 1 else cv2.resize(crop, (CROP_SIZE, CROP_SIZE), interpolation=cv2.INTER_AREA)
