"""What all the screens of one process share."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from engine.log.commands import Impossible, Outdated
from pisti.book.book import Book
from pisti.camera.uploads import Uploads
from pisti.decks.library import Decks
from pisti.decks.shelf import DeckShelf
from pisti.live.cameras import CameraChoice
from pisti.live.snapshot import FIRST_TABLE, MOST_TABLES
from pisti.live.table import Table
from pisti.server.phones import Phones
from pisti.store import Store, data_folder
from vision.reading import CardReader

_FURTHER_TABLES = "further tables"
_FURTHER_NUMBERS = range(FIRST_TABLE + 1, MOST_TABLES + 1)


@dataclass(frozen=True)
class Place:
    """A table, with its choice of camera and of deck."""

    table: Table
    cameras: CameraChoice
    decks: Decks


class Application:
    """`places` are by the tables' numbers. The first is always there, with `table`, `cameras` and `decks`."""

    def __init__(self, table: Table) -> None:
        self.store = table.store
        self.updates = table.updates
        self.importer = table.room.importer
        self.book = Book(self.store)
        self.phones = Phones(self.store, self.updates.redraw)
        self.uploads = Uploads(self.store.folder)
        self.shelf = DeckShelf(self.store.folder)
        self._switching = table.room.switching
        first = self._place_for(table)
        self.table = table
        self.cameras = first.cameras
        self.decks = first.decks
        # It is replaced and never changed, so any thread may read it.
        self.places = {FIRST_TABLE: first}
        remembered = (self.store.setting(_FURTHER_TABLES) or "").split()
        self.places |= {
            number: self._place_for(table.another(number)) for number in _FURTHER_NUMBERS if str(number) in remembered
        }

    def resume_further_tables(self) -> None:
        """Open each one's last game again, unless the first table has taken it."""
        for number in _FURTHER_NUMBERS:
            if place := self.places.get(number):
                place.table.resume()

    def add_table(self, known: tuple[int, ...]) -> int:
        """Returns its number. `known` are those that the screen showed, so two taps add one table."""
        with self._switching:
            number = next((number for number in _FURTHER_NUMBERS if number not in known), None)
            if number is None:
                raise Impossible("too_many_tables", most=MOST_TABLES)
            if number not in self.places:
                self._set_places(self.places | {number: self._place_for(self.table.another(number))})
            return number

    def remove_table(self, number: int) -> None:
        """Its game stays saved."""
        with self._switching:
            if number == FIRST_TABLE or not (place := self.places.get(number)):
                raise Outdated("that table is closed already")
            place.table.close_game()
            self._set_places({other: kept for other, kept in self.places.items() if other != number})
            place.table.close()
            place.decks.close()

    def table_with(self, game_id: int) -> Table | None:
        """The one at which that game is open."""
        number = self.table.room.table_with(game_id)
        place = None if number is None else self.places.get(number)
        return place.table if place else None

    @contextmanager
    def off_the_tables(self, game_id: int) -> Iterator[None]:
        """Close that game wherever it is open, and let nobody open it meanwhile. Then every screen is drawn again."""
        with self._switching:
            for place in self.places.values():
                place.table.leave(game_id)
            yield
        self.updates.redraw()

    def close(self) -> None:
        for place in reversed(self.places.values()):
            place.decks.close()
            place.table.close()
        self.shelf.close()

    def _place_for(self, table: Table) -> Place:
        return Place(table, CameraChoice(table), Decks(table, self.shelf))

    def _set_places(self, places: dict[int, Place]) -> None:
        self.places = dict(sorted(places.items()))
        self.store.remember(_FURTHER_TABLES, " ".join(str(number) for number in self.places if number != FIRST_TABLE))
        self.updates.redraw()


_application: Application | None = None


def open_application(reader: CardReader | None = None) -> Application:
    """Raises NewerDatabase."""
    global _application
    _application = Application(Table(Store(data_folder()), reader))
    return _application


def application() -> Application:
    """The one that is open. A request that comes after the close must not open another, and its camera."""
    if not _application:
        raise RuntimeError("the application is closed")
    return _application


def opened_application() -> Application | None:
    return _application


def close_application() -> None:
    global _application
    if _application:
        _application.close()
        _application = None
