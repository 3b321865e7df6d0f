"""Kill the process during play and corrections, again and again, and see what comes back."""

import multiprocessing
import random
import time

import pytest

from engine.game import Game, Setup
from engine.log import commands as ask
from engine.log.scorer import Scorer
from pisti.camera_status import CameraState
from pisti.store import Store
from pisti.store.codec import decode, encode
from pisti.table import DEMO_FILM, Table
from tests.support.tables import DEMO_TRUTH, plays

KILLS = 200


def play_until_killed(folder, screen, seed):
    """Show every snapshot, and confirm some of the camera's cards as a person would."""
    table, rng, revision = Table(Store(folder), paced=False), random.Random(seed), None
    table.resume()
    if table.snapshot().game is None:
        table.start_game(Setup(), str(DEMO_FILM))
    while True:
        snapshot = table.snapshot()
        if snapshot.revision != revision or snapshot.camera.state is CameraState.ENDED:
            revision = snapshot.revision
            screen.send((encode(snapshot.game), snapshot.camera.state is CameraState.ENDED))
            if len(plays(snapshot)) > 4 and rng.random() < 0.5:
                turn = rng.choice(snapshot.game.rounds[0].turns[:-2])
                undo = snapshot.can_undo and rng.random() < 0.3
                table.send(ask.UndoLast() if undo else ask.ReplaceCard(snapshot.round_ids[0], turn, turn.card))
        time.sleep(0.002)


def last_shown(context, folder, seed, rng):
    seen, screen = context.Pipe(duplex=False)
    process = context.Process(target=play_until_killed, args=(folder, screen, seed))
    process.start()
    screen.close()
    for _ in range(rng.randint(1, 4)):
        assert seen.poll(120), "the game stood still"
        shown = seen.recv()
    time.sleep(rng.uniform(0, 0.05))
    process.kill()
    process.join()
    try:
        while True:
            shown = seen.recv()
    except (EOFError, OSError):
        return decode(Game, shown[0]), shown[1]


@pytest.mark.skipif("forkserver" not in multiprocessing.get_all_start_methods(), reason="needs fork to be quick")
def test_everything_shown_survives_a_kill_and_no_card_is_counted_twice(tmp_path):
    context, rng, films = multiprocessing.get_context("forkserver"), random.Random(0), 0
    context.set_forkserver_preload(["pisti.table", "pytest"])
    for kill in range(KILLS):
        shown, ended = last_shown(context, tmp_path / str(films), kill, rng)
        store = Store(tmp_path / str(films))
        assert store.trouble is None
        saved = store.load(1).scorer
        store.close()
        # The log may be ahead of the screen, but never behind it.
        entries = saved.ledger.entries
        states = (Scorer(saved.setup, entries[:n], saved.settled).standing().game for n in range(len(entries), -1, -1))
        assert shown in states
        if ended:
            (verdict,) = shown.rounds
            assert [str(turn.card) for turn in verdict.plays] == DEMO_TRUTH["plays"]
            assert list(verdict.points) == DEMO_TRUTH["points"]
            films += 1
    assert films >= 1
