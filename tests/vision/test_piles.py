"""Piles that leave, or only seem to."""

from dataclasses import replace

import numpy as np
import pytest

from engine.cards import Card
from engine.evidence import Surface, Sweep
from tests.support.observations import card_at, laid_in_turn, lasting, reached_over
from tests.support.recordings import believed, names
from vision.observation import MOVING, UNREAD, Observation

BARE = np.zeros((45, 80), np.uint8)


def sweeps(observations):
    return [item for item in believed(observations) if isinstance(item, Sweep)]


def with_face(rows, columns):
    cells = BARE.copy()
    cells[rows, columns] = Surface.FACE
    return cells


def test_a_pile_is_seen_to_leave_a_cloth_that_passes_for_a_card():
    patch = with_face(slice(14, 23), slice(32, 48))
    empty = [Observation(n / 10, 0.1 * bool(n), patch) for n in range(15)]
    laid = laid_in_turn(card_at("2S"), card_at("9H", turn=1j))[1:]
    assert len(sweeps(lasting(4, reached_over([*empty, *laid]), patch))) == 1


def test_a_pile_that_has_probably_left_is_reported_though_no_card_follows():
    laid = reached_over(laid_in_turn(card_at("2S"), card_at("9H", turn=1j)))
    partly_bare = with_face(slice(14, 30), slice(38, 39))
    partly_bare[22:23, 36:44] = Surface.FACE
    assert not sweeps(lasting(1, laid, partly_bare))
    (sweep,) = sweeps(lasting(4, laid, partly_bare))
    assert sweep.trust < 0.9 and sweep.t < laid[-1].t + 1


def test_a_buried_card_that_shows_as_the_pile_is_pushed_is_not_laid_again():
    places = {"2S": 36 + 22j, "9H": 38 + 22j, "5C": 41 + 22j, "KD": 43 + 22j}
    laid = laid_in_turn(*(card_at(name, middle) for name, middle in places.items()))
    pushed = card_at("2S", 38 + 24j, turn=1j) + card_at("5C", 42.5 + 22j) + card_at("KD", 44.5 + 22j)
    evidence = believed(lasting(2, reached_over(laid), laid[-1].cells, pushed))
    assert names(evidence) == list(places)


def test_two_cards_that_each_show_whole_are_no_fan_however_quickly_they_come():
    *before, first = laid_in_turn(card_at("2S"))[:3]
    arm = before[-1]
    second = replace(first, t=first.t + 0.3, indices=first.indices + card_at("9H", 44 + 22j, turn=1j))
    everywhere = replace(arm, cells=np.where(np.hypot(*np.ogrid[-22:23, -40:40]) < 18, arm.cells.max(), arm.cells))
    both = [before[0], everywhere, first, replace(everywhere, t=first.t + 0.2), second]
    evidence = believed(lasting(3, both, first.cells, second.indices))
    assert names(evidence) == ["2S", "9H"] and min(item.trust for item in evidence) > 0.95


def test_a_sweep_is_withdrawn_when_its_card_shows_in_the_very_same_place_beside_a_hand():
    laid = laid_in_turn(card_at("2S"))
    hidden = lasting(1, reached_over(laid), BARE)
    assert sweeps(hidden)
    handled = laid[-1].cells.copy()
    handled[14:30, 44:60] = UNREAD | MOVING
    for _ in range(3):
        hidden = lasting(0.1, hidden, handled, card_at("2S"))
    assert not sweeps(hidden)


def test_a_card_of_the_same_rank_that_lands_at_another_angle_is_another_card():
    two, club = Card.parse("2S"), Card.parse("2C")
    below = tuple(index._replace(candidates=((two, 0.97), (club, 0.03))) for index in card_at("2S"))
    smeared = tuple(index._replace(candidates=((club, 0.75), (two, 0.25))) for index in card_at("2C", turn=1j))
    landing = lasting(0.1, reached_over(laid_in_turn(below)), laid_in_turn(below)[-1].cells, below[:1] + smeared)
    assert names(believed(lasting(2, landing, landing[-1].cells, card_at("2C", turn=1j)))) == ["2S", "2C"]


def test_a_card_that_was_taken_back_stays_so_when_the_next_is_slapped_down_and_swept():
    one_corner = (3 + 4j,)
    lays = card_at("2S", corners=one_corner), card_at("9H", turn=1j), card_at("2S", corners=one_corner)
    taken_back = [seen for seen in laid_in_turn(*lays) if seen.t < 6.45]
    slapped = lasting(0.1, reached_over(taken_back), taken_back[-1].cells, card_at("2D", 41 + 23j))
    assert names(believed(lasting(2, reached_over(slapped), BARE))) == ["2S", "2D"]


@pytest.mark.parametrize(("turned_up", "plays"), [(True, ["2S", "2D"]), (False, ["2S", "2D", "KH"])])
def test_a_card_that_shows_and_goes_just_after_the_first_capture_may_be_a_peek(turned_up, plays):
    laid = laid_in_turn(card_at("2S"), card_at("2D", turn=1j))
    if turned_up:
        backs = np.where(laid[-1].cells == Surface.FACE, np.uint8(Surface.BACK), BARE)
        laid = [replace(laid[0], cells=backs), Observation(1.7, 0.2, backs), *laid[1:]]
    taken = lasting(1, reached_over(laid), BARE)
    looked_at = lasting(2, reached_over(taken), laid[-1].cells, card_at("KH"))
    assert names(believed(lasting(1, reached_over(looked_at), BARE))) == plays
