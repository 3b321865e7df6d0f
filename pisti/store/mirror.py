"""The database's contents in memory. A write that fails is kept and tried again, so a full disk never stops play."""

from __future__ import annotations

import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from pisti.store import reading
from pisti.store.copies import make_copy, todays_copy
from pisti.store.database import Database
from pisti.store.reading import Contents
from pisti.store.rows import NONSENSE, GameRow, Note, Statement, StoredGame
from pisti.store.schema import NewerDatabase, is_damage

_RETRY_SECONDS = 5


class Mirror:
    """A change shows here at once, and waits for `write_waiting` to reach the file. Callers hold `lock`.

    `revision` changes whenever games or notes do.
    """

    def __init__(self, database: Database, on_trouble_changed: Callable[[], None]) -> None:
        self.database = database
        self.lock = threading.RLock()
        self.revision = 0
        self.failing = False
        self.copied_at = 0.0
        # The games that were saved since the start, whole, in case the file is taken from under them.
        self.played: dict[int, StoredGame] = {}
        self._on_trouble_changed = on_trouble_changed
        self._damaged = False
        self._closed = False
        self._next_try: threading.Timer | None = None
        self._last_id = 0
        self._unwritten: dict[int, StoredGame] = {}
        self._other_unwritten: list[Statement] = []
        self._deleted: set[str] = set()
        self._read_database()
        self._copied_revision = self.revision if todays_copy(database.path.parent).exists() else None

    def close(self) -> None:
        if self._closed:
            return
        self.write_waiting()
        self.make_dated_copy()
        if self._next_try:
            self._next_try.cancel()
        self._closed = True
        self.database.close()

    def new_id(self) -> int:
        self._last_id += 1
        return self._last_id

    def whole(self, game_id: int) -> StoredGame | None:
        if game_id in self.played or game_id not in self.games:
            return self.played.get(game_id)
        if whole := reading.whole_game(self.database.connection, self.games[game_id]):
            return whole
        self._damaged = True
        if self._mend() and game_id in self.games:
            return reading.whole_game(self.database.connection, self.games[game_id])
        return None

    # Changes that wait

    def change(self, added: StoredGame) -> None:
        """Take a game's new row, with the entries and verdicts that it has gained."""
        row = added.row
        self.games[row.id] = row
        if played := self.played.get(row.id):
            played.row = row
        unwritten = self._unwritten.setdefault(row.id, StoredGame(row))
        unwritten.row = row
        unwritten.log |= added.log
        unwritten.settled |= added.settled
        self.revision += 1

    def delete(self, game_id: int) -> None:
        if row := self.games.pop(game_id, None):
            self._unwritten.pop(game_id, None)
            self.played.pop(game_id, None)
            self._deleted.add(row.identity)
            self._other_unwritten.append(("DELETE FROM games WHERE id = ?", (game_id,)))
            self._other_unwritten.append(("INSERT OR IGNORE INTO deleted VALUES (?)", (row.identity,)))
            self.revision += 1

    def empty(self, game_id: int) -> None:
        """Remove a game's entries and verdicts from the file."""
        self._other_unwritten += [(f"DELETE FROM {table} WHERE game = ?", (game_id,)) for table in ("log", "settled")]

    def add_note(self, note: Note) -> None:
        self._hold_notes([*self.notes, note])
        self._other_unwritten.append(note.statement())

    def set(self, name: str, value: str) -> None:
        self.settings[name] = value
        self._other_unwritten.append(("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, value)))

    # Writing

    def write_waiting(self) -> None:
        """Each game goes by itself, so that one which cannot be written holds up no other."""
        with self.lock:
            if self._closed:
                return
            if self._write(self._other_unwritten):
                self._other_unwritten.clear()
            for game_id in list(self._unwritten):
                if (unwritten := self._unwritten.get(game_id)) and self._write(unwritten.statements()):
                    self._unwritten.pop(game_id, None)
            self._note_failing(bool(self._unwritten or self._other_unwritten))

    def write_with_pictures(self, game_id: int, pictures: Iterable[Statement]) -> None:
        """While the disk is full, pictures are given up so that the room which comes free goes to the score."""
        if not self.failing and self._write(chain(self._unwritten[game_id].statements(), pictures)):
            self._unwritten.pop(game_id, None)
        else:
            self.write_waiting()

    def write_summaries(self, rows: Sequence[GameRow]) -> None:
        """A failed write is not tried again, since the next start works them out anew."""
        self._write(row.statement() for row in rows)
        self.games |= {row.id: row for row in rows}
        self.revision += 1

    def write_all_or_none(self, games: Sequence[StoredGame], notes: Sequence[Note]) -> bool:
        """Whether they were written. Each game takes the place of any with its id."""
        if not self._write(chain(*map(_replacing, games), (note.statement() for note in notes))):
            return False
        for game in games:
            self.games[game.row.id] = game.row
            self.played.pop(game.row.id, None)
            self._deleted.discard(game.row.identity)
        self._hold_notes(reading.notes_of(self.database.connection))
        return True

    def make_dated_copy(self) -> None:
        if self.database.lock and self.games and self._copied_revision != self.revision and not self.failing:
            make_copy(self.database.connection, self.database.path.parent)
            self._copied_revision = self.revision
            self.copied_at = time.time()

    def _note_failing(self, failing: bool) -> None:
        if self._next_try:
            self._next_try.cancel()
        self._next_try = threading.Timer(_RETRY_SECONDS, self.write_waiting) if failing else None
        if self._next_try:
            self._next_try.daemon = True
            self._next_try.start()
        if failing != self.failing:
            self.failing = failing
            self._on_trouble_changed()

    def _write(self, statements: Iterable[Statement]) -> bool:
        """Whether all of them were committed; if not, none was."""
        if not self._mend():
            return False
        try:
            with self.database.connection as connection:
                for statement in statements:
                    connection.execute(*statement)
        except sqlite3.Error as error:
            self._damaged = is_damage(error)
            return False
        self.database.note_written()
        return True

    def _mend(self) -> bool:
        """Open the file again if it was replaced or found damaged. Returns whether it is fit for use."""
        if self._closed:
            return False
        if not self.database.lock or not (self._damaged or self.database.replaced):
            return True
        ours = Contents(
            games={game.row.identity: game for game in self.played.values()},
            notes={note.id: note for note in self.notes},
            settings=dict(self.settings),
            deleted=set(self._deleted),
            last_id=self._last_id,
        )
        try:
            self.database.reopen(ours, self.games)
        except (OSError, sqlite3.Error, NewerDatabase):
            return False
        self._damaged = False
        before = self.games
        self._read_database()
        self._unwritten.clear()
        # What went into the bin or came out of it here stays so.
        for game_id, row in list(self.games.items()):
            if game_id in before and before[game_id].binned != row.binned:
                self.change(StoredGame(replace(row, binned=before[game_id].binned)))
        if self._unwritten and self._write([game.row.statement() for game in self._unwritten.values()]):
            self._unwritten.clear()
        self._on_trouble_changed()
        return True

    def _read_database(self) -> None:
        connection = self.database.connection
        self.games: dict[int, GameRow] = {}
        for row in filter(None, map(reading.checked_row, reading.rows_of(connection, "games"))):
            with suppress(*NONSENSE):
                self.games[row.saved.id] = row
        self.settings = reading.settings_of(connection)
        self._last_id = max(self._last_id, reading.last_id_of(connection), *self.games)
        self._hold_notes(reading.notes_of(connection))

    def _hold_notes(self, notes: list[Note]) -> None:
        self.notes = notes
        self.note_texts = [note.text for note in notes]
        self.revision += 1


def _replacing(game: StoredGame) -> Iterator[Statement]:
    yield "DELETE FROM settled WHERE game = ?", (game.row.id,)
    yield "DELETE FROM deleted WHERE identity = ?", (game.row.identity,)
    yield from game.statements()
