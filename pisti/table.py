"""The live table: one game, one camera, and any number of screens. Every method is safe to call from any thread."""

from __future__ import annotations

import threading
import time
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from engine.game import Game, Setup
from engine.log.commands import Command, Outdated
from engine.log.corrections import correct
from engine.log.importing import scorer_for_record
from engine.log.scorer import Scorer
from engine.record import read_record
from pisti.awake import StayAwake
from pisti.camera_status import CameraCheck
from pisti.filming import Filming
from pisti.snapshot import Snapshot
from pisti.store import Camerawork, OpenGame, Store
from pisti.store.codec import decode, encode
from vision.reading import CardReader
from vision.sources import open_source
from vision.sources.address import parse_source
from vision.tracker import Sighting, Tracker

DEMO_FILM = Path(__file__).with_name("demo.mp4")
_DEMO_NAMES = ("Ayşe", "Burak", "Cem", "Deniz")
_RETRY_SECONDS = 5


class Table:
    """`reader` takes the place of our own models. With `paced` off, videos run as fast as they can."""

    def __init__(self, store: Store, reader: CardReader | None = None, paced: bool = True) -> None:
        self.store, self.filming = store, Filming(reader, paced)
        # The camera lock is taken first and may wait for the watcher, which itself only takes the game lock.
        self._camera_lock, self._lock = threading.RLock(), threading.RLock()
        self._opened: OpenGame | None = None
        self._shown, self._awake, self._retry_at = Snapshot(), StayAwake(), 0.0

    def snapshot(self) -> Snapshot:
        if self.store.trouble and time.monotonic() > self._retry_at:
            self._retry_at = time.monotonic() + _RETRY_SECONDS
            self.store.retry()
        return replace(self._shown, camera=self.filming.status, trouble=self.store.trouble)

    def send(self, command: Command, game_id: int | None = None) -> None:
        """Raises `engine.log.commands.Refused`. Give the `game_id` that was shown, in case another is open by now."""
        with self._lock:
            if not self._opened or game_id not in (None, self._opened.id):
                raise Outdated("that game is no longer open")
            correct(self._opened.scorer, command)
            self._publish()

    # Games

    def start_game(self, setup: Setup, source: str | None = None, zone: tuple[float, ...] | None = None) -> None:
        """Raises SourceError for a bad file or address, and then changes nothing."""
        self._start(setup, Camerawork(source=source, zone=zone))
        self.store.remember("setup", encode(setup))

    def start_demo(self) -> None:
        self._start(Setup(names=_DEMO_NAMES), Camerawork(source=str(DEMO_FILM), demo=True))

    def remembered_setup(self) -> Setup:
        """That of the last game started."""
        with suppress(ValueError):
            return decode(Setup, self.store.setting("setup") or "null") or Setup()
        return Setup()

    def resume(self, game_id: int | None = None, camera: bool = True) -> None:
        """Open a saved game with its camera; with no id, the one that was open last, if there was one.

        Raises LookupError if `game_id` names no readable game.
        """
        if game_id is None:
            with suppress(LookupError, ValueError):
                self.resume(int(self.store.setting("open game") or ""), camera)
            return
        with self._camera_lock:
            opened = self._opened if self._opened and self._opened.id == game_id else self.store.load(game_id)
            self._open(opened)
            if camera:
                self._film(opened)

    def close_game(self) -> None:
        """Back to the start. The game stays saved."""
        with self._camera_lock:
            self._open(None)

    def delete_game(self, game_id: int) -> None:
        with self._camera_lock:
            if self._opened and self._opened.id == game_id:
                self._open(None)
            self.store.delete(game_id)

    def saved_game(self, game_id: int) -> Game:
        """For review and export; it does not become the open game. Raises LookupError."""
        shown = self._shown
        return (
            shown.game if shown.game and shown.game_id == game_id else self.store.load(game_id).scorer.standing().game
        )

    def import_record(self, data: bytes) -> int:
        """Save a `.pisti` record as a game, and return its id. Raises `engine.record.RecordError`."""
        opened = self.store.new_game(scorer_for_record(read_record(data)), Camerawork())
        self.store.save(opened, opened.scorer.standing().game)
        return opened.id

    def close(self) -> None:
        with self._camera_lock:
            self.filming.stop()
            self._awake.set(False)
            self.store.close()

    # The camera

    def use_source(self, source: str | None) -> None:
        """Change the open game's camera, or with no game open, only look through it. Raises SourceError."""
        with self._camera_lock:
            _refuse_bad_source(source)
            self.filming.stop()
            if self._opened:
                self._refilm(self._opened, self._opened.camerawork.with_source(source))
            elif source:
                self.filming.preview(source)

    def set_zone(self, zone: tuple[float, ...] | None) -> None:
        """Where the pile is, as (x, y, width, height) in shares of the picture; None to find it again by itself."""
        with self._camera_lock:
            if self._opened:
                self.filming.stop()
                self._refilm(self._opened, replace(self._opened.camerawork, zone=zone, pile=None))

    def pause_camera(self, paused: bool) -> None:
        self.filming.pause(paused)

    def check_camera(self, zone: tuple[float, ...] | None = None) -> CameraCheck | None:
        """Read the whole latest frame, which takes a moment. `zone` is drawn on it. None while there is no frame."""
        return self.filming.check(zone)

    def _start(self, setup: Setup, camerawork: Camerawork) -> None:
        with self._camera_lock:
            _refuse_bad_source(camerawork.source)
            opened = self.store.new_game(Scorer(setup), camerawork)
            self._open(opened)
            self._film(opened)

    def _open(self, opened: OpenGame | None) -> None:
        self.filming.stop()
        with self._lock:
            left, self._opened = self._opened, opened
            if left and left is not opened and (left.camerawork.demo or not left.scorer.ledger.entries):
                self.store.delete(left.id)
            self._publish()
            self.store.remember("open game", str(opened.id) if opened else "")

    def _refilm(self, opened: OpenGame, camerawork: Camerawork) -> None:
        with self._lock:
            opened.camerawork = camerawork
            self._publish()
            self._film(opened)

    def _film(self, opened: OpenGame) -> None:
        with self._lock:
            self.filming.follow(opened, opened.scorer.standing().game, partial(self._observe, opened))

    def _observe(self, opened: OpenGame, tracker: Tracker, sightings: list[Sighting]) -> None:
        with self._lock:
            if opened is self._opened:
                for evidence, picture in sightings:
                    opened.observe(evidence, picture)
                opened.camerawork = replace(opened.camerawork, pile=tracker.pile_zone(), watched=tracker.t)
                self._publish()

    def _publish(self) -> None:
        """Store first, then show."""
        revision, opened = self._shown.revision + 1, self._opened
        if not opened:
            self._shown = Snapshot(revision=revision)
        else:
            standing, ledger = opened.scorer.standing(), opened.scorer.ledger
            self.store.save(opened, standing.game)
            self._shown = Snapshot(
                revision=revision,
                game_id=opened.id,
                game=standing.game,
                round_ids=standing.round_ids,
                can_undo=bool(ledger.undoable),
                can_redo=bool(ledger.redoable),
                demo=opened.camerawork.demo,
                zone=opened.camerawork.zone,
            )
        self._awake.set(self._shown.game is not None and self._shown.game.winner is None)


def _refuse_bad_source(source: str | None) -> None:
    if source and isinstance(parse_source(source), Path):
        open_source(source).close()
