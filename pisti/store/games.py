"""Save and load games, with their bin, notes and settings."""

from __future__ import annotations

import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from engine.game import Game
from engine.log.scorer import Scorer
from pisti.store.codec import encode
from pisti.store.database import StoreTrouble, open_database, peek_at_database
from pisti.store.merging import as_rival
from pisti.store.mirror import Mirror
from pisti.store.reading import UNREADABLE
from pisti.store.rows import NONSENSE, GameRow, Note, Statement, StoredGame
from pisti.store.salvage import SALVAGE_SETTING, Salvage
from pisti.store.saved import CameraSettings, OpenGame, SavedGame, Summary

MAX_PICTURES = 5000
BIN_DAYS = 30
DAY_SECONDS = 24 * 60 * 60
_SECONDS_BETWEEN_COPIES = 10 * 60
_SECONDS_BETWEEN_NOTES = 0.001
_LARGEST_ID = 2**63 - 1


class Store:
    """Reading gives whatever was last saved, whether or not it has reached the file.

    `revision` changes whenever games or notes do. With `peek`, it holds a copy in memory, and neither creates, locks
    nor upgrades anything in the folder.
    """

    def __init__(self, folder: Path, peek: bool = False) -> None:
        self.folder = folder
        self.on_trouble_changed: Callable[[], None] = lambda: None
        database = peek_at_database(folder) if peek else open_database(folder)
        self._mirror = Mirror(database, lambda: self.on_trouble_changed())
        self._lock = self._mirror.lock
        self._listed: list[SavedGame] = []
        self._listed_revision: int | None = None
        self._expire()
        if not peek:
            self._summarise_again()
            self._mirror.make_dated_copy()

    @property
    def revision(self) -> int:
        return self._mirror.revision

    @property
    def trouble(self) -> StoreTrouble | None:
        if self._mirror.failing:
            return StoreTrouble.NOT_SAVING
        return self._mirror.database.trouble or (StoreTrouble.SET_ASIDE if self.setting(SALVAGE_SETTING) else None)

    @property
    def salvage(self) -> Salvage | None:
        """What the last damage cost, until somebody has seen that."""
        text = self.setting(SALVAGE_SETTING)
        return Salvage.from_text(text) if text else None

    def dismiss_salvage(self) -> None:
        self.remember(SALVAGE_SETTING, "")

    def retry(self) -> None:
        """Write what is waiting."""
        self._mirror.write_waiting()

    def close(self) -> None:
        with self._lock:
            self._mirror.close()

    # Games

    def new_game(self, scorer: Scorer, camera: CameraSettings, started: float | None = None) -> OpenGame:
        with self._lock:
            return OpenGame(self._mirror.new_id(), time.time() if started is None else started, scorer, camera)

    def save(self, opened: OpenGame, game: Game) -> None:
        """Whatever is new in the game, in one transaction."""
        scorer = opened.scorer
        entries = scorer.ledger.entries
        settled = scorer.settled
        summary = encode(Summary.of(game))
        pictures = opened.pictures
        opened.pictures = {}
        with self._lock:
            if not (whole := self._mirror.whole(opened.id)):
                setup = encode(scorer.setup)
                row = GameRow(opened.id, opened.started, time.time(), setup, summary, "", uuid.uuid4().hex)
                whole = StoredGame(row)
                opened.saved_entries = opened.saved_verdicts = 0
            elif opened.id not in self._mirror.played and len(whole.log) != opened.saved_entries:
                whole = self._started_over(whole, keep=len(whole.log) > opened.saved_entries)
                opened.saved_entries = opened.saved_verdicts = 0
            log = {place: encode(entries[place]) for place in range(opened.saved_entries, len(entries))}
            verdicts = {basis: encode(settled[basis]) for basis in islice(settled, opened.saved_verdicts, None)}
            opened.saved_entries = len(entries)
            opened.saved_verdicts = len(settled)
            whole.extend(log, verdicts)
            self._mirror.played[opened.id] = whole
            row = replace(whole.row, updated=time.time(), summary=summary, camera=encode(opened.camera))
            self._mirror.change(StoredGame(row, log, verdicts))
            self._mirror.write_with_pictures(opened.id, _storing(opened.id, pictures))
            if game.winner is not None and time.time() - self._mirror.copied_at > _SECONDS_BETWEEN_COPIES:
                self._mirror.make_dated_copy()

    def load(self, game_id: int) -> OpenGame:
        """Raises LookupError if it is in the bin, has been deleted or cannot be read."""
        with self._lock:
            if not (row := self._mirror.games.get(game_id)) or row.binned is not None:
                raise LookupError(f"there is no saved game {game_id}")
        stored = self.stored(game_id)
        try:
            scorer = stored.scorer()
        except NONSENSE as error:
            raise LookupError(f"saved game {game_id} is damaged") from error
        return OpenGame(game_id, row.started, scorer, stored.row.saved.camera, len(stored.log), len(stored.settled))

    def games(self) -> list[SavedGame]:
        """The one played last comes first. Those in the bin are left out."""
        with self._lock:
            if self._listed_revision != self.revision:
                games = (row.saved for row in self._mirror.games.values() if row.binned is None)
                self._listed = sorted(games, key=lambda saved: (saved.updated, saved.id), reverse=True)
                self._listed_revision = self.revision
            return list(self._listed)

    def delete(self, *game_ids: int) -> None:
        """For good."""
        with self._lock:
            for game_id in game_ids:
                self._mirror.delete(game_id)
            self.retry()

    def picture(self, game_id: int, evidence: int) -> bytes | None:
        if max(abs(game_id), abs(evidence)) > _LARGEST_ID:
            return None
        query = "SELECT jpeg FROM pictures WHERE game = ? AND evidence = ?"
        with self._lock, suppress(*UNREADABLE):
            found = self._mirror.database.connection.execute(query, (game_id, evidence)).fetchall()
            return found[0][0] if found and isinstance(found[0][0], bytes) else None
        return None

    def _started_over(self, stored: StoredGame, keep: bool) -> StoredGame:
        """Another version came into the file while the game was open. The open one is to be written in its place."""
        if keep:
            self._mirror.change(as_rival(stored).changed(id=self._mirror.new_id()))
            self.retry()
        self._mirror.empty(stored.row.id)
        self.retry()
        return StoredGame(replace(stored.row, contents=0))

    def _summarise_again(self) -> None:
        outdated = [row.id for row in self._mirror.games.values() if not row.saved.summary.is_current]
        again = (whole.summarised_again().row for whole in map(self._mirror.whole, outdated) if whole)
        if changed := [row for row in again if row != self._mirror.games[row.id]]:
            self._mirror.write_summaries(changed)

    # The bin

    def move_to_bin(self, game_id: int) -> None:
        self._set_binned(game_id, time.time())

    def take_from_bin(self, game_id: int) -> None:
        self._set_binned(game_id, None)

    def binned(self) -> list[GameRow]:
        """The one deleted last comes first."""
        with self._lock:
            self._expire()
            rows = [row for row in self._mirror.games.values() if row.binned is not None]
        return sorted(rows, key=lambda row: (row.binned, row.id), reverse=True)

    def _set_binned(self, game_id: int, binned: float | None) -> None:
        with self._lock:
            if (row := self._mirror.games.get(game_id)) and (row.binned is None) != (binned is None):
                self._mirror.change(StoredGame(replace(row, binned=binned)))
                self.retry()

    def _expire(self) -> None:
        oldest = time.time() - BIN_DAYS * DAY_SECONDS
        if expired := [row.id for row in self._mirror.games.values() if row.binned is not None and row.binned < oldest]:
            self.delete(*expired)

    # Notes and settings

    def notes(self) -> list[str]:
        """The oldest first."""
        return self._mirror.note_texts

    def add_note(self, text: str) -> None:
        with self._lock:
            notes = self._mirror.notes
            # The order of notes is their meaning, and a clock can be set back.
            after_last = notes[-1].made + _SECONDS_BETWEEN_NOTES if notes else 0.0
            self._mirror.add_note(Note(uuid.uuid4().hex, max(time.time(), after_last), text))
            self.retry()

    def setting(self, name: str) -> str | None:
        return self._mirror.settings.get(name)

    def remember(self, name: str, value: str) -> None:
        with self._lock:
            self._mirror.set(name, value)
            self.retry()

    # For backups

    def rows(self) -> list[GameRow]:
        """Those in the bin too."""
        with self._lock:
            return list(self._mirror.games.values())

    def stored(self, game_id: int) -> StoredGame:
        """Raises LookupError."""
        with self._lock:
            if not (whole := self._mirror.whole(game_id)):
                raise LookupError(f"saved game {game_id} is damaged")
            return StoredGame(whole.row, dict(whole.log), dict(whole.settled))

    def stored_notes(self) -> list[Note]:
        return self._mirror.notes

    def take_in(self, games: Sequence[StoredGame], notes: Sequence[Note]) -> bool:
        """All of them or, if they cannot be written, none. A game takes the place of any with its identity."""
        with self._lock:
            self.retry()
            if self._mirror.failing or self._mirror.database.trouble:
                return False
            ids = {row.identity: row.id for row in self._mirror.games.values()}
            numbered = [game.changed(id=ids.get(game.row.identity) or self._mirror.new_id()) for game in games]
            if not self._mirror.write_all_or_none(numbered, notes):
                return False
            self._mirror.make_dated_copy()
            return True


def _storing(game_id: int, pictures: dict[int, bytes]) -> Iterator[Statement]:
    for evidence, jpeg in pictures.items():
        yield "INSERT OR REPLACE INTO pictures VALUES (?, ?, ?)", (game_id, evidence, jpeg)
        yield "DELETE FROM pictures WHERE rowid <= last_insert_rowid() - ?", (MAX_PICTURES,)
