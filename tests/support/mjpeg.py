"""A phone's camera app, on loopback."""

import base64
import itertools
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote

import cv2

from vision.sources import open_source


class MjpegServer:
    """Serves a video file by its timestamps, or a list of pictures at `fps`, at `url`.

    Playing starts with the first client and then goes on like a real camera, watched or not. At the end the last
    picture repeats and `finished` is set, unless `loop`. `login` is a user name and a password to require, and
    `size` a width and height to send, which may be changed at any time. While `busy` is an HTTP status, clients
    get a page with that status and no video.
    """

    def __init__(self, film, *, fps=30, speed=1.0, loop=False, login=None, size=None, port=0):
        self.login = login
        self.size = size
        self.busy = None
        self.connections = 0
        self.finished = threading.Event()
        self._film, self._fps, self._speed, self._loop = film, fps, speed, loop
        self._news = threading.Condition()
        self._jpeg = None
        self._shots = self._drops = 0
        self._stalled = False
        self._stopped = threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", port), _Handler)
        self._http.camera = self
        self.port = self._http.server_port
        self.url = f"http://127.0.0.1:{self.port}/video"
        self._threads = [
            threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True),
            threading.Thread(target=self._play, daemon=True),
        ]

    @property
    def url_with_login(self):
        user, password = (quote(part, safe="") for part in self.login)
        return self.url.replace("://", f"://{user}:{password}@")

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_):
        self._stopped.set()
        self.drop()
        self._http.shutdown()
        self._http.server_close()
        for thread in self._threads:
            thread.join()

    def stall(self):
        """Keep connections open, but send nothing until `resume`."""
        self._stalled = True

    def resume(self):
        self._stalled = False

    def drop(self):
        """Hang up on the present clients."""
        with self._news:
            self._drops += 1
            self._news.notify_all()

    def watch(self):
        """One client's JPEG pictures, until it is dropped."""
        with self._news:
            self.connections += 1
            drops, seen = self._drops, self._shots
            self._news.notify_all()
        while True:
            with self._news:
                while self._shots == seen and self._drops == drops and not self._stopped.is_set():
                    self._news.wait()
                if self._drops != drops or self._stopped.is_set():
                    return
                seen, jpeg = self._shots, self._jpeg
            yield jpeg

    def _play(self):
        with self._news:
            self._news.wait_for(lambda: self.connections or self._stopped.is_set())
        began = time.perf_counter()
        for t, picture in self._timeline():
            if self.size:
                picture = cv2.resize(picture, self.size)
            jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 90])[1].tobytes()
            if self._stopped.wait(max(0, began + t / self._speed - time.perf_counter())):
                return
            if not self._stalled:
                with self._news:
                    self._jpeg = jpeg
                    self._shots += 1
                    self._news.notify_all()

    def _timeline(self):
        offset = 0
        while True:
            for t, picture in self._one_showing():
                yield offset + t, picture
            offset += t + 1 / self._fps
            if not self._loop:
                break
        self.finished.set()
        for repeat in itertools.count():
            yield offset + repeat / self._fps, picture

    def _one_showing(self):
        if not isinstance(self._film, str | Path):
            yield from ((number / self._fps, picture) for number, picture in enumerate(self._film))
            return
        with open_source(str(self._film)) as source:
            while not source.ended:
                if frame := source.read():
                    yield frame.t, frame.picture


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        camera = self.server.camera
        if camera.login and self.headers["Authorization"] != _basic(*camera.login):
            self._begin(401, {"WWW-Authenticate": 'Basic realm="camera"'})
        elif camera.busy:
            self._begin(camera.busy, {"Content-Type": "text/html"})
            self.wfile.write(b"<html><body><h5>DroidCam is Busy</h5></body></html>")
        elif self.path == "/":
            self._begin(200, {"Content-Type": "text/html"})
        elif self.path.partition("?")[0] != "/video":
            self._begin(404, {})
        else:
            self._begin(200, {"Content-Type": "multipart/x-mixed-replace; boundary=frame"})
            with suppress(OSError):
                for jpeg in camera.watch():
                    part = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n"
                    self.wfile.write(part % (len(jpeg), jpeg))

    def _begin(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        """Keep the tests' output quiet."""


def _basic(user, password):
    return "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()
