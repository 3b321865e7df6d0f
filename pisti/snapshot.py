"""What the table shows at one moment. It never changes, so any number of screens can draw it."""

from __future__ import annotations

from dataclasses import dataclass, field

from engine.game import Game
from pisti.camera_status import CameraStatus
from pisti.store import StoreTrouble


@dataclass(frozen=True, kw_only=True)
class Snapshot:
    """`game` is None until one is started. `revision` rises whenever anything but the camera's status changes."""

    revision: int = 0
    game_id: int | None = None
    game: Game | None = None
    round_ids: tuple[int, ...] = ()
    can_undo: bool = False
    can_redo: bool = False
    demo: bool = False
    zone: tuple[float, ...] | None = None
    trouble: StoreTrouble | None = None
    camera: CameraStatus = field(default_factory=CameraStatus)
