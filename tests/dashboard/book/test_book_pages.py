import io
import re
from datetime import date, datetime
from pathlib import Path

import openpyxl
import pytest
from PIL import Image
from playwright.sync_api import expect

from dashboard.book.figures import Report
from dashboard.http.spreadsheet import season_as_xlsx
from dashboard.words.language import Words
from engine.game import Setup
from engine.rules import Rules
from pisti.book.seasons import Season
from pisti.server.rights import Role
from pisti.store import CameraSettings
from tests.support.book import save_game
from tests.support.browser import PHONE, tap
from tests.support.games import imported
from tests.support.screens import Device, text_of

FOUR = "Ayşe, Burak, Cem, Deniz"


def _rows(device, table):
    return [["".join(cell.itertext()) for cell in row] for row in device.find(table).find("tbody")]


def _seats(device):
    return [device.find(f"name-{seat}").get("value") for seat in range(4)]


def _chip(device, name):
    return next(chip for chip in device.find_all("person") if name in text_of(chip))


def test_people_are_seated_by_tapping_and_given_their_usual_partners_or_new_ones(computer):
    save_game(computer.app.store, FOUR, (20, 0))
    save_game(computer.app.store, "Ece, Ayşe", (20, 0))
    device = Device(computer.app)
    device.send({"action": device.page.find(".//form").get("data-change"), "fields": {"table": "teams"}})
    device.look()
    if device.can_tap("clear-seats"):
        device.tap("clear-seats")
    device.press(*(_chip(device, name) for name in ("Ayşe", "Ece", "Ece", "Cem", "Burak", "Deniz", "Ece")))
    assert (_seats(device), "Every seat is taken" in device.notice) == (["Ayşe", "Cem", "Burak", "Deniz"], True)
    device.tap("usual-partners")
    assert _seats(device)[2] == "Cem"
    device.tap("draw-partners")
    drawn = _seats(device)
    assert (drawn[2] != "Cem", sorted(drawn)) == (True, FOUR.split(", "))
    device.tap("start")
    assert list(computer.game.setup.names) == drawn


def test_somebody_who_is_playing_at_another_table_is_marked(computer):
    save_game(computer.app.store, FOUR, (20, 0))
    second = computer.app.add_table((1,))
    computer.app.places[second].table.start_game(Setup(rules=Rules(players=2), names=("cem", "Deniz")))
    chips = [text_of(chip) for chip in Device(computer.app).find_all("person")]
    assert chips == ["Ayşe", "Burak", "Cem Table 2", "Deniz Table 2"]


@pytest.mark.parametrize(("answer", "seated"), [("same-person", "Ayşe"), ("new-person", "Ayse")])
def test_one_person_twice_is_refused_and_a_look_alike_is_offered(computer, answer, seated):
    save_game(computer.app.store, FOUR, (20, 0))
    computer.app.book.rename("burak", "Abi")
    device = Device(computer.app)
    device.press("start", name0="Burak", name1="abi")
    assert (computer.game, "Abi is there twice" in device.notice) == (None, True)
    device.press("start", name0="Ayse", name1="burak")
    assert (computer.game, device.dialog) == (None, "look-alike")
    device.tap(answer)
    assert computer.game.setup.names[:2] == (seated, "Abi")


def test_people_are_merged_once_from_two_screens_and_renamed_and_the_merge_is_undone(computer):
    for names in ("Ayşe, Burak", "Ayşe, Burak", "Ayse, Burak"):
        save_game(computer.app.store, names, (20, 0))
    devices = [Device(computer.app, "people") for _ in range(2)]
    for button in ("merge-double", "save"):
        for device in devices:
            device.tap(button)
    assert [text_of(merge) for merge in device.find_all("merge")] == ["Ayse counts as Ayşe. Undo"]
    device.tap("merge-person", "save")
    assert "Ayşe and Burak both played in one game" in device.notice
    device.tap("close", "rename-person")
    device.press("save", name="<b>Teyze")
    device.tap("undo-merge")
    assert [text_of(name) for name in device.find_all("person-name")] == ["<b>Teyze", "Ayse", "Burak"]


def test_a_double_tap_or_a_second_screen_adds_no_second_season_or_paper_result(computer):
    devices = [Device(computer.app, "standings") for _ in range(2)]
    for device in devices:
        device.tap("new-season")
        device.press("save", "save", name="Kış", **{"first-day": "2024-01-01"})
        device.tap("add-paper")
        device.press("save", "save", name0="Ayşe", name1="Burak", total0="151", total1="90", day="2024-01-05")
    assert (device.dialog, computer.app.book.read().seasons) == ("already-entered", [Season("Kış", date(2024, 1, 1))])
    device.tap("leave")
    assert _rows(device, "players") == [["Ayşe", "1", "1", "–", "–"], ["Burak", "1", "0", "–", "–"]]
    assert _rows(device, "head-to-head") == [["Burak", "1", "0"]]
    assert len(device.find("season-chart").findall("polyline")) == 2
    device.tap("change-season", "remove-season", "confirm")
    assert computer.app.book.read().seasons == []


def test_a_watcher_reads_the_standings_and_is_offered_no_change(computer):
    save_game(computer.app.store, FOUR, (20, 0))
    computer.app.book.set_season(Season("Kış", date(2024, 1, 1)))
    device = Device(computer.app, "standings", Role.WATCHER)
    assert _rows(device, "partnerships")[0] == ["Ayşe & Cem", "1", "1", "20.0", "–"]
    assert not any(map(device.can_tap, ("new-season", "change-season", "add-paper")))


def test_figures_that_rest_on_a_doubtful_round_are_marked(computer):
    scorer = imported("players: Ayşe, Burak\ntarget: 20\nunsure: 33 3\nscore: 36 0".encode())
    store = computer.app.store
    store.save(store.new_game(scorer, CameraSettings()), scorer.standing().game)
    device = Device(computer.app, "standings")
    assert _rows(device, "players")[0][:4] == ["Ayşe", "1", "1", "36.0?"]
    device.tap("share")
    assert '"36.0?"' in device.find("result-picture").get("data-picture")


def test_the_spreadsheet_covers_a_season_and_keeps_names_as_text(computer):
    save_game(computer.app.store, "=1+1, Burak", (14, 2), (7, 9), day="2024-01-05")
    save_game(computer.app.store, "=1+1, Burak", (0, 20), day="2023-01-05")
    season = computer.app.book.set_season(Season("Kış", date(2024, 1, 1)))
    report = Report(Words("en"), computer.app.book.read(), season.period)
    workbook = openpyxl.load_workbook(io.BytesIO(season_as_xlsx(report)))
    assert list(workbook["People"].values)[1] == ("=1+1", 1, 1, 10.5, None, 2, 21, 0, "Final")
    assert workbook["People"]["A2"].data_type == "s"
    assert [row[1:5] for row in workbook["Games"].values][1:] == [
        (datetime(2024, 1, 5), "=1+1", 21, 1),
        (datetime(2024, 1, 5), "Burak", 11, 0),
    ]


@pytest.mark.browser
def test_a_crowded_season_fits_a_phone_is_saved_as_a_picture_and_prints_on_one_page(visit, home, port):
    for game in range(12):
        names = ", ".join(f"<i>{game * 4 + seat} {'W' * 34}" for seat in range(4))
        save_game(home.store, names, (2, 14), (19, 0))
    page = visit(PHONE, at="standings")
    expect(page.get_by_test_id("players").locator("tbody tr")).to_have_count(48)
    assert page.locator(".app").evaluate("(app) => app.scrollWidth <= app.clientWidth")
    address = page.get_by_test_id("sheet").get_attribute("href")
    tap(page, "share")
    with page.expect_download() as download:
        tap(page, "save-picture")
    assert Image.open(download.value.path()).convert("RGB").getcolors(256) is None
    page.goto(f"http://127.0.0.1:{port}{address}")
    expect(page.get_by_test_id("players")).to_contain_text("<i>0 W")
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 1


def test_the_standings_count_each_persons_slips(computer):
    record = (Path(__file__).parents[3] / "seeds" / "games" / "pile-left-lying.pisti").read_text(encoding="utf-8")
    device = Device(computer.app, "standings", Role.HOST)
    device.screen.visitor.import_record(f"target: 15\n{record}".encode())
    device.look()
    assert device.text("slips").split()[-4:] == ["Ane", "0", "1", "0"]


def test_somebody_who_takes_over_a_seat_is_not_made_a_second_person_by_a_missing_accent(computer):
    save_game(computer.table.store, "Ayşe, Cem", (26, 10))
    computer.table.start_game(Setup(rules=Rules(players=2), names=("Ane", "Mikel")))
    device = Device(computer.app, "change")
    device.tap("take-over-1")
    device.press("save", name="Ayse")
    device.tap("same-person")
    assert computer.game.setup.names == ("Ane", "Ayşe")
