from pathlib import Path

import pytest

from vision.sources import Problem, SourceError, redact
from vision.sources.address import StreamAddress, parse_source


@pytest.mark.parametrize(
    ("text", "target"),
    [
        (" 1 ", 1),
        ("/dev/video2", 2),
        (' "pişti gecesi.mp4" ', Path("pişti gecesi.mp4")),
        ("'~/a.mp4'", Path.home() / "a.mp4"),
        (r"C:\Films\a.mp4", Path(r"C:\Films\a.mp4")),
        ("friday 20:15.mp4", Path("friday 20:15.mp4")),
        ("2026.10.03/a.mp4", Path("2026.10.03/a.mp4")),
        ("192.168.1.5:8080/video", StreamAddress("http://192.168.1.5:8080/video")),
        ("phone.local/video", StreamAddress("http://phone.local/video")),
        ("me:pw@192.168.1.5:554/live", StreamAddress("rtsp://192.168.1.5:554/live", ("me", "pw"))),
        ("HTTP://[::1]:81/my ş", StreamAddress("http://[::1]:81/my%20%C5%9F")),
        ("rtsp://me:a@b/c#d%21@cam/live", StreamAddress("rtsp://cam/live", ("me", "a@b/c#d!"))),
        ("http://10.0.0.2/v?user=a@b.c", StreamAddress("http://10.0.0.2/v?user=a@b.c")),
    ],
)
def test_sources_as_people_type_them(text, target):
    assert parse_source(text) == target


@pytest.mark.parametrize(
    "text",
    ["ftp://me:hunter2@cam/a", "file:///a.mp4", "http://", "http://me:hunter2", "rtsp://cam:99999", "http://a b"],
)
def test_bad_addresses(text):
    with pytest.raises(SourceError) as caught:
        parse_source(text)
    assert caught.value.problem is Problem.BAD_ADDRESS
    assert "hunter2" not in str(caught.value)


def test_nothing_typed():
    with pytest.raises(SourceError, match="No source was given"):
        parse_source('  ""')


def test_an_address_shows_no_password():
    address = parse_source("rtsp://me:hunter 2@cam/live?token=hunter 2&size=1")
    assert address.label == "rtsp://***@cam/live?token=***&size=1"
    assert "hunter" not in repr(address)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("failed: rtsp://me:hunter2@cam/live twice", "failed: rtsp://***@cam/live twice"),
        ("http://me:a@b/c#d?e@cam/v", "http://***@cam/v"),
        ("http://me:12/34@cam/v", "http://***@cam/v"),
        ("http://me:two words@cam/v", "http://***@cam/v"),
        ("http://a:b@one/ and http://c:d@two/", "http://***@one/ and http://***@two/"),
        ("at me:hunter2@10.0.0.2:8080/video", "at ***@10.0.0.2:8080/video"),
        ("http://cam/v?user=me&PWD=x&fps=5&access_token=y", "http://cam/v?user=me&PWD=***&fps=5&access_token=***"),
        ("rtsp://cam/user=me_password=x_channel=1", "rtsp://cam/user=me_password=***"),
    ],
)
def test_redaction(text, shown):
    assert redact(text) == shown
    assert redact(shown) == shown


@pytest.mark.parametrize(
    "text", ["http://10.0.0.2:8080/video", "http://cam:80/v failed, tell a@b.c", r"C:\me@home\a.mp4", "sort(key=len)"]
)
def test_text_without_secrets_is_left_alone(text):
    assert redact(text) == text
