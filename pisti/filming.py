"""The table's camera: what it is watching, and how it picks a game up where it was left."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import cached_property, partial

from engine.game import Game
from pisti.camera_status import CameraCheck, CameraState, CameraStatus
from pisti.store import OpenGame
from pisti.watcher import Watcher
from vision.check import check_picture
from vision.reading import CardReader, load_reader
from vision.sources import Frame, SourceError, open_source
from vision.tracker import Memory, Sighting, Tracker


def _memory(opened: OpenGame, game: Game, play_went_on: bool) -> Memory:
    work, latest = opened.camerawork, game.rounds[-1] if game.rounds else None
    entered = [turn.card for turn in (latest.pile if latest else ()) if turn.card and turn.seen]
    cards = tuple(dict.fromkeys([*opened.scorer.ledger.cards_seen_on_table(), *entered]))
    return Memory(cards, work.pile, work.watched if play_went_on and latest and not latest.complete else None)


class Filming:
    """Call `preview`, `follow` and `stop` from one thread at a time. With no `reader`, ours is loaded when needed."""

    def __init__(self, reader: CardReader | None, paced: bool) -> None:
        self._given_reader, self._paced = reader, paced
        self._watcher: Watcher | None = None
        self._idle_status = CameraStatus()

    @cached_property
    def reader(self) -> CardReader:
        return self._given_reader or load_reader()

    @property
    def status(self) -> CameraStatus:
        return watcher.status if (watcher := self._watcher) else self._idle_status

    @property
    def latest(self) -> Frame | None:
        """The whole picture, which may show held cards."""
        return watcher.latest if (watcher := self._watcher) else None

    def preview(self, source: str) -> None:
        """Only look through it. Raises SourceError."""
        self._watcher = Watcher(open_source(source, paced=True), None, lambda _: None)
        self._watcher.start()

    def follow(self, opened: OpenGame, game: Game, report: Callable[[Tracker, list[Sighting]], None]) -> None:
        """Watch the game's source, if it has one. One that will not open shows in `status`."""
        work = opened.camerawork
        if not work.source:
            return
        start = max(0, work.watched - work.clock)
        try:
            source = open_source(work.source, paced=self._paced, start=start)
        except SourceError as error:
            self._idle_status = CameraStatus(state=CameraState.LOST, problem=error.problem, detail=str(error))
            return
        # Play went on in front of a live camera while nobody was watching; a video waited.
        clock = max(work.clock, time.time() - opened.started - start) if source.live else work.clock
        memory = _memory(opened, game, play_went_on=source.live or not start)
        tracker = Tracker(self.reader, opened.scorer.new_id, zone=work.zone, memory=memory, clock=clock)
        self._watcher = Watcher(source, tracker, partial(report, tracker))
        self._watcher.start()

    def stop(self) -> None:
        """Waits for a report that is under way."""
        if watcher := self._watcher:
            watcher.stop()
        self._watcher, self._idle_status = None, CameraStatus()

    def pause(self, paused: bool) -> None:
        if watcher := self._watcher:
            watcher.paused = paused

    def check(self, zone: tuple[float, ...] | None) -> CameraCheck | None:
        if not (watcher := self._watcher) or not (frame := watcher.latest):
            return None
        zone = zone or (watcher.tracker.pile_zone() if watcher.tracker else None)
        return CameraCheck(*check_picture(self.reader, frame.picture, zone))
