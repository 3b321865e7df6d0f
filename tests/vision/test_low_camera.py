"""A phone that stands on the table, and cards that are hard to read at first."""

import math

import cv2
import numpy as np
import pytest

from benchmarks.recordings import observations_of
from datasets.drawing import placement
from datasets.faces import WIDTH
from datasets.films.film import Film
from datasets.films.plan import FilmPlan
from datasets.material import builtin_material
from engine.cards import Card
from tests.support.pictures import plain_deck, table_with
from tests.support.recordings import believed, names
from vision.observation import Index
from vision.observe.attention import CardSize
from vision.observe.changes import Changes
from vision.plane import Plane, PlaneFinder
from vision.reading import Reading

SHAPE = 45, 80


def corners_of(card, plane, middle, angle):
    """The two indices of a card nine cells wide."""
    turn = 9 * np.exp(1j * angle)
    ends = [[plane.to_grid(middle + side * turn * (-0.4 + along * 1j)) for along in (-0.59, -0.44)] for side in (1, -1)]
    return [Index((rank + sign) / 2, sign - rank, 1, ((card, 1),)) for rank, sign in ends]


@pytest.mark.parametrize(("near", "degrees"), [(1j, 0), (1j, 51), (1j, 65), (1, 63), (-1, 67)])
def test_a_few_cards_show_how_the_camera_leans(near, degrees):
    plane, finder, rng = Plane.leaning(SHAPE, near, degrees), PlaneFinder(SHAPE), np.random.default_rng(degrees)
    for card in range(6):
        finder.learn(corners_of(card, plane, plane.middle + complex(*rng.uniform(-5, 5, 2)), rng.uniform(0, math.tau)))
    assert finder.plane.stretch == pytest.approx(plane.stretch, rel=0.1) and finder.plane.near == near


def test_every_cell_has_a_place_on_the_table_and_comes_back_from_it():
    plane = Plane.leaning(SHAPE, 1j, 71)
    for place in (complex(x, y) for x in range(0, 81, 20) for y in range(0, 46, 5)):
        assert plane.to_grid(plane.to_table(place)) == pytest.approx(place)


@pytest.mark.parametrize(("habit", "size"), [("worn", (1280, 720)), ("four-index", (720, 1280))])
def test_play_is_followed_from_a_phone_on_the_table(reader, habit, size):
    plan = FilmPlan(seed=5, max_plays=5, fps=8, size=size, habits={"propped", habit})
    film = Film(plan, builtin_material())
    (truth,) = film.truth["rounds"]
    evidence = believed(observations_of(reader, film.frames(truth["times"][0] - 2)))
    assert names(evidence) == truth["up"][-1:] + truth["plays"]


def test_a_card_that_lands_out_of_focus_is_read_when_the_focus_returns(reader):
    bare, laid = table_with(""), np.roll(table_with("9D"), 330, 1)
    pictures = [bare] * 5 + [cv2.GaussianBlur(laid, (0, 0), blur) for blur in [5] * 6 + [4, 3, 2, 1.5, 1]] + [laid] * 9
    assert names(believed(observations_of(reader, ((n / 10, each) for n, each in enumerate(pictures))))) == ["9D"]


def test_a_small_print_is_read_though_the_cards_so_far_had_a_large_one(reader):
    before = table_with("")
    plain_deck().face(Card.parse("AC")).sprite.paste(before, placement(780, 270, 0, 260 / WIDTH))
    after = before.copy()
    plain_deck().face(Card.parse("6S")).sprite.paste(after, placement(350, 270, 0, 110 / WIDTH))
    observations = observations_of(reader, ((n / 10, before if n < 10 else after) for n in range(25)))
    assert Card.parse("6S") in {index.card for seen in observations for index in seen.indices if index.confidence > 0.9}


def test_a_repeated_picture_is_known_to_be_as_smeared_as_the_one_before():
    table = np.full((90, 160, 3), 80, np.uint8)
    passing = table.copy()
    passing[30:60, 50:90] = 230
    window, spots = np.s_[30:60, 50:90], np.ones((30, 40), bool)
    changes, smeared = Changes(0, table), []
    for step, picture in enumerate([passing, passing, passing], 1):
        changes.update(step / 15, picture, card_spots=16)
        smeared.append(changes.may_be_smeared(window, spots))
    assert smeared == [False, True, False]


def test_one_large_card_in_front_of_the_lens_does_not_set_the_scale_alone():
    size = CardSize(1280)

    def read(card):
        size.learn(0, [Reading(0, 30j, 1, np.eye(52)[card])], nearness=lambda _: 1)

    read(0)
    assert max(size.scales(1)) == 1
    for card in range(1, 4):
        read(card)
    assert max(size.scales(1)) < 0.5
