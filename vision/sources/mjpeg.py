"""Pictures from an MJPEG stream over HTTP.

Read without FFmpeg, which buffers before the first frame and cannot say why a connection failed.
"""

import time
from collections.abc import Iterator
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from typing import cast
from urllib import request
from urllib.error import HTTPError

import cv2
import numpy as np

from vision.sources.address import StreamAddress
from vision.sources.jpeg import Jpeg, JpegSplitter
from vision.sources.live import Connection
from vision.sources.problems import Problem, SourceError
from vision.sources.source import MAX_FRAME_PIXELS, Picture

_CHUNK_BYTES = 1 << 18
_MAX_PICTURE_BYTES = 32 * 10**6
_STREAM_TYPES = ("multipart/", "application/octet-stream", "video/x-motion-jpeg", "video/x-mjpeg", "video/mjpeg")
_REFUSALS: dict[int, Problem] = {
    HTTPStatus.UNAUTHORIZED: Problem.WRONG_PASSWORD,
    HTTPStatus.FORBIDDEN: Problem.WRONG_PASSWORD,
    HTTPStatus.TOO_MANY_REQUESTS: Problem.BUSY,
    HTTPStatus.SERVICE_UNAVAILABLE: Problem.BUSY,
}


def mjpeg_pictures(address: StreamAddress, timeout: float) -> Connection:
    with _request(address, timeout) as response:
        if not response.headers.get("Content-Type", "multipart/").lower().startswith(_STREAM_TYPES):
            raise SourceError(Problem.NOT_VIDEO)
        previous, picture = None, None
        for jpeg in _jpegs(response, timeout):
            if jpeg.pixels > MAX_FRAME_PIXELS:
                raise SourceError(Problem.TOO_LARGE)
            if jpeg != previous:
                previous, picture = jpeg, _decode(jpeg)
            if picture is not None:
                yield picture.copy()


def _request(address: StreamAddress, timeout: float) -> HTTPResponse:
    passwords = request.HTTPPasswordMgrWithDefaultRealm()
    if address.login:
        passwords.add_password(None, address.url, *address.login)
    # Not urllib's usual handlers: a camera at home is never behind a proxy, and may not redirect to FTP.
    opener = request.OpenerDirector()
    for handler in (
        request.HTTPHandler(),
        request.HTTPSHandler(),
        request.UnknownHandler(),
        request.HTTPRedirectHandler(),
        request.HTTPDigestAuthHandler(passwords),
        request.HTTPBasicAuthHandler(passwords),
        request.HTTPDefaultErrorHandler(),
        request.HTTPErrorProcessor(),
    ):
        opener.add_handler(handler)
    # urllib's errors may quote the URL, so none is kept as a cause.
    try:
        return cast(HTTPResponse, opener.open(address.url, timeout=timeout))
    except HTTPError as refusal:
        refusal.close()
        raise SourceError(_REFUSALS.get(refusal.code, Problem.NOT_VIDEO)) from None
    except OSError:
        raise SourceError(Problem.UNREACHABLE) from None
    except HTTPException:
        raise SourceError(Problem.NOT_VIDEO) from None
    except ValueError:  # A way of logging in that urllib does not know.
        raise SourceError(Problem.WRONG_PASSWORD) from None


def _jpegs(response: HTTPResponse, timeout: float) -> Iterator[Jpeg]:
    splitter = JpegSplitter()
    bytes_since_picture, last_picture = 0, time.perf_counter()
    while time.perf_counter() - last_picture < timeout:
        try:
            chunk = response.read1(_CHUNK_BYTES)
        except (OSError, HTTPException):
            break
        if not chunk:
            break
        bytes_since_picture += len(chunk)
        if bytes_since_picture > _MAX_PICTURE_BYTES:
            raise SourceError(Problem.NOT_VIDEO)
        for jpeg in splitter.feed(chunk):
            yield jpeg
            bytes_since_picture, last_picture = 0, time.perf_counter()
    raise SourceError(Problem.STALLED)


def _decode(jpeg: Jpeg) -> Picture | None:
    if not jpeg.pixels:
        return None
    return cast(Picture | None, cv2.imdecode(np.frombuffer(jpeg.data, np.uint8), cv2.IMREAD_COLOR))
