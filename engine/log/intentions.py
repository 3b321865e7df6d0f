"""What a command is meant to do, and which parts of the game it bears on, apart from the screen that gave it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from engine.log import commands as ask
from engine.log.basis import changed_rules
from engine.rules import Rules
from engine.verdict import Turn

# A path from the whole game down to a part of it. It takes in every longer path that starts with it.
Part = tuple[Hashable, ...]
WHOLE_GAME: Part = ()


@dataclass(frozen=True)
class Intention:
    """Two commands with the same `effect` are one wish, given twice. `changes` are the parts that it alters.

    `also_rests_on` are other parts that must be as they were shown.
    """

    effect: object
    changes: tuple[Part, ...]
    also_rests_on: tuple[Part, ...] = ()

    def is_upset_by(self, changed: Iterable[Part]) -> bool:
        own = (*self.changes, *self.also_rests_on)
        return any(_overlap(part, other) for other in changed for part in own)


def _overlap(part: Part, other: Part) -> bool:
    shared = min(len(part), len(other))
    return part[:shared] == other[:shared]


def _name_of(turn: Turn | None) -> Hashable:
    """A deduced turn has no item, and is known by the one before it."""
    if turn is None:
        return None
    return (turn.after, turn.player) if turn.item is None else turn.item


def _of_cards(command: ask.CardCommand, in_round: Part) -> Intention:
    turns: tuple[Turn | None, ...]
    effect: Hashable = None
    kind = "card"
    match command:
        case ask.InsertCard():
            turns = (command.after,)
            effect = command.card
            kind = "gap"
        case ask.SwapCards():
            turns = (command.turn, command.other)
        case ask.ReplaceCard():
            turns = (command.turn,)
            effect = command.card
        case ask.SetBluff():
            turns = (command.turn,)
            effect = command.bluff
        case ask.SetPlayer():
            turns = (command.turn,)
            effect = command.player
        case ask.SetTaker():
            turns = (command.turn,)
            effect = command.taking
        case ask.RemoveCard():
            turns = (command.turn,)
    parts = tuple((*in_round, "cards", kind, _name_of(turn)) for turn in turns)
    # Any other correction to the round may move a deduced turn.
    deduced = any(turn and turn.item is None for turn in turns)
    rests_on = ((*in_round, "cards"), (*in_round, "leader")) if deduced else ()
    return Intention((type(command), frozenset(parts), effect), parts, rests_on)


def _of_round(command: ask.RoundCommand, round_id: int | None) -> Intention:
    def about(part: Part, *detail: Hashable) -> Intention:
        return Intention((type(command), part, *detail), (part,))

    in_round: Part = ("round", round_id)
    match command:
        case ask.AddCard():
            return about((*in_round, "next card"), command.card, command.bluff)
        case ask.SetLeader():
            return about((*in_round, "leader"), command.player, command.onward)
        case ask.SetShortage():
            return about((*in_round, "deck"), command.shortage)
        case ask.EndRound():
            # Outside the round's own part, so that it upsets nobody who is scoring that round.
            return about(("end of round", round_id))
        case ask.CountHeap(count=count):
            return about((*in_round, "heap", count.side), frozenset(count.cards), count.size)
        case ask.FillPad():
            return about(in_round, command.tallies, command.missing)
        case ask.ScoreByHand():
            return about(in_round, command.points)
        case ask.DiscardRound():
            return about(in_round)
        case ask.AnswerQuestion(question=question):
            return about((*in_round, "question", question.topic, question.subject), command.answer)
        case ask.NoneOfThese(question=question) | ask.DontKnow(question=question):
            return about((*in_round, "question", question.topic, question.subject))
    return _of_cards(command, in_round)


def _of_game(command: ask.GameCommand, shown: Rules) -> Intention:
    def about(parts: tuple[Part, ...], *detail: Hashable) -> Intention:
        return Intention((type(command), frozenset(parts), *detail), parts)

    match command:
        case ask.RenamePlayer():
            return about((("name", command.player),), command.name.strip())
        case ask.TakeOver():
            return about(
                (("name", command.player), ("seat", command.player)), command.name.strip(), command.whole_round
            )
        case ask.SwapSeats():
            return about((("seat", command.player), ("seat", command.other)), command.throughout, command.whole_round)
        case ask.Adjust():
            return about((("total", command.side),), command.points, command.reason.strip())
    changed = changed_rules(command, shown)
    parts = tuple(("rules", rule) for rule in changed) or (("rules",),)
    return about(parts, frozenset(changed.items()), command.rescore)


def intention_of(command: ask.Command, shown: Rules, round_id: int | None) -> Intention:
    """`shown` are the rules that its screen showed, and `round_id` the round that it means. It is not Undo or Redo.

    Two intentions can be compared only if their commands are for the same seating.
    """
    if isinstance(command, ask.GameCommand):
        return _of_game(command, shown)
    assert isinstance(command, ask.RoundCommand)
    return _of_round(command, round_id)
