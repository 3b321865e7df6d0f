"""The live table: one game, one camera, and any number of screens. Every method is safe to call from any thread."""

from __future__ import annotations

import threading
import time
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from engine.game import Game, Setup
from engine.log.commands import Command, Outdated
from engine.log.corrections import correct
from engine.log.importing import scorer_for_record
from engine.log.scorer import Scorer
from engine.record import read_record
from pisti.awake import StayAwake
from pisti.snapshot import CameraCheck, CameraState, CameraStatus, Snapshot
from pisti.store import Camerawork, OpenGame, Store
from pisti.store.codec import decode, encode
from pisti.watcher import Watcher
from vision.check import check_picture
from vision.reading import CardReader, load_reader
from vision.sources import SourceError, open_source
from vision.sources.address import parse_source
from vision.tracker import Memory, Sighting, Tracker

DEMO_FILM = Path(__file__).with_name("demo.mp4")
_DEMO_NAMES = ("Ayşe", "Burak", "Cem", "Deniz")
_RETRY_SECONDS = 5
_BETWEEN_VIDEOS_SECONDS = 60


class Table:
    """`model` is a 52-class model to use in place of ours. With `paced` off, videos run as fast as they can."""

    def __init__(self, store: Store, model: Path | None = None, paced: bool = True) -> None:
        self.store, self._model, self._paced = store, model, paced
        # The camera lock is taken first and may wait for the watcher, which itself only takes the game lock.
        self._camera_lock, self._lock = threading.RLock(), threading.RLock()
        self._opened: OpenGame | None = None
        self._watcher: Watcher | None = None
        self._no_camera, self._shown = CameraStatus(), Snapshot()
        self._awake, self._retry_at = StayAwake(), 0.0

    @cached_property
    def _reader(self) -> CardReader:
        return load_reader(self._model)

    def snapshot(self) -> Snapshot:
        if self.store.trouble and time.monotonic() > self._retry_at:
            self._retry_at = time.monotonic() + _RETRY_SECONDS
            self.store.retry()
        watcher = self._watcher
        return replace(self._shown, camera=watcher.status if watcher else self._no_camera, trouble=self.store.trouble)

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
                self._reconnect(opened)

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
            self._stop_watching()
            self._awake.set(False)
            self.store.close()

    # The camera

    def use_source(self, source: str | None) -> None:
        """Change the open game's camera, or with no game open, only look through it. Raises SourceError."""
        with self._camera_lock:
            _refuse_bad_source(source)
            self._stop_watching()
            if not self._opened:
                self._watcher = Watcher(open_source(source, paced=True), None, lambda _: None) if source else None
                if self._watcher:
                    self._watcher.start()
                return
            old = self._opened.camerawork
            if source != old.source:
                clock = old.watched and old.watched + _BETWEEN_VIDEOS_SECONDS
                self._opened.camerawork = Camerawork(source=source, clock=clock, watched=old.watched, demo=old.demo)
            self._reconnect(self._opened)

    def set_zone(self, zone: tuple[float, ...] | None) -> None:
        """Where the pile is, as (x, y, width, height) in shares of the picture; None to find it again by itself."""
        with self._camera_lock:
            if self._opened:
                self._stop_watching()
                self._opened.camerawork = replace(self._opened.camerawork, zone=zone, pile=None)
                self._reconnect(self._opened)

    def pause_camera(self, paused: bool) -> None:
        if watcher := self._watcher:
            watcher.paused = paused

    def check_camera(self, zone: tuple[float, ...] | None = None) -> CameraCheck | None:
        """Read the whole latest frame, which takes a moment. `zone` is drawn on it. None while there is no frame."""
        if not (watcher := self._watcher) or not (frame := watcher.latest):
            return None
        zone = zone or (watcher.tracker.pile_zone() if watcher.tracker else None)
        return CameraCheck(*check_picture(self._reader, frame.picture, zone))

    def _start(self, setup: Setup, camerawork: Camerawork) -> None:
        with self._camera_lock:
            _refuse_bad_source(camerawork.source)
            opened = self.store.new_game(Scorer(setup), camerawork)
            self._open(opened)
            self._reconnect(opened)

    def _open(self, opened: OpenGame | None) -> None:
        self._stop_watching()
        with self._lock:
            left, self._opened = self._opened, opened
            if left and left is not opened and (left.camerawork.demo or not left.scorer.ledger.entries):
                self.store.delete(left.id)
            self._publish()
            self.store.remember("open game", str(opened.id) if opened else "")

    def _stop_watching(self) -> None:
        if watcher := self._watcher:
            watcher.stop()
        self._watcher, self._no_camera = None, CameraStatus()

    def _reconnect(self, opened: OpenGame) -> None:
        with self._lock:
            self._publish()
            work, ledger = opened.camerawork, opened.scorer.ledger
            if not work.source:
                return
            start = max(0, work.watched - work.clock)
            try:
                source = open_source(work.source, paced=self._paced, start=start)
            except SourceError as error:
                self._no_camera = CameraStatus(state=CameraState.LOST, problem=error.problem, detail=str(error))
                return
            # Play went on in front of a live camera while nobody was watching; a video waited.
            clock = max(work.clock, time.time() - opened.started - start) if source.live else work.clock
            rounds = self._shown.game.rounds if self._shown.game else ()
            under_way = bool(rounds) and not rounds[-1].complete
            missed_since = work.watched if under_way and (source.live or not start) else None
            entered = [turn.card for turn in (rounds[-1].pile if rounds else ()) if turn.card and turn.seen]
            memory = Memory(tuple(dict.fromkeys([*ledger.cards_seen_on_table(), *entered])), work.pile, missed_since)
            tracker = Tracker(self._reader, opened.scorer.new_id, zone=work.zone, memory=memory, clock=clock)
            self._watcher = Watcher(source, tracker, partial(self._observe, opened, tracker))
            self._watcher.start()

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
