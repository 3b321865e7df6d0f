import csv
import json

import pytest
from playwright.sync_api import expect

from tests.dashboard.rigging import expect_cards
from tests.support.browser import expect_totals, tap

pytestmark = pytest.mark.browser

AWKWARD = "<b>*Ç*</b> =1+1"
RECORD = "players: Ayşe, Burak\ntarget: 30\nscore: 14 2\nup: 9D\nplay: 9H AS AC".encode()


def _download(page, kind):
    with page.expect_download() as download:
        tap(page, f"export-{kind}")
    return download.value.path().read_bytes()


def _import(page, data):
    page.get_by_test_id("import").set_input_files({"name": "<i>.pisti", "mimeType": "text/plain", "buffer": data})


def test_an_exported_game_is_imported_with_the_same_score(visit, camera, size):
    camera.sees("^9D 9H / AS AC / 4H")
    page = visit(size)
    expect_totals(page, 12, 0)
    tap(page, "go-history", "review")
    assert json.loads(_download(page, "json"))["totals"] == [12, 0]
    record = _download(page, "pisti")
    tap(page, "go-history")
    _import(page, record)
    expect_cards(page, "turn", "9D 9H AS AC 4H")
    tap(page, "go-history")
    expect(page.get_by_test_id("saved-total")).to_have_text(["12", "0"] * 2)

    _import(page, b"up: 9D\nplay: 9D")
    expect(page.get_by_test_id("message")).to_contain_text("9D")
    expect(page.get_by_test_id("saved-game")).to_have_count(2)


def test_an_awkward_name_stays_plain_text_on_every_page_and_in_the_csv(visit, size):
    page = visit(size)
    page.get_by_test_id("name-0").fill(AWKWARD)
    page.get_by_test_id("name-1").fill('=1+1 "{x}"')
    expect(page.get_by_test_id("dealer")).to_contain_text(AWKWARD)
    tap(page, "start", "pick-9D", "pick-9H")
    expect(page.get_by_test_id("led")).to_have_text(f"{AWKWARD} led")
    for button, name in (("go-board", "board"), ("go-rounds", "rounds"), ("go-history", "history"), ("review",) * 2):
        tap(page, button)
        expect(page.get_by_test_id(f"page-{name}")).to_contain_text(AWKWARD)
        expect(page.locator("b, em").filter(has_text="Ç")).to_have_count(0)
    rows = list(csv.DictReader(_download(page, "csv").decode("utf-8-sig").splitlines()))
    assert [row["side"] for row in rows] == [f"{AWKWARD} & Player 3", '\'=1+1 "{x}" & Player 4']


def test_saved_games_are_counted_reviewed_resumed_and_deleted(visit, home):
    home.table.import_record("players: Ayşe, Burak\ntarget: 30\nscore: 31 5".encode())
    home.table.import_record(RECORD)
    page = visit()
    tap(page, "go-history")
    rows = page.get_by_test_id("players").locator("tbody td")
    expect(rows).to_have_text(["Ayşe", "2", "1", "0", "Burak", "2", "0", "1"])
    page.get_by_test_id("review").first.click()
    expect(page.get_by_test_id("by-round").locator("td .number")).to_have_text(["14", "2", "0", "12", "14", "14"])
    expect(page.get_by_test_id("chart").locator("polyline")).to_have_count(2)
    tap(page, "go-history")
    page.get_by_test_id("resume").first.click()
    expect_totals(page, 14, 14)
    tap(page, "go-history")
    page.get_by_test_id("delete").first.click()
    tap(page, "confirm")
    expect(page.get_by_test_id("saved-total")).to_have_text(["31", "5"])
    assert home.table.snapshot().game is None
