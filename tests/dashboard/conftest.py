"""Most tests share one server inside the test process, and each gets a table of its own behind it."""

import os
import socket
import threading
import urllib.request

import pytest

from pisti.application import close_application, open_application
from pisti.launcher import build_server
from tests.dashboard.rigging import FAMILY, STATIC, ScriptedCamera
from tests.support.browser import LAPTOP, PHONE, chromium, find_chromium, open_page
from tests.support.mjpeg import MjpegServer


@pytest.fixture(scope="module")
def browser():
    if not find_chromium() and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed")
    with chromium() as opened:
        yield opened


@pytest.fixture(scope="session")
def port(tmp_path_factory):
    """Streamlit starts only once in a process."""
    with socket.create_server(("127.0.0.1", 0)) as listener, pytest.MonkeyPatch.context() as patch:
        patch.setenv("PISTI_HOME", str(tmp_path_factory.mktemp("server")))
        server, port = build_server(), listener.getsockname()[1]
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        direct.open(f"http://127.0.0.1:{port}/_stcore/health", timeout=60).close()
        close_application()
        yield port
        server.should_exit = True
        thread.join(10)


@pytest.fixture
def home(own_data_folder, monkeypatch):
    """The application, on a computer with no webcam."""
    for module in ("pisti.camera_choice", "dashboard.pages.camera"):
        monkeypatch.setattr(f"{module}.list_cameras", list)
    yield open_application()
    close_application()


@pytest.fixture
def camera(home, monkeypatch):
    with MjpegServer(STATIC, fps=10, loop=True) as stream:
        scripted = ScriptedCamera(stream)
        monkeypatch.setattr("pisti.filming.Tracker", scripted.tracker)
        home.table.start_game(FAMILY, stream.url)
        yield scripted


@pytest.fixture(params=[LAPTOP, PHONE], ids=["laptop", "phone"])
def size(request):
    return request.param


@pytest.fixture
def visit(browser, port, home):
    """Opens a screen. The test fails if a page throws an error or asks for anything that is not on loopback."""
    pages, faults = [], []

    def visit(size=LAPTOP, locale="en-GB", url=f"http://127.0.0.1:{port}"):
        page = open_page(browser, url, size, locale)
        page.on("pageerror", faults.append)
        pages.append(page)
        return page

    yield visit
    for page in pages:
        fetched = page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.name)")
        faults += [address for address in fetched if not address.startswith("http://127.0.0.1:")]
        page.context.close()
    assert faults == []
