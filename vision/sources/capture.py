"""Read pictures from a live OpenCV capture."""

import time
from collections.abc import Iterator
from typing import cast

import cv2

from vision.sources.source import Picture

# Cameras fail a few reads while they warm up, and streams do after a lost packet.
_FAILURES_IN_A_ROW = 20
_FAILING_SECONDS = 2.0
_PAUSE = 0.02


def read_until_failure(capture: cv2.VideoCapture) -> Iterator[Picture]:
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
