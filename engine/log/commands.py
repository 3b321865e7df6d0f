"""What a person can ask for. `round` is an id from `Standing.round_ids`; a `Turn` is one that they were shown."""

from __future__ import annotations

from dataclasses import dataclass

from engine.cards import Card
from engine.verdict import Answer, Question, Turn


@dataclass(frozen=True)
class AddCard:
    """The next card on the table; after a finished round it starts the next. None is a card that nobody saw."""

    card: Card | None


@dataclass(frozen=True)
class ReplaceCard:
    """With `take`, a card that another turn holds is taken from it, and that turn becomes unknown."""

    round: int
    turn: Turn
    card: Card | None
    take: bool = False


@dataclass(frozen=True)
class InsertCard:
    """`after` is None for the very start of the round."""

    round: int
    after: Turn | None
    card: Card | None
    take: bool = False


@dataclass(frozen=True)
class RemoveCard:
    round: int
    turn: Turn


@dataclass(frozen=True)
class SwapCards:
    """Exchange the cards of two turns; for neighbours, that reorders them."""

    round: int
    turn: Turn
    other: Turn


@dataclass(frozen=True)
class SetLeader:
    """With no `round`, for the one that is about to start."""

    round: int | None
    player: int


@dataclass(frozen=True)
class ScoreByHand:
    """With no `round`, add one that nobody followed."""

    round: int | None
    points: Answer


@dataclass(frozen=True)
class DiscardRound:
    """For a misdeal or a fresh start. The same player leads again."""

    round: int


@dataclass(frozen=True)
class AnswerQuestion:
    round: int
    question: Question
    answer: Answer


@dataclass(frozen=True)
class NoneOfThese:
    round: int
    question: Question


@dataclass(frozen=True)
class DontKnow:
    round: int
    question: Question


@dataclass(frozen=True)
class UndoLast:
    pass


@dataclass(frozen=True)
class RedoLast:
    pass


CardCommand = ReplaceCard | InsertCard | RemoveCard | SwapCards
Response = AnswerQuestion | NoneOfThese | DontKnow
Command = AddCard | CardCommand | SetLeader | ScoreByHand | DiscardRound | Response | UndoLast | RedoLast


class Refused(ValueError):
    """The command changed nothing."""


class CardInUse(Refused):
    def __init__(self, turn: Turn) -> None:
        super().__init__(f"{turn.card} has already been played in this round")
        self.turn = turn


class Outdated(Refused):
    """What the command points at has changed since it was shown."""


class Impossible(Refused):
    """The rules allow no such round: a 49th play, four turned jacks, a score below zero."""
