"""Slips that the table lets stand, the house rules that came with them, and an end that is only a guess."""

from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from benchmarks.slips import answer_truthfully
from datasets.deals import play_round
from datasets.noisy_evidence import CLEAN, NoisyCamera
from engine.cards import JACK, Card
from engine.evidence import Arrival, Blind, Lull, Sweep
from engine.heap_count import HeapCount
from engine.log import commands as ask
from engine.log.corrections import correct
from engine.pad import Tally
from engine.people import people
from engine.possible import flaw_in_heaps, flaw_in_pad, is_possible
from engine.record import RecordError, read_record, write_record
from engine.round import Round
from engine.round_facts import Shortage
from engine.rules import Rules, Taking, captures
from engine.verdict import Topic
from pisti.reports.replay import Happening, moments
from tests.support.games import STANDARD, Evening, last_round, observe, place_of, points, scorer_after, tapped, written

SEEDS = Path(__file__).parents[2] / "seeds" / "games"


def seed_game(name):
    return read_record((SEEDS / f"{name}.pisti").read_bytes()).game


def with_slip(seed, slip, after=10):
    """A round with one slip, and what a faultless camera sees of it."""
    rng = np.random.default_rng(seed)
    dealt = play_round(rng, STANDARD).played
    played = Round(STANDARD, dealt.up, missing=dealt.plays[48 - slip :] if isinstance(slip, int) else ())
    camera = NoisyCamera(rng, CLEAN)
    seen = [camera.arrival(card, 3, turned=card == dealt.up[0]) for card in dealt.up]
    due = True
    for card in dealt.plays[: 48 - len(played.missing)]:
        ready = due and len(played.plays) > after and played.pile
        left = bool(slip == "left" and ready and played.captures(card))
        taking = Taking(played.player % 2) if slip == "taken" and ready and not played.captures(card) else None
        due = due and not (left or taking)
        seen.append(camera.arrival(card, played.player))
        if played.play(card, left=left, taking=taking):
            seen += camera.sweep(played.players[-1])
    if played.pile:
        seen += camera.sweep(played.last_taker)
    return played, [*seen, Lull(id=999, t=seen[-1].t + 12)]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("slip", ["left", "taken", 1, 2])
def test_a_slip_that_the_camera_saw_ends_in_the_true_score_after_one_question_at_most(slip, seed):
    played, evidence = with_slip(seed, slip)
    scorer = scorer_after(evidence)
    asked = answer_truthfully(scorer, played)
    game = scorer.standing().game
    assert (game.totals, game.provisional) == (points(played), False)
    assert len(asked) <= 1
    assert read_record(write_record(game)).game.totals == game.totals


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("short", [1, 2])
def test_a_poorly_read_round_asks_about_a_short_deck_before_a_count_gives_its_cards_away(short, seed):
    played, evidence = with_slip(seed, short)
    scorer = scorer_after(replace(item, trust=0.9) if isinstance(item, Arrival) else item for item in evidence)
    round_id, verdict = last_round(scorer)
    assert (verdict.questions[0].topic, verdict.to_count) == (Topic.SHORT, ())
    answer_truthfully(scorer, played)
    for side in last_round(scorer)[1].to_count:
        correct(scorer, ask.CountHeap(round_id, HeapCount.of(side, played.cards_of(side))))
    answer_truthfully(scorer, played)
    game = scorer.standing().game
    assert (game.totals, game.provisional) == (points(played), False)


def test_the_last_gathering_does_not_pass_for_a_late_sweep_of_a_pile_that_was_left():
    changed = 0
    for seed in range(30):
        played, evidence = with_slip(seed, "left", after=44)
        # After the very last card, a gathering and a capture look the same.
        if len(played.pile) > 1 and not captures(played.pile[-1].rank, played.pile[-2].rank):
            scorer = scorer_after(evidence)
            changed += scorer.standing().game.totals != points(played)
            answer_truthfully(scorer, played)
            assert scorer.standing().game.totals == points(played), seed
    assert changed


def test_a_place_kept_for_a_sweep_that_never_came_is_no_sweep():
    played, evidence = with_slip(0, "left")
    left = next(
        card
        for below, card in pairwise(played.plays)
        if card.rank in (JACK, below.rank) and not {below, card} & played.takers.keys()
    )
    place = place_of(evidence, left) + 1
    evidence.insert(place, Sweep(id=998, t=evidence[place].t - 0.3, trust=0.02))
    scorer = scorer_after(evidence)
    assert answer_truthfully(scorer, played) == [Topic.TAKER]
    assert last_round(scorer)[1].points == points(played)


@pytest.mark.parametrize("seed", range(3))
def test_a_missed_sweep_or_last_card_is_never_taken_for_a_slip(seed):
    played, evidence = Evening(seed).round()
    sweep = [item for item in evidence if isinstance(item, Sweep)][2]
    for missed in (sweep, evidence[place_of(evidence, played.plays[-1])]):
        scorer = scorer_after([item for item in evidence if item is not missed])
        _, verdict = last_round(scorer)
        assert not verdict.cards_short and not any(turn.slip for turn in verdict.turns)
        answer_truthfully(scorer, played)
        assert last_round(scorer)[1].points == points(played)


def test_a_count_of_a_short_deck_gives_the_missing_card_to_nobody():
    played = next(played for seed in range(99) if (played := with_slip(seed, 1)[0]).missing[0].points)
    scorer = tapped(" ".join(map(str, played.up)))
    round_id, _ = last_round(scorer)
    correct(scorer, ask.SetShortage(round_id, Shortage(1, played.missing)))
    correct(scorer, ask.CountHeap(round_id, HeapCount.of(0, played.cards_of(0))))
    heaps = last_round(scorer)[1].heaps
    assert [(heap.cards, heap.card_points) for heap in heaps] == [(h.cards, h.card_points) for h in played.heaps]


def test_a_tapped_round_that_is_ended_a_card_short_asks_which():
    played, _ = with_slip(0, 1)
    scorer = tapped(" ".join(map(str, (*played.up, *played.plays))))
    correct(scorer, ask.EndRound(last_round(scorer)[0]))
    assert answer_truthfully(scorer, played) == [Topic.SHORT]
    assert (last_round(scorer)[1].missing, last_round(scorer)[1].points) == (played.missing, points(played))


def test_a_slip_that_cannot_be_is_refused():
    scorer = tapped("9D 9H 4S")
    round_id, verdict = last_round(scorer)
    for reason, command in {
        "turned_up_is_no_play": ask.SetPlayer(round_id, verdict.turns[0], 1),
        "no_such_player": ask.SetPlayer(round_id, verdict.turns[1], 4),
        "no_pile_to_take": ask.SetTaker(round_id, verdict.turns[2], Taking(0)),
        "card_is_there": ask.SetShortage(round_id, Shortage(1, (Card.parse("9H"),))),
        "number_out_of_range": ask.SetShortage(round_id, Shortage(3)),
    }.items():
        with pytest.raises(ask.Impossible) as refusal:
            correct(scorer, command)
        assert refusal.value.reason == reason


@pytest.mark.parametrize(
    ("lines", "key"),
    [
        ("play: 9H 4S(left)", "nothing_to_take"),
        ("play: 9H\nmissing: 9H", "card_twice"),
        ("missing: ? ? ?", "missing"),
        ("play: 8H(taken@3)", "no_such_player"),
    ],
)
def test_a_record_with_a_slip_that_cannot_be_is_refused(lines, key):
    with pytest.raises(RecordError) as refusal:
        read_record(f"players: 2\nup: 9D\n{lines}")
    assert refusal.value.key == key


@pytest.mark.parametrize(
    ("name", "happening", "pistis", "version"),
    [
        ("pile-left-lying", Happening.LEFT, [0, 1], 3),
        ("pile-taken-by-mistake", Happening.TAKEN, [1, 0], 3),
        ("out-of-turn", Happening.OUT_OF_TURN, [2, 0], 1),
        ("jack-on-any-card", Happening.CAPTURE, [1, 2], 3),
        ("short-deck", Happening.LEFTOVER, [1, 1], 3),
    ],
)
def test_it_shows_in_step_through_the_statistics_and_the_format(name, happening, pistis, version):
    game = seed_game(name)
    told = moments(game.rounds[0], game.setup.rules)
    assert happening in [moment.happening for moment in told] and told[-1].points == game.totals
    assert [person.pistis for person in people(game)] == pistis
    assert write_record(game).startswith(f"format: {version}\n")


def test_a_pile_taken_by_mistake_is_a_pisti_only_if_the_table_says_so_and_then_not_the_players():
    totals = [read_record(f"up: 9D\nplay: 9H 4S 5S({mark}@2)").game.totals for mark in ("taken", "pisti")]
    assert totals == [(0, 0), (0, 10)]
    assert [person.pistis for person in people(read_record("up: 9D\nplay: 9H 4S 5S(pisti@2)").game)] == [0] * 4


def test_a_fixed_number_of_rounds_ends_the_game_whatever_the_totals():
    assert seed_game("fixed-rounds").winner == 1
    assert read_record("fixed-rounds: 2\nscore: 200 0").game.winner is None
    assert read_record("fixed-rounds: 1\nunsure: 7 9\nscore: 9 7").game.winner is None


@pytest.mark.parametrize("worth", [10, 20])
def test_every_round_with_jacks_on_any_card_is_possible_and_fits_the_pad(worth):
    rules = Rules(players=2, jack_on_any=worth, ace_pisti=20)
    rng = np.random.default_rng(worth)
    for _ in range(60):
        played = play_round(rng, rules).played
        tallies = [Tally.of(rules, heap) for heap in played.heaps]
        assert tuple(tally.points(rules) for tally in tallies) == points(played)
        assert not flaw_in_pad(rules, tallies) and not flaw_in_heaps(rules, played.heaps, sizes_known=True)
        assert is_possible(rules, points(played))
    header = f"players: 2\njack-on-any: {worth}\nace-pisti: 20\n"
    assert read_record(header + written(played)).game.totals == points(played)


def paused_after_lost_picture():
    played, evidence = Evening(2).round()
    stop = [place for place, item in enumerate(evidence) if isinstance(item, Sweep)][3] + 1
    assert 8 < sum(isinstance(item, Arrival) for item in evidence[:stop]) < 30
    t = evidence[stop - 1].t
    pause = [Blind(id=0, t=t + 50, seconds=50), Lull(id=0, t=t + 62)]
    return played, scorer_after([*evidence[:stop], *pause]), [replace(i, t=i.t + 70) for i in evidence[stop:]]


def test_a_guessed_end_is_asked_about_before_any_heap_and_no_lets_play_go_on():
    played, scorer, rest = paused_after_lost_picture()
    round_id, verdict = last_round(scorer)
    assert verdict.end_in_doubt and not verdict.to_count
    correct(scorer, ask.AnswerQuestion(round_id, verdict.questions[0], (0,)))
    assert scorer.standing().game.in_round and not last_round(scorer)[1].end_in_doubt
    observe(scorer, rest)
    assert [verdict.points for verdict in scorer.standing().game.rounds] == [points(played)]


def test_yes_to_a_guessed_end_leads_on_to_a_count():
    _, scorer, _ = paused_after_lost_picture()
    round_id, verdict = last_round(scorer)
    correct(scorer, ask.AnswerQuestion(round_id, verdict.questions[0], (1,)))
    assert last_round(scorer)[1].count_first


@pytest.mark.parametrize("seed", range(3))
def test_a_filmed_capture_counts_for_whoever_is_said_to_have_played_it(seed):
    dealt, evidence = Evening(seed).round()
    scorer = scorer_after(evidence)
    round_id, verdict = last_round(scorer)
    turn = [turn for turn in verdict.plays if turn.taker is not None][2]
    other = (turn.player + 1) % 4
    correct(scorer, ask.SetPlayer(round_id, turn, other))
    played = Round(STANDARD, dealt.up)
    for card in dealt.plays:
        played.play(card, other if card == turn.card else None)
    assert last_round(scorer)[1].heaps == played.heaps


@pytest.mark.parametrize(
    ("name", "figure", "counts"),
    [
        ("out-of-turn", "out_of_turn", [1, 1]),
        ("pile-left-lying", "piles_left", [1, 0]),
        ("pile-taken-by-mistake", "piles_taken", [1, 0]),
    ],
)
def test_a_slip_counts_for_whoever_made_it(name, figure, counts):
    everyone = people(seed_game(name))
    assert [getattr(person, figure) for person in everyone] == [person.slips for person in everyone] == counts


def test_a_pad_that_shares_out_the_whole_deck_stands_beside_a_missing_card():
    pad = "up: none\nmissing: AS\npad: @1 aces 4, jacks 4, 2C, 10D, most-cards\n"
    assert read_record(pad).game.totals == (16, 0)
    assert read_record(pad.replace("aces 4", "aces 3")).game.totals == (15, 0)
    with pytest.raises(RecordError):
        read_record(pad.replace("aces 4", "aces 2"))
