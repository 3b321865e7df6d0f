"""The score for a screen across the room: large, and with nothing to press."""

from __future__ import annotations

from dashboard.pages import board
from dashboard.runtime.markup import Html, div, fitted, heading, join, panel, paragraph
from dashboard.runtime.screen import Screen
from dashboard.widgets import cards, scores, standings
from engine.game import Game

_LAST_PLAYS = 4


def news(screen: Screen, game: Game, with_cards: bool = True) -> Html:
    """Whose turn it is, or who has won."""
    if game.winner is not None:
        name = screen.side_name(game.setup, game.winner)
        return div("whose", heading("", fitted("", f"{screen.say('board.won')} {name}", test="winner")))
    shown = game.in_round and with_cards and not game.setup.rules.hide_cards
    turns = game.rounds[-1].turns[-_LAST_PLAYS:] if shown else ()
    return join(board.whose_turn(screen, game), div("fresh", (cards.face(turn.card) for turn in turns), test="fresh"))


def draw(screen: Screen) -> Html:
    hint, tally = paragraph("hint way-out", screen.say("tv.hint")), standings.tonight(screen)
    if not (game := screen.shown.game):
        return join(div("idle", heading("", screen.say("tv.waiting"), test="waiting")), tally, hint)
    return join(scores.sides(screen, game), div("now", news(screen, game)), tally, hint)


def draw_for_watcher(screen: Screen) -> Html:
    """The scoreboard of a phone that may only watch."""
    if not (game := screen.shown.game):
        return panel(screen.say("tv.waiting"), standings.tonight(screen), classes="solo", test="waiting")
    by_round = panel(
        screen.say("history.chart"),
        scores.by_round(screen, game, len(game.rounds)),
    )
    return div("stack onlooking", scores.sides(screen, game), div("now", news(screen, game)), by_round)
