"""Find whole JPEG pictures in a stream of bytes.

Cameras get multipart boundaries and lengths wrong in many ways, so this goes by the pictures' own markers.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_START = b"\xff\xd8\xff"
_START_CODE, _END_CODE = 0xD8, 0xD9
_SIZE_CODES = (0xC0, 0xC1, 0xC2)
# Every marker but the padding, the stuffed zeros and the restarts that occur inside compressed data.
_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")
_LONGEST_HEADER = 9


class Jpeg(NamedTuple):
    data: bytes
    pixels: int


class JpegSplitter:
    def __init__(self) -> None:
        self._buffer = bytearray()
        self._position = 0
        """How far the present picture has been scanned; 0 between pictures."""
        self._pixels = 0

    def feed(self, chunk: bytes) -> Iterator[Jpeg]:
        """The pictures that this chunk completes."""
        self._buffer += chunk
        while (self._position or self._find_start()) and (end := self._find_end()):
            picture = Jpeg(bytes(self._buffer[:end]), self._pixels)
            del self._buffer[:end]
            self._position = 0
            yield picture

    def _find_start(self) -> bool:
        start = self._buffer.find(_START)
        if start < 0:
            del self._buffer[: 1 - len(_START)]
            return False
        self._begin_at(start)
        return True

    def _begin_at(self, start: int) -> None:
        del self._buffer[:start]
        self._position, self._pixels = 2, 0

    def _find_end(self) -> int | None:
        buffer = self._buffer
        while marker := _MARKER.search(buffer, self._position):
            at = marker.start()
            code = buffer[at + 1]
            if code == _END_CODE:
                return at + 2
            if code == _START_CODE:  # The picture before was never finished.
                self._begin_at(at)
                continue
            if at + _LONGEST_HEADER > len(buffer):
                self._position = at
                return None
            if code in _SIZE_CODES:
                height, width = int.from_bytes(buffer[at + 5 : at + 7]), int.from_bytes(buffer[at + 7 : at + 9])
                self._pixels = max(self._pixels, height * width)
            # Segments are stepped over, because one may hold a thumbnail with an end marker of its own.
            self._position = at + 2 + int.from_bytes(buffer[at + 2 : at + 4])
        self._position = max(self._position, len(buffer) - 1)
        return None
