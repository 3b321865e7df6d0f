"""The camera that the host has chosen, which carries over from game to game."""

from __future__ import annotations

from pathlib import Path

from engine.game import Setup
from pisti.camera_status import CameraCheck, CameraState
from pisti.table import Table
from vision.sources import Camera, Problem, SourceError, list_cameras
from vision.sources.address import StreamAddress, parse_source

__all__ = ["Camera", "CameraChoice", "Problem", "SourceError", "is_live", "list_cameras"]

_SETTING = "camera"


def is_live(source: str) -> bool:
    """Whether it names a camera or a stream, not a file. Raises SourceError for a malformed address."""
    return not isinstance(parse_source(source), Path)


class CameraChoice:
    """A camera is remembered for next time, a pile zone until the program ends, and a video for one game."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._video: str | None = None
        self._zone: tuple[float, ...] | None = None

    @property
    def camera(self) -> str | None:
        """Until somebody chooses, the first one that is plugged in."""
        chosen = self._table.store.setting(_SETTING)
        return next((str(camera.number) for camera in list_cameras()), None) if chosen is None else chosen or None

    @property
    def source(self) -> str | None:
        """What the next game will watch."""
        return self._video or self.camera

    @property
    def label(self) -> str | None:
        """A name for `source` that holds no password."""
        target = parse_source(source) if (source := self.source) else None
        if isinstance(target, int):
            return next((camera.name for camera in list_cameras() if camera.number == target), f"#{target}")
        return target.label if isinstance(target, StreamAddress) else target.name if target else None

    @property
    def zone(self) -> tuple[float, ...] | None:
        shown = self._table.snapshot()
        return shown.zone if shown.game else self._zone

    def choose(self, source: str | None) -> None:
        """For the open game, or else the next. Raises SourceError, and then changes nothing."""
        self._table.use_source(source)
        self.remember(source)

    def remember(self, source: str | None) -> None:
        live = not source or is_live(source)
        self._video = None if live or self._table.snapshot().game else source
        self._zone = None
        if live:
            self._table.store.remember(_SETTING, source or "")

    def set_zone(self, zone: tuple[float, ...] | None) -> None:
        self._zone = zone
        self._table.set_zone(zone)

    def preview(self) -> None:
        """Before a game, look through the camera so that `check` has a picture. Raises SourceError."""
        shown = self._table.snapshot()
        if not shown.game and shown.camera.state is CameraState.NONE:
            self._table.use_source(self.source)

    def check(self) -> CameraCheck | None:
        return self._table.check_camera(self.zone)

    def start_game(self, setup: Setup) -> None:
        """Raises SourceError if the chosen video has gone."""
        source, self._video = self.source, None
        self._table.start_game(setup, source, self._zone)
