"""The correction view: any round of the open game, play by play."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from dashboard import cards, dialogs, scores
from dashboard.editor import open_editor
from dashboard.markup import Html, div, join, panel, paragraph, select, span, tag
from dashboard.screen import Fields, Screen
from engine.game import Game
from engine.log.commands import RedoLast, UndoLast
from engine.verdict import Turn, Verdict


def undo_and_redo(screen: Screen) -> Html:
    return join(
        screen.command_button(screen.say("edit.undo"), UndoLast(), disabled=not screen.shown.can_undo, test="undo"),
        screen.command_button(screen.say("edit.redo"), RedoLast(), disabled=not screen.shown.can_redo, test="redo"),
    )


def chosen_round(screen: Screen, game: Game) -> int:
    """Its number. Once shown it stays, so that a new round does not pull the page from under a finger."""
    screen.round_number = max(1, min(screen.round_number or len(game.rounds), len(game.rounds)))
    return screen.round_number


def round_switch(screen: Screen, game: Game) -> Html:
    def switch(fields: Fields) -> None:
        screen.round_number = int(fields["round"])

    options = (
        (
            number,
            screen.say("board.round", number=number) + f" · {screen.say('board.provisional')}" * verdict.provisional,
        )
        for number, verdict in enumerate(game.rounds, 1)
    )
    label, chosen = screen.say("rounds.choose"), chosen_round(screen, game)
    return select("round", options, chosen, aria_label=label, data_change=screen.action(switch), test="round")


def plays(
    screen: Screen, game_id: int | None, game: Game, verdict: Verdict, edit: Callable[[Turn], None] | None
) -> Html:
    def tile(number: int, turn: Turn) -> Html:
        who = tag("strong", "", f"{number}. " * (number > 0), cards.played_by(screen, game.setup, turn))
        words = span("words", who, span("hint", screen.say(f"origin.{turn.origin}")), cards.outcome(screen, turn))
        parts = cards.face(turn.card), words, cards.picture(screen, game_id, turn.item, turn.sweep)
        if edit:
            return screen.button(parts, partial(edit, turn), "turn", data_origin=turn.origin, test="turn")
        return div("turn", parts, data_origin=turn.origin, test="turn")

    if not verdict.turns:
        return paragraph("hint", screen.say("rounds.no_cards"))
    return div("turns", (tile(number, turn) for number, turn in enumerate(verdict.turns, 1 - len(verdict.up))))


def downloads(screen: Screen, game_id: int | None) -> Html:
    kinds = {"pisti": screen.say("history.as_record"), "csv": screen.say("history.as_sheet"), "json": "JSON"}
    links = (
        tag("a", "button", label, href=f"/games/{game_id}.{kind}", download=True, test=f"export-{kind}")
        for kind, label in kinds.items()
    )
    return panel(screen.say("history.download"), div("row", links))


def _next_round(screen: Screen, game: Game) -> Html | None:
    if game.winner is not None or (game.rounds and not game.rounds[-1].complete):
        return None
    say = screen.say
    return panel(
        say("rounds.next"),
        paragraph("hint", say("board.leads", name=screen.player_name(game.setup, game.leader))),
        div(
            "row",
            screen.button(
                say("rounds.next_leader"), partial(dialogs.choose_leader, screen, game, None), test="next-leader"
            ),
            screen.button(say("rounds.by_hand"), partial(dialogs.score_by_hand, screen, game, None), test="add-round"),
        ),
    )


def draw(screen: Screen) -> Html:
    game, say = screen.shown.game, screen.say
    assert game
    totals = panel(say("menu.score"), scores.by_round(screen, game, len(game.rounds)))
    undoing = undo_and_redo(screen)
    if not game.rounds:
        nothing = panel(say("rounds.plays"), div("row", undoing), paragraph("hint", say("rounds.no_cards")))
        return div("columns", div("stack", totals, _next_round(screen, game)), nothing)
    place = chosen_round(screen, game) - 1
    verdict, round_id = game.rounds[place], screen.shown.round_ids[place]
    tools = div(
        "row",
        round_switch(screen, game),
        undoing,
        screen.button(
            say("rounds.leader"), partial(dialogs.choose_leader, screen, game, round_id), test="change-leader"
        ),
        screen.button(say("rounds.by_hand"), partial(dialogs.score_by_hand, screen, game, round_id), test="by-hand"),
        screen.button(
            say("rounds.restart"), partial(dialogs.restart_round, screen, round_id), "danger", test="restart"
        ),
    )
    listed = plays(screen, screen.shown.game_id, game, verdict, partial(open_editor, screen, game, round_id))
    detail = panel(say("board.round", number=place + 1), scores.breakdown(screen, game, verdict))
    main = panel(say("rounds.plays"), tools, paragraph("hint", say("board.tap_to_fix")), listed, classes="lead")
    return div(
        "columns",
        div("stack", totals, detail, _next_round(screen, game), downloads(screen, screen.shown.game_id)),
        main,
    )
