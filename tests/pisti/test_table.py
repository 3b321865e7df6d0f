import pytest

from engine.game import Setup
from engine.log.commands import AddCard, Outdated
from engine.record import write_record
from pisti.camera_status import CameraState
from pisti.store import Store
from pisti.table import DEMO_FILM, Table
from tests.support.games import Evening
from tests.support.mjpeg import MjpegServer
from tests.support.tables import DEMO_TRUTH, plays, tap, wait_for
from vision.sources import SourceError


@pytest.fixture
def table(tmp_path):
    table = Table(Store(tmp_path), paced=False)
    yield table
    table.close()


def test_the_demo_is_scored_by_the_real_pipeline_with_a_picture_of_each_card(table):
    table.start_demo()
    snapshot = wait_for(table, lambda snapshot: snapshot.camera.state is CameraState.ENDED)
    (verdict,) = snapshot.game.rounds
    assert (plays(snapshot), list(verdict.points)) == (DEMO_TRUTH["plays"], DEMO_TRUTH["points"])
    assert not verdict.provisional
    assert all(table.store.picture(snapshot.game_id, turn.item) for turn in verdict.turns)
    table.close_game()
    assert table.store.games() == []


def test_a_bad_source_leaves_the_open_game_alone(table, tmp_path):
    table.start_game(Setup())
    tap(table, "4D 4S 7H 7S")
    with pytest.raises(SourceError, match="not found"):
        table.start_game(Setup(), str(tmp_path / "missing.mp4"))
    assert table.snapshot().game.totals == (10, 0)


def test_a_command_meant_for_another_game_is_refused(table):
    table.start_game(Setup())
    old = table.snapshot().game_id
    table.start_game(Setup())
    with pytest.raises(Outdated):
        table.send(AddCard(None), old)


def test_an_error_in_the_worker_reaches_the_screen_without_a_password(table, monkeypatch):
    def fail(*_):
        raise RuntimeError("lost http://ane:secret@127.0.0.1/video")

    monkeypatch.setattr("vision.tracker.Tracker.see", fail)
    table.start_demo()
    detail = wait_for(table, lambda snapshot: snapshot.camera.state is CameraState.FAILED).camera.detail
    assert "RuntimeError: lost" in detail and "secret" not in detail


def test_a_stream_that_stalls_keeps_the_game_and_comes_back(table):
    with MjpegServer(DEMO_FILM, speed=2, login=("ane", "secret")) as server:
        table.start_game(Setup(), server.url_with_login)
        before = plays(wait_for(table, lambda snapshot: len(plays(snapshot)) >= 2))
        server.stall()
        lost = wait_for(table, lambda snapshot: snapshot.camera.state is CameraState.LOST)
        assert plays(lost)[:2] == before[:2] == DEMO_TRUTH["plays"][:2]
        assert "secret" not in repr(lost) + write_record(lost.game)
        server.resume()
        wait_for(table, lambda snapshot: set(plays(snapshot)) & set(DEMO_TRUTH["plays"]) - set(plays(lost)))


def test_an_imported_record_can_be_played_on(table):
    table.resume(table.import_record(b"score: 14 2\nup: 4D\nplay: 4S 7H"))
    tap(table, "7S")
    assert table.snapshot().game.totals == (14, 12)
    assert table.store.games()[0].summary.pistis == (0, 0, 0, 1)


def test_a_camera_switched_on_after_a_tapped_round_reads_the_whole_next_one(table):
    played, _ = Evening(1).round()
    table.start_game(Setup())
    tap(table, " ".join(map(str, (*played.up, *played.plays))))
    table.use_source(str(DEMO_FILM))
    snapshot = wait_for(table, lambda snapshot: snapshot.camera.state is CameraState.ENDED)
    assert plays(snapshot)[48:] == DEMO_TRUTH["plays"]
    assert not snapshot.game.provisional
