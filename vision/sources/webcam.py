"""Pictures from a camera on this computer."""

import time
from collections.abc import Iterator
from typing import cast

import cv2

from vision.sources import devices
from vision.sources.identity import CameraId, find_camera
from vision.sources.live import Connection
from vision.sources.problems import Problem, SourceError
from vision.sources.source import Picture

# Uncompressed, USB 2 carries 720p at only 10 frames a second.
_FORMAT = (cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
_SIZE = ((cv2.CAP_PROP_FRAME_WIDTH, 1280), (cv2.CAP_PROP_FRAME_HEIGHT, 720))
_RATE = (cv2.CAP_PROP_FPS, 30)
# Cameras fail a few reads while they warm up.
_FAILURES_IN_A_ROW = 20
_FAILING_SECONDS = 2.0
_PAUSE = 0.02


class Webcam:
    """One that is asked for by number is from then on the camera that had that number, wherever it moves."""

    def __init__(self, wanted: int | CameraId) -> None:
        self._wanted = wanted
        self._has_worked = False

    def pictures(self) -> Connection:
        problem, worked_now = Problem.MISSING, False
        if (number := self._number()) is not None:
            capture = cv2.VideoCapture(number, devices.BACKEND)
            try:
                for setting, value in _wishes():
                    capture.set(setting, value)
                for picture in _read_until_failure(capture):
                    worked_now = self._has_worked = True
                    yield picture
            except cv2.error:
                pass  # Some drivers throw where others return false; the cause is found below.
            finally:
                capture.release()
            if (number := self._number()) is not None:
                problem = devices.diagnose(number)
        # Where the list is never renewed, a camera that has been pulled out is still on it.
        if not devices.NOTICES_NEW_CAMERAS and (problem is Problem.MISSING or (self._has_worked and not worked_now)):
            raise SourceError(Problem.NOT_LISTED)
        if problem is Problem.MISSING:
            raise SourceError(Problem.UNPLUGGED if self._has_worked else problem)
        raise SourceError(Problem.STALLED if worked_now else problem)

    def _number(self) -> int | None:
        """Its number at present, or None while it is not plugged in."""
        cameras = devices.list_cameras()
        if camera := find_camera(self._wanted, cameras):
            if isinstance(self._wanted, int):
                self._wanted = camera.id_among(cameras)
            return camera.number
        return self._wanted if isinstance(self._wanted, int) else None


def _wishes() -> tuple[tuple[int, int], ...]:
    # DirectShow forgets the format at each new rate or size. The others offer sizes and rates by the format.
    return (_RATE, *_SIZE, _FORMAT) if devices.BACKEND == cv2.CAP_DSHOW else (_FORMAT, *_SIZE, _RATE)


def _read_until_failure(capture: cv2.VideoCapture) -> Iterator[Picture]:
    failures = 0
    last_success = time.perf_counter()
    while capture.isOpened():
        try:
            found, picture = capture.read()
        except cv2.error:
            found = False
        if found and picture is not None and picture.size:
            yield cast(Picture, picture)
            failures, last_success = 0, time.perf_counter()
            continue
        failures += 1
        if failures >= _FAILURES_IN_A_ROW or time.perf_counter() - last_success > _FAILING_SECONDS:
            return
        time.sleep(_PAUSE)
