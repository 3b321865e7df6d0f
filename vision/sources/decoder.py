"""Step through the frames of a video file by their timestamps."""

from pathlib import Path
from typing import cast

import cv2

from vision.sources import containers
from vision.sources.files import open_file
from vision.sources.problems import Problem, SourceError
from vision.sources.source import MAX_FRAME_PIXELS, Picture

MAX_VIDEO_BYTES = 200 * 10**9

_USUAL_RATE = 30.0
# A damaged packet fails just as the end of the file does, so the end is many failures in a row.
_FAILURES_AT_THE_END = 300
# OpenCV seeks by frame count, which overshoots at a variable rate: aim early, then earlier.
_SEEK_MARGINS = (1.0, 10.0, 100.0)
# Sound may run on after the last picture of a whole file.
_SLACK_SECONDS, _SLACK_SHARE = 5.0, 0.05


class Decoder:
    """Stands on one frame at a time, starting with the first. Raises SourceError for a file that has none."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with open_file(path, kind="video", wrong_kind=Problem.NOT_VIDEO, max_bytes=MAX_VIDEO_BYTES) as file:
            if not containers.is_video(file.read(containers.HEAD_BYTES)):
                raise SourceError(Problem.NOT_VIDEO, f"{path} is not a video. Use an MP4, MOV, MKV, WebM or AVI file.")
            self._file_is_short = containers.is_cut_off(file)
        self._capture = cv2.VideoCapture()
        self._rewind()
        count = self._capture.get(cv2.CAP_PROP_FRAME_COUNT)
        self.duration = count / self.rate if count > 0 else None

    @property
    def ended_early(self) -> bool:
        """Once `advance` has failed: whether part of the video is missing."""
        duration = self.duration or 0.0
        return self._file_is_short or duration - self.t > max(_SLACK_SECONDS, _SLACK_SHARE * duration)

    def advance(self) -> bool:
        """Move to the next frame. False at the end."""
        if not self._grab():
            return False
        stamp = self._stamp()
        self.t: float = stamp if stamp > self.t else self.t + 1 / self.rate
        return True

    def picture(self) -> Picture | None:
        found, picture = self._capture.retrieve()
        return cast(Picture, picture) if found else None

    def jump_towards(self, t: float) -> None:
        """Move to a frame at or before `t`, as near as seeking allows."""
        if self.duration is None or t <= _SEEK_MARGINS[0]:
            return
        for margin in _SEEK_MARGINS:
            aim = min(t, self.duration) - margin
            if aim > 0 and self._capture.set(cv2.CAP_PROP_POS_MSEC, 1000 * aim) and self._grab():
                self.t = self._stamp()
                if 0 < self.t <= t:
                    return
        self._rewind()

    def close(self) -> None:
        self._capture.release()

    def _rewind(self) -> None:
        name = str(self._path.absolute())
        if name != name.encode(errors="replace").decode():
            raise SourceError(Problem.NOT_VIDEO, f"The name {name!a} is not valid Unicode. Rename the file.")
        # More decoder threads finish sooner, but use more CPU time in all.
        self._capture.open(name, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        width, height = (int(self._capture.get(side)) for side in (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT))
        self.size = (width, height)
        if width * height > MAX_FRAME_PIXELS:
            self.close()
            limit = f"{MAX_FRAME_PIXELS // 10**6} megapixels a frame"
            raise SourceError(Problem.TOO_LARGE, f"{self._path} is too large: the limit is {limit}. Film at 1080p.")
        if not self._grab():
            self.close()
            if self._file_is_short:
                raise SourceError(Problem.CUT_OFF, f"{self._path} is cut off and cannot be played. Copy it again.")
            raise SourceError(Problem.NOT_VIDEO, f"{self._path} has no video that can be played. Save it as H.264 MP4.")
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self.rate = rate if rate > 0 else _USUAL_RATE
        self.t = max(0.0, self._stamp())

    def _grab(self) -> bool:
        return any(self._capture.grab() for _ in range(_FAILURES_AT_THE_END))

    def _stamp(self) -> float:
        return round(self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, 6)
