"""A second Chromium that stands in for a phone, with a film as its camera, and a link that can be slowed or cut."""

import socket
import socketserver
import threading
import time
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import cv2
import pytest

from tests.support.browser import PATIENCE_SECONDS, PHONE, QUIET, find_chromium, tap

# Chromium plays an MJPEG file at this rate, over and over.
FILM_RATE = 30
ADDRESS = "127.0.0.2"


def use_second_loopback(monkeypatch, address=ADDRESS):
    """Have it stand in for the computer's address on the Wi-Fi."""
    try:
        socket.create_server((address, 0)).close()
    except OSError:
        pytest.skip("this system has one loopback address only")
    monkeypatch.setenv("PISTI_LAN_ADDRESS", address)


def write_camera_film(video, target, lead_seconds, tail_seconds):
    """Turn a video into what Chromium's fake camera plays, with its first and last frames held."""
    capture, written, number = cv2.VideoCapture(str(video)), 0, 0
    rate = capture.get(cv2.CAP_PROP_FPS)
    with target.open("wb") as film:
        while (picture := capture.read()[1]) is not None:
            jpeg, number = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 92])[1].tobytes(), number + 1
            until = round((lead_seconds + number / rate) * FILM_RATE)
            film.writelines([jpeg] * (until - written))
            written = until
        film.writelines([jpeg] * round(tail_seconds * FILM_RATE))
    return target


@contextmanager
def phone_browser(browser, film=None):
    """Another Chromium beside `browser`. With no `film`, its camera shows a test pattern."""
    camera = ["--use-fake-device-for-media-stream", *([f"--use-file-for-fake-video-capture={film}"] if film else [])]
    opened = browser.browser_type.launch(executable_path=find_chromium(), args=[*QUIET, *camera])
    try:
        yield opened
    finally:
        opened.close()


def open_camera_page(browser, link, locale="en-GB", allowed=True, script=None):
    """As after the certificate's warning was passed. `script` runs before the page's own."""
    context = browser.new_context(
        viewport=PHONE,
        locale=locale,
        has_touch=True,
        is_mobile=True,
        ignore_https_errors=True,
        permissions=["camera"] if allowed else [],
    )
    context.set_default_timeout(PATIENCE_SECONDS * 1000)
    if script:
        context.add_init_script(script)
    page = context.new_page()
    page.goto(link)
    return page


def allow_phones_and_start(laptop):
    """What the host does on a fresh install. Returns the link in the camera's code."""
    tap(laptop, "go-camera", "allow-phones")
    link = laptop.get_by_test_id("camera-link").text_content()
    tap(laptop, "go-board", "start")
    laptop.get_by_test_id("page-board").wait_for()
    return link


def film_seconds(page):
    """How long the page's camera has been playing, by its own count of frames."""
    return page.evaluate("document.querySelector('video').srcObject?.getTracks()[0].stats.totalFrames ?? 0") / FILM_RATE


class WiFi:
    """A relay on loopback. Open `link` in place of the one that it was given. `sent` counts the phone's bytes."""

    def __init__(self, link, bits_a_second=None):
        self._target, self.bits_a_second, self.sent = urlsplit(link), bits_a_second, 0
        self._free_at = self._cut_until = 0.0
        self._lock = threading.Lock()
        self._server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), self._relay)
        self._server.daemon_threads = True
        self.link = self._target._replace(netloc=f"127.0.0.1:{self._server.server_address[1]}").geturl()

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.cut(0)
        self._server.shutdown()
        self._server.server_close()

    def cut(self, seconds):
        """Nothing passes, and nothing says so, as when a radio fades."""
        self._cut_until = time.monotonic() + seconds

    def _relay(self, phone, *_):
        with suppress(OSError), socket.create_connection((self._target.hostname, self._target.port)) as computer:
            for end in (phone, computer):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            threading.Thread(target=self._pour, args=(computer, phone, False), daemon=True).start()
            self._pour(phone, computer, True)

    def _pour(self, source, sink, from_phone):
        with suppress(OSError):
            while data := source.recv(16384):
                passed = self._passed_at(len(data)) if from_phone else 0
                while (wait := max(passed, self._cut_until) - time.monotonic()) > 0:
                    time.sleep(min(wait, 0.05))
                sink.sendall(data)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)

    def _passed_at(self, size):
        with self._lock:
            self.sent += size
            if self.bits_a_second:
                self._free_at = max(self._free_at, time.monotonic()) + 8 * size / self.bits_a_second
            return self._free_at
