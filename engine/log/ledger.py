"""Fold the log into one file of facts for each round."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from engine.cards import Card
from engine.evidence import Lull, Sweep
from engine.log import entries as log
from engine.round_facts import Claim, Entered, Item, RoundFacts, arrival_of
from engine.verdict import Answer


@dataclass(eq=False)
class RoundFile:
    """Not every file turns out to be a round: cards are also counted, shuffled and misdealt."""

    id: int
    items: list[int] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    nothing_after: list[int | None] = field(default_factory=list)
    unsure: tuple[Answer, ...] | None = None
    leader: int | None = None
    discarded: bool = False
    # The places in the log of the entries that shaped it. The same places mean the same facts.
    shaped_by: list[int] = field(default_factory=list)


class Ledger:
    def __init__(self, entries: Iterable[log.Entry] = ()) -> None:
        self.entries: list[log.Entry] = []
        self.undoable: list[int] = []
        self.redoable: list[int] = []
        for entry in entries:
            self._note(entry)
        self._fold()

    def append(self, entry: log.Entry) -> None:
        self._note(entry)
        if isinstance(entry, log.Undo | log.Redo):
            self._fold()
        else:
            self._apply(entry, len(self.entries) - 1)

    def highest_id(self) -> int:
        changes = [change for entry in self.entries if isinstance(entry, log.Edit) for change in entry.changes]
        named = [*self.entries, *changes, *(change.entered for change in changes if isinstance(change, log.Insert))]
        return max((getattr(thing, "id", 0) for thing in named), default=0)

    def cards_seen_on_table(self) -> list[Card]:
        """What the camera has reported since the pile last left, bottom first."""
        items = self.facts(self.files[-1]).items
        since = max((place for place, item in enumerate(items) if isinstance(item, Sweep | Lull)), default=0)
        arrivals = (arrival_of(item) for item in items[since:])
        return [arrival.card for arrival in arrivals if arrival and arrival.card and arrival.trust > 0.5]

    def file(self, round_id: int) -> RoundFile | None:
        return next((file for file in reversed(self.files) if file.id == round_id), None)

    def facts(self, file: RoundFile) -> RoundFacts:
        return RoundFacts(
            items=tuple(self._items[number] for number in file.items if number not in self._removed),
            claims=tuple(file.claims),
            nothing_after=tuple(file.nothing_after),
            unsure=file.unsure,
            over=file is not self.files[-1],
        )

    def _note(self, entry: log.Entry) -> None:
        self.entries.append(entry)
        if isinstance(entry, log.Edit) and entry.undoable:
            self.undoable.append(entry.id)
            self.redoable.clear()
        elif isinstance(entry, log.Undo):
            self.undoable.remove(entry.edit)
            self.redoable.append(entry.edit)
        elif isinstance(entry, log.Redo):
            self.redoable.remove(entry.edit)
            self.undoable.append(entry.edit)

    def _fold(self) -> None:
        self.files = [RoundFile(0)]
        self._items: dict[int, Item] = {}
        self._file_of: dict[int, RoundFile] = {}
        self._added_at: dict[int, int] = {}
        self._place = 0
        self._removed: set[int] = set()
        standing = set(self.undoable)
        for place, entry in enumerate(self.entries):
            if not isinstance(entry, log.Edit) or entry.id in standing or not entry.undoable:
                self._apply(entry, place)

    def _apply(self, entry: log.Entry, place: int) -> None:
        self._place = place
        if isinstance(entry, log.Undo | log.Redo):
            return
        if isinstance(entry, log.Edit | log.NewRound):
            for change in entry.changes if isinstance(entry, log.Edit) else (entry,):
                for file in self._change(change):
                    file.shaped_by.append(place)
            return
        if entry.id not in self._items:
            self._add(self.files[-1], len(self.files[-1].items), entry)
        elif not isinstance(self._items[entry.id], Entered):
            self._items[entry.id] = entry
        self._file_of[entry.id].shaped_by.append(place)

    def _add(self, file: RoundFile, position: int, item: Item) -> None:
        file.items.insert(position, item.id)
        self._items[item.id], self._file_of[item.id], self._added_at[item.id] = item, file, self._place

    def _start_round(self, change: log.NewRound) -> list[RoundFile]:
        old = self.files[-1] if change.first is None else self._file_of.get(change.first)
        if old is None:
            return []
        start = len(old.items) if change.first is None else old.items.index(change.first)
        new = RoundFile(change.id, old.items[start:])
        since = min((self._added_at[number] for number in new.items), default=len(self.entries))
        new.shaped_by = [place for place in old.shaped_by if place >= since]
        del old.items[start:]
        self._file_of.update(dict.fromkeys(new.items, new))
        self.files.insert(self.files.index(old) + 1, new)
        return [old, new]

    def _replace(self, number: int, card: Card | None) -> None:
        item = self._items[number]
        player = item.player if isinstance(item, Entered) else None
        self._items[number] = Entered(id=number, card=card, player=player, seen=arrival_of(item))

    def _change(self, change: log.Change) -> list[RoundFile]:
        """Returns the files that it touched: none if what it points at has been undone."""
        if isinstance(change, log.NewRound):
            return self._start_round(change)
        about_item = isinstance(change, log.Replace | log.Remove)
        file = self._file_of.get(change.item) if about_item else self.file(change.round)  # type: ignore[union-attr, arg-type]
        match change:
            case _ if file is None:
                return []
            case log.Replace():
                self._replace(change.item, change.card)
            case log.Remove():
                self._removed.add(change.item)
            case log.Insert():
                file = file if change.after is None else self._file_of.get(change.after, file)
                self._add(file, file.items.index(change.after) + 1 if change.after in file.items else 0, change.entered)
            case log.NothingAfter():
                file.nothing_after.append(change.item)
            case log.Lead():
                file.leader = change.player
            case log.Reply(claim=claim):
                outdated = (claim.topic, claim.subject) if not claim.denied else None
                file.claims = [*(old for old in file.claims if (old.topic, old.subject) != outdated), claim]
                file.unsure = file.unsure if claim.denied else None
            case log.Unsure():
                file.unsure = change.rivals
            case log.Discard():
                file.discarded = True
        return [file]
