"""Photos that may be mirrored, as a phone's front camera takes them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from vision.geometry import Array
from vision.mirror.votes import CONVINCING, flipped, in_mirror, keep_strongest, votes_near
from vision.reading import CardReader, Reading
from vision.reading.photo import read_photo

_Read = Callable[[Array], list[Reading]]


def read_either_way(
    reader: CardReader, picture: Array, mirrored: bool | None = None, **options: float
) -> list[Reading]:
    """`read_photo` with its `options`, in the pixels of the picture as given. None for `mirrored` decides by itself."""

    def read(view: Array) -> list[Reading]:
        return read_photo(reader, view, **options)

    if mirrored is None:
        return _decide(reader, picture, read)[1]
    return _read_flipped(picture, read) if mirrored else read(picture)


def unmirrored(reader: CardReader, picture: Array, mirrored: bool | None = None) -> Array:
    """The picture the right way round. None for `mirrored` decides by itself."""
    if mirrored is None:
        mirrored = _decide(reader, picture, partial(read_photo, reader))[0]
    return flipped(picture) if mirrored else picture


def _decide(reader: CardReader, picture: Array, read: _Read) -> tuple[bool, list[Reading]]:
    """Whether it is mirrored, and its cards."""
    given = read(picture)
    votes = votes_near(reader, picture, given)
    if sum(votes.values()) <= -CONVINCING / 2:
        return False, given
    back = _read_flipped(picture, read)
    keep_strongest(votes, votes_near(reader, picture, back))
    return (True, back) if sum(votes.values()) >= CONVINCING else (False, given)


def _read_flipped(picture: Array, read: _Read) -> list[Reading]:
    return [in_mirror(reading, picture.shape[1]) for reading in read(flipped(picture))]
