import random

import pytest
from playwright.sync_api import expect

from dashboard.dialogs.tallies import IN_DECK, Counter, Tallies
from engine.game import Setup
from engine.log.commands import AddCard
from engine.pad import pad_claims
from engine.record import read_record, write_record
from engine.rules import Rules
from tests.dashboard.rigging import FAMILY, NAMES
from tests.support.browser import PHONE, expect_totals, tap
from tests.support.games import ALL_RULES, Evening, cards, points
from tests.support.screens import Device


@pytest.mark.parametrize("rules", ALL_RULES)
def test_the_pad_starts_at_the_rounds_score_and_shares_out_the_deck_after_any_tap(rules):
    taps = random.Random(0)
    for seed in range(20):
        played, _ = Evening(seed, rules).round()
        tallies, sides = Tallies(rules, played.heaps), range(rules.sides)
        assert (tuple(tallies.of(side).points(rules) for side in sides), tallies.unshared) == (points(played), [])
        for _ in range(30):
            counter, side, count = taps.choice(list(IN_DECK)), taps.choice(sides), taps.randint(-1, 5)
            tallies.set(counter, side, count)
            assert tallies.counts[counter][side] == max(0, min(count, IN_DECK[counter]))
            assert pad_claims([tallies.of(side) for side in sides])


def test_with_more_sides_what_was_entered_stays_while_another_side_can_follow():
    tallies = Tallies(Rules(teams=False))
    for side, aces in ((0, 1), (1, 2), (2, 1)):
        tallies.set(Counter.ACES, side, aces)
    assert tallies.counts[Counter.ACES] == [1, 2, 1, 0]


@pytest.mark.browser
def test_a_blank_pad_is_saved_only_when_filled_in_and_can_win_a_game(visit, home):
    home.table.start_game(Setup(names=NAMES, rules=Rules(target=30, bluff=True)))
    page = visit(PHONE)
    tap(page, "pad-next", "more-aces-0", "fewer-jacks-1", "two_of_clubs-1", "ten_of_diamonds-0")
    expect(page.get_by_test_id("unshared")).to_have_text("Still to fill in: Most cards.")
    expect(page.get_by_test_id("save")).to_be_disabled()
    tap(page, "tie", "more-pistis-1", "more-caught_bluffs-1")
    expect(page.get_by_test_id("pad-points")).to_have_text(["8", "35"])
    tap(page, "save")
    expect_totals(page, 8, 35)
    expect(page.get_by_test_id("winner")).to_have_text("Burak & Deniz")
    tap(page, "go-rounds")
    expect(page.get_by_test_id("breakdown")).to_contain_text("Bluffs020")


@pytest.mark.browser
def test_a_hand_score_says_that_it_overrides_the_cards_and_an_impossible_one_is_questioned(visit, home):
    played, _ = Evening(seed=2).round()
    home.table.start_game(FAMILY)
    for card in (*played.up, *played.plays):
        home.table.send(AddCard(card))
    page, (first, second) = visit(at="rounds"), points(played)
    tap(page, "by-hand")
    expect(page.get_by_test_id("pad-points")).to_have_text([str(first), str(second)])
    tap(page, "more-pistis-0")
    expect(page.get_by_test_id("overrides")).to_contain_text(f"The cards give {first} to {second}")
    tap(page, "save")
    expect(page.get_by_test_id("overruled")).to_contain_text(f"by hand replaces {first} to {second}")

    tap(page, "by-hand", "points-only")
    for side, number in enumerate(("7", "0")):
        page.get_by_test_id(f"points-{side}").fill(number)
    tap(page, "save")
    expect(page.get_by_test_id("odd-score")).to_contain_text("No round can end 7 to 0")
    assert home.table.snapshot().game.totals == (first + 10, second)
    tap(page, "change-score", "save", "keep-score")
    expect(page.get_by_test_id("breakdown")).to_contain_text("By hand70")


@pytest.mark.parametrize(("missing", "scores"), [("AS", (10, 5)), ("2C", (11, 3)), ("10D JH", (10, 2))])
def test_the_pad_leaves_out_a_card_that_the_deck_lacks_and_so_does_its_record(computer, missing, scores):
    computer.table.start_game(Setup(names=NAMES))
    device = Device(computer.app, taps_cards=False)
    device.tap("pad-next", "fewer-aces-1", "fewer-jacks-1", "two_of_clubs-1", "ten_of_diamonds-1", "most_cards-0")
    for card in missing.split():
        device.tap("pad-missing", f"pick-{card}")
    device.tap("save")
    (verdict,) = computer.game.rounds
    assert (verdict.points, set(verdict.missing), verdict.settled) == (scores, set(cards(missing)), True)
    (again,) = read_record(write_record(computer.game)).game.rounds
    assert (again.heaps, again.missing) == (verdict.heaps, verdict.missing)
