"""The list of what people have changed in a game."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from engine.game import Game
from engine.log import commands as ask
from engine.log import entries as log
from engine.log.deeds import Act, Deed
from engine.log.ledger import Ledger
from engine.rules import Bluff
from engine.verdict import Topic


class Step(StrEnum):
    DONE = "done"
    UNDONE = "undone"
    REDONE = "redone"


@dataclass(frozen=True, kw_only=True)
class Action:
    """A deed, or the undoing or redoing of one. `stands` says whether the deed is in force now.

    `at` is in seconds since the epoch, and 0 if unknown.
    """

    deed: Deed
    step: Step
    at: float
    screen: str
    stands: bool


def deed_of(edit: log.Edit) -> Deed:
    return edit.deed or Deed(act=Act.CORRECTION)


def next_deed(ledger: Ledger, edits: Sequence[int]) -> Deed | None:
    """What Undo or Redo would do, given the ledger's `undoable` or `redoable`."""
    return deed_of(ledger.edits[edits[-1]]) if edits else None


def actions(ledger: Ledger) -> list[Action]:
    """Oldest first."""
    standing, listed = set(ledger.undoable), []
    for entry in ledger.entries:
        if isinstance(entry, log.Undo | log.Redo):
            edit, step = ledger.edits[entry.edit], Step.UNDONE if isinstance(entry, log.Undo) else Step.REDONE
        elif isinstance(entry, log.Edit) and entry.undoable:
            edit, step = entry, Step.DONE
        else:
            continue
        stands = edit.id in standing
        listed.append(Action(deed=deed_of(edit), step=step, at=entry.at, screen=entry.screen, stands=stands))
    return listed


def describe_round_command(command: ask.RoundCommand, game: Game, number: int) -> Deed:
    """The deed of a command about the round with this number, which may be a new one."""
    setup = game.setup_of(number - 1) if number <= len(game.rounds) else game.setup
    match command:
        case ask.AddCard():
            return Deed(act=Act.ADD_CARD, round=number, card=command.card, bluff=command.bluff)
        case ask.ReplaceCard():
            return Deed(act=Act.REPLACE_CARD, round=number, card=command.card, other_card=command.turn.card)
        case ask.InsertCard():
            return Deed(act=Act.INSERT_CARD, round=number, card=command.card)
        case ask.RemoveCard():
            return Deed(act=Act.REMOVE_CARD, round=number, card=command.turn.card)
        case ask.SwapCards():
            return Deed(act=Act.SWAP_CARDS, round=number, card=command.turn.card, other_card=command.other.card)
        case ask.SetBluff():
            return Deed(act=Act.BLUFF, round=number, bluff=command.bluff)
        case ask.SetLeader():
            return Deed(act=Act.LEADER, round=number, setup=setup, player=command.player)
        case ask.EndRound():
            return Deed(act=Act.END_ROUND, round=number)
        case ask.CountHeap(count=count):
            size = len(count.cards) if count.size is None else count.size
            return Deed(act=Act.COUNT, round=number, setup=setup, side=count.side, amount=size)
        case ask.FillPad():
            return Deed(act=Act.PAD, round=number, points=tuple(t.points(setup.rules) for t in command.tallies))
        case ask.ScoreByHand():
            return Deed(act=Act.SCORE, round=number, points=tuple(command.points))
        case ask.DiscardRound():
            return Deed(act=Act.DISCARD, round=number)
        case ask.AnswerQuestion() if command.question.topic is Topic.BLUFF:
            return Deed(act=Act.BLUFF, round=number, bluff=Bluff(command.answer[0]))
        case ask.AnswerQuestion():
            return Deed(act=Act.ANSWER, round=number, topic=command.question.topic)
        case ask.NoneOfThese() | ask.DontKnow():
            return Deed(act=Act.NO_ANSWER, round=number, topic=command.question.topic)
