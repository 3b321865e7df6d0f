"""A screen is drawn again when there is news, and not before."""

import math

from dashboard import frame
from tests.support import tables
from tests.support.browser import eventually


def test_an_idle_screen_stays_fresh_until_there_is_news(computer, screens):
    device, _ = screens(played="9D 2H")
    freshness = device.screen.freshness
    assert not freshness.is_stale()
    assert freshness.seconds_left() == math.inf
    tables.tap(computer.table, "3H")
    assert freshness.is_stale()


def test_background_work_that_ends_just_before_a_drawing_brings_another(screens):
    device, _ = screens()
    screen = device.screen
    screen.in_background(lambda: lambda: screen.notify("refused.failed"))
    eventually(screen.freshness.is_stale)
    device.look()
    assert screen.freshness.is_stale()
    screen.handle([], frame)
    device.look()
    assert device.notice
    assert not screen.freshness.is_stale()
