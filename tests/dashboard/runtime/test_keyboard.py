import pytest
from playwright.sync_api import expect

from tests.dashboard.rigging import FAMILY

pytestmark = pytest.mark.browser


def test_the_focus_stays_in_a_dialog_and_returns_after_it(visit, home):
    home.table.start_game(FAMILY)
    page = visit()
    named = page.get_by_test_id
    named("pad-next").press("Enter")
    expect(named("pad")).to_be_focused()
    for key, stop in (("Shift+Tab", "pad-missing"), ("Tab", "close"), ("Shift+Tab", "pad-missing")):
        page.keyboard.press(key)
        expect(named(stop)).to_be_focused()
    page.keyboard.press("Shift+Tab")
    expect(named("points-only")).to_be_focused()
    page.keyboard.press("Enter")
    expect(named("hand-score")).to_be_focused()
    page.keyboard.press("Escape")
    expect(named("pad-next")).to_be_focused()
