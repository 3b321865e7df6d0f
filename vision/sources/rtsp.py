"""Pictures from an RTSP stream, through FFmpeg."""

import socket
from urllib.parse import urlsplit

import cv2

from vision.sources.address import StreamAddress
from vision.sources.capture import read_until_failure
from vision.sources.live import Connection
from vision.sources.problems import Problem, SourceError

_PORT = 554


def rtsp_pictures(address: StreamAddress, timeout: float) -> Connection:
    milliseconds = round(1000 * timeout)
    settings = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, milliseconds, cv2.CAP_PROP_READ_TIMEOUT_MSEC, milliseconds]
    capture = cv2.VideoCapture(address.url_with_login, cv2.CAP_FFMPEG, [*settings, cv2.CAP_PROP_N_THREADS, 1])
    try:
        if not capture.isOpened():
            raise SourceError(_diagnose(address, timeout))
        yield from read_until_failure(capture)
    finally:
        capture.release()
    raise SourceError(Problem.STALLED)


def _diagnose(address: StreamAddress, timeout: float) -> Problem:
    """Ask the camera why, since OpenCV says only that it failed."""
    parts = urlsplit(address.url)
    if parts.scheme != "rtsp":
        return Problem.UNREACHABLE
    try:
        with socket.create_connection((parts.hostname, parts.port or _PORT), timeout) as connection:
            connection.sendall(f"DESCRIBE {address.url} RTSP/1.0\r\nCSeq: 1\r\n\r\n".encode())
            status = connection.recv(64).split()[1:2]
    except OSError:
        return Problem.UNREACHABLE
    if status in ([b"401"], [b"403"]):
        return Problem.WRONG_PASSWORD
    return Problem.STALLED if status in ([], [b"200"]) else Problem.NOT_VIDEO
