"""Up to four games at once, each screen at the table that it chose."""

import http.client
import shutil
from contextlib import closing
from pathlib import Path

import cv2
import pytest

from dashboard import frame
from engine.game import Setup
from engine.log.commands import Impossible, Outdated, ScoreByHand
from pisti.decks.files import DeckFiles
from pisti.live.table import Table
from pisti.server.application import Application
from pisti.server.phones import Links, Reach
from pisti.server.rights import Role
from pisti.store import Store
from tests.dashboard.rigging import FAMILY, JPEG, STATIC
from tests.support.browser import eventually
from tests.support.screens import Device, text_of

NEIGHBOURS = Setup(names=("Elif", "Fatma", "Gül", "Hasan"))


@pytest.fixture
def two_tables(computer):
    """A screen at each, with 10 to 6 on the first and 3 to 13 on the second."""
    computer.table.start_game(FAMILY)
    computer.table.send(ScoreByHand(None, (10, 6)))
    first = Device(computer.app)
    second = Device(computer.app)
    second.tap("new-game", "add-table")
    table = computer.app.places[2].table
    table.start_game(NEIGHBOURS)
    table.send(ScoreByHand(None, (3, 13)))
    first.look()
    second.look()
    return first, second


def _totals(device):
    return [int(text_of(total)) for total in device.find_all("total")]


def test_with_one_table_nothing_speaks_of_tables(computer):
    computer.table.start_game(FAMILY)
    for page in ("", "history", "tv", "phones"):
        device = Device(computer.app, page, Role.HOST)
        assert not device.find_all("table-bar") and "Table 1" not in text_of(device.page)
        assert frame.address(device.screen) == page


def test_a_second_tables_new_game_leaves_the_first_on_its_screens(computer, two_tables):
    first, second = two_tables
    assert (_totals(first), _totals(second)) == ([10, 6], [3, 13])
    second.tap("new-game", "confirm")
    first.look()
    assert _totals(first) == [10, 6] and second.find("start") is not None
    first.tap("table-2")
    assert first.find("start") is not None


def test_each_screen_finds_its_table_and_its_game_after_a_restart(computer, two_tables):
    first, second = two_tables
    second.tap("go-rounds")
    assert frame.address(second.screen) == "table2/rounds/1"
    second.tap("go-board")
    computer.restart()
    for device in two_tables:
        device.reconnect(computer.app)
    assert (_totals(first), _totals(second)) == ([10, 6], [3, 13])


def test_the_tv_view_can_show_them_all(computer, two_tables):
    first, _ = two_tables
    first.tap("go-tables")
    assert _totals(first) == [10, 6, 3, 13]
    assert not first.page.findall(".//main//button")


def test_a_game_that_is_open_at_one_table_is_not_opened_at_another(computer, two_tables):
    first, _ = two_tables
    (theirs,) = (saved for saved in computer.app.store.games() if saved.setup.names == NEIGHBOURS.names)
    visitor = first.screen.visitor
    visitor.resume(theirs, visitor.snapshot())
    assert visitor.snapshot().table == 2
    assert computer.game.totals == (10, 6)


def test_no_table_can_open_a_game_that_another_holds(computer, two_tables):
    first, second = (place.table for place in computer.app.places.values())
    held, own = first.snapshot().game_id, second.snapshot().game_id
    with pytest.raises(Outdated):
        second.resume(held)
    assert second.snapshot().game_id == own
    first.send(ScoreByHand(None, (10, 6)))
    first.close_game()
    second.resume(held)
    assert computer.app.table_with(held) is second


def test_a_closed_tables_game_stays_saved_and_its_last_taps_reach_no_other(computer, two_tables):
    first, second = two_tables
    first.tap("table-2", "close-table", "confirm")
    second.tap("pick-9D")
    assert second.notice and _totals(second) == [10, 6] and not computer.game.in_round
    assert not second.find_all("table-bar")
    assert sorted(saved.summary.totals for saved in computer.app.store.games()) == [(3, 13), (10, 6)]


def test_two_screens_that_add_a_table_at_once_add_one_and_there_are_four_at_most(computer):
    app = computer.app
    assert [app.add_table((1,)), app.add_table((1,)), app.add_table((1, 2)), app.add_table((1, 2, 3))] == [2, 2, 3, 4]
    with pytest.raises(Impossible):
        app.add_table(tuple(app.places))


def test_a_deck_that_is_forgotten_at_one_table_is_forgotten_at_all(tmp_path, reader):
    (tmp_path / "decks").mkdir()
    shutil.copy(Path(__file__).parents[2] / "fixtures" / "deck-1.npz", DeckFiles(tmp_path)._path("Mavi deste"))
    with closing(Application(Table(Store(tmp_path), reader.apart()))) as app:
        app.add_table((1,))
        other = app.places[2].decks
        other.choose("Mavi deste")
        other.caught_up().result()
        assert (app.decks.in_use, other.in_use) == (None, "Mavi deste")
        app.decks.forget("Mavi deste")
        assert (other.saved, other.in_use) == ([], None)


def _ask(port, method, path, body=None):
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        connection.request(method, path, body)
        answer = connection.getresponse()
        return answer.status, answer.getheader("location")


def test_each_table_has_its_own_camera_code_and_a_code_leads_straight_to_its_table(home, port):
    codes = home.phones.codes
    assert _ask(port, "POST", f"{codes.camera_path(2)}use")[0] == 423
    home.add_table((1,))
    second = home.places[2].table
    other_jpeg = cv2.imencode(".jpg", STATIC[1][:60])[1].tobytes()
    for number, jpeg in ((1, JPEG), (2, other_jpeg)):
        path = codes.camera_path(number)
        assert _ask(port, "POST", f"{path}use")[0] == 204
        assert _ask(port, "POST", f"{path}senders/of-{number}/pictures?time=1&size={len(jpeg)}", jpeg)[0] == 204
        _ask(port, "POST", f"{path}senders/of-{number}/left")
    heights = [eventually(lambda table=table: table.camera.latest).grey.shape[0] for table in (home.table, second)]
    assert heights == [120, 60]
    home.phones.allow(True)
    link = codes.screen_link("127.0.0.1", port, Role.WATCHER, table=2)
    assert _ask(port, "GET", link.partition(str(port))[2]) == (303, "/#table2")


def test_the_phones_page_has_one_switch_and_a_code_for_each_role(computer, two_tables):
    phones = computer.app.phones
    phones.allow(True)
    phones.report(Reach((Links("192.0.2.1", 8501, 8502, phones.codes),)))
    host = Device(computer.app, "table2/phones", Role.HOST)
    assert host.text("link") == f"http://192.0.2.1:8501/?key={phones.codes.guest}&table=2"
    host.tap("role-watcher")
    assert host.text("link") == f"http://192.0.2.1:8501/?key={phones.codes.watcher}&table=2"
    host.tap("go-camera")
    assert not host.page.findall(".//*[@data-testid='allow-phones']")
    host.tap("use-a-phone")
    assert host.text("camera-link") == f"https://192.0.2.1:8502/camera/{phones.codes.cameras[1]}/"
    assert len(host.page.findall(".//*[@role='switch']")) == 1


def test_links_that_phones_held_before_there_were_roles_and_tables_keep_working(tmp_path):
    store = Store(tmp_path)
    for name, value in (("phones allowed", "yes"), ("guest code", "old-guest"), ("camera code", "old-camera")):
        store.remember(name, value)
    with closing(Application(Table(store))) as app:
        assert app.phones.secrets[Role.GUEST] == "old-guest"
        assert app.phones.codes.table_of_camera("old-camera") == 1
