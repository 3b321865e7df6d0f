"""Run by an installed copy's Python: `pisti watch` scores the bundled film, and `pisti demo` serves and scores it."""

import json
import os
import sqlite3
import subprocess
import sys
import time
import urllib.request
from contextlib import closing, suppress
from pathlib import Path

import pisti

command, film = Path(sys.executable).with_name("pisti"), Path(pisti.__file__).with_name("demo.mp4")
assert film.is_relative_to(sys.prefix), "this is not the installed copy"
watched = json.loads(subprocess.run([command, "watch", film, "--json"], check=True, capture_output=True).stdout)
assert watched["totals"] == json.loads(film.with_suffix(".json").read_text())["totals"], watched

assert len(list(film.parents[1].glob("dashboard/words/*/game.toml"))) == 3
direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def demo_has_scored():
    with suppress(OSError, sqlite3.Error):
        for path in ("", "assets/surface.js"):
            direct.open(f"http://127.0.0.1:8765/{path}", timeout=5).close()
        with closing(sqlite3.connect(Path(os.environ["PISTI_HOME"]) / "games.sqlite")) as database:
            return any(any(json.loads(row[0])["totals"]) for row in database.execute("SELECT summary FROM games"))
    return False


with subprocess.Popen([command, "demo", "--no-browser", "--port", "8765"]) as demo:
    try:
        deadline = time.monotonic() + 150
        while not demo_has_scored():
            assert demo.poll() is None and time.monotonic() < deadline, "the demo did not score"
            time.sleep(1)
    finally:
        demo.terminate()
print("watch and demo work")
