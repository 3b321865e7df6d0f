"""The real program, in a process of its own."""

import json
import re
import sys
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from engine.cards import Card
from engine.round import Round
from engine.rules import Rules
from pisti.table import DEMO_FILM
from tests.dashboard.rigging import as_visitor, edit, expect_cards, pick
from tests.support.browser import (
    LAPTOP,
    PHONE,
    Dashboard,
    expect_camera,
    expect_totals,
    is_provisional,
    open_page,
    tap,
)
from tests.support.games import points

pytestmark = pytest.mark.browser


def _listens_on(dashboard):
    connections = psutil.Process(dashboard.process.pid).net_connections()
    return [connection.laddr.ip for connection in connections if connection.status == psutil.CONN_LISTEN]


def test_the_demo_scores_right_and_a_corrected_card_changes_the_score(browser, tmp_path):
    (truth,) = json.loads(DEMO_FILM.with_suffix(".json").read_text(encoding="utf-8"))["rounds"]
    corrected = Round(Rules(), [Card.parse(card) for card in truth["up"]])
    for card in truth["plays"]:
        corrected.play(Card.parse("9S" if card == "10D" else card))
    assert list(points(corrected)) != truth["points"]
    with Dashboard(tmp_path, "demo") as dashboard:
        laptop = open_page(browser, dashboard.url, LAPTOP)
        expect(laptop.get_by_test_id("pile-picture")).to_be_visible()
        expect_camera(laptop, "ended", seconds=600)
        expect_totals(laptop, *truth["points"])
        assert not is_provisional(laptop)
        phone = open_page(browser, dashboard.url, PHONE)
        tap(phone, "go-rounds")
        edit(phone, "10D", within="turn")
        pick(phone, "editor", "9S")
        tap(phone, "go-board")
        for page in (laptop, phone):
            expect_totals(page, *points(corrected))
            page.context.close()


def test_an_open_page_says_that_the_program_is_gone_and_goes_on_after_a_crash(browser, tmp_path):
    with Dashboard(tmp_path) as first:
        page = open_page(browser, first.url)
        tap(page, "go-camera", "no-camera", "camera-done", "start", "pick-9D", "pick-9H", "pick-AS")
        expect_cards(page, "last-play", "9D 9H AS")
        expect(page.get_by_test_id("offline")).to_be_hidden()
        assert _listens_on(first) == ["127.0.0.1"]
        first.process.kill()
        expect(page.get_by_test_id("offline")).to_be_visible()
    with Dashboard(tmp_path, "--lan", port=first.port) as second, as_visitor(second.port) as outside:
        expect(page.get_by_test_id("offline")).to_be_hidden()
        tap(page, "pick-AC")
        expect_totals(page, 12, 0)
        phone = open_page(browser, outside + re.search(r"/\?key=\S{22}", second.output)[0], PHONE)
        expect_totals(phone, 12, 0)
        page.context.close()
        phone.context.close()
    assert "Traceback" not in second.output


def test_streamlit_run_works_from_another_folder_and_as_safely(browser, tmp_path):
    command = (sys.executable, "-m", "streamlit", "run", str(Path(__file__).parents[2] / "app.py"))
    with Dashboard(tmp_path, command=command, serving=["--server.port"]) as dashboard:
        page = open_page(browser, dashboard.url)
        tap(page, "start")
        expect_totals(page, 0, 0)
        assert _listens_on(dashboard) == ["127.0.0.1"]
        assert page.request.get(dashboard.url, headers={"host": "elsewhere.example"}).status == 403
        page.context.close()
    assert "statistics" not in dashboard.output
