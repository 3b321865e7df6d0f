from contextlib import ExitStack
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from engine.game import Setup
from engine.log.commands import EndRound, ScoreByHand
from engine.rules import Rules
from engine.verdict import Question, Topic
from tests.gallery.scenes import FAMILY, TEAMS
from tests.gallery.studio import Studio
from tests.support import tables
from tests.support.browser import PHONE, tap
from tests.support.screens import Device, text_of

TWO = Rules(players=2)
HIDING = replace(TWO, hide_cards=True)
# A pişti, and then a jack on a lone king.
PLAYED = "9D 9H 4S 4H KH JD"


def start(table, rules):
    table.start_game(Setup(rules=rules, names=("Ane", "Mikel")))
    tables.tap(table, PLAYED)


@pytest.mark.browser
def test_each_house_rule_is_changed_in_three_taps_from_the_scoreboard(visit, home):
    start(home.table, TWO)
    page, wanted = visit(PHONE), TWO
    for rule, choice, change in (
        ("jack_on_any", 20, {"jack_on_any": 20}),
        ("jack_pisti", 10, {"jack_pisti": 10}),
        ("ace_pisti", 20, {"ace_pisti": 20}),
        ("last_card_pisti", 1, {"last_card_pisti": True}),
        ("bluff", 1, {"bluff": True}),
        ("true_bluff", 30, {"true_bluff": 30}),
        ("target", "rounds-5", {"rounds": 5}),
        ("rounds", 121, {"target": 121, "rounds": 0}),
        ("hide_cards", 1, {"hide_cards": True}),
    ):
        tap(page, "go-change", f"rule-{rule}", f"choose-{choice}")
        expect(page.get_by_test_id("one-rule")).to_have_count(0)
        wanted = replace(wanted, **change)
        assert home.table.snapshot().game.setup.rules == wanted
        tap(page, "go-board")
    assert home.table.snapshot().game.totals == (31, 0)
    tap(page, "go-change", "change-rules")
    page.get_by_test_id("length-rounds").check()
    expect(page.get_by_test_id("rounds")).to_have_value("5")
    tap(page, "save")
    expect(page.get_by_test_id("rule-rounds")).to_contain_text("5")


def test_two_phones_that_change_different_rules_at_once_both_get_theirs(computer):
    start(computer.table, TWO)
    first, second = (Device(computer.app, "change") for _ in range(2))
    first.tap("rule-target")
    second.tap("rule-jack_on_any", "choose-10")
    first.press("choose-101")
    assert computer.game.setup.rules == replace(TWO, target=101, jack_on_any=10)


@pytest.mark.parametrize("at", ["", "rounds", "change", "tv", "tables", "history", "review/1"])
def test_no_page_shows_a_hidden_rounds_points_or_its_cards_but_the_top_one(computer, at):
    computer.table.start_game(Setup(rules=HIDING, names=("Ane", "Mikel")))
    computer.table.send(ScoreByHand(None, (0, 66)))
    tables.tap(computer.table, PLAYED)
    assert computer.game.totals == (0, 77)
    page = Device(computer.app, at).page
    words = text_of(page).split()
    assert "77" not in words and "11" not in words and not {"4♠", "4♥", "9♥"} & set(words)
    assert at == "change" or "66" in words
    shown = {face.get("data-card") for face in page.findall(".//*[@data-card]")}
    # The scoreboard has all 52 to tap.
    assert shown <= {"JD"} if at else not page.findall(".//*[@data-testid='last-play']")


def test_the_pad_is_no_way_to_peep_and_is_filled_in_once_the_round_is_over(computer):
    start(computer.table, HIDING)
    device = Device(computer.app, "rounds")
    device.tap("by-hand")
    assert [text_of(total) for total in device.find_all("pad-points")] == ["0", "0"]
    device.tap("points-only")
    assert not device.find_all("overrides")
    computer.table.send(EndRound(computer.table.snapshot().round_ids[-1]))
    device = Device(computer.app, "rounds")
    device.tap("by-hand")
    assert device.text("pistis-0") == "1"


@pytest.mark.parametrize("hidden", [False, True])
def test_a_question_that_names_a_played_card_waits_while_the_round_is_hidden(computer, hidden):
    with ExitStack() as stack:
        studio = Studio(computer.app, stack)
        studio.play(replace(TEAMS, hide_cards=hidden), FAMILY, plays=9)
        studio.doubt(Question(topic=Topic.CARD, subject=1, answers=((3,), (4,))))
        assert bool(studio.device().find_all("question")) is not hidden
