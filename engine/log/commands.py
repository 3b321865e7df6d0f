"""What a person can ask for. `round` is an id from `Standing.round_ids`; a `Turn` is one that they were shown."""

from __future__ import annotations

from dataclasses import dataclass

from engine.cards import Card
from engine.heap_count import HeapCount
from engine.pad import Tally
from engine.possible import Flaw
from engine.round_facts import Shortage
from engine.rules import Bluff, Rules, Taking
from engine.verdict import Answer, Question, Turn


@dataclass(frozen=True)
class AddCard:
    """The next card on the table; after a finished round it starts the next. None is a card that nobody saw.

    With a `bluff`, it was laid face down on a lone card.
    """

    card: Card | None
    bluff: Bluff = Bluff.NONE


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
    bluff: Bluff = Bluff.NONE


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
class SetBluff:
    """What came of this turn as a bluff; `Bluff.NONE` says that it was played face up."""

    round: int
    turn: Turn
    bluff: Bluff


@dataclass(frozen=True)
class SetPlayer:
    """Who really played this card."""

    round: int
    turn: Turn
    player: int


@dataclass(frozen=True)
class SetTaker:
    """Who took the pile after this card, whatever the rules say. None is nobody."""

    round: int
    turn: Turn
    taking: Taking | None


@dataclass(frozen=True)
class SetShortage:
    """What the deck lacked in this round."""

    round: int
    shortage: Shortage


@dataclass(frozen=True)
class SetLeader:
    """With no `round`, for the one that is about to start. Later rounds keep their leaders, unless `onward`."""

    round: int | None
    player: int
    onward: bool = False


@dataclass(frozen=True)
class EndRound:
    """The round is over, however many plays were seen."""

    round: int


@dataclass(frozen=True)
class CountHeap:
    """It replaces an earlier count of that side. With no `round`, add one that nobody followed.

    With `take`, other sides' counts that clash with it are withdrawn.
    """

    round: int | None
    count: HeapCount
    take: bool = False


@dataclass(frozen=True)
class FillPad:
    """A tally for each side, and the cards that the deck lacks. With no `round`, add one that nobody followed."""

    round: int | None
    tallies: tuple[Tally, ...]
    missing: tuple[Card, ...] = ()


@dataclass(frozen=True)
class ScoreByHand:
    """With no `round`, add one that nobody followed."""

    round: int | None
    points: Answer


@dataclass(frozen=True)
class DiscardRound:
    """If it is the latest, the same player leads again. Later rounds keep their leaders and scores.

    After a `misdeal` they do not: the cards were dealt again, so the round that followed had this one's leader.
    """

    round: int
    misdeal: bool = False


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
class RenamePlayer:
    """The same person under another name, in every round. `unnamed` names the seats of a game that has no names."""

    player: int
    name: str
    unnamed: tuple[str, ...] = ()


@dataclass(frozen=True)
class TakeOver:
    """Somebody else has this seat from the next round in which no card has been played.

    With `whole_round`, they have had it since the round being played began.
    """

    player: int
    name: str
    unnamed: tuple[str, ...] = ()
    whole_round: bool = False


@dataclass(frozen=True)
class SwapSeats:
    """From the same round as a `TakeOver`. With `throughout`, the two names were in the wrong seats."""

    player: int
    other: int
    throughout: bool = False
    unnamed: tuple[str, ...] = ()
    whole_round: bool = False


@dataclass(frozen=True)
class ChangeRules:
    """Whatever differs from today's rules holds from the round being played, or else the next; with `rescore`, for all.

    Finished rounds that were scored by hand keep their scores.
    A new target never undoes a round: it is first tried on the totals that the latest round leaves.
    """

    rules: Rules
    rescore: bool = False


@dataclass(frozen=True)
class Adjust:
    """A penalty, with negative `points`, or an agreed adjustment."""

    side: int
    points: int
    reason: str = ""


@dataclass(frozen=True)
class UndoLast:
    pass


@dataclass(frozen=True)
class RedoLast:
    pass


CardCommand = ReplaceCard | InsertCard | RemoveCard | SwapCards | SetBluff | SetPlayer | SetTaker
ScoringCommand = CountHeap | FillPad | ScoreByHand
Response = AnswerQuestion | NoneOfThese | DontKnow
RoundCommand = AddCard | CardCommand | SetLeader | SetShortage | EndRound | ScoringCommand | DiscardRound | Response
GameCommand = RenamePlayer | TakeOver | SwapSeats | ChangeRules | Adjust
Command = RoundCommand | GameCommand | UndoLast | RedoLast


class Refused(ValueError):
    """The command changed nothing."""


class CardInUse(Refused):
    def __init__(self, turn: Turn) -> None:
        super().__init__(f"{turn.card} has already been played in this round")
        self.turn = turn


class Outdated(Refused):
    """What the command points at has changed since it was shown."""


class Impossible(Refused):
    """The rules allow no such thing: a 49th play, four turned jacks, a score below zero, an empty name.

    A screen shows the phrase `impossible.<reason>`, filled in with the `values`.
    """

    def __init__(self, reason: str, **values: object) -> None:
        details = ", ".join(f"{name}: {value}" for name, value in values.items())
        words = reason.replace("_", " ")
        super().__init__(f"{words} ({details})" if details else words)
        self.reason = reason
        self.values = values


class CountsClash(Impossible):
    """The counts of these `sides` cannot stand beside the new one. With `same_heap`, they are of the same cards."""

    def __init__(self, sides: tuple[int, ...], same_heap: bool) -> None:
        super().__init__(Flaw.CARDS_DO_NOT_ADD_UP)
        self.sides = sides
        self.same_heap = same_heap
