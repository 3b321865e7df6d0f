"""Pictures from a camera on this computer."""

import cv2

from vision.sources import devices
from vision.sources.capture import read_until_failure
from vision.sources.live import Connection
from vision.sources.problems import Problem, SourceError

# MJPG comes first: uncompressed, USB 2 carries 720p at only 10 frames a second.
_WISHES = (
    (cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG")),
    (cv2.CAP_PROP_FRAME_WIDTH, 1280),
    (cv2.CAP_PROP_FRAME_HEIGHT, 720),
    (cv2.CAP_PROP_FPS, 30),
)


class Webcam:
    def __init__(self, number: int) -> None:
        self._number = number
        self._has_worked = False

    def pictures(self) -> Connection:
        capture = cv2.VideoCapture(self._number, devices.BACKEND)
        worked_now = False
        try:
            for setting, value in _WISHES:
                capture.set(setting, value)
            for picture in read_until_failure(capture):
                worked_now = self._has_worked = True
                yield picture
        except cv2.error:
            pass  # Some drivers throw where others return false; the cause is found below.
        finally:
            capture.release()
        problem = devices.diagnose(self._number)
        if problem is Problem.MISSING:
            raise SourceError(Problem.UNPLUGGED if self._has_worked else problem)
        raise SourceError(Problem.STALLED if worked_now else problem)
