"""From frames to observations. It knows nothing of piles or plays, and chooses where to look from the pixels alone."""

from vision.observe.observer import Observer

__all__ = ["Observer"]
