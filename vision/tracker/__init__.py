"""From frames to evidence: each card that lands on the pile, and each time the pile leaves."""

from vision.tracker.reports import Sighting
from vision.tracker.spread import SpreadTracker
from vision.tracker.tracker import Memory, Tracker

__all__ = ["Memory", "Sighting", "SpreadTracker", "Tracker"]
