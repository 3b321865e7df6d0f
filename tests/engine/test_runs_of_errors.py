from dataclasses import replace

import numpy as np
import pytest

from benchmarks.whole_games import Table, play_game
from datasets.deals import play_round
from datasets.noisy_evidence import CLEAN, Noise, NoisyCamera
from datasets.troubled_evidence import Trouble
from engine.cards import DECK
from engine.evidence import SHORT_LULL, Arrival, Blind, BottomCard, HeapsGathered, Lull, StockGone, Sweep
from engine.log import commands as ask
from engine.log.corrections import correct
from engine.referee import judge
from engine.referee.camera_state import chances_of_struggling
from engine.round_facts import RoundFacts
from engine.verdict import Topic
from tests.support.games import STANDARD, Evening, observe, place_of, points, scorer_after


def verdict_on(evidence, **more):
    return judge(STANDARD, RoundFacts(items=tuple(evidence), **more))


def short_lull(evidence):
    return [*evidence, Lull(id=990, t=evidence[-1].t + SHORT_LULL, seconds=SHORT_LULL)]


@pytest.mark.parametrize("trouble", list(Trouble))
def test_whatever_goes_wrong_every_round_ends_on_the_true_score(trouble):
    table = Table(np.random.default_rng(list(Trouble).index(trouble)), CLEAN, STANDARD)
    for each in (trouble, Trouble.NONE) if trouble is Trouble.LATE_START else (Trouble.NONE, trouble, Trouble.NONE):
        table.play(each)
    assert table.finish() == 0
    assert all(played.right and played.verdict.settled and not played.flagged_late for played in table.rounds)
    assert not any(played.taps for played in table.rounds if played.trouble is Trouble.NONE)


@pytest.mark.parametrize("missed", [3, 8, 15])
def test_the_end_is_noticed_at_once_after_missed_plays(missed):
    played, evidence = Evening(missed).round()
    first, last = place_of(evidence, played.plays[10]), place_of(evidence, played.plays[10 + missed])
    seen = short_lull([*evidence[:first], *evidence[last:-1]])
    verdict = verdict_on(seen)
    if verdict.end_in_doubt:
        verdict = verdict_on(seen, called_over=True)
    assert verdict.complete and not verdict.settled and verdict.count_first


@pytest.mark.parametrize("sign", ["stock", "heaps"])
def test_the_stock_or_the_heaps_show_the_end_when_no_time_went_missing(sign):
    played, evidence = Evening(1).round()
    first, last, deal = (place_of(evidence, played.plays[turn]) for turn in (5, 25, 32))
    seen = [replace(item, t=2.0 * n) for n, item in enumerate([*evidence[:first], *evidence[last:-1]])]
    assert not verdict_on(short_lull(seen)).complete
    if sign == "stock":
        seen.insert(deal - last + first, StockGone(id=900, t=seen[deal - last + first].t))
    else:
        seen.append(HeapsGathered(id=900, t=seen[-1].t))
    assert verdict_on(short_lull(seen)).complete


def test_a_pause_on_a_bare_table_does_not_end_a_clean_round():
    played, evidence = Evening(2).round()
    for count in range(2, place_of(evidence, played.plays[43])):
        if isinstance(evidence[count - 1], Sweep):
            verdict = verdict_on(short_lull(evidence[:count]))
            assert not verdict.complete and not verdict.questions


def test_the_next_card_takes_a_false_end_back():
    played, evidence = Evening(2).round()
    sweep = next(
        n for n in range(place_of(evidence, played.plays[35]), len(evidence)) if isinstance(evidence[n], Sweep)
    )
    paused = [*evidence[: sweep + 1], Lull(id=900, t=evidence[sweep].t + 12)]
    scorer = scorer_after(paused)
    assert scorer.standing().game.rounds[0].complete
    observe(scorer, [replace(item, t=item.t + 20) for item in evidence[sweep + 1 :]])
    assert [(verdict.points, verdict.settled) for verdict in scorer.standing().game.rounds] == [(points(played), True)]


def test_missed_sweeps_in_a_row_show_a_struggling_camera():
    _, evidence = Evening(3).round()
    evidence, sweeps = evidence[:-1], [item for item in evidence if isinstance(item, Sweep)]
    assert max(chances_of_struggling(evidence)) < 0.1
    chances = chances_of_struggling([item for item in evidence if item not in sweeps[4:7]])
    assert chances[evidence.index(sweeps[5]) - 1] > 0.5 > chances[0]


def test_a_round_with_no_sweep_seen_is_still_a_round():
    evening, scorer, expected = Evening(4), scorer_after([]), []
    for leader in range(3):
        played, evidence = evening.round(leader)
        observe(scorer, [item for item in evidence if leader != 1 or not isinstance(item, Sweep)])
        expected.append(points(played))
    assert [verdict.points for verdict in scorer.standing().game.rounds] == expected


def test_a_long_blind_break_between_rounds_is_asked_about_and_can_be_dismissed():
    evening = Evening(5)
    first, evidence = evening.round()
    scorer = scorer_after([*evidence, Blind(id=0, t=evidence[-1].t + 300, seconds=300)])
    second, evidence = evening.round(1)
    observe(scorer, [replace(item, t=item.t + 300) for item in evidence])
    standing = scorer.standing()
    (question,) = standing.game.rounds[1].questions
    assert question.topic is Topic.PLAYED
    correct(scorer, ask.AnswerQuestion(standing.round_ids[1], question, (0,)))
    game = scorer.standing().game
    assert [verdict.points for verdict in game.rounds] == [points(first), points(second)] and not game.provisional


def test_a_stock_seen_just_before_an_unseen_round_does_not_join_it_to_the_later_ones():
    evening, stock = Evening(5), BottomCard(id=9000, t=0, candidates=((DECK[0], 1.0),))
    scorer, expected = scorer_after([stock, Blind(id=9001, t=130, seconds=130)]), []
    for leader in (1, 2):
        played, evidence = evening.round(leader)
        observe(scorer, [replace(item, t=item.t + 140) for item in evidence])
        expected.append(points(played))
    unseen, *seen = scorer.standing().game.rounds
    assert (unseen.questions[0].topic, [verdict.points for verdict in seen]) == (Topic.PLAYED, expected)


def test_a_long_blind_break_within_a_round_does_not_split_it():
    evening = Evening(6)
    first, evidence = evening.round()
    second, following = evening.round(1)
    after = [replace(item, t=item.t + 600) for item in (*evidence[20:], *following)]
    scorer = scorer_after([*evidence[:20], Blind(id=0, t=evidence[19].t + 600, seconds=600), *after])
    assert [verdict.points for verdict in scorer.standing().game.rounds] == [points(first), points(second)]


def test_the_bottom_card_tells_a_missed_play_from_a_face_down_card():
    rng = np.random.default_rng(0)
    deal = next(d for d in iter(lambda: play_round(rng, STANDARD), None) if d.bottom == d.played.plays[43])
    evidence = list(NoisyCamera(rng, CLEAN).watch(deal.played))
    del evidence[place_of(evidence, deal.bottom)]
    plain, told = (
        verdict_on([*bottom, *evidence]) for bottom in ([], [BottomCard(id=900, t=0, candidates=((deal.bottom, 1.0),))])
    )
    assert plain.plays[43].guess != deal.bottom or plain.plays[43].card is None
    assert (told.plays[43].guess, told.points, told.settled) == (deal.bottom, points(deal.played), True)


def test_the_bottom_card_is_not_taken_for_an_early_play():
    rng = np.random.default_rng(1)
    deal = play_round(rng, STANDARD)
    evidence = list(NoisyCamera(rng, CLEAN).watch(deal.played))[:5]
    doubtful = Arrival(id=901, t=evidence[-1].t + 1, candidates=((deal.bottom, 0.7), (deal.hidden[0], 0.3)))
    bottom = BottomCard(id=900, t=0, candidates=((deal.bottom, 1.0),))
    assert verdict_on([*evidence, doubtful]).turns[-1].card == deal.bottom
    assert verdict_on([bottom, *evidence, doubtful]).turns[-1].card == deal.hidden[0]


@pytest.mark.parametrize("ongoing", [True, False])
def test_a_round_that_ended_unseen_stays_over_when_sight_comes_back(ongoing):
    played, evidence = Evening(1).round()
    seen = evidence[: place_of(evidence, played.plays[42])]
    scorer = scorer_after([*seen, Blind(id=0, t=seen[-1].t + 20, seconds=20, ongoing=ongoing)])
    (verdict,) = scorer.standing().game.rounds
    assert verdict.complete and not verdict.settled


def test_an_answer_about_who_played_a_card_puts_a_missed_one_back_in_its_place():
    rounds, _ = play_game(2027, 823, Noise(), STANDARD)
    assert all(played.right for played in rounds if played.verdict.settled)
