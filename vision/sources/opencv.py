"""Process-wide settings of OpenCV, which must be in place before the first capture opens."""

import os

import cv2

_SILENT = 0


def configure_opencv() -> None:
    # Both libraries print the URL of a stream that fails, password included.
    os.environ["OPENCV_FFMPEG_LOGLEVEL"] = "-8"
    os.environ.pop("OPENCV_FFMPEG_DEBUG", None)
    # Later releases of OpenCV moved this function.
    getattr(cv2.utils, "logging", cv2).setLogLevel(_SILENT)
    # Otherwise a stream that is slow to open holds a lock that every other source waits for.
    os.environ.setdefault("OPENCV_FFMPEG_IS_THREAD_SAFE", "1")
    # Otherwise Windows takes 15 s to open a webcam.
    os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
    os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", "5")
