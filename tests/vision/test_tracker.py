"""Pictures through the real models, the observer and the follower."""

import itertools

import cv2
import numpy as np
import pytest

from benchmarks.recordings import observations_of
from datasets.films.film import Film
from datasets.films.plan import FilmPlan
from datasets.material import builtin_material
from engine.cards import Card
from engine.evidence import Arrival, Blind, Sweep
from tests.support.pictures import plain_deck, table_with
from tests.support.recordings import believed, names
from vision.events import AnywhereFollower
from vision.geometry import Box
from vision.reading.photo import read_photo
from vision.recording import decode, encode
from vision.sources import Frame
from vision.tracker import Memory, Tracker


def film_of(**plan):
    return Film(FilmPlan(**{"seed": 5, "card_width": 140, "max_plays": 3, **plan}), builtin_material())


def sightings_of(reader, frames, **options):
    tracker = Tracker(reader, itertools.count(1).__next__, **options)
    return [sighting for frame in frames for sighting in tracker.see(Frame(*frame))] + tracker.finish()


def tracked(reader, frames, **options):
    latest = {evidence.id: evidence for evidence, _ in sightings_of(reader, frames, **options)}
    return [evidence for evidence in latest.values() if getattr(evidence, "trust", 1) > 0.5]


def anywhere(reader, pictures):
    return believed(observations_of(reader, enumerate(pictures)), AnywhereFollower(itertools.count(1).__next__))


def still(picture, start, seconds=1.5):
    return [(start + n / 10, picture) for n in range(round(seconds * 10))]


def in_the_middle(card):
    return np.roll(table_with(card), 330, 1)


@pytest.mark.parametrize("plan", [{"fps": 8}, {"fps": 60, "view": "low"}], ids=str)
def test_a_recording_of_the_observations_gives_the_same_evidence(reader, plan):
    film, lines = film_of(**plan), []
    evidence, (truth,) = (
        tracked(reader, film.frames(), keep=lambda seen: lines.append(encode(seen))),
        film.truth["rounds"],
    )
    assert names(evidence) == truth["up"] + truth["plays"]
    assert believed(map(decode, lines)) == evidence


@pytest.mark.parametrize("change", ["knock", "size", "shape"])
def test_the_pile_is_kept_when_the_camera_changes(reader, change):
    film = film_of(fps=10)
    (truth,) = film.truth["rounds"]
    changed = {
        "knock": lambda picture: np.roll(picture, 70, 1),
        "size": lambda picture: cv2.resize(picture, (1280, 720)),
        "shape": lambda picture: picture[:, 120:840].copy(),
    }[change]
    start, moment = truth["times"][0] - 3, truth["times"][0] + 0.75
    evidence = tracked(reader, ((t, changed(picture) if t > moment else picture) for t, picture in film.frames(start)))
    assert names(evidence)[-4:] == truth["up"][-1:] + truth["plays"]
    assert sum(isinstance(item, Sweep) for item in evidence) == len(truth["sweeps"])


@pytest.mark.parametrize(("card_then", "blind"), [("7H", False), ("KS", True)])
def test_a_restart_counts_no_card_again_and_admits_what_it_may_have_missed(reader, card_then, blind):
    memory = Memory((Card.parse("7H"),), zone=(0.3, 0.15, 0.39, 0.69), missed_since=0)
    evidence = tracked(reader, still(in_the_middle(card_then), 30, 3), memory=memory)
    assert ([type(item) for item in evidence], names(evidence)) == (([Blind, Arrival], ["KS"]) if blind else ([], []))


def test_cards_outside_a_zone_set_by_hand_are_ignored(reader):
    assert names(tracked(reader, still(table_with("2C 3C 4C"), 0), zone=(0.5, 0, 0.3, 1))) == ["4C"]


def test_a_fade_to_black_and_back_is_no_sweep(reader):
    picture = in_the_middle("7H")
    lights = [1] * 15 + [*np.linspace(1, 0, 15)] + [0] * 30 + [*np.linspace(0, 1, 15)] + [1] * 25
    evidence = tracked(reader, [(n / 10, cv2.convertScaleAbs(picture, alpha=light)) for n, light in enumerate(lights)])
    assert names(evidence) == ["7H"] and not any(isinstance(item, Sweep) for item in evidence)
    assert all(item.hidden < 0.1 for item in evidence if isinstance(item, Blind) and not item.late_start)


@pytest.mark.parametrize("frozen_seconds", [0.5, 6])
def test_a_table_that_changes_from_one_frame_to_the_next_was_out_of_sight(reader, frozen_seconds):
    frames = still(in_the_middle("7H"), 0, frozen_seconds) + still(
        np.roll(in_the_middle("KS"), 200, 1), frozen_seconds, 2
    )
    (spell,) = [item for item in tracked(reader, frames) if isinstance(item, Blind) and not item.late_start]
    assert spell.seconds >= frozen_seconds - 0.2 and spell.hidden == 1


def test_a_back_that_stays_on_a_lone_card_is_a_play_face_down(reader):
    lone = in_the_middle("7H")
    bluffed = lone.copy()
    plain_deck().back().paste(bluffed, np.array([[0.6, 0, 490], [0, 0.6, 275], [0, 0, 1]]))
    arrivals = [item for item in tracked(reader, still(lone, 0) + still(bluffed, 1.5, 3)) if isinstance(item, Arrival)]
    assert [(item.card, item.face_down) for item in arrivals] == [(Card.parse("7H"), False), (None, True)]


def test_a_cards_picture_can_be_read_again(reader):
    picture = next(picture for _, picture in sightings_of(reader, still(in_the_middle("9D"), 0)) if picture)
    decoded = cv2.imdecode(np.frombuffer(picture, np.uint8), cv2.IMREAD_COLOR)
    assert [str(reading.card) for reading in read_photo(reader, decoded)] == ["9D"]


def test_a_still_table_is_looked_at_once_and_a_restless_one_within_the_budget(reader):
    picture, rng = table_with("2C 9D KH 5S"), np.random.default_rng(0)
    assert sum(len(seen.looked) for seen in observations_of(reader, still(picture, 0, 5))) == 1

    class Counting:
        pixels = 0

        def look(self, picture, box, scale, previous=None):
            self.pixels += box.within(Box.whole(picture)).width * box.height * scale**2
            return reader.look(picture, box, scale, previous)

    counting = Counting()
    frames = [(n / 15, np.roll(picture, int(rng.integers(60)), 0)) for n in range(0, 120, 2)]
    list(observations_of(counting, [(t + half / 15, frame) for t, frame in frames for half in (0, 1)]))
    assert counting.pixels < 8 * 330_000 + 3_000_000


def test_a_slow_source_may_show_several_cards_arriving_together(reader):
    evidence = anywhere(reader, (table_with(cards) for cards in ("", "2C", "2C 9D KH", "2C 9D KH", "")))
    assert sorted((item.t, str(getattr(item, "card", "sweep"))) for item in evidence) == [
        (1, "2C"), (2, "9D"), (2, "KH"), (4, "sweep"),
    ]  # fmt: skip


def test_a_card_that_shows_one_corner_and_then_the_other_is_reported_once(reader):
    top_hidden, bottom_hidden = table_with("9D"), table_with("9D")
    top_hidden[:270], bottom_hidden[270:] = (60, 100, 40), (60, 100, 40)
    assert names(anywhere(reader, [top_hidden, top_hidden, bottom_hidden, bottom_hidden])) == ["9D"]
