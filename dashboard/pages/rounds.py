"""The correction view: any round of the open game, play by play."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from dashboard.dialogs import dialogs
from dashboard.dialogs.counting import open_count
from dashboard.dialogs.editor import open_editor, open_missing
from dashboard.dialogs.pad import open_pad
from dashboard.dialogs.problem_reports import report_button
from dashboard.dialogs.replay import Replay
from dashboard.runtime.markup import Html, div, join, panel, paragraph, select, span, tag
from dashboard.runtime.screen import Fields, Screen
from dashboard.widgets import cards, scores, sharing
from dashboard.widgets.edits import undo_and_redo
from engine.game import Game
from engine.round_facts import Shortage
from engine.verdict import Turn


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


def plays(screen: Screen, game_id: int | None, game: Game, place: int, edit: Callable[[Turn], None] | None) -> Html:
    verdict, setup = game.rounds[place], game.setup_of(place)

    def tile(number: int, turn: Turn) -> Html:
        who = tag("strong", "", f"{number}. " * (number > 0), cards.played_by(screen, setup, turn))
        slip = turn.slip and span("hint", screen.say(f"slip.{turn.slip}"), test="slip")
        words = span("words", who, span("hint", screen.say(f"origin.{turn.origin}")), slip, cards.outcome(screen, turn))
        parts = cards.face(turn.card), words, cards.picture(screen, game_id, turn.item, turn.sweep)
        if edit:
            return screen.button(parts, partial(edit, turn), "turn", data_origin=turn.origin, test="turn")
        return div("turn", parts, data_origin=turn.origin, test="turn")

    if game.hides_round(place + 1):
        return paragraph("hint", screen.say("slip.hidden"), test="hidden-round")
    if not verdict.turns:
        return paragraph("hint", screen.say("rounds.no_cards"))
    shortage = Shortage(verdict.cards_short, verdict.missing)
    short = bool(shortage.cards) and paragraph("hint", screen.shortage(shortage), test="short")
    return join(
        short, div("turns", (tile(number, turn) for number, turn in enumerate(verdict.turns, 1 - len(verdict.up))))
    )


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
            screen.button(say("pad.title"), partial(open_pad, screen, None), test="add-round"),
            screen.button(say("count.title"), partial(open_count, screen, None), test="add-counted"),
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
        screen.button(
            say("rounds.leader"), partial(dialogs.choose_leader, screen, game, round_id), test="change-leader"
        ),
        screen.button(say("pad.title"), partial(open_pad, screen, round_id), test="by-hand"),
        screen.button(say("count.title"), partial(open_count, screen, round_id), test="count-round"),
        screen.button(say("slip.short_deck"), partial(open_missing, screen, round_id), test="short-deck"),
        screen.button(
            say("rounds.restart"), partial(dialogs.restart_round, screen, round_id), "danger", test="restart"
        ),
    )
    listed = plays(screen, screen.shown.game_id, game, place, partial(open_editor, screen, game, round_id))
    in_sight = not game.hides_round(place + 1)
    detail = panel(
        say("board.round", number=place + 1),
        in_sight and scores.breakdown(screen, game, verdict),
        in_sight and Replay(screen, screen.shown.game_id, game, place).buttons(),
        report_button(screen, screen.shown.game_id, round_id),
    )
    main = panel(
        say("rounds.plays"),
        tools,
        div("row", undoing),
        in_sight and paragraph("hint", say("board.tap_to_fix")),
        listed,
        classes="lead",
    )
    return div(
        "columns",
        div(
            "stack",
            totals,
            detail,
            _next_round(screen, game),
            not game.last_round_is_hidden and sharing.downloads(screen, screen.shown.game_id, game),
        ),
        main,
    )
