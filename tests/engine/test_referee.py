from dataclasses import replace

import numpy as np
import pytest

from benchmarks.referee import simulate, truthful_reply
from datasets.deals import play_round
from datasets.noisy_evidence import CLEAN, Noise, NoisyCamera
from engine.cards import JACK, Card
from engine.evidence import Arrival, Blind, Sweep
from engine.referee import judge
from engine.round import Round
from engine.round_facts import Claim, Entered, RoundFacts
from engine.verdict import Origin, Topic
from tests.support.games import ALL_RULES, STANDARD, Evening, place_of, points


def verdict_on(evidence, rules=STANDARD, **more):
    return judge(rules, RoundFacts(items=tuple(evidence), **more))


def right_or_asked(verdict, played):
    return verdict.points == points(played) or verdict.provisional


def ambiguous_round():
    for seed in range(100):
        played, evidence = Evening(seed, noise=replace(CLEAN, capturing_unseen=0.3)).round()
        verdict = verdict_on(evidence)
        if verdict.questions and verdict.questions[0].topic is Topic.HOLDER and len(verdict.rivals) == 1:
            return played, evidence, verdict
    raise AssertionError("no seed gave an ambiguous round")


@pytest.mark.parametrize("rules", ALL_RULES)
def test_clean_evidence_gives_the_round_with_no_question_at_any_point(rules):
    played, evidence = Evening(3, rules).round()
    for count in range(1, len(evidence)):
        assert not verdict_on(evidence[:count], rules).questions
    verdict = verdict_on(evidence, rules)
    assert verdict.heaps == played.heaps
    assert [turn.card for turn in verdict.plays] == played.plays


def test_any_one_missed_card_is_put_back_in_its_place():
    exact = []
    for seed in range(4):
        played, evidence = Evening(seed).round()
        for card in played.plays[::3]:
            place = place_of(evidence, card)
            verdict = verdict_on(evidence[:place] + evidence[place + 1 :])
            assert verdict.complete and right_or_asked(verdict, played)
            exact.append(verdict.points == points(played))
    assert sum(exact) >= 0.75 * len(exact)


def test_a_doubtful_reading_is_revised_when_that_card_turns_up_later():
    played, evidence = Evening(1).round()
    card, later = next((a, b) for n, a in enumerate(played.plays) for b in played.plays[n + 8 :] if a.rank == b.rank)
    place = place_of(evidence, card)
    evidence[place] = replace(evidence[place], candidates=((later, 0.8), (card, 0.2)))
    turn = played.plays.index(card)
    assert verdict_on(evidence[: place + 1]).plays[turn].card == later
    assert verdict_on(evidence).plays[turn].card == card


def test_a_card_seen_in_a_hand_before_its_turn_is_not_a_play():
    played, evidence = Evening(2).round()
    early = replace(evidence[place_of(evidence, played.plays[30])], id=900)
    evidence.insert(place_of(evidence, played.plays[27]), early)
    assert [turn.card for turn in verdict_on(evidence).plays] == played.plays


@pytest.mark.parametrize("seed", range(4))
def test_cards_that_flash_by_in_the_shuffle_do_not_start_the_round(seed):
    played, evidence = Evening(seed).round()
    flashes = [
        report
        for n, card in enumerate(played.plays[20:22])
        for report in (Arrival(id=900 + n, t=n, candidates=((card, 0.999),), turned=True), Sweep(id=910 + n, t=n + 0.5))
    ]
    for count in (5, len(evidence)):
        verdict, clean = verdict_on([*flashes, *evidence[:count]]), verdict_on(evidence[:count])
        assert [turn.card for turn in verdict.turns] == [turn.card for turn in clean.turns]
        assert verdict.points == clean.points
    assert not verdict.provisional


def test_a_persons_card_outranks_a_sure_camera():
    played, evidence = Evening(2).round()
    place, stolen = place_of(evidence, played.plays[5]), played.plays[40]
    evidence[place] = Entered(id=evidence[place].id, card=stolen, seen=evidence[place])
    holders = [turn for turn in verdict_on(evidence).turns if turn.card == stolen]
    assert [(turn.item, turn.origin) for turn in holders] == [(evidence[place].id, Origin.ENTERED)]


def test_a_truthful_answer_settles_the_round():
    played, evidence, verdict = ambiguous_round()
    assert Card(verdict.questions[0].subject).points
    answered = verdict_on(evidence, claims=(truthful_reply(verdict.questions[0], verdict, played),))
    assert (answered.points, answered.provisional) == (points(played), False)


def test_dont_know_asks_something_else_and_stays_provisional():
    _, evidence, verdict = ambiguous_round()
    claims = ()
    while (question := verdict.questions[0]).askable:
        claim = Claim(topic=question.topic, subject=question.subject, denied=True)
        assert claim not in claims
        verdict = verdict_on(evidence, claims=(claims := (*claims, claim)))
    assert verdict.provisional and question.topic is Topic.SCORE


def test_an_answer_that_fits_no_history_asks_for_the_score():
    _, evidence, _ = ambiguous_round()
    verdict = verdict_on(evidence, claims=(Claim(topic=Topic.PISTIS, subject=0, answers=((230,),)),))
    assert verdict.lost and verdict.questions[0].topic is Topic.SCORE


def test_an_unseen_capture_of_a_lone_card_is_asked_about_at_once():
    seen = [Arrival(id=n, t=n, candidates=((Card.parse(c), 1.0),)) for n, c in enumerate(["4D", "4S", "", "7H"]) if c]
    verdict = verdict_on([*seen[:2], Sweep(id=2, t=2), seen[2], Sweep(id=4, t=4)])
    (question,) = verdict.questions
    assert (question.topic, question.askable, question.evidence) == (Topic.CARD, True, 4)
    assert {Card(answer[0]).rank for answer in question.answers} == {6, JACK}


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("hidden", [3, 20])
def test_a_covered_camera_never_gives_a_silent_wrong_score(seed, hidden):
    played, evidence = Evening(seed).round()
    blind = Blind(id=900, t=evidence[12 + hidden].t, seconds=2.0 * hidden)
    verdict = verdict_on([*evidence[:12], blind, *evidence[12 + hidden :]], over=True)
    assert verdict_on([*evidence[:12], blind, *evidence[12 + hidden : 16 + hidden]]).provisional
    assert right_or_asked(verdict, played)
    assert verdict.lost == (hidden == 20)


@pytest.mark.parametrize("seed", range(6))
def test_a_capture_from_the_wrong_seat_is_not_credited_by_turn_in_silence(seed):
    played, evidence = Evening(seed).round()
    place = [n for n, item in enumerate(evidence) if isinstance(item, Sweep)][3]
    neighbour = evidence[place + 1].direction
    evidence[place - 1 : place + 1] = (replace(item, direction=neighbour) for item in evidence[place - 1 : place + 1])
    really = Round(STANDARD, played.up)
    for card in played.plays:
        really.play(card, really.player + 1 if card == evidence[place - 1].card else None)
    assert right_or_asked(verdict_on(evidence), really)


def with_a_misleading_hand(seed, seats_on):
    """A capture that seems to come from a later seat, and whose sweep shows no hand."""
    played, evidence = Evening(seed).round()
    place = [n for n, item in enumerate(evidence) if isinstance(item, Sweep)][3]
    later = [item for item in evidence[place:] if isinstance(item, Arrival)][seats_on - 1]
    evidence[place - 1] = replace(evidence[place - 1], direction=later.direction)
    evidence[place] = replace(evidence[place], direction=None)
    return played, evidence


@pytest.mark.parametrize("seed", range(3))
def test_one_hand_that_seems_to_play_twice_running_is_no_reason_to_ask(seed):
    played, evidence = with_a_misleading_hand(seed, seats_on=1)
    verdict = verdict_on(evidence)
    assert (verdict.points, verdict.questions) == (points(played), ())


def test_one_doubt_about_who_played_a_card_is_one_question():
    _, evidence = with_a_misleading_hand(1, seats_on=3)
    assert [question.topic for question in verdict_on(evidence).questions] == [Topic.PLAYER]


def test_a_start_is_not_late_if_the_first_card_proves_to_have_been_turned_up():
    _, evidence = Evening(0).round()
    late = Blind(id=999, t=evidence[0].t, seconds=0, late_start=True)
    assert not verdict_on([late, *evidence[:20]]).provisional
    assert verdict_on([late, replace(evidence[0], turned=False), *evidence[1:20]]).provisional


@pytest.mark.parametrize("seed", [203, 1212, 1616, 1919])
def test_histories_that_need_one_card_twice_do_not_crowd_out_the_true_one(seed):
    rng = np.random.default_rng([7, seed])
    played = play_round(rng, STANDARD).played
    evidence = NoisyCamera(rng, Noise()).watch(played)
    assert right_or_asked(verdict_on(evidence, over=True), played)


def test_simulated_rounds_are_seldom_silently_wrong_and_answers_make_them_exact():
    figures = simulate(150, seed=1, noise=Noise(), rules=STANDARD)
    assert figures["silent"] == 0
    assert figures["unasked"] >= 0.40
    assert figures["questions"] <= 0.94
    assert figures["exact"] >= 0.99


def test_rounds_that_the_camera_read_without_error_are_not_asked_about():
    assert simulate(40, seed=1, noise=CLEAN, rules=STANDARD)["unasked"] == 1


@pytest.mark.parametrize("rules", ALL_RULES[1:])
def test_simulated_rounds_under_other_rules(rules):
    figures = simulate(12, seed=2, noise=Noise(), rules=rules)
    assert figures["silent"] == 0
    assert figures["exact"] >= 0.9


def test_a_running_score_is_not_certain_while_the_camera_doubts_every_other_card():
    _, evidence = Evening(0).round()
    doubted = [replace(item, trust=0.85) if isinstance(item, Arrival) and item.id % 2 else item for item in evidence]
    assert not verdict_on(doubted[:8]).provisional
    assert verdict_on(doubted[:30]).provisional


@pytest.mark.parametrize(("trust", "checked"), [(0.97, False), (0.9, True)])
def test_a_round_that_adds_up_is_still_checked_once_the_cameras_doubts_come_to_three_cards(trust, checked):
    played, evidence = Evening(0).round()
    verdict = verdict_on(replace(item, trust=trust) if isinstance(item, Arrival) else item for item in evidence)
    assert verdict.points == points(played)
    assert (verdict.provisional, verdict.count_first) == (checked, checked)
