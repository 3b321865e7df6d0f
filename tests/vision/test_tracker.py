"""Generated films through the real models."""

import itertools

import numpy as np
import pytest

from benchmarks.films import grade, score_frames
from datasets.films.film import Film
from datasets.films.plan import FilmPlan, Mishap
from datasets.material import builtin_material
from engine.cards import Card
from engine.evidence import Arrival, Blind, Sweep
from engine.rules import Rules
from tests.support.pictures import table_with
from vision.sources import Frame
from vision.tracker import Memory, SpreadTracker, Tracker


def film_of(**plan):
    return Film(FilmPlan(**{"seed": 5, "level": "lively", "card_width": 140, **plan}), builtin_material())


def believed(tracker, frames):
    sightings = [sighting for frame in frames for sighting in tracker.see(Frame(*frame))]
    latest = {evidence.id: evidence for evidence, _ in (*sightings, *tracker.finish())}
    return [evidence for evidence in latest.values() if getattr(evidence, "trust", 1) > 0.5]


def tracked(reader, frames, **options):
    return believed(Tracker(reader, itertools.count(1).__next__, **options), frames)


def names(evidence):
    return [str(item.card) for item in evidence if isinstance(item, Arrival)]


def still(picture, start, seconds=1.5):
    return [(start + n / 10, picture) for n in range(round(seconds * 10))]


@pytest.mark.parametrize("plan", [{"fps": 8}, {"fps": 60}, {"view": "low"}, {"effects": {"noise", "shadows"}}], ids=str)
def test_each_card_and_sweep_is_reported_once(reader, plan):
    film = film_of(level="calm", max_plays=12, **plan)
    evidence, (truth,) = tracked(reader, film.frames()), film.truth["rounds"]
    assert names(evidence) == truth["up"] + truth["plays"]
    assert [item.t for item in evidence if isinstance(item, Sweep)] == pytest.approx(truth["sweeps"], abs=1)
    assert evidence[0].turned


@pytest.mark.parametrize("rules", [Rules(), Rules(players=2), Rules(players=3, clockwise=True)])
def test_a_lively_round_is_scored_exactly_with_no_question(reader, rules):
    film = film_of(rules=rules)
    counts = grade(score_frames(reader, film.frames(), rules), film.truth)
    assert (counts["exact"], counts["questions"]) == (1, 0)


@pytest.mark.parametrize("mishap", Mishap)
def test_each_mishap_ends_in_the_right_score_or_a_question(reader, mishap):
    spoils_next = mishap in (Mishap.COUNTING, Mishap.WRONG_DEALER, Mishap.MID_ROUND)
    film = film_of(mishaps={mishap}, rounds=1 + spoils_next)
    game = score_frames(reader, film.frames(), Rules())
    assert grade(game, film.truth)["silent"] == 0
    assert len(game.rounds) == len(film.truth["rounds"])
    if mishap not in (Mishap.COVERED, Mishap.OUT_OF_TURN):
        assert list(game.rounds[-1].points) == film.truth["rounds"][-1]["points"]


def test_a_card_kept_under_the_hand_until_the_next_covers_it_is_reported_unread(reader):
    film = film_of(level="rough")
    (truth,) = film.truth["rounds"]
    # Two such cards in a row look like one, and a capture is reported as its sweep.
    turns = [turn for turn in truth["unseen"] if turn not in truth["captures"] and turn - 1 not in truth["unseen"]]
    hidden = [truth["times"][turn] for turn in turns]
    unread = [item.t for item in tracked(reader, film.frames()) if isinstance(item, Arrival) and not item.card]
    assert hidden and unread == pytest.approx(hidden, abs=0.5)


def test_a_palm_that_lifts_off_its_own_card_is_one_play(reader):
    film = film_of(level="calm", max_plays=8, mishaps={Mishap.PALMED})
    (truth,) = film.truth["rounds"]
    assert names(tracked(reader, film.frames())) == truth["up"] + truth["plays"]


@pytest.mark.parametrize("shift", [60, 260])
def test_the_pile_is_found_again_when_the_camera_is_knocked(reader, shift):
    film = film_of(level="calm", max_plays=24)
    (truth,) = film.truth["rounds"]
    knock = truth["times"][16] - 3
    frames = ((t, np.roll(picture, shift, 1) if t > knock else picture) for t, picture in film.frames())
    assert names(tracked(reader, frames))[-6:] == truth["plays"][-6:]


def test_the_pile_is_kept_when_the_resolution_changes(reader):
    small, large = (film_of(level="calm", max_plays=8, size=size) for size in ((960, 540), (1280, 720)))
    (truth,) = small.truth["rounds"]
    change = truth["times"][3] + 0.5
    frames = itertools.chain(small.frames(end=change), large.frames(start=change + 0.01))
    assert names(tracked(reader, frames)) == truth["up"] + truth["plays"]


@pytest.mark.parametrize(("card_then", "blind"), [("7H", False), ("KS", True)])
def test_a_restart_counts_no_card_again_and_admits_what_it_may_have_missed(reader, card_then, blind):
    memory = Memory((Card.parse("7H"),), zone=(-0.04, 0.15, 0.39, 0.69), missed_since=0)
    evidence = tracked(reader, still(table_with(card_then), 30), memory=memory)
    assert ([type(item) for item in evidence], names(evidence)) == (([Blind, Arrival], ["KS"]) if blind else ([], []))


def test_cards_outside_a_zone_set_by_hand_are_ignored(reader):
    frames = still(table_with("2C 3C 4C"), 0)
    assert names(tracked(reader, frames, zone=(0.5, 0, 0.3, 1))) == ["4C"]


def test_a_covered_lens_is_no_sweep(reader):
    picture = table_with("7H")
    frames = [*still(picture, 0), *still(picture // 20, 1.5, 4), *still(picture, 5.5)]
    assert [type(item) for item in tracked(reader, frames)] == [Arrival]


def test_a_slow_source_may_show_several_cards_arriving_together(reader):
    frames = enumerate(table_with(cards) for cards in ("", "2C", "2C 9D KH", "2C 9D KH", ""))
    evidence = believed(SpreadTracker(reader, itertools.count(1).__next__), frames)
    assert sorted((item.t, str(getattr(item, "card", "sweep"))) for item in evidence) == [
        (1, "2C"), (2, "9D"), (2, "KH"), (4, "sweep"),
    ]  # fmt: skip


def test_a_card_that_shows_one_corner_and_then_the_other_is_reported_once(reader):
    top_hidden, bottom_hidden = table_with("9D"), table_with("9D")
    top_hidden[:270], bottom_hidden[270:] = (60, 100, 40), (60, 100, 40)
    frames = enumerate([top_hidden, top_hidden, bottom_hidden, bottom_hidden])
    assert names(believed(SpreadTracker(reader, itertools.count(1).__next__), frames)) == ["9D"]
