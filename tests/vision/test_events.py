"""Recordings of generated films through the follower."""

import itertools
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.dropped import spoiled
from benchmarks.films import grade, score, score_observations
from benchmarks.fit import Example, fitted, true_plays
from benchmarks.recordings import Recorded
from engine.cards import Card
from engine.evidence import LONG_LULL, Arrival, Blind, BottomCard, HeapsGathered, Lull, StockGone, Surface, Sweep
from tests.support.demo import DEMO_ROUND, DEMO_TRUTH
from tests.support.observations import card_at, laid_in_turn
from tests.support.recordings import DEMO_RECORDING, believed, names, recording
from vision.events.plays import own_direction
from vision.events.track import Track
from vision.observation import MOVING, UNREAD, Index, Observation, Region
from vision.recording import replay


def of_kind(kind, evidence):
    return [item for item in evidence if isinstance(item, kind)]


@pytest.fixture(scope="module")
def demo():
    return list(replay(DEMO_RECORDING))


@pytest.mark.parametrize("name", ["sprawl", "wander", "hand-held", "fans", "taken-back"])
def test_each_play_and_sweep_is_reported_once_whatever_the_habits(name):
    film = recording(name)
    evidence, (truth,) = believed(replay(film.path)), film.truth["rounds"]
    assert names(evidence) == truth["up"] + truth["plays"]
    assert [sweep.t for sweep in of_kind(Sweep, evidence)] == pytest.approx(truth["sweeps"], abs=1.2)
    assert of_kind(Arrival, evidence)[0].turned
    assert not of_kind(HeapsGathered, evidence)


def test_the_heaps_are_seen_to_be_gathered_once_and_the_shuffle_spoils_neither_round():
    film = recording("next-deal")
    first, second = film.truth["rounds"]
    (gathered,) = of_kind(HeapsGathered, believed(replay(film.path)))
    assert first["sweeps"][-1] < gathered.t < first["sweeps"][-1] + 10
    finished, begun = score(film).rounds
    assert (list(finished.points), finished.settled) == (first["points"], True)
    assert [str(turn.card) for turn in begun.turns] == second["up"] + second["plays"]


def test_a_late_start_is_admitted_and_begins_with_the_top_card():
    film = recording("late-start")
    evidence, (truth,) = believed(replay(film.path)), film.truth["rounds"]
    assert evidence[0].late_start
    assert names(evidence) == [card for turn, card in enumerate(truth["plays"]) if turn not in truth["unseen"]]


def test_a_lively_round_is_scored_exactly_with_no_question():
    counts = grade(score(Recorded(DEMO_RECORDING, DEMO_TRUTH)), DEMO_TRUTH)
    assert (counts["exact"], counts["questions"]) == (1, 0)


def test_a_round_with_three_cards_never_seen_is_scored_exactly():
    film = recording("rough")
    assert grade(score(film), film.truth)["exact"] == 1


def test_a_card_kept_under_the_hand_until_the_next_covers_it_is_reported_unread():
    film = recording("rough")
    (truth,) = film.truth["rounds"]
    hidden = [truth["times"][turn] for turn in truth["unseen"] if turn not in truth["captures"]]
    unread = [item.t for item in of_kind(Arrival, believed(replay(film.path))) if not item.card]
    assert unread and all(min(abs(t - landed) for landed in hidden) < 0.6 for t in unread)


def test_the_bottom_card_the_last_deal_and_the_end_are_reported(demo):
    evidence = believed(demo)
    assert [str(item.card) for item in of_kind(BottomCard, evidence)] == [DEMO_ROUND["bottom"]]
    assert DEMO_ROUND["times"][31] < of_kind(StockGone, evidence)[0].t < DEMO_ROUND["times"][34]
    assert isinstance(evidence[-1], Lull) and evidence[-1].seconds == LONG_LULL


def test_the_same_cards_count_again_in_the_next_round(demo):
    again = [replace(seen, t=seen.t + demo[-1].t + 0.1, step=seen.step or 0.1) for seen in demo]
    assert names(believed(demo + again)) == 2 * (DEMO_ROUND["up"] + DEMO_ROUND["plays"])


def test_a_source_that_ends_in_the_dark_ends_with_blind_time(demo):
    lit = list(itertools.takewhile(lambda seen: seen.t < DEMO_ROUND["times"][5] + 0.5, demo))
    dark = replace(lit[-1], cells=np.full_like(lit[-1].cells, UNREAD), looked=(), indices=(), blind=True, step=0.25)
    (spell,) = of_kind(Blind, believed(lit + [replace(dark, t=dark.t + n / 4) for n in range(1, 121)]))
    assert not spell.ongoing and spell.seconds == pytest.approx(30, abs=0.5)


def test_a_gap_between_frames_is_blind_time(demo):
    start, end = DEMO_ROUND["times"][5] + 0.5, DEMO_ROUND["times"][10] - 0.6
    before, after = [seen for seen in demo if seen.t < start], [seen for seen in demo if seen.t > end]
    (spell,) = of_kind(Blind, believed([*before, replace(after[0], step=after[0].t - before[-1].t), *after[1:200]]))
    assert spell.seconds == pytest.approx(end - start, abs=0.6)


def test_fitting_finds_the_weights_that_made_the_examples():
    rng = np.random.default_rng(0)
    examples = [Example({"cue": cue}, rng.random() < 1 / (1 + np.exp(1 - 3 * cue))) for cue in rng.random(4000)]
    weights = fitted(examples, {"base": 0, "cue": 0, "never shown": -2}, spread=0.5)
    assert weights == pytest.approx({"base": -1, "cue": 3, "never shown": -2}, abs=0.3)


def test_a_like_card_that_is_smeared_as_it_lands_is_not_taken_for_the_one_below():
    spade, club = Card.parse("2S"), Card.parse("2C")
    cells = np.zeros((45, 80), np.uint8)
    cells[14:30, 32:48] = Surface.FACE

    def look(t, middle, candidates):
        corners = tuple(Index(middle - side * (3 + 4j), side * 1.2j, 1, candidates) for side in (1, -1))
        return Observation(t, 0.1, cells | MOVING, (Region(20, 5, 60, 40),), corners)

    def rest(start):
        return [Observation(start + n / 10, 0.1, cells) for n in range(1, 20)]

    first = [look(0, 39 + 22j, ((spade, 0.97), (club, 0.03))), *rest(0)]
    second = [look(2, 42 + 22j, ((club, 0.74), (spade, 0.26))), look(2.1, 42 + 22j, ((club, 0.999),)), *rest(2.1)]
    assert names(believed(first + second)) == ["2S", "2C"]


def test_a_corner_that_is_read_again_and_again_does_not_silence_the_other():
    nine, eight = Card.parse("9D"), Card.parse("8D")
    track = Track(0, {nine: 1}, nine)
    for look, view in enumerate([((eight, 0.9), (nine, 0.05)), *[((nine, 0.999),)] * 20]):
        track.now = [Index(look / 100, 1j, 1, view)]
        track.pool()
    assert [card for card, _ in track.candidates] == [nine, eight]


def test_fitting_takes_one_track_for_each_play_and_no_glimpse_of_it():
    card = Card.parse("7H")
    truth = {"mishaps": {}, "rounds": [{"up": [], "plays": ["7H"], "times": [10]}]}
    glimpse, landed, later = (
        Track(t, {card: 1}, card, t, trust=trust) for t, trust in ((9.7, 0), (10.1, 0.4), (20, 1))
    )
    assert true_plays([glimpse, landed, later], truth) == {landed}


@pytest.mark.parametrize(("seconds", "seen", "said"), [(0.6, 0.9, None), (0.6, -0.5, -0.5), (2, 0.9, 0.9)])
def test_the_last_players_arm_is_not_taken_for_that_of_a_card_laid_straight_after(seconds, seen, said):
    first, second = (Track(t, {}, 0, t, direction=side, trust=1) for t, side in ((0, 0.88), (seconds, seen)))
    assert own_direction(second, first) == said


@pytest.mark.parametrize("name", ["late-sweep", "from-under"])
def test_a_pile_that_is_taken_after_the_next_card_is_seen_to_leave_before_that_card(name):
    film = recording(name)
    (truth,) = film.truth["rounds"]
    late = [
        sum(t < swept for t in truth["times"]) - 1 - turn
        for swept, turn in zip(truth["sweeps"], truth["captures"], strict=True)
    ]
    order = [*truth["up"]]
    for turn, card in enumerate(truth["plays"]):
        order += [card, "sweep"] if turn in truth["captures"] else [card]
    events = [item for item in believed(replay(film.path)) if isinstance(item, Arrival | Sweep)]
    assert any(late) and [str(getattr(item, "card", "sweep")) for item in events] == order


def test_a_card_that_was_taken_back_unseen_counts_when_it_is_laid_again():
    lays = card_at("2S"), card_at("9H", turn=1j), card_at("5C"), card_at("KD", turn=1j), card_at("9H")
    assert names(believed(laid_in_turn(*lays))) == ["2S", "5C", "KD", "9H"]


def test_a_card_is_taken_back_when_the_corner_that_it_hid_shows_again_and_may_come_to_the_very_same_place():
    one_corner = (3 + 4j,)
    lays = card_at("2S", corners=one_corner), card_at("9H", turn=1j), card_at("2S", corners=one_corner), card_at("5C")
    assert names(believed(laid_in_turn(*lays))) == ["2S", "5C"]
    assert names(believed(laid_in_turn(*lays, card_at("9H", turn=1j)))) == ["2S", "5C", "9H"]


def test_a_card_with_four_indices_is_one_play_in_whatever_order_they_are_read():
    for corners in itertools.permutations((-3 - 4j, 3 - 4j, 3 + 4j, -3 + 4j)):
        assert names(believed(laid_in_turn(card_at("2S"), card_at("9H", corners=corners)))) == ["2S", "9H"]


@pytest.mark.parametrize("surface", [Surface.FACE, Surface.BACK, Surface.HAND])
def test_one_corner_is_enough_though_the_next_look_misses_it_and_its_paper_is_mistaken(surface):
    observations = laid_in_turn(card_at("2S"), card_at("6S", corners=(-3 - 4j,), turn=1j))
    for place, seen in enumerate(observations):
        if seen.t >= 4:
            cells = np.where(seen.cells == Surface.FACE, np.uint8(surface), seen.cells)
            observations[place] = replace(seen, cells=cells, looked=(Region(20, 5, 60, 40),))
    assert names(believed(observations)) == ["2S", "6S"]


def test_a_lively_round_is_still_exact_with_a_fifth_of_its_readings_dropped(demo):
    worse = list(spoiled(demo, 0.2, seed=0))
    assert sum(len(seen.indices) for seen in worse) < 0.8 * sum(len(seen.indices) for seen in demo)
    assert grade(score_observations(worse, DEMO_TRUTH), DEMO_TRUTH)["exact"] == 1


def test_a_camera_that_sends_each_picture_twice_is_not_taken_to_have_been_cut():
    observations = laid_in_turn(card_at("2S"))
    for step in range(12):
        cells = observations[-1].surfaces.copy()
        cells[10:26, 5 + 2 * step : 21 + 2 * step] = UNREAD | MOVING * (step % 2)
        observations.append(Observation(observations[-1].t + 1 / 15, 1 / 15, cells))
    assert not of_kind(Blind, believed(observations))


def test_a_doubtful_view_of_the_top_cards_corner_with_another_suit_is_no_play():
    smudged = tuple(index._replace(presence=0.8) for index in card_at("JS", corners=(-3 - 4j,)))
    assert names(believed(laid_in_turn(card_at("2S", turn=1j), card_at("JD"), smudged))) == ["2S", "JD"]
