"""A table: which game is open on it, with that game's worker and its camera. Safe to call from any thread."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from engine.game import Game, Setup
from engine.log.arbiter import Sender
from engine.log.commands import Command, Outdated
from engine.log.history import Action, actions
from engine.log.scorer import Scorer
from pisti.camera.controller import CameraController
from pisti.camera.status import CameraState
from pisti.live.awake import StayAwake
from pisti.live.demo import DEMO_FILM, DEMO_SETUP, is_only_the_demo
from pisti.live.faults import Faults, Work
from pisti.live.room import Room
from pisti.live.snapshot import FIRST_TABLE, Snapshot
from pisti.live.worker import GameWorker, LogNews
from pisti.store import CameraSettings, OpenGame, Store
from pisti.store.codec import decode, encode
from vision.reading import CardReader
from vision.sources import open_source
from vision.sources.address import parse_source
from vision.sources.phone import INBOX, Inbox

_OPEN_GAME = "open game"
_LAST_SETUP = "setup"
_NO_GAME = Snapshot()
_NOBODY = Sender()


def setting_of_table(name: str, number: int) -> str:
    """The first table's have the names that they had when there was only one."""
    return name if number == FIRST_TABLE else f"{name} {number}"


class Table:
    """`reader` takes the place of our own models. With `paced` off, videos run as fast as they can."""

    def __init__(
        self,
        store: Store,
        reader: CardReader | None = None,
        paced: bool = True,
        *,
        number: int = FIRST_TABLE,
        room: Room | None = None,
    ) -> None:
        self.number = number
        self.room = room or Room(store)
        self.store = store
        self.updates = self.room.updates
        self.faults = Faults(self.updates.redraw)
        inbox = INBOX if number == FIRST_TABLE else Inbox()
        check_failed = partial(self.faults.note, Work.CAMERA_CHECK)
        self.camera = CameraController(reader, paced, inbox, self.updates.hint, check_failed)
        self._worker: GameWorker | None = None
        self._listeners: list[Callable[[LogNews], None]] = []
        self._awake = StayAwake()
        self._switching = self.room.switching

    def another(self, number: int) -> Table:
        """A further table in the same room, with a reader of its own, since it may have another deck."""
        camera = self.camera
        return Table(self.store, camera.reader_apart(), camera.paced, number=number, room=self.room)

    def setting(self, name: str) -> str | None:
        """One that each table has for itself."""
        return self.store.setting(setting_of_table(name, self.number))

    def remember(self, name: str, value: str) -> None:
        self.store.remember(setting_of_table(name, self.number), value)

    def snapshot(self) -> Snapshot:
        # In this order, nothing is older than the revision, and a film that has ended has made its last report.
        revision = self.updates.revision
        status = self.camera.status
        worker = self._worker
        return replace(
            worker.snapshot if worker else _NO_GAME,
            revision=revision,
            camera=status,
            trouble=self.store.trouble,
            fault=self.faults.gravest,
            importing=self.room.importer.progress,
            table=self.number,
        )

    def send(self, command: Command, shown: Snapshot | None = None, sender: Sender = _NOBODY) -> None:
        """Do what the command meant on the screen that showed `shown`. Raises `engine.log.commands.Refused`."""
        worker = self._worker
        if not worker or (shown and shown.game_id != worker.game_id):
            raise Outdated("that game is no longer open")
        worker.send(command, shown.basis if shown else None, sender).result()

    def listen(self, listener: Callable[[LogNews], None]) -> Callable[[], None]:
        """Tell it of every addition to the open game's log, in order, until the function that this returns is called.

        It runs on the worker's thread, so it must hand slow work to another, and not wait for the table.
        """
        self._listeners.append(listener)
        return partial(self._listeners.remove, listener)

    def changes(self, game_id: int) -> list[Action]:
        """What people have done in a game, open or saved, oldest first. Raises LookupError."""
        if (worker := self._worker) and worker.game_id == game_id:
            with suppress(Outdated):
                return worker.actions().result()
        return actions(self.store.load(game_id).scorer.ledger)

    # Games

    def start_game(self, setup: Setup, source: str | None = None, zone: tuple[float, ...] | None = None) -> None:
        """Raises SourceError for a bad file or address, and then changes nothing."""
        self._start(setup, CameraSettings(source=source, zone=zone))
        self.remember(_LAST_SETUP, encode(setup))

    def start_demo(self) -> None:
        self._start(DEMO_SETUP, CameraSettings(source=str(DEMO_FILM), demo=True))

    def instead_of(self, shown: Snapshot, switch: Callable[[], None]) -> None:
        """Call `switch` only if the game that was shown is still the open one. Raises Outdated."""
        with self._switching:
            if (self.number, self.snapshot().game_id) != (shown.table, shown.game_id):
                raise Outdated("another game has been opened meanwhile")
            switch()

    def remembered_setup(self) -> Setup:
        """That of the last game started."""
        with suppress(ValueError):
            return decode(Setup, self.setting(_LAST_SETUP) or "null") or Setup()
        return Setup()

    def resume(self, game_id: int | None = None, camera: bool = True) -> None:
        """Open a saved game with its camera; with no id, the one that was open last, unless another table has it.

        Raises LookupError if `game_id` names no readable game, and Outdated if it is open at another table.
        """
        with self._switching:
            if game_id is None:
                if not (last := self._last_open_game()) or self.room.table_with(last.id) not in (None, self.number):
                    return
                self._open(last)
            elif self._worker and self._worker.game_id == game_id:
                self.camera.stop()
            else:
                self._open(self.store.load(game_id))
            if camera:
                self._follow_play()

    def close_game(self) -> None:
        """Back to the start. The game stays saved."""
        with self._switching:
            self._open(None)

    def leave(self, game_id: int) -> None:
        """Close that game, if it is the open one."""
        with self._switching:
            if self._worker and self._worker.game_id == game_id:
                self._open(None)

    def saved_game(self, game_id: int) -> Game:
        """For review and export; it does not become the open game. Raises LookupError."""
        shown = self.snapshot()
        if shown.game and shown.game_id == game_id:
            return shown.game
        return self.store.load(game_id).scorer.standing().game

    def close(self) -> None:
        """The first table is the last to be closed, and closes the store."""
        with self._switching:
            self.camera.close()
            if self._worker and is_only_the_demo(left := self._worker.close()):
                self.store.delete(left.id)
            self._worker = None
            self.room.put_on_table(self.number, None)
            self._awake.set(False)
            if self.number == FIRST_TABLE:
                self.store.close()

    # The camera

    def use_source(self, source: str | None) -> None:
        """Change the open game's camera, or with no game open, only look through it. Raises SourceError.

        It ends the demo, whose people are made up.
        """
        with self._switching:
            _refuse_bad_source(source)
            if self.snapshot().demo:
                self._open(None)
            self.camera.stop()
            if self._worker:
                self._worker.change_camera(lambda settings: settings.with_source(source)).result()
                self._follow_play()
            elif source:
                self.camera.preview(source)

    def preview_if_idle(self, source: Callable[[], str | None]) -> None:
        """Look through `source()`, unless a game is open or something is being watched. Raises SourceError."""
        with self._switching:
            if not self._worker and self.camera.status.state is CameraState.NONE:
                self.use_source(source())

    def restart_camera(self) -> None:
        """Open the same source again. Raises SourceError."""
        with self._switching:
            if self._worker:
                self.camera.stop()
                self._follow_play()
            else:
                self.use_source(self.camera.source)

    def set_zone(self, zone: tuple[float, ...] | None) -> None:
        """Where the pile is, as (x, y, width, height) in shares of the picture; None to find it again by itself."""
        with self._switching:
            if self._worker:
                self.camera.stop()
                self._worker.change_camera(lambda settings: replace(settings, zone=zone, pile=None)).result()
                self._follow_play()

    def _start(self, setup: Setup, settings: CameraSettings) -> None:
        with self._switching:
            _refuse_bad_source(settings.source)
            self._open(self.store.new_game(Scorer(setup), settings))
            self._follow_play()

    def _last_open_game(self) -> OpenGame | None:
        with suppress(LookupError, ValueError):
            last = self.store.load(int(self.setting(_OPEN_GAME) or ""))
            return None if is_only_the_demo(last) else last
        return None

    def _open(self, opened: OpenGame | None) -> None:
        if opened and not is_only_the_demo(opened):
            opened.camera = replace(opened.camera, demo=False)
        worker = GameWorker(opened, self.store, self.faults, self._pass_on) if opened else None
        self.room.put_on_table(self.number, opened.id if opened else None)
        self.camera.stop()
        if self._worker:
            left = self._worker.close()
            if is_only_the_demo(left) or not left.scorer.ledger.entries:
                self.store.delete(left.id)
        self._worker = worker
        if worker:
            worker.publish().result()
        else:
            self.remember(_OPEN_GAME, "")
            self._awake.set(False)
            self.updates.redraw()

    def _follow_play(self) -> None:
        if self._worker:
            self.camera.follow(self._worker)

    def _pass_on(self, news: LogNews) -> None:
        shown = news.snapshot
        with self.faults.catching(Work.SAVING):
            if not shown.demo and self.setting(_OPEN_GAME) != str(news.game_id):
                self.remember(_OPEN_GAME, str(news.game_id))
        self.updates.redraw()
        self._awake.set(shown.game is not None and shown.game.winner is None)
        for listener in tuple(self._listeners) if news.entries else ():
            with self.faults.catching(Work.DECKS):
                listener(news)


def _refuse_bad_source(source: str | None) -> None:
    if source and isinstance(parse_source(source), Path):
        open_source(source).close()
