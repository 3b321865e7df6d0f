import numpy as np
import pytest

from engine.cards import Card
from tests.support.games import cards
from vision.heap_tally import HeapTally
from vision.reading import Reading


def seen(place, **likelihoods):
    """An index at `place` along a row. `_` stands before a card whose name starts with a digit."""
    odds = np.full(52, 1e-6)
    for name, likelihood in likelihoods.items():
        odds[Card.parse(name.lstrip("_"))] = likelihood
    return Reading(complex(100 * place, 50), 12j, 1.0, odds / odds.sum())


def after_frames(*frames):
    tally = HeapTally()
    for frame in frames:
        tally.add_frame(frame)
    return tally


def counted(*frames):
    return [card for card, likelihood in after_frames(*frames).likelihoods.items() if likelihood > 0.5]


def test_batches_add_up_and_a_card_shown_twice_counts_once():
    first, second = [seen(0, AS=1), seen(1, KH=1)], [seen(0, JD=1), seen(3, AS=1)]
    assert counted(first, first, [], [], second, second) == cards("AS JD KH")


def test_a_batch_laid_exactly_on_the_last_one_is_a_new_batch():
    first, second = [seen(0, AS=1)], [seen(0, KH=1)]
    assert counted(first, first, second, second, second) == cards("AS KH")


def test_a_card_read_in_one_frame_only_is_left_out():
    still = [seen(0, AS=1)]
    assert after_frames(still, [*still, seen(2, JD=1)], still, still, still).likelihoods.keys() == {Card.parse("AS")}


def test_a_reading_that_flickers_is_one_card():
    right, wrong = [seen(0, _8H=0.9, _9H=0.1)], [seen(0, _9H=0.7, _8H=0.3)]
    assert counted(right, wrong, wrong, right, right, right, wrong, right) == cards("8H")


def test_a_faint_card_stays_a_maybe_however_long_it_is_shown():
    tally = after_frames(*[[seen(0, JS=0.45, JC=0.4, JD=0.15)]] * 40)
    for _ in range(5):
        tally.add_photo([seen(0, JS=0.45, JC=0.4, JD=0.15)])
    assert tally.likelihoods == pytest.approx(dict(zip(cards("JS JC"), (0.45, 0.4), strict=True)), abs=0.01)
