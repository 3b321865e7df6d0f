"""Process-wide settings of OpenCV, which must be in place before the first capture opens."""

import os

import cv2

_SILENT = 0


def configure_opencv() -> None:
    # It would print a warning at every try of an absent camera. Later releases of OpenCV moved this function.
    getattr(cv2.utils, "logging", cv2).setLogLevel(_SILENT)
    os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", "5")
