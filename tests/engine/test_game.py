from dataclasses import replace

import pytest

from engine.game import Game, Setup
from engine.record import read_record
from engine.verdict import Question, Topic


@pytest.mark.parametrize(
    ("rounds", "winner"),
    [
        ("score: 150 0", None),
        ("score: 151 0", 0),
        ("score: 155 160", 1),
        ("score: 155 155", None),
        ("score: 155 155\nscore: 3 13", 1),
        ("score: 150 0\nup: 7D\nplay: 7S 5H 5C", None),
        ("unsure: 150 5\nscore: 152 3", None),
        ("unsure: 152 5\nscore: 154 3", 0),
        ("unsure: yes\nscore: 5 11\nscore: 160 0", None),
        ("unsure: 11 5\nscore: 5 11\nscore: 160 0", 0),
    ],
)
def test_a_winner_needs_a_finished_round_and_no_doubt_that_matters(rounds, winner):
    assert read_record(rounds).game.winner == winner


def test_a_question_that_names_no_other_score_holds_the_winner_back():
    game = read_record("score: 160 0").game
    doubted = replace(game.rounds[0], questions=(Question(topic=Topic.SCORE),))
    assert (game.winner, Game.of(game.setup, [doubted]).winner) == (0, None)


def test_the_lead_moves_on_and_the_dealer_sits_before_it():
    game = read_record("score: 1 2\nlead: 4\nscore: 1 2\nup: 7D\nplay: 5S 6S").game
    assert [verdict.leader for verdict in game.rounds] == [0, 3, 0]
    assert (game.leader, game.dealer, game.player) == (0, 3, 2)


@pytest.mark.parametrize("names", [("a", "b"), ("a", "b", "c", " "), ("a", "b", "c", "d" * 41)])
def test_bad_names_are_refused(names):
    with pytest.raises(ValueError, match="name"):
        Setup(names=names)
