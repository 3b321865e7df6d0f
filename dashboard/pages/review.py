"""A saved game, to look through and to download."""

from __future__ import annotations

from functools import lru_cache, partial

from dashboard.dialogs.replay import Replay
from dashboard.pages import rounds
from dashboard.runtime.markup import Html, div, panel, paragraph
from dashboard.runtime.screen import Page, Screen
from dashboard.widgets import chart, edits, scores, sharing
from engine.game import Game
from engine.log.history import Action
from pisti.server.visitor import Visitor


@lru_cache(maxsize=2)
def _stored(visitor: Visitor, game_id: int, _updated: float | None) -> tuple[Game, list[Action]]:
    """A long game takes seconds to load, and the page is drawn again for each card that is played in another."""
    return visitor.saved_game(game_id), visitor.changes(game_id)


def _reviewed(screen: Screen) -> tuple[Game, list[Action]]:
    """Raises LookupError."""
    visitor = screen.visitor
    game_id = screen.reviewed_game
    if game_id == screen.shown.game_id:
        return visitor.saved_game(game_id), visitor.changes(game_id)
    return _stored(
        visitor, game_id, next((saved.updated for saved in visitor.saved_games() if saved.id == game_id), None)
    )


def draw(screen: Screen) -> Html:
    say, game_id = screen.say, screen.reviewed_game
    try:
        game, actions = _reviewed(screen)
    except LookupError:
        screen.open(None)
        return panel(
            say("history.gone"), screen.button(say("menu.history"), partial(screen.go, Page.HISTORY)), test="gone"
        )
    won = game.winner is not None and paragraph("", f"{say('board.won')} {screen.side_name(game.setup, game.winner)}")
    doubt = game.provisional and scores.provisional_badge(screen)
    running = not game.last_round_is_hidden
    totals = panel(
        say("history.chart"),
        won,
        doubt,
        running and chart.draw(screen, game),
        scores.by_round(screen, game, len(game.rounds)),
    )
    if game.rounds:
        place = rounds.chosen_round(screen, game) - 1
        in_sight = not game.hides_round(place + 1)
        detail = panel(
            say("rounds.plays"),
            div("row", rounds.round_switch(screen, game), in_sight and Replay(screen, game_id, game, place).buttons()),
            in_sight and scores.breakdown(screen, game, game.rounds[place]),
            rounds.plays(screen, game_id, game, place, None),
        )
    else:
        detail = panel(say("rounds.plays"), paragraph("hint", say("rounds.no_cards")))
    changes = edits.list_of_changes(screen, actions, with_undo=False)
    # A game that was left in a hidden round can still be taken away.
    downloads = (running or game_id != screen.shown.game_id) and sharing.downloads(screen, game_id, game)
    return div("columns", div("stack", downloads, totals, changes), detail)
