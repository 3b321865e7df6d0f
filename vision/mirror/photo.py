"""Photos that may be mirrored, as a phone's front camera takes them."""

from __future__ import annotations

from vision.geometry import Array
from vision.mirror.votes import CONVINCING, flipped, in_mirror, keep_strongest, votes_near
from vision.reading import CardReader, Reading
from vision.reading.photo import read_photo


def read_either_way(reader: CardReader, picture: Array, mirrored: bool | None = None) -> list[Reading]:
    """`read_photo`, with positions in the pixels of the picture as given. None for `mirrored` decides by itself."""
    return _decide(reader, picture, mirrored)[1]


def unmirrored(reader: CardReader, picture: Array, mirrored: bool | None = None) -> Array:
    """The picture the right way round. None for `mirrored` decides by itself."""
    if mirrored is None:
        mirrored = _decide(reader, picture, None)[0]
    return flipped(picture) if mirrored else picture


def _decide(reader: CardReader, picture: Array, mirrored: bool | None) -> tuple[bool, list[Reading]]:
    """Whether it is mirrored, and its cards."""
    if mirrored is not None:
        return mirrored, _read_flipped(reader, picture) if mirrored else read_photo(reader, picture)
    given = read_photo(reader, picture)
    votes = votes_near(reader, picture, given)
    if sum(votes.values()) <= -CONVINCING / 2:
        return False, given
    back = _read_flipped(reader, picture)
    keep_strongest(votes, votes_near(reader, picture, back))
    return (True, back) if sum(votes.values()) >= CONVINCING else (False, given)


def _read_flipped(reader: CardReader, picture: Array) -> list[Reading]:
    return [in_mirror(reading, picture.shape[1]) for reading in read_photo(reader, flipped(picture))]
