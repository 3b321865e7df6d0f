import pytest
from playwright.sync_api import expect

from engine.game import Setup
from engine.rules import Rules
from tests.support import tables
from tests.support.browser import PHONE, tap

pytestmark = pytest.mark.browser


def test_each_slip_is_told_in_three_taps_at_most(visit, home):
    home.table.start_game(Setup(rules=Rules(players=2), names=("Ane", "Mikel")))
    tables.tap(home.table, "9D 9H 4S 4H KH JD")
    page = visit(PHONE, at="rounds")

    def game():
        return home.table.snapshot().game

    def corrected(place, *taps):
        page.get_by_test_id("turn").nth(place).click()
        tap(page, *taps)
        expect(page.get_by_test_id("slip")).to_have_count(1)
        totals = game().totals
        tap(page, "undo")
        expect(page.get_by_test_id("slip")).to_have_count(0)
        return totals

    assert game().totals == (11, 0)
    assert corrected(3, "nobody-took") == (1, 0)
    assert corrected(3, "other-took", "taker-1") == (1, 0)
    assert corrected(3, "someone-else", "player-1") == (1, 10)
    tap(page, "short-deck", "pick-AS")
    expect(page.get_by_test_id("short")).to_have_text("Missing: A♠")
