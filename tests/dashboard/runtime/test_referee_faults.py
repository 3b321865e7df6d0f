"""A fault in the referee costs one round or one tap, and the screens say so."""

from engine.log.commands import ScoreByHand
from tests.dashboard.runtime.steps import fill_in_the_pad, sees, turns
from tests.support.faults import FATAL_CARD, break_the_referee


def test_a_referee_that_raises_on_evidence_costs_that_round_only(computer, screens, monkeypatch):
    break_the_referee(monkeypatch)
    device, _ = screens("change")
    computer.table.send(ScoreByHand(None, (10, 6)))
    sees(computer, f"^9D 2H {FATAL_CARD} 3H")
    for _ in ("before a restart", "after it"):
        device.look()
        assert "The scorer failed on a round" in device.text("fault")
        assert [verdict.lost for verdict in computer.game.rounds] == [False, True]
        device.tap("adjust")
        device.press("save", side=1, points=1, reason="Peeked")
        computer.restart()
        device.reconnect(computer.app)
    device.tap("go-board", "dismiss-fault", "score-doubt")
    fill_in_the_pad(device)
    device.tap("save", "dismiss-fault")
    assert not device.find_all("fault")
    sees(computer, "^5D 6D", t=100)
    computer.restart()
    assert (computer.game.totals, computer.game.provisional) == ((30, 10), False)
    assert turns(computer) == "5D 6D"


def test_a_command_that_makes_the_referee_raise_is_rolled_back_with_a_notice(computer, screens, monkeypatch):
    break_the_referee(monkeypatch)
    device, _ = screens()
    for card in ("9D", "2H"):
        before = computer.game
        device.tap(f"pick-{FATAL_CARD}")
        assert "Something went wrong" in device.notice
        assert computer.game == before
        device.tap(f"pick-{card}")
    computer.restart()
    assert turns(computer) == "9D 2H"
