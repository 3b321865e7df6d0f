"""What every source of moving pictures offers."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Self, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.sources.problems import Problem

Picture = NDArray[np.uint8]

LONGEST_SIDE = 1920
MAX_FRAME_PIXELS = 40_000_000


@dataclass(frozen=True, eq=False)
class Frame:
    t: float
    """Seconds into the source: strictly increasing, also across reconnections."""
    picture: Picture
    """BGR, and the reader's own to keep."""
    skipped: int = 0
    """Frames dropped just before this one because the reader was slow."""


class Source(ABC):
    """One thread reads; any thread may look at the state or close."""

    label: str
    """A name that is safe to show."""
    live: bool
    duration: float | None = None
    scale: float = 1.0
    """A frame's pixels for each of the source's own: below 1 when large frames are shrunk."""

    @property
    @abstractmethod
    def problem(self) -> Problem | None:
        """The present trouble, if any."""

    @property
    @abstractmethod
    def ended(self) -> bool:
        """Whether no frame will ever come again."""

    @property
    @abstractmethod
    def backlog(self) -> int:
        """How many frames the reader is behind."""

    @abstractmethod
    def read(self, timeout: float = 0.5) -> Frame | None:
        """The next frame, or None after `timeout` seconds or at the end."""

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def scale_to_fit(*sides: int) -> float:
    return LONGEST_SIDE / max(LONGEST_SIDE, *sides)


def shrink(picture: Picture) -> Picture:
    """The picture with no side over `LONGEST_SIDE`."""
    height, width = picture.shape[:2]
    scale = scale_to_fit(height, width)
    if scale == 1:
        return picture
    size = (max(1, round(width * scale)), max(1, round(height * scale)))
    # Averaging areas is slow at odd ratios, and only needed where interpolation would skip pixels.
    method = cv2.INTER_AREA if scale < 0.45 else cv2.INTER_LINEAR
    return cast(Picture, cv2.resize(picture, size, interpolation=method))
