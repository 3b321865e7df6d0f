"""Nobody waits for background work, so its errors have to reach the snapshot."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from engine.game import Setup
from pisti.decks.files import DeckFiles
from pisti.decks.library import Decks
from pisti.decks.shelf import DeckShelf
from pisti.live.faults import Work
from pisti.live.table import Table
from pisti.store import Store, StoreTrouble, data_folder
from tests.support.faults import fail_writes
from tests.support.feed import Feed
from tests.support.pictures import table_with
from tests.support.tables import plays, tap, wait_for

_DECK = Path(__file__).parents[2] / "fixtures" / "deck-1.npz"


@pytest.fixture
def table(reader):
    with closing(Table(Store(data_folder()), reader)) as table:
        yield table


def fail(*_, **__):
    raise RuntimeError("out of order")


def test_a_deck_that_cannot_be_loaded_is_shown(table, monkeypatch):
    (data_folder() / "decks").mkdir()
    shutil.copy(_DECK, DeckFiles(data_folder())._path("Mavi deste"))
    monkeypatch.setattr("pisti.decks.library.TaughtDeck", fail)
    with closing(Decks(table, DeckShelf(table.store.folder))) as decks:
        decks.caught_up().result()
    fault = table.snapshot().fault
    assert (fault.work, fault.detail) == (Work.DECKS, "RuntimeError: out of order")


def test_a_check_that_fails_is_shown(table, monkeypatch):
    feed = Feed()
    feed.show(table_with("4S", 90, size=(320, 200)), 2)
    monkeypatch.setattr("pisti.camera.controller.open_source", lambda *_, **__: feed)
    monkeypatch.setattr("pisti.camera.controller.check_picture", fail)
    table.use_source("0")
    wait_for(table, lambda _: table.camera.latest)
    assert table.camera.check(None).result() is None
    assert table.snapshot().fault.work is Work.CAMERA_CHECK


@pytest.mark.parametrize("broken", ["save", "setting"])
def test_a_store_that_fails_is_shown_and_the_card_is_saved_with_the_next(table, monkeypatch, broken):
    table.start_game(Setup())
    tap(table, "4D")
    revision = table.snapshot().revision
    with monkeypatch.context() as patch:
        patch.setattr(table.store, broken, fail)
        tap(table, "7H")
    shown = table.snapshot()
    assert (shown.fault.work, plays(shown)) == (Work.SAVING, ["7H"])
    assert shown.revision > revision
    tap(table, "8H")
    assert table.store.load(shown.game_id).scorer.standing().game == table.snapshot().game


def test_one_fault_does_not_hide_another_and_the_gravest_comes_first(table):
    for work in (Work.DECKS, Work.SAVING, Work.CAMERA_CHECK):
        table.faults.note(work, RuntimeError())
    read = []
    while fault := table.snapshot().fault:
        read.append(fault.work)
        table.faults.dismiss(fault)
    assert read == [Work.SAVING, Work.DECKS, Work.CAMERA_CHECK]


def test_a_failing_disk_is_tried_again_with_no_screen_open(table, monkeypatch):
    monkeypatch.setattr("pisti.store.mirror._RETRY_SECONDS", 0.05)
    table.start_game(Setup())
    store = table.store
    with store._lock:
        fail_writes(table, True)
    tap(table, "4D 7H")
    assert store.trouble is StoreTrouble.NOT_SAVING
    with store._lock:
        fail_writes(table, False)
    wait_for(table, lambda shown: shown.trouble is None, seconds=60)
    with closing(sqlite3.connect(data_folder() / "games.sqlite")) as file:
        assert file.execute("SELECT count(*) FROM log").fetchone() == (2,)
