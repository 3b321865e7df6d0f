"""What the log holds. These are stored by class and field name, so a name never changes and a new field has a default.

A change points at an item or a round by its id, never by position, so it survives a re-reading of the round.
"""

from __future__ import annotations

from dataclasses import dataclass

from engine.cards import Card
from engine.evidence import Evidence
from engine.round_facts import Claim, Entered
from engine.verdict import Answer


@dataclass(frozen=True, kw_only=True)
class NewRound:
    """Round `id` starts at the item `first`, or after all items so far."""

    id: int
    first: int | None = None


@dataclass(frozen=True, kw_only=True)
class Insert:
    round: int
    after: int | None
    entered: Entered


@dataclass(frozen=True, kw_only=True)
class Replace:
    item: int
    card: Card | None


@dataclass(frozen=True, kw_only=True)
class Remove:
    item: int


@dataclass(frozen=True, kw_only=True)
class NothingAfter:
    """No unseen play follows this item, or the start of the round."""

    round: int
    item: int | None


@dataclass(frozen=True, kw_only=True)
class Lead:
    round: int
    player: int


@dataclass(frozen=True, kw_only=True)
class Reply:
    round: int
    claim: Claim


@dataclass(frozen=True, kw_only=True)
class Unsure:
    """The round came from a record that left these other scores open; none means any."""

    round: int
    rivals: tuple[Answer, ...]


@dataclass(frozen=True, kw_only=True)
class Discard:
    round: int


Change = NewRound | Insert | Replace | Remove | NothingAfter | Lead | Reply | Unsure | Discard


@dataclass(frozen=True, kw_only=True)
class Edit:
    """What one action by a person changed. It is undone as a whole."""

    id: int
    changes: tuple[Change, ...]
    undoable: bool = True


@dataclass(frozen=True, kw_only=True)
class Undo:
    edit: int


@dataclass(frozen=True, kw_only=True)
class Redo:
    edit: int


Entry = Evidence | NewRound | Edit | Undo | Redo
