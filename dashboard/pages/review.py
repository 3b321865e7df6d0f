"""A saved game, to look through and to download."""

from __future__ import annotations

from functools import partial

from dashboard import chart, deeds, scores, sharing
from dashboard.markup import Html, div, panel, paragraph
from dashboard.pages import rounds
from dashboard.replay import Replay
from dashboard.screen import Page, Screen


def draw(screen: Screen) -> Html:
    say, game_id = screen.say, screen.reviewed_game
    try:
        game, changes = screen.table.saved_game(game_id), deeds.list_of_changes(screen, game_id, with_undo=False)
    except LookupError:
        screen.open(None)
        return panel(
            say("history.gone"), screen.button(say("menu.history"), partial(screen.go, Page.HISTORY)), test="gone"
        )
    won = game.winner is not None and paragraph("", f"{say('board.won')} {screen.side_name(game.setup, game.winner)}")
    doubt = game.provisional and scores.provisional_badge(screen)
    totals = panel(
        say("history.chart"), won, doubt, chart.draw(screen, game), scores.by_round(screen, game, len(game.rounds))
    )
    if game.rounds:
        place = rounds.chosen_round(screen, game) - 1
        detail = panel(
            say("rounds.plays"),
            div("row", rounds.round_switch(screen, game), Replay(screen, game_id, game, place).buttons()),
            scores.breakdown(screen, game, game.rounds[place]),
            rounds.plays(screen, game_id, game, place, None),
        )
    else:
        detail = panel(say("rounds.plays"), paragraph("hint", say("rounds.no_cards")))
    return div("columns", div("stack", sharing.downloads(screen, game_id, game), totals, changes), detail)
