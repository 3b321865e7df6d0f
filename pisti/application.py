"""What all the screens of one process share."""

from __future__ import annotations

from dataclasses import dataclass

from pisti.access import SECRET_PARAMETER
from pisti.camera_choice import CameraChoice
from pisti.store import Store, data_folder
from pisti.table import Table
from pisti.uploads import Uploads
from vision.reading import CardReader


@dataclass(frozen=True)
class Invitation:
    """How phones get in."""

    address: str
    port: int
    secret: str

    @property
    def link(self) -> str:
        return f"http://{self.address}:{self.port}/?{SECRET_PARAMETER}={self.secret}"


class Application:
    def __init__(self, table: Table, invitation: Invitation | None = None) -> None:
        self.table, self.invitation = table, invitation
        self.cameras, self.uploads = CameraChoice(table), Uploads(table.store.folder)


_application: Application | None = None


def open_application(reader: CardReader | None = None, invitation: Invitation | None = None) -> Application:
    """Raises NewerDatabase."""
    global _application
    _application = Application(Table(Store(data_folder()), reader), invitation)
    return _application


def application() -> Application:
    """The one that the launcher opened. Under `streamlit run` there is no launcher, so the first call opens it."""
    if _application:
        return _application
    opened = open_application()
    opened.table.resume()
    return opened


def close_application() -> None:
    global _application
    if _application:
        _application.table.close()
        _application = None
