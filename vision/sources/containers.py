"""What a video file's own bytes say about it. OpenCV tells neither its kind nor whether it is whole."""

import os
from typing import BinaryIO

HEAD_BYTES = 512

_MATROSKA = b"\x1a\x45\xdf\xa3"
_MATROSKA_SEGMENT = b"\x18\x53\x80\x67"
_MP4_FIRST_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free", b"skip")
_MP4_PHOTO_BRANDS = (b"heic", b"heix", b"mif1", b"avif")
# Flash, Ogg, Windows Media, and MPEG program streams or bare H.264 and HEVC.
_OTHER_VIDEOS = (b"FLV\x01", b"OggS", b"\x30\x26\xb2\x75", b"\0\0\1", b"\0\0\0\1")
_MAX_BOXES = 100_000


def is_video(head: bytes) -> bool:
    """Whether the file holds its own pictures. A playlist does not: it would have FFmpeg open whatever it names."""
    if _is_mp4(head):
        return head[8:12] not in _MP4_PHOTO_BRANDS
    is_transport_stream = b"GGG" in (head[0::188], head[4::192])
    return head.startswith((_MATROSKA, *_OTHER_VIDEOS)) or _is_avi(head) or is_transport_stream


def is_cut_off(file: BinaryIO) -> bool:
    """Whether the file is shorter than its headers promise."""
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    head = file.read(HEAD_BYTES)
    if _is_mp4(head):
        return _mp4_overruns(file, size)
    if _is_avi(head):
        length = int.from_bytes(head[4:8], "little")
        return length != 0xFFFFFFFF and 8 + length > size
    return head.startswith(_MATROSKA) and _matroska_length(head) > size


def _is_mp4(head: bytes) -> bool:
    return head[4:8] in _MP4_FIRST_BOXES


def _is_avi(head: bytes) -> bool:
    return head.startswith(b"RIFF") and head[8:12] == b"AVI "


def _mp4_overruns(file: BinaryIO, size: int) -> bool:
    position = 0
    for _ in range(_MAX_BOXES):
        file.seek(position)
        box = file.read(16)
        length = int.from_bytes(box[:4])
        if length == 1:
            length = int.from_bytes(box[8:])
        if length < 8:
            break
        position += length
        if position > size:
            # Some phones append data of their own, which is no box at all.
            return box[4:8] in (b"mdat", b"moov", b"moof")
    return False


def _matroska_length(head: bytes) -> int:
    """Where the segment ends, or 0 when the recorder left that open."""
    before, _, rest = head.partition(_MATROSKA_SEGMENT)
    if not rest:
        return 0
    width = 9 - rest[0].bit_length()
    unknown = (1 << 7 * width) - 1
    length = int.from_bytes(rest[:width]) & unknown
    return 0 if length == unknown else len(before) + len(_MATROSKA_SEGMENT) + width + length
