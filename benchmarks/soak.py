"""A long evening: the dashboard follows a looping stream with a browser attached. Is memory flat? Needs Chromium."""

from __future__ import annotations

import argparse
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.memory import megabytes
from engine.game import Setup
from engine.rules import MAX_TARGET, Rules
from pisti.store import Store
from pisti.table import DEMO_FILM, Table
from tests.support.browser import Dashboard, chromium, open_page, totals
from tests.support.mjpeg import MjpegServer


def _browser_megabytes() -> float:
    pages = [
        child for child in psutil.Process().children(recursive=True) if "--type=renderer" in " ".join(child.cmdline())
    ]
    return max(megabytes(page.pid) for page in pages)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=32)
    minutes = parser.parse_args().minutes
    with tempfile.TemporaryDirectory() as home, MjpegServer(DEMO_FILM, loop=True) as camera:
        table = Table(Store(Path(home)))
        table.start_game(Setup(rules=Rules(target=MAX_TARGET)))
        table.close()
        with chromium() as browser, Dashboard(home, "--source", camera.url) as dashboard:
            page, server, started = (
                open_page(browser, dashboard.url),
                psutil.Process(dashboard.process.pid),
                time.time(),
            )
            for minute in range(2, minutes + 1, 2):
                page.wait_for_timeout(1000 * (started + 60 * minute - time.time()))
                cores = sum(server.cpu_times()[:2]) / (time.time() - started)
                memory = f"server {megabytes(server.pid):.0f} MB, page {_browser_megabytes():.0f} MB"
                print(f"minute {minute}: {memory}, server {cores:.2f} cores, totals {totals(page)}", flush=True)


if __name__ == "__main__":
    main()
