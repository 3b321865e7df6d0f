"""Photographs of a whole deck: its cards laid out in rows, or one at a time."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from datasets.camera import photograph
from datasets.drawing import Array, Rng, placement
from datasets.faces import WIDTH, Face
from datasets.material import Material
from datasets.tables import table

# Of an ordinary index's height, in card widths: the detail that blur may reach. It leaves the index readable.
_DETAIL = 0.09


def in_rows(
    rng: Rng, material: Material, faces: Sequence[Face], per_row: int, width: float, gap: float = 1.12
) -> Array:
    """Side by side, a little untidily. `width` is a card's in pixels, and `gap` below 1 makes them overlap."""
    rows = math.ceil(len(faces) / per_row)
    picture = table(rng, material, round(((per_row - 1) * gap + 2) * width), round((rows * 1.7 + 0.5) * width))
    for place, face in enumerate(faces):
        x, y = np.array([1 + place % per_row * gap, 1.1 + place // per_row * 1.7]) + rng.normal(0, 0.02, 2)
        face.sprite.paste(picture, placement(x * width, y * width, rng.normal(0, 0.04), width / WIDTH), shadow=0.3)
    return photograph(rng, picture, _DETAIL * width, poor_light=False)


def alone(rng: Rng, material: Material, face: Face) -> Array:
    """At any angle, 80 to 130 pixels wide, seen from up to 40 degrees, in any light."""
    width = rng.uniform(80, 130)
    picture = table(rng, material, round(2 * width), round(2 * width))
    view = placement(width, width) @ np.diag([1, math.cos(math.radians(rng.uniform(0, 40))), 1])
    face.sprite.paste(picture, view @ placement(0, 0, rng.uniform(0, math.tau), width / WIDTH), shadow=0.3)
    return photograph(rng, picture, _DETAIL * width)
