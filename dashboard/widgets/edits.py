"""What a person changed, in words: for Undo and Redo, and for the list of changes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import groupby

from dashboard.runtime.markup import Html, div, join, panel, paragraph, span, tag
from dashboard.runtime.screen import Screen
from dashboard.widgets import house_rules
from engine.cards import Card
from engine.log.commands import RedoLast, UndoLast
from engine.log.history import Action, Step
from engine.log.summaries import EditKind, EditSummary

_CHANGES_LISTED = 200


def describe(screen: Screen, summary: EditSummary) -> str:
    game = screen.shown.game
    with_cards = not (game and game.hides_round(summary.round))

    def card(shown: Card | None) -> str:
        return shown.pretty if shown and with_cards else "?"

    def name(player: int | None) -> str:
        return screen.player_name(summary.setup, player) if summary.setup and player is not None else ""

    say = screen.say
    rules = (
        f"{say(f'rule.{change.rule}')}: {house_rules.value_name(screen, change.rule, change.value)}"
        for change in summary.rules
    )
    text = say(
        f"deed.{summary.kind}",
        card=card(summary.card),
        other_card=card(summary.other_card),
        player=name(summary.player),
        other_player=name(summary.other_player),
        side=screen.side_name(summary.setup, summary.side) if summary.setup and summary.side is not None else "",
        name=summary.name,
        points=" – ".join(map(str, summary.points)),
        amount=summary.amount,
        rules=", ".join(rules),
    )
    remarks = (
        (summary.bluff or summary.kind is EditKind.BLUFF) and say(f"deed.bluff_{summary.bluff.name.lower()}"),
        summary.throughout and say("deed.throughout"),
        summary.reason,
    )
    return text + "".join(f" ({remark})" for remark in remarks if remark)


def describe_action(screen: Screen, action: Action) -> str:
    what = describe(screen, action.summary)
    return what if action.step is Step.DONE else screen.say(f"deed.{action.step}", what=what)


def undo_and_redo(screen: Screen) -> Html:
    """The two buttons, each with what it will do."""

    def button(label: str, command: UndoLast | RedoLast, summary: EditSummary | None, test: str) -> Html:
        what = describe(screen, summary) if summary else None
        parts = span("", label), what and tag("small", "", what)
        return screen.command_button(parts, command, "undoing", disabled=not summary, title=what, test=test)

    return join(
        button(screen.say("edit.undo"), UndoLast(), screen.shown.undo, "undo"),
        button(screen.say("edit.redo"), RedoLast(), screen.shown.redo, "redo"),
    )


def _run_of(numbered: tuple[int, Action]) -> object:
    """Equal for cards tapped in one after another, which would otherwise fill the list."""
    place, action = numbered
    tapped_in = action.summary.kind is EditKind.ADD_CARD and action.step is Step.DONE and not action.summary.bluff
    return (action.summary.round, action.screen, action.stands) if tapped_in else place


def _entry(screen: Screen, run: list[Action]) -> Html:
    action = run[-1]
    say = screen.say
    what = say("deed.cards_added", count=len(run)) if len(run) > 1 else describe_action(screen, action)
    facts = (
        action.summary.round and not action.summary.throughout and say("board.round", number=action.summary.round),
        action.at and screen.date(action.at),
        screen.screen_name(action.screen),
    )
    taken_back = action.step is not Step.UNDONE and not action.stands
    when = span("hint", " · ".join(fact for fact in facts if fact))
    return tag("li", "taken-back" * taken_back, span("what", what), when, test="change")


def list_of_changes(screen: Screen, actions: Sequence[Action], with_undo: bool) -> Html:
    """The latest first."""
    runs = [[action for _, action in run] for _, run in groupby(enumerate(actions), _run_of)]
    entries = list(map(partial(_entry, screen), reversed(runs[-_CHANGES_LISTED:])))
    older = len(runs) - len(entries)
    return panel(
        screen.say("change.list"),
        with_undo and div("row", undo_and_redo(screen)),
        tag("ol", "changes", entries) if entries else paragraph("hint", screen.say("change.none")),
        older > 0 and paragraph("hint", screen.say("change.older", count=older)),
        test="changes",
    )
