"""Everything that brings pictures in: photos, video files, webcams and phones' streams."""

from vision.sources.devices import list_cameras, request_camera_access
from vision.sources.identity import Camera
from vision.sources.opencv import configure_opencv
from vision.sources.opening import open_source
from vision.sources.photo import load_photo
from vision.sources.problems import Problem, SourceError
from vision.sources.redaction import redact
from vision.sources.source import Frame, Picture, Source

__all__ = [
    "Camera",
    "Frame",
    "Picture",
    "Problem",
    "Source",
    "SourceError",
    "list_cameras",
    "load_photo",
    "open_source",
    "redact",
    "request_camera_access",
]

configure_opencv()
