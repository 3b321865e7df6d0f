"""How much memory a process uses."""

from __future__ import annotations

import re
from pathlib import Path

import psutil


def megabytes(pid: int | None = None) -> float:
    return float(psutil.Process(pid).memory_info().rss / 2**20)


def peak_megabytes() -> float:
    """Linux keeps the peak; elsewhere this is the present figure."""
    status = Path("/proc/self/status")
    peak = re.search(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else None
    return int(peak[1]) / 1024 if peak else megabytes()
