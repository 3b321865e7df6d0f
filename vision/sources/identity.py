"""Tell webcams apart by what they are. Their numbers shift whenever one is plugged in or out."""

from __future__ import annotations

from dataclasses import dataclass
from urllib.parse import quote, unquote

PREFIX = "camera:"


@dataclass(frozen=True)
class CameraId:
    """`model` is the USB maker and product. `port` is given only for one of several that are otherwise alike."""

    name: str
    model: str = ""
    port: str = ""

    @classmethod
    def parse(cls, text: str) -> CameraId:
        return cls(*map(unquote, text.removeprefix(PREFIX).split("/", 2)))

    def __str__(self) -> str:
        """The text that names it as a source."""
        return PREFIX + "/".join(quote(part, safe=" ") for part in (self.name, self.model, self.port)).rstrip("/")


@dataclass(frozen=True)
class Camera:
    number: int
    name: str
    model: str = ""
    port: str = ""

    def id_among(self, cameras: list[Camera]) -> CameraId:
        """Without a twin, it is known again in any socket."""
        alike = [camera for camera in cameras if (camera.name, camera.model) == (self.name, self.model)]
        return CameraId(self.name, self.model, self.port if len(alike) > 1 else "")

    def answers_to(self, wanted: int | CameraId) -> bool:
        if isinstance(wanted, int):
            return self.number == wanted
        return self.name == wanted.name and wanted.model in ("", self.model) and wanted.port in ("", self.port)


def find_camera(wanted: int | CameraId, cameras: list[Camera]) -> Camera | None:
    return next((camera for camera in cameras if camera.answers_to(wanted)), None)
