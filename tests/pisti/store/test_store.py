import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from datasets.noisy_evidence import Noise
from engine.game import Setup
from engine.log.commands import Adjust, UndoLast
from engine.log.scorer import Scorer
from engine.people import people
from engine.referee import judge
from pisti.live.table import Table
from pisti.store import CameraSettings, NewerDatabase, Store, StoreTrouble
from tests.support.faults import fail_writes
from tests.support.games import Evening, observe
from tests.support.tables import delete_game, tap

FIXTURES = Path(__file__).parents[2] / "fixtures"


def table_with_a_pisti(folder):
    table = Table(Store(folder))
    table.start_game(Setup(names=("Ayşe", "Burak", "'); DROP TABLE games; --", "Deniz")))
    tap(table, "4D 4S 7H 7S")
    return table


def reopened(folder):
    table = Table(Store(folder))
    table.resume()
    snapshot = table.snapshot()
    table.close()
    return snapshot


def test_a_restart_resumes_the_game_and_can_still_undo(tmp_path):
    table = table_with_a_pisti(tmp_path / "Pişti oyunları")
    shown = table.snapshot()
    table.close()
    table = Table(Store(tmp_path / "Pişti oyunları"))
    table.resume()
    assert table.snapshot().game == shown.game
    table.send(UndoLast())
    assert table.snapshot().game.totals == (0, 0)
    table.close()


def test_every_kind_of_evidence_and_verdict_is_stored_exactly(tmp_path):
    store, evening = Store(tmp_path), Evening(3, noise=Noise())
    opened = store.new_game(Scorer(Setup()), CameraSettings(source="0", zone=(0.1, 0.2, 0.3, 0.4)))
    for leader in range(2):
        observe(opened.scorer, evening.round(leader)[1])
    store.save(opened, opened.scorer.standing().game)
    loaded = store.load(opened.id)
    assert (loaded.scorer.ledger.entries, loaded.scorer.settled) == (
        opened.scorer.ledger.entries,
        opened.scorer.settled,
    )
    assert loaded.camera == opened.camera
    store.close()


def test_a_full_disk_warns_and_catches_up_when_there_is_room(tmp_path):
    table = table_with_a_pisti(tmp_path)
    connection = table.store._mirror.database.connection
    connection.execute("PRAGMA max_page_count = 1")
    tap(table, "AS AH AD AC 2S 2H 2D 2C 3S 3H 3D 3C 5S 5H 5D 5C 6S 6H 6D 6C 8S 8H 8D 8C")
    assert (table.snapshot().trouble, table.snapshot().game.totals) == (StoreTrouble.NOT_SAVING, (136, 0))
    connection.execute("PRAGMA max_page_count = 100000")
    tap(table, "9S")
    assert table.snapshot().trouble is None
    table.close()
    assert len(reopened(tmp_path).game.rounds[0].plays) == 28


def test_a_game_left_and_resumed_while_writes_fail_loses_nothing(tmp_path):
    table = table_with_a_pisti(tmp_path)
    first = table.snapshot().game_id
    fail_writes(table, True)
    tap(table, "AS AH")
    second, third = (table.room.importer.import_record(b"score: 14 %d" % points) for points in (2, 12))
    table.resume(second)
    delete_game(table, third)
    table.resume(first)
    tap(table, "5S 5H")
    assert (table.snapshot().trouble, table.snapshot().game.totals) == (StoreTrouble.NOT_SAVING, (32, 0))
    assert [saved.id for saved in table.store.games()] == [first, second]
    fail_writes(table, False)
    table.store.retry()
    assert table.snapshot().trouble is None
    table.close()
    assert reopened(tmp_path).game.totals == (32, 0)


@pytest.mark.parametrize("game_id", [0, -1, 2, 2**63, -(10**30)])
def test_an_id_that_names_no_game_is_not_found(tmp_path, game_id):
    with closing(table_with_a_pisti(tmp_path)) as table:
        with pytest.raises(LookupError, match="no saved game"):
            table.saved_game(game_id)
        delete_game(table, game_id)
        assert table.store.picture(game_id, game_id) is None
        assert (len(table.store.games()), table.store.trouble) == (1, None)


def test_a_write_in_progress_is_no_trouble(tmp_path):
    table, troubles = table_with_a_pisti(tmp_path), set()
    table.store._mirror.database.connection.set_trace_callback(lambda _: troubles.add(table.store.trouble))
    tap(table, "AS")
    table.close()
    assert troubles == {None}


def test_a_folder_that_cannot_be_written_warns_and_scoring_goes_on(tmp_path):
    (tmp_path / "file").touch()
    table = table_with_a_pisti(tmp_path / "file" / "folder")
    assert (table.snapshot().trouble, table.snapshot().game.totals) == (StoreTrouble.NOT_SAVING, (10, 0))
    table.close()


@pytest.mark.parametrize("damage", ["overwritten", "cut short", "scribbled on", "another program's"])
def test_a_damaged_database_is_set_aside_whole_and_its_copy_is_used(tmp_path, damage):
    table_with_a_pisti(tmp_path).close()
    path = tmp_path / "games.sqlite"
    data = path.read_bytes()
    if damage == "another program's":
        path.unlink()
        with closing(sqlite3.connect(path)) as other:
            other.execute("CREATE TABLE recipes (name)")
    else:
        broken = {
            "overwritten": b"x" * 9000,
            "cut short": data[:9000],
            "scribbled on": data[:8192] + b"\7" * 8192 + data[16384:],
        }
        path.write_bytes(broken[damage])
    before = path.read_bytes()
    snapshot = reopened(tmp_path)
    assert snapshot.trouble is StoreTrouble.SET_ASIDE
    with closing(Store(tmp_path)) as store:
        assert [saved.summary.totals for saved in store.games()] == [(10, 0)]
    assert [aside.read_bytes() for aside in tmp_path.glob("damaged-*")] == [before]


def test_a_second_copy_cannot_touch_the_first_ones_game(tmp_path):
    first, second = table_with_a_pisti(tmp_path), Table(Store(tmp_path))
    second.resume()
    tap(second, "AS AH")
    assert (second.snapshot().trouble, second.snapshot().game.totals) == (StoreTrouble.ANOTHER_COPY, (22, 0))
    delete_game(second, second.snapshot().game_id)
    second.close()
    first.close()
    assert reopened(tmp_path).game.totals == (10, 0)


def test_a_newer_database_is_refused_and_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / "games.sqlite")) as newer:
        newer.execute("PRAGMA user_version = 4")
    before = (tmp_path / "games.sqlite").read_bytes()
    with pytest.raises(NewerDatabase, match="newer"):
        Store(tmp_path)
    assert (tmp_path / "games.sqlite").read_bytes() == before


def test_pictures_are_capped_and_go_with_their_game(tmp_path, monkeypatch):
    monkeypatch.setattr("pisti.store.games.MAX_PICTURES", 3)
    store = Store(tmp_path)
    opened = store.new_game(Scorer(Setup()), CameraSettings())
    opened.pictures = {number: b"a picture %d" % number for number in range(5)}
    store.save(opened, opened.scorer.standing().game)
    assert [store.picture(opened.id, number) is not None for number in range(5)] == [False, False, True, True, True]
    store.delete(opened.id)
    store.close()
    assert b"a picture" not in (tmp_path / "games.sqlite").read_bytes()


@pytest.mark.parametrize("later_referee", ["scores it otherwise", "sees no round"])
def test_an_unfinished_round_opens_as_it_was_shown_whatever_a_later_referee_says(tmp_path, monkeypatch, later_referee):
    table_with_a_pisti(tmp_path).close()
    if later_referee == "sees no round":
        monkeypatch.setattr("engine.log.scorer.is_round", lambda *_: False)
    else:
        monkeypatch.setattr(
            "engine.log.scorer.judge", lambda *facts: replace(judge(*facts), points=(0, 13), complete=True)
        )
    for _ in range(2):
        game = reopened(tmp_path).game
        assert (game.totals, game.provisional, game.in_round) == ((10, 0), True, True)
    monkeypatch.undo()
    with closing(Table(Store(tmp_path))) as table:
        table.resume()
        tap(table, "AS AH")
        assert (table.snapshot().game.totals, table.snapshot().game.provisional) == ((22, 0), False)


def test_a_database_of_format_1_opens_whole(tmp_path):
    shutil.copy(FIXTURES / "format-1.sqlite", tmp_path / "games.sqlite")
    table = Table(Store(tmp_path))
    table.resume(camera=False)
    snapshot = table.snapshot()
    assert snapshot.trouble is None
    assert snapshot.game.setup.names == ("Ayşe", "Burak", "Cem", "Deniz")
    assert [verdict.points for verdict in snapshot.game.rounds] == [(21, 25), (9, 7), (10, 0)]
    assert [str(turn.card) for turn in snapshot.game.rounds[2].turns] == ["4D", "4S", "7H", "7S"]
    assert table.store.picture(snapshot.game_id, snapshot.game.rounds[0].plays[-1].item).startswith(b"\xff\xd8")
    assert [saved.summary.totals for saved in table.store.games()] == [(40, 32), (20, 22)]
    assert table.saved_game(table.store.games()[1].id).totals == (20, 22)
    older = table.store.games()[1]
    assert older.summary.people == people(table.saved_game(older.id))
    table.send(Adjust(0, 5))
    table.close()
    assert reopened(tmp_path).game.totals == (45, 32)
    with closing(sqlite3.connect(tmp_path / "games.sqlite")) as upgraded:
        assert upgraded.execute("PRAGMA user_version").fetchone() == (3,)


def test_a_database_of_format_2_opens_whole(tmp_path):
    shutil.copy(FIXTURES / "format-2.sqlite", tmp_path / "games.sqlite")
    with closing(Table(Store(tmp_path))) as table:
        table.resume(camera=False)
        game, (saved,) = table.snapshot().game, table.store.games()
        assert (game.scores, game.totals) == (((23, 3), (21, 25), (0, 60)), (44, 83))
        assert (game.setup.names, game.setup.rules.target) == (("Cem, Jr", "Elif", "Ayşe", "Deniz"), 201)
        assert (saved.setup, saved.summary.people) == (game.setup, people(game))
        assert [person.caught_bluffs for person in saved.summary.people if person.name == "Deniz"] == [1]
        assert (len(table.changes(saved.id)), table.snapshot().redo.kind) == (19, "end_round")
