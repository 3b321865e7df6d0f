"""Put together a picture of which only some tiles were sent. `dashboard/assets/sender/tiles.js` takes it apart."""

from __future__ import annotations

import math

from vision.sources.source import Picture

TILE = 80


def _tile(picture: Picture, number: int, columns: int) -> Picture:
    row, column = divmod(number, columns)
    return picture[row * TILE : (row + 1) * TILE, column * TILE : (column + 1) * TILE]


def paste_tiles(picture: Picture, packed: Picture, tiles: str) -> None:
    """Change `picture` in place. Raises ValueError if the three do not fit together, and then changes nothing.

    `tiles` has a 1 or a 0 for each of the picture's tiles, row by row. `packed` holds those with a 1 side by side,
    in rows as long as the picture's own.
    """
    rows, columns = (math.ceil(side / TILE) for side in picture.shape[:2])
    numbers = [number for number, mark in enumerate(tiles) if mark == "1"]
    expected = math.ceil(len(numbers) / columns) * TILE, min(len(numbers), columns) * TILE
    if len(tiles) != rows * columns or packed.shape[:2] != expected:
        raise ValueError("the tiles do not fit the picture before")
    for place, number in enumerate(numbers):
        target = _tile(picture, number, columns)
        height, width = target.shape[:2]
        target[:] = _tile(packed, place, columns)[:height, :width]
