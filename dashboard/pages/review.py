"""A saved game, to look through and to download."""

from __future__ import annotations

from functools import partial

from dashboard import chart, scores
from dashboard.markup import Html, div, panel, paragraph
from dashboard.pages import rounds
from dashboard.screen import Page, Screen


def draw(screen: Screen) -> Html:
    say = screen.say
    try:
        game = screen.table.saved_game(screen.reviewed_game)
    except LookupError:
        return panel(say("history.gone"), screen.button(say("menu.history"), partial(screen.go, Page.HISTORY)))
    won = game.winner is not None and paragraph("", f"{say('board.won')} {screen.side_name(game.setup, game.winner)}")
    doubt = game.provisional and scores.provisional_badge(screen)
    totals = panel(
        say("history.chart"), won, doubt, chart.draw(screen, game), scores.by_round(screen, game, len(game.rounds))
    )
    if game.rounds:
        verdict = game.rounds[rounds.chosen_round(screen, game) - 1]
        listed = rounds.plays(screen, screen.reviewed_game, game, verdict, None)
        switch = div("row", rounds.round_switch(screen, game))
        detail = panel(say("rounds.plays"), switch, scores.breakdown(screen, game, verdict), listed)
    else:
        detail = panel(say("rounds.plays"), paragraph("hint", say("rounds.no_cards")))
    return div("columns", div("stack", totals, rounds.downloads(screen, screen.reviewed_game)), detail)
