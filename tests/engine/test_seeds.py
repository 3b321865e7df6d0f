import re
from pathlib import Path

import pytest

from engine.record import read_record

GAMES = sorted((Path(__file__).parents[2] / "seeds" / "games").glob("*.pisti"))


def test_there_are_worked_games():
    assert len(GAMES) >= 3


@pytest.mark.parametrize("path", GAMES, ids=lambda path: path.stem)
def test_a_worked_game_scores_what_its_comments_work_out(path):
    total = re.search(r"# total: (.*)", path.read_text("utf-8"))[1]
    game = read_record(path.read_bytes()).game
    assert game.totals == tuple(map(int, total.split()))
    assert not game.provisional
