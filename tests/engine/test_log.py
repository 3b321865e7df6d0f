from dataclasses import replace

import pytest

from engine.cards import DECK, Card
from engine.evidence import Arrival, Sweep
from engine.game import Setup
from engine.log import commands as ask
from engine.log.corrections import correct
from engine.log.scorer import Scorer
from engine.rules import Rules
from engine.verdict import Origin, Topic
from tests.support.games import Evening, imported, last_round, observe, place_of, points, scorer_after, scores, tapped


def shown(scorer):
    return " ".join(str(turn.card or "?") for turn in last_round(scorer)[1].turns)


def later(evidence, seconds):
    return [replace(item, t=item.t + seconds) for item in evidence]


def test_each_correction_rescores_what_follows_and_can_be_undone_and_redone():
    scorer = tapped("4D 4S 7H 7S")
    round_id, verdict = last_round(scorer)
    _, first, second, third = verdict.turns
    for command, turns, total in (
        (ask.ReplaceCard(round_id, third, Card.parse("8S")), "4D 4S 7H 8S", (0, 0)),
        (ask.InsertCard(round_id, first, Card.parse("2C")), "4D 4S 2C 7H 7S", (0, 2)),
        (ask.InsertCard(round_id, None, Card.parse("JC")), "JC 4D 4S 7H 7S", (11, 0)),
        (ask.RemoveCard(round_id, first), "4D 7H 7S", (0, 0)),
        (ask.SwapCards(round_id, first, second), "4D 7H 4S 7S", (0, 0)),
        (ask.SetLeader(round_id, 1), "4D 4S 7H 7S", (0, 10)),
    ):
        for step in (command, ask.RedoLast()):
            correct(scorer, step)
            assert (shown(scorer), scores(scorer)) == (turns, [total])
            correct(scorer, ask.UndoLast())
            assert (shown(scorer), scores(scorer)) == ("4D 4S 7H 7S", [(10, 0)])


def test_a_card_already_used_is_refused_unless_it_is_taken():
    scorer = tapped("4D 5S 7H")
    round_id, verdict = last_round(scorer)
    with pytest.raises(ask.CardInUse) as refusal:
        correct(scorer, ask.ReplaceCard(round_id, verdict.turns[2], Card.parse("5S")))
    assert refusal.value.turn == verdict.turns[1]
    correct(scorer, ask.ReplaceCard(round_id, verdict.turns[2], Card.parse("5S"), take=True))
    assert shown(scorer) == "4D ? 5S"


def test_impossible_commands_change_nothing():
    scorer = tapped("JS JH JD")
    for command in (ask.AddCard(Card.parse("JC")), ask.ScoreByHand(None, (1, -1)), ask.SetLeader(None, 4)):
        with pytest.raises(ask.Impossible):
            correct(scorer, command)
    with pytest.raises(ask.Outdated):
        correct(scorer, ask.RedoLast())
    assert len(scorer.ledger.entries) == 3


def test_tapping_runs_from_round_to_round_until_the_game_is_won():
    evening, scorer, expected = Evening(4), tapped("", Rules(target=40)), []
    while scorer.standing().game.winner is None:
        played, _ = evening.round(len(expected) % 4)
        for card in (*played.up, *played.plays):
            correct(scorer, ask.AddCard(card))
        expected.append(points(played))
    assert scores(scorer) == expected and len(expected) > 1
    with pytest.raises(ask.Impossible):
        correct(scorer, ask.AddCard(DECK[0]))


def test_correcting_the_deciding_round_takes_the_win_back():
    scorer = imported("score: 140 0\nscore: 11 5")
    assert scorer.standing().game.winner == 0
    correct(scorer, ask.ScoreByHand(last_round(scorer)[0], (10, 6)))
    assert (scorer.standing().game.winner, scores(scorer)) == (None, [(140, 0), (10, 6)])


def test_two_people_correcting_from_the_same_view_lose_nothing():
    scorer = tapped("4D 5S 6S 7S")
    round_id, verdict = last_round(scorer)
    correct(scorer, ask.InsertCard(round_id, verdict.turns[0], Card.parse("KS")))
    correct(scorer, ask.ReplaceCard(round_id, verdict.turns[2], Card.parse("6H")))
    correct(scorer, ask.RemoveCard(round_id, verdict.turns[3]))
    assert shown(scorer) == "4D KS 5S 6H"
    with pytest.raises(ask.Outdated):
        correct(scorer, ask.RemoveCard(round_id, verdict.turns[3]))


def test_a_correction_survives_the_camera_reading_that_card_again():
    arrival = Arrival(id=1, t=0, candidates=((Card.parse("6S"), 0.7),), turned=True)
    scorer = Scorer(Setup(), [arrival])
    round_id, verdict = last_round(scorer)
    correct(scorer, ask.ReplaceCard(round_id, verdict.turns[0], Card.parse("9S")))
    scorer.observe(replace(arrival, candidates=((Card.parse("6S"), 1.0),)))
    assert shown(scorer) == "9S"


def test_an_unseen_card_can_be_named():
    played, evidence = Evening(5).round()
    del evidence[place_of(evidence, played.plays[9])]
    scorer = scorer_after(evidence[:30])
    round_id, verdict = last_round(scorer)
    assert verdict.plays[9].origin is Origin.DEDUCED
    correct(scorer, ask.ReplaceCard(round_id, verdict.plays[9], played.plays[9]))
    observe(scorer, evidence[30:])
    assert [turn.card for turn in last_round(scorer)[1].plays] == played.plays


@pytest.mark.parametrize("centre_seen", [True, False])
def test_rounds_start_and_end_by_themselves(centre_seen):
    evening, scorer, expected = Evening(6), scorer_after([]), []
    for leader in range(3):
        played, evidence = evening.round(leader)
        observe(scorer, [replace(evidence[0], turned=centre_seen), *evidence[1:]])
        expected.append(points(played))
    assert scores(scorer) == expected
    assert not scorer.standing().game.provisional


def test_cards_counted_between_rounds_are_no_round():
    evening = Evening(7)
    first, evidence = evening.round()
    end = evidence[-1].t
    counted = [Arrival(id=0, t=end + 1 + n / 2, candidates=((card, 1.0),)) for n, card in enumerate(first.plays[:25])]
    scorer = scorer_after([*evidence, *counted, Sweep(id=0, t=end + 15)])
    assert scores(scorer) == [points(first)]
    second, evidence = evening.round(1)
    observe(scorer, later(evidence, 20))
    assert scores(scorer) == [points(first), points(second)]


def test_a_misdeal_is_dropped_and_the_same_player_leads():
    evening = Evening(8)
    thrown_in = evening.round()[1][:2]
    played, evidence = evening.round()
    start = thrown_in[-1].t
    scorer = scorer_after([*thrown_in, Sweep(id=0, t=start + 3), *later(evidence, start + 25 - evidence[0].t)])
    assert scores(scorer) == [points(played)]


@pytest.mark.parametrize("seed", range(2))
def test_a_round_joined_part_way_is_scored_by_hand_and_does_not_spoil_the_next(seed):
    evening = Evening(seed)
    scorer = scorer_after(evening.round()[1][25:])
    assert last_round(scorer)[1].provisional
    second, evidence = evening.round(1)
    observe(scorer, evidence)
    standing = scorer.standing()
    assert standing.game.rounds[0].lost
    correct(scorer, ask.ScoreByHand(standing.round_ids[0], (9, 7)))
    assert scores(scorer) == [(9, 7), points(second)]
    assert not scorer.standing().game.provisional


def test_the_wrong_dealer_is_noticed_from_the_seats_and_asked_about():
    evening = Evening(9)
    scorer = scorer_after(evening.round(0)[1])
    played, evidence = evening.round(0)
    observe(scorer, evidence)
    round_id, verdict = last_round(scorer)
    assert (verdict.points, verdict.questions[0].topic) == (points(played), Topic.LEADER)
    correct(scorer, ask.AnswerQuestion(round_id, verdict.questions[0], (0,)))
    assert (scores(scorer)[1], scorer.standing().game.provisional) == (points(played), False)


def test_the_wrong_dealer_is_asked_about_in_a_drawn_round_too_since_later_rounds_depend_on_it():
    evening = Evening(9)
    scorer = scorer_after(evening.round(0)[1])
    rounds = iter(lambda: evening.round(0), None)
    observe(scorer, next(evidence for played, evidence in rounds if len(set(points(played))) == 1))
    assert last_round(scorer)[1].questions[0].topic is Topic.LEADER


def test_restarting_a_round_forgets_it_and_keeps_the_leader():
    scorer = tapped("4D 4S 7H 7S")
    correct(scorer, ask.DiscardRound(last_round(scorer)[0]))
    correct(scorer, ask.AddCard(Card.parse("7S")))
    assert (shown(scorer), last_round(scorer)[1].leader, scores(scorer)) == ("7S", 0, [(0, 0)])


def test_a_settled_round_keeps_its_score_whatever_a_later_referee_says(monkeypatch):
    played, evidence = Evening(10).round()
    scorer = scorer_after(evidence)
    scorer.standing()
    monkeypatch.setattr("engine.log.scorer.judge", lambda *_: pytest.fail("a settled round was judged again"))
    assert scores(Scorer(scorer.setup, scorer.ledger.entries, scorer.settled)) == [points(played)]


@pytest.mark.parametrize("how", ["never seen", "half seen", "imported", "tapped"])
def test_the_camera_starts_a_new_round_after_one_that_it_did_not_score(how):
    evening = Evening(11)
    first, evidence = evening.round()
    scorer = scorer_after(evidence[:14] if how == "half seen" else [])
    if how == "imported":
        scorer = imported("score: {} {}".format(*points(first)))
    elif how == "tapped":
        scorer = tapped(" ".join(map(str, (*first.up, *first.plays))))
    else:
        correct(scorer, ask.ScoreByHand(last_round(scorer)[0] if how == "half seen" else None, points(first)))
    second, evidence = evening.round(1)
    observe(scorer, evidence[:1])
    assert scores(scorer) == [points(first), (0, 0)]
    observe(scorer, evidence[1:])
    assert scores(scorer) == [points(first), points(second)]
