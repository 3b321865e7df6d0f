"""A tap means what its screen showed, whatever another screen has done since."""

import pytest

from engine.cards import DECK
from engine.game import Setup
from engine.log.commands import AddCard, Adjust, RenamePlayer, ScoreByHand, SwapSeats, UndoLast
from engine.rules import Rules
from tests.dashboard.rigging import FAMILY, NAMES
from tests.dashboard.runtime.steps import fill_in_the_pad, sees, turns
from tests.support.games import Evening, cards
from tests.support.screens import Device

THREE = Setup(rules=Rules(players=3), names=NAMES[:3])
HEAP = cards("AH 4H 4D 7S 8S JC")
OTHER_HEAP = [card for card in DECK if card not in HEAP]


def _count(device, side, heap):
    device.tap("count-next", f"heap-of-{side}")
    device.press(*(f"pick-{card}" for card in heap))


def _answer(device, points):
    return next(answer for answer in device.find_all("answer") if answer.get("value") == str(points))


def test_two_screens_that_fill_in_the_same_pad_save_one_round(computer, screens):
    first, second = screens()
    for device in (first, second):
        device.tap("pad-next")
        fill_in_the_pad(device)
    first.tap("save")
    second.tap("save")
    assert computer.game.scores == ((20, 6),)
    assert "already (Ayşe’s phone)" in second.notice
    assert second.dialog is None


@pytest.mark.parametrize(
    ("way_on", "scores"),
    [("keep-theirs", ((20, 6),)), ("mine-instead", ((10, 16),)), ("mine-another_round", ((20, 6), (10, 16)))],
)
def test_two_pads_that_differ_are_both_shown_and_a_person_chooses(computer, screens, way_on, scores):
    first, second = screens()
    for side, device in enumerate((first, second)):
        device.tap("pad-next")
        fill_in_the_pad(device, pistis_of=side)
    first.tap("save")
    second.tap("save")
    assert "20 – 6" in second.text("theirs")
    assert "10 – 16" in second.text("mine")
    assert computer.game.scores == ((20, 6),)
    second.press(way_on, way_on)
    assert computer.game.scores == scores
    assert second.dialog is None


def test_a_way_on_asks_again_if_the_round_has_changed_once_more(computer, screens):
    device, _ = screens()
    device.tap("pad-next", "points-only")
    computer.table.send(ScoreByHand(None, (20, 6)))
    device.press("save", points0=3, points1=13)
    computer.table.send(ScoreByHand(computer.table.snapshot().round_ids[0], (30, 6)))
    device.tap("mine-instead")
    assert "30 – 6" in device.text("theirs")
    assert computer.game.totals == (30, 6)


def test_another_round_goes_to_the_people_who_were_shown_though_they_have_changed_seats(computer, screens):
    device, _ = screens(setup=THREE)
    device.tap("pad-next", "points-only")
    computer.table.send(ScoreByHand(None, (0, 0, 16)))
    computer.table.send(SwapSeats(0, 1))
    device.press("save", points0=16, points1=0, points2=0)
    device.tap("mine-another_round")
    assert dict(zip(computer.game.setup.names, computer.game.totals, strict=True)) == {
        "Ayşe": 16,
        "Burak": 0,
        "Cem": 16,
    }


def test_a_pad_for_a_round_that_the_camera_has_begun_to_follow_asks(computer, screens):
    device, _ = screens()
    device.tap("pad-next", "points-only")
    sees(computer, "^9D 2H")
    device.press("save", points0=3, points1=13)
    assert device.text("theirs") == "Cards have been played in that round"
    assert computer.game.totals == (0, 0)


def test_two_screens_that_count_the_same_heap_save_one_round(computer, screens):
    devices = screens()
    for device in devices:
        _count(device, 0, HEAP)
    for device in devices:
        device.tap("count-exact")
    assert len(computer.game.rounds) == 1
    assert "already" in devices[1].notice


def test_two_sides_count_their_own_heaps_at_once(computer, screens):
    first, second = screens()
    _count(first, 0, HEAP)
    _count(second, 1, OTHER_HEAP)
    for device in (first, second):
        device.tap("count-exact")
        assert (device.dialog, device.notice) == ("follow-up", None)
    first.press(_answer(first, 10))
    second.look()
    second.press(_answer(second, 0))
    assert computer.game.scores == ((12, 14),)
    assert computer.game.rounds[0].settled


def test_two_taps_on_one_drawing_answer_for_one_side(computer, screens):
    device, _ = screens()
    _count(device, 0, HEAP)
    device.press("count-exact", "count-exact")
    device.press(_answer(device, 10), _answer(device, 10))
    assert device.find("question").get("data-subject") == "1"
    assert computer.game.provisional


def test_two_screens_that_undo_the_same_card_take_back_one(computer, screens):
    first, second = screens(played="9D 3H 2H")
    assert "Add 2♥" in second.text("undo")
    first.press("undo", "undo")
    second.tap("undo")
    assert turns(computer) == "9D 3H"
    assert first.notice is None
    assert "already" in second.notice


def test_a_stale_undo_takes_back_no_later_edit(computer, screens):
    first, second = screens(played="9D 2H")
    first.tap("pick-5C")
    second.tap("undo")
    assert turns(computer) == "9D 2H 5C"
    assert "5♣" in second.text("theirs")
    assert "2♥" in second.text("mine")


def test_two_screens_that_edit_one_pad_lose_no_pisti_unasked(computer, screens):
    first, second = screens("rounds")
    first.tap("add-round")
    fill_in_the_pad(first)
    first.tap("save")
    second.look()
    for side, device in enumerate((first, second)):
        device.tap("by-hand", f"more-pistis-{side}")
    first.tap("save")
    second.tap("save")
    assert computer.game.totals == (30, 6)
    assert second.dialog == "two-versions"
    assert not second.can_tap("mine-another_round")


def test_an_open_editor_keeps_to_its_card(computer, screens):
    first, second = screens(played="9D 2H 3H 4H")
    second.press(second.find("last-play", "3H"))
    first.press(first.find("last-play", "2H"))
    first.tap("remove", "pick-5H")
    second.look()
    assert second.cards("edited") == ["3H"]
    second.tap("pick-7C")
    assert turns(computer) == "9D 7C 4H 5H"


def test_an_editor_whose_card_is_gone_does_not_become_the_next_cards(computer, screens):
    first, second = screens(played="9D 2H 3H")
    second.press(second.find("last-play", "3H"))
    first.tap("undo", "pick-5H")
    second.tap("pick-7C")
    assert turns(computer) == "9D 2H 5H"
    assert second.notice


def test_cards_from_two_screens_are_added_once_or_asked_about(computer, screens):
    first, second = screens(played="9D")
    third = Device(computer.app)
    first.press("pick-2H", "pick-3H")
    second.tap("pick-2H")
    assert "already" in second.notice
    third.tap("pick-4H")
    assert turns(computer) == "9D 2H 3H"
    third.tap("mine-as_well")
    assert turns(computer) == "9D 2H 3H 4H"


def test_a_card_for_the_next_round_does_not_go_into_one_that_undo_has_reopened(computer, screens):
    device, _ = screens(played="9D 2H")
    computer.table.send(ScoreByHand(computer.table.snapshot().round_ids[0], (10, 6)))
    device.look()
    computer.table.send(UndoLast())
    device.tap("pick-5C")
    assert turns(computer) == "9D 2H"
    assert device.notice


def test_a_person_who_changes_their_mind_faster_than_the_drawing_has_the_last_word(computer, screens):
    device, _ = screens(played="9D 2H")
    device.press("led-1", "led-2", "led-1")
    assert computer.game.leader == 1


def test_a_rules_form_left_open_changes_only_what_was_changed_in_it(computer, screens):
    first, second = screens("change")
    second.tap("change-rules")
    first.tap("change-rules")
    first.press("save", length=101)
    second.press("save", ace_pisti=20)
    assert computer.game.setup.rules == Rules(target=101, ace_pisti=20)
    assert (second.dialog, second.notice) == (None, None)


@pytest.mark.parametrize("meanwhile", [[SwapSeats(0, 1)], [RenamePlayer(0, "Ayşe K"), SwapSeats(0, 1)]])
def test_a_penalty_follows_its_person_to_another_seat(computer, screens, meanwhile):
    device, _ = screens("change", setup=THREE)
    device.tap("adjust")
    for command in meanwhile:
        computer.table.send(command)
    device.press("save", side=0, points=5, reason="Peeked")
    assert computer.game.setup.names[0] == "Burak"
    assert computer.game.totals == (0, -5, 0)


def test_a_penalty_for_somebody_who_cannot_be_found_for_certain_is_refused(computer, screens):
    device, _ = screens("change", setup=THREE)
    device.tap("adjust")
    for command in (RenamePlayer(0, "Işıl"), RenamePlayer(1, "Iñaki"), SwapSeats(0, 1)):
        computer.table.send(command)
    device.press("save", side=0, points=5, reason="Peeked")
    assert computer.game.totals == (0, 0, 0)
    assert device.notice


def test_a_penalty_is_not_doubled_by_a_new_name(computer, screens):
    device, _ = screens("change", setup=THREE)
    device.tap("adjust")
    computer.table.send(RenamePlayer(0, "Işıl"))
    computer.table.send(Adjust(0, -5, "Peeked"))
    device.press("save", side=0, points=5, reason="Peeked")
    assert computer.game.totals == (-5, 0, 0)
    assert "already" in device.notice


def test_a_form_for_another_game_is_closed_with_a_notice(computer, screens):
    device, _ = screens()
    device.tap("pad-next", "points-only")
    computer.table.start_game(FAMILY)
    device.press("save", points0=3, points1=13)
    assert computer.game.rounds == ()
    assert device.notice


def test_each_quick_tap_on_next_is_a_step(computer, screens):
    device, _ = screens()
    played, _ = Evening(seed=3).round()
    for card in (*played.up, *played.plays):
        computer.table.send(AddCard(card))
    device.look()
    device.tap("replay")
    device.press("next", "next", "next")
    assert device.text("step").startswith("4 /")


def test_a_pad_names_the_seats_of_its_tap_though_a_newer_drawing_is_on_its_way(computer, screens):
    device, _ = screens(setup=THREE)
    tap = device.tap_on("pad-next")
    computer.table.send(SwapSeats(0, 1))
    device.look()
    device.send(tap)
    device.look()
    device.tap("points-only")
    first = device.page.find(".//*[@role='dialog']//label/span").text
    device.press("save", points0=16, points1=0, points2=0)
    assert computer.game.totals[computer.game.setup.names.index(first)] == 16
