"""What all the tables share."""

from __future__ import annotations

import threading

from engine.log.commands import Outdated
from pisti.live.importing import Importer
from pisti.live.updates import Updates
from pisti.store import Store


class Room:
    def __init__(self, store: Store) -> None:
        self.updates = Updates()
        self.importer = Importer(store, self.updates.redraw)
        self.switching = threading.RLock()
        """Held while a table's game or source is changed, so that no game is open at two.

        Neither a worker nor a camera ever waits for it.
        """
        self._games: dict[int, int | None] = {}
        store.on_trouble_changed = self.updates.redraw

    def table_with(self, game_id: int) -> int | None:
        """The number of the one at which that game is open."""
        return next((table for table, held in tuple(self._games.items()) if held == game_id), None)

    def put_on_table(self, table: int, game_id: int | None) -> None:
        """Raises Outdated if that game is open at another."""
        if game_id is not None and self.table_with(game_id) not in (None, table):
            raise Outdated("that game is open at another table")
        self._games[table] = game_id
