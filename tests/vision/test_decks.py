from types import SimpleNamespace

import numpy as np
import pytest

from datasets.printing import FOUR_COLOURS, Printing
from engine import lettering
from engine.cards import RANKS, Card
from engine.lettering import GLYPHS
from tests.support.decks import STRANGE, in_rows, printed, showing, suit_of
from tests.support.games import cards
from vision.geometry import Box
from vision.reading.letterings import LetteringGuess
from vision.reading.photo import read_photo
from vision.reading.taught_deck import Example, TaughtDeck
from vision.reading.teaching import IN_ORDER, examples_in
from vision.reading.types import Look, Reading

COURTS = "AH JS QD KC"


def names(reader, picture):
    return sorted(str(reading.card) for reading in read_photo(reader, picture))


def sure(glyph):
    return np.eye(len(GLYPHS) + 1)[GLYPHS.index(glyph)]


@pytest.mark.parametrize("name", ["FRENCH", "GERMAN", "POLISH", "DUTCH", "RUSSIAN"])
def test_a_lettering_reads_with_no_setting(reader, name):
    assert names(reader, showing(COURTS, printed(getattr(lettering, name)))) == sorted(COURTS.split())


@pytest.mark.parametrize("inks", FOUR_COLOURS)
def test_four_colour_suits_read_with_no_setting(reader, inks):
    assert names(reader, showing("6S 9H 10D 2C", Printing(inks=inks))) == ["10D", "2C", "6S", "9H"]


def test_most_cards_with_the_suit_beside_the_rank_read_with_no_setting(reader):
    row = [str(Card.of(rank, (rank + 2) % 4)) for rank in range(13)]
    assert sum(names(reader, showing(card, Printing(sign_beside=True))) == [card] for card in row) >= 11


@pytest.mark.parametrize(("seen", "rank"), [("D", "J"), ("R", "J"), ("B", "Q"), ("H", "Q")])
def test_the_other_court_cards_say_what_a_v_is(seen, rank):
    assert LetteringGuess([sure("V"), sure(seen)]).ranks(sure("V"))[RANKS.index(rank)] > 0.85


def test_a_v_alone_stays_in_doubt():
    ranks = LetteringGuess([sure("V")]).ranks(sure("V"))
    assert 0.1 < ranks[RANKS.index("Q")] < ranks[RANKS.index("J")] < 0.9


def test_unknown_letters_are_doubtful_and_the_deck_is_called_unfamiliar(reader):
    watching, picture = reader.apart(), showing(f"{COURTS} AS JD QC KH", printed(STRANGE))
    indices = [index for index in watching.look(picture, Box.whole(picture), 0.7).readings if index.presence > 0.9]
    assert len(indices) >= 12
    assert max(index.confidence for index in indices) < 0.7
    assert watching.guess.unfamiliar
    assert not reader.guess.unfamiliar


def test_two_corners_do_not_talk_each_other_out_of_a_strange_glyph():
    likelihoods = np.outer(0.6 * np.eye(13)[12] + 0.4 / 13, np.eye(4)[0]).ravel()
    corners = [Reading(side * (30 + 40j), -side * 12j, 1, likelihoods) for side in (-1, 1)]
    look = Look(Box(0, 0, 200, 200), corners, np.zeros((4, 1, 1)))
    model = SimpleNamespace(look=lambda *_: look, reconsidered=lambda view: view, with_faces=lambda _, views: views)
    model.apart = lambda: model
    (card,) = read_photo(model, np.zeros((200, 200, 3), np.uint8), least_confidence=0)
    assert card.confidence < 0.7


@pytest.fixture(scope="module")
def lessons(fresh_reader):
    return [example for suit in range(4) for example in examples_in(fresh_reader, in_rows(suit_of(suit)))]


def knowing(reader, examples, chosen=False):
    taught = reader.apart()
    taught.use_decks([TaughtDeck("ours", examples, reader.namer)], chosen)
    return taught


def test_poor_first_views_do_not_keep_a_taught_deck_from_being_recognised(reader, lessons):
    guess, clear = knowing(reader, lessons).guess, reader.namer([example.crop for example in lessons])
    poor = [shapes._replace(features=-shapes.features) for shapes in clear]
    assert guess.after(poor).deck is None
    assert guess.after(poor).after(clear).deck == "ours"


def test_a_taught_deck_is_recognised_and_an_ordinary_one_is_left_alone(reader, lessons):
    assert {example.card for example in lessons} == set(IN_ORDER)
    taught = knowing(reader, lessons)
    assert names(taught, showing(COURTS, printed(STRANGE), 95, 2)) == sorted(COURTS.split())
    assert names(taught, showing(COURTS, None, seed=3)) == sorted(COURTS.split())


def test_one_wrong_lesson_changes_no_card(reader, lessons):
    queen = next(example for example in lessons if example.card == Card.parse("QD"))
    taught = knowing(reader, [*lessons, *[Example(Card.parse("10D"), queen.crop)] * 2], chosen=True)
    assert names(taught, showing("QD 10D", printed(STRANGE))) == ["10D", "QD"]


@pytest.mark.parametrize(("per_row", "gap", "turns"), [(13, 0.45, 0), (5, 1.1, 1), (7, 1.1, 2)])
def test_cards_are_told_by_their_order_however_the_rows_lie(reader, lessons, per_row, gap, turns):
    picture = np.ascontiguousarray(np.rot90(in_rows(suit_of(1), per_row, gap), turns))
    taught, truth = examples_in(reader, picture), knowing(reader, lessons, chosen=True)
    assert {example.card for example in taught} == set(IN_ORDER[13:26])
    shapes = reader.namer([example.crop for example in taught])
    assert [Card(truth.guess.likelihoods(each).argmax()) for each in shapes] == [example.card for example in taught]


def test_a_card_missing_from_the_row_does_not_shift_the_others(reader):
    row = cards("AS 2S 3S 5S 6S 7S 8S 9S 10S JS QS KS")
    assert {example.card for example in examples_in(reader, in_rows(row, 6))} == set(row)
