import pytest

from tests.dashboard.rigging import FAMILY
from tests.support import tables
from tests.support.screens import Device


@pytest.fixture
def screens(computer):
    """Starts a game, and returns two devices at that address, after `played` has been tapped in."""

    def start(at="", played="", setup=FAMILY):
        computer.table.start_game(setup)
        tables.tap(computer.table, played)
        return Device(computer.app, at, name="Ayşe’s phone"), Device(computer.app, at, name="Cem’s phone")

    return start
