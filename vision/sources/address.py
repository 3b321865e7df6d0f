"""Understand a source as people type it."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from vision.sources.identity import PREFIX, CameraId
from vision.sources.phone import PHONE
from vision.sources.problems import Problem, SourceError
from vision.sources.redaction import HIDDEN, HOST_THEN_PATH, redact

_SCHEMES = ("http", "https", "rtsp", "rtsps")
_RTSP_PORTS = ("554", "8554")
_QUOTES = ('""', "''", "“”", "‘’")
_CAMERA = re.compile(r"(?:/dev/video)?([0-9]{1,2})")
_WITH_SCHEME = re.compile(r"([a-z][a-z0-9+.-]+)://(.*)", re.IGNORECASE | re.DOTALL)
_WITHOUT_SCHEME = re.compile(
    r"(?:[^/\\:]+:.*@)?"
    r"(?:\d{1,3}(?:\.\d{1,3}){3}|localhost|[\w-]+\.local|(?:[\w.-]{2,}|\[[\da-f:]+\])(?=:\d))"
    r"(?::(?P<port>\d+))?(?:[/?].*)?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class StreamAddress:
    """A stream's URL, with the login kept apart."""

    url: str = field(repr=False)
    login: tuple[str, str] | None = field(default=None, repr=False)

    @property
    def label(self) -> str:
        return redact(self.url).replace("://", f"://{HIDDEN}@" if self.login else "://", 1)

    @property
    def url_with_login(self) -> str:
        if self.login is None:
            return self.url
        user, password = (quote(part, safe="") for part in self.login)
        return self.url.replace("://", f"://{user}:{password}@", 1)


def parse_source(text: str) -> int | CameraId | StreamAddress | Path | str:
    """A camera's number or identity, a stream's address, a file's path, or `PHONE`."""
    text = text.strip()
    if len(text) > 1 and text[0] + text[-1] in _QUOTES:
        text = text[1:-1].strip()
    if not text:
        raise SourceError(Problem.MISSING, "No source was given. Give a camera number, a stream URL or a video file.")
    if text == PHONE:
        return PHONE
    if camera := _CAMERA.fullmatch(text):
        return int(camera[1])
    # A computer may be called "camera" too, and a user as well.
    if text.startswith(PREFIX) and not _WITHOUT_SCHEME.fullmatch(text) and "@" not in text:
        return CameraId.parse(text)
    if url := _WITH_SCHEME.fullmatch(text):
        return _stream_address(url[1].lower(), url[2])
    path = Path(text)
    with suppress(RuntimeError):  # `~name`, where there is no such user
        path = path.expanduser()
    if not os.path.lexists(path) and (bare := _WITHOUT_SCHEME.fullmatch(text)):
        return _stream_address("rtsp" if bare["port"] in _RTSP_PORTS else "http", text)
    return path


def _stream_address(scheme: str, rest: str) -> StreamAddress:
    if scheme not in _SCHEMES:
        message = f"{scheme}:// addresses are not supported. Use http://, https://, rtsp:// or a video file's path."
        raise SourceError(Problem.BAD_ADDRESS, message)
    login = None
    if "@" in rest and not re.match(HOST_THEN_PATH, rest):
        typed_login, _, rest = rest.rpartition("@")
        user, _, password = typed_login.partition(":")
        login = (unquote(user), unquote(password))
    try:
        # A # is escaped too: cameras have no fragments, but passwords have that sign.
        url = f"{scheme}://{quote(rest, safe='%/:?&=@[]+,;!$*()')}"
        parts = urlsplit(url)
        valid = bool((parts.hostname or "").encode("idna")) and parts.port != 0 and "%" not in parts.netloc
    except ValueError:
        valid = False
    if not valid:
        raise SourceError(Problem.BAD_ADDRESS)
    return StreamAddress(url, login)
