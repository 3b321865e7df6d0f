import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from datasets.drawing import placement
from datasets.material import builtin_material
from datasets.tables import clutter
from engine.cards import DECK, Card
from tests.support.pictures import plain_deck, table_with
from vision.geometry import Box
from vision.reading.photo import find_indices, read_photo


def names(reader, picture):
    return sorted(str(reading.card) for reading in read_photo(reader, picture))


def test_the_whole_deck_is_read(reader):
    for start in range(0, 52, 4):
        four = [str(card) for card in DECK[start : start + 4]]
        assert names(reader, table_with(" ".join(four), angle=start, seed=start, size=(900, 260))) == sorted(four)


@pytest.mark.parametrize("seed", [8, 12, 21, 23, 26, 37])
def test_a_centre_pip_that_is_upside_down_does_not_turn_a_club_into_a_spade(reader, seed):
    for card in ("3C", "AC", "3S"):
        assert names(reader, table_with(card, angle=seed, seed=seed, size=(260, 260))) == [card]


@pytest.mark.parametrize("eighth", range(8))
def test_six_and_nine_are_told_apart_at_every_angle(reader, eighth):
    picture = table_with("6H 9S 9D 6C", width=80, angle=eighth * math.pi / 4, size=(620, 200), seed=eighth)
    assert names(reader, picture) == ["6C", "6H", "9D", "9S"]


@pytest.mark.parametrize(("width", "squash"), [(70, 1), (140, 0.5), (700, 1)])
def test_small_tilted_and_huge_cards(reader, width, squash):
    assert names(reader, table_with("JD", width, squash=squash, size=(3 * width, 2 * width))) == ["JD"]


def test_backs_jokers_and_print_are_not_cards(reader):
    rng = np.random.default_rng(0)
    for seed in range(6):
        picture, deck = table_with("", size=(900, 300)), plain_deck(seed)
        for place, sprite in enumerate([deck.back(), deck.joker(), *(clutter(rng, builtin_material()) for _ in "ab")]):
            sprite.paste(picture, placement(110 + 220 * place, 150, seed, 0.55))
        assert names(reader, picture) == []


@pytest.mark.parametrize(("card", "other"), [("AS", "AC"), ("AC", "AS"), ("3S", "3C"), ("3C", "3S")])
def test_the_centre_pip_outweighs_a_misread_sign(reader, card, other):
    picture = table_with(card, seed=1)
    misread = [replace(index, likelihoods=np.eye(52)[Card.parse(other)]) for index in find_indices(reader, picture)]
    assert [str(index.card) for index in reader.with_faces(picture, misread) if index.presence > 0.5] == [card, card]


def test_an_index_is_read_again_when_another_card_takes_its_place(reader):
    first, second = table_with("7H"), table_with("7D")
    look = reader.look(first, Box(0, 100, 320, 320), 0.8)
    again = reader.look(first, look.box, 0.8, previous=look)
    assert [reading for reading in again.readings if reading.confidence > 0.97] == look.readings[:2]
    changed = reader.look(second, look.box, 0.8, previous=look)
    assert {str(reading.card) for reading in changed.readings if reading.confidence > 0.5} == {"7D"}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("card", ["QD", "QS", "9D", "9S"])
def test_a_portrait_decides_between_a_queen_and_a_nine_and_pips_leave_the_nine(reader, seed, card):
    picture = table_with(card, size=(260, 260), seed=seed)
    if card.startswith("Q"):
        # The built-in decks have a pattern where a printed queen has robes of red, gold and blue.
        for radius, colour in (36, (40, 40, 200)), (26, (40, 190, 230)), (14, (150, 60, 30)):
            cv2.circle(picture, (151, 130), radius, colour, cv2.FILLED)
    torn = np.zeros(len(DECK))
    torn[[Card.parse(f"9{card[1]}"), Card.parse(f"Q{card[1]}")]] = 0.8, 0.2
    corners = [replace(index, likelihoods=torn) for index in find_indices(reader, picture) if index.presence > 0.9]
    assert [str(index.card) for index in reader.with_faces(picture, corners)] == [card, card]
