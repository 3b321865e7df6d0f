"""Save and load games. A write that fails is kept and tried again, so a full disk never stops the scoring."""

from __future__ import annotations

import sqlite3
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from engine.evidence import Evidence
from engine.game import Game, Setup
from engine.log.entries import Entry
from engine.log.scorer import Scorer
from engine.verdict import Verdict
from pisti.store.codec import decode, encode
from pisti.store.database import StoreTrouble, open_database

MAX_PICTURES = 5000
_BETWEEN_SOURCES_SECONDS = 60
_Statement = tuple[str, tuple[object, ...]]


@dataclass(frozen=True, kw_only=True)
class Camerawork:
    """How a game is filmed, so that it can go on after a restart.

    `clock` is the log's time at the start of the source, and `watched` its time at the last report. Zones are
    (x, y, width, height) as shares of the picture: `zone` was set by hand and `pile` found by the tracker.
    """

    source: str | None = None
    clock: float = 0
    watched: float = 0
    zone: tuple[float, ...] | None = None
    pile: tuple[float, ...] | None = None
    demo: bool = False

    def with_source(self, source: str | None) -> Camerawork:
        """Another source shows another view, and takes up the log's time after a pause."""
        if source == self.source:
            return self
        clock = self.watched and self.watched + _BETWEEN_SOURCES_SECONDS
        return Camerawork(source=source, clock=clock, watched=self.watched, demo=self.demo)


@dataclass(frozen=True, kw_only=True)
class Summary:
    """Enough for a list of games. `pistis` is by player, double ones included."""

    totals: tuple[int, ...]
    rounds: int
    winner: int | None
    provisional: bool
    pistis: tuple[int, ...]

    @classmethod
    def of(cls, game: Game) -> Summary:
        makers = [turn.player for verdict in game.rounds for turn in verdict.turns if turn.pisti_points]
        pistis = tuple(makers.count(player) for player in range(game.setup.rules.players))
        return cls(
            totals=game.totals, rounds=len(game.rounds), winner=game.winner, provisional=game.provisional, pistis=pistis
        )


@dataclass(frozen=True)
class SavedGame:
    """`started` and `updated` are seconds since the epoch."""

    id: int
    started: float
    updated: float
    setup: Setup
    summary: Summary
    camerawork: Camerawork


@dataclass
class OpenGame:
    """A game in memory, and how much of it has been handed to the store."""

    id: int
    started: float
    scorer: Scorer
    camerawork: Camerawork
    saved_entries: int = 0
    saved_verdicts: int = 0
    pictures: dict[int, bytes] = field(default_factory=dict)

    def observe(self, evidence: Evidence, picture: bytes | None) -> None:
        self.scorer.observe(evidence)
        if picture:
            self.pictures[evidence.id] = picture


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder, self._database = folder, open_database(folder)
        self._lock, self._unwritten = threading.RLock(), list[_Statement]()
        self._failing = False
        self._last_id: int = self._rows("SELECT coalesce(max(seq), 0) FROM sqlite_sequence")[0][0]

    @property
    def trouble(self) -> StoreTrouble | None:
        return StoreTrouble.NOT_SAVING if self._failing else self._database.trouble

    def close(self) -> None:
        with self._lock:
            self._write()
            self._database.close()

    def new_game(self, scorer: Scorer, camerawork: Camerawork) -> OpenGame:
        with self._lock:
            self._last_id += 1
            return OpenGame(self._last_id, time.time(), scorer, camerawork)

    def save(self, opened: OpenGame, game: Game) -> None:
        """Whatever is new in the game, in one transaction."""
        entries, settled = opened.scorer.ledger.entries, opened.scorer.settled
        row = opened.id, opened.started, time.time(), *map(encode, (game.setup, Summary.of(game), opened.camerawork))
        changing = "updated = excluded.updated, summary = excluded.summary, camerawork = excluded.camerawork"
        statements: list[_Statement] = [
            (f"INSERT INTO games VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET {changing}", row)
        ]
        for place in range(opened.saved_entries, len(entries)):
            statements.append(("INSERT INTO log VALUES (?, ?, ?)", (opened.id, place, encode(entries[place]))))
        for basis in list(settled)[opened.saved_verdicts :]:
            statements.append(
                ("INSERT OR IGNORE INTO settled VALUES (?, ?, ?)", (opened.id, basis, encode(settled[basis])))
            )
        # While the disk is full, pictures are given up so that the room which comes free goes to the score.
        for evidence, jpeg in () if self._failing else opened.pictures.items():
            statements.append(("INSERT OR REPLACE INTO pictures VALUES (?, ?, ?)", (opened.id, evidence, jpeg)))
            statements.append(("DELETE FROM pictures WHERE rowid <= last_insert_rowid() - ?", (MAX_PICTURES,)))
        opened.saved_entries, opened.saved_verdicts, opened.pictures = len(entries), len(settled), {}
        self._write(*statements)

    def load(self, game_id: int) -> OpenGame:
        """Raises LookupError if it has been deleted or cannot be read."""
        saved = next(iter(self._games("WHERE id = ?", game_id)), None)
        if saved is None:
            raise LookupError(f"there is no saved game {game_id}")
        log = self._rows("SELECT entry FROM log WHERE game = ? ORDER BY place", game_id)
        verdicts = self._rows("SELECT basis, verdict FROM settled WHERE game = ?", game_id)
        try:
            entries = [decode(Entry, entry) for (entry,) in log]
            settled: Mapping[str, Verdict | None] = {basis: decode(Verdict, verdict) for basis, verdict in verdicts}
        except ValueError as error:
            raise LookupError(f"saved game {game_id} is damaged") from error
        scorer = Scorer(saved.setup, entries, settled)
        return OpenGame(game_id, saved.started, scorer, saved.camerawork, len(entries), len(settled))

    def games(self) -> list[SavedGame]:
        """The latest first."""
        return self._games("ORDER BY updated DESC")

    def delete(self, game_id: int) -> None:
        self._write(("DELETE FROM games WHERE id = ?", (game_id,)))

    def picture(self, game_id: int, evidence: int) -> bytes | None:
        rows = self._rows("SELECT jpeg FROM pictures WHERE game = ? AND evidence = ?", game_id, evidence)
        return bytes(rows[0][0]) if rows else None

    def setting(self, name: str) -> str | None:
        rows = self._rows("SELECT value FROM settings WHERE name = ?", name)
        return str(rows[0][0]) if rows else None

    def remember(self, name: str, value: str) -> None:
        self._write(("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, value)))

    def retry(self) -> None:
        self._write()

    def _games(self, clause: str, *values: object) -> list[SavedGame]:
        games = []
        for *row, setup, summary, camerawork in self._rows(f"SELECT * FROM games {clause}", *values):
            with suppress(ValueError):
                parts = decode(Setup, setup), decode(Summary, summary), decode(Camerawork, camerawork)
                games.append(SavedGame(row[0], row[1], row[2], *parts))
        return games

    def _rows(self, query: str, *values: object) -> list[sqlite3.Row]:
        with self._lock:
            return self._database.connection.execute(query, values).fetchall()

    def _write(self, *statements: _Statement) -> None:
        with self._lock:
            self._unwritten += statements
            try:
                with self._database.connection as connection:
                    for statement in self._unwritten:
                        connection.execute(*statement)
            except sqlite3.Error:
                self._failing = True
            else:
                self._failing, self._unwritten = False, []
