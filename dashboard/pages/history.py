"""Saved games, and how each player has done in them."""

from __future__ import annotations

import base64
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from dashboard import dialogs, scores
from dashboard.markup import Html, div, grid, panel, paragraph, span, tag
from dashboard.screen import Fields, Page, Screen
from engine.game import Setup
from engine.record import RecordError
from engine.record.syntax import MAX_RECORD_BYTES
from pisti.store import SavedGame

_GAMES_LISTED = 10
_PLAYERS_LISTED = 20


def rematch(screen: Screen, setup: Setup) -> None:
    """The same players and rules, with the deal moved on."""
    screen.app.cameras.start_game(replace(setup, leader=(setup.leader + 1) % setup.rules.players))
    screen.go(Page.BOARD)


def _resume(screen: Screen, game_id: int) -> None:
    if game_id != screen.table.snapshot().game_id:
        try:
            screen.table.resume(game_id, camera=screen.is_host)
        except LookupError:
            screen.notify("history.gone")
            return
        if not screen.is_host:
            # A guest must not switch on a camera that the host has since left.
            screen.table.use_source(screen.app.cameras.camera)
    screen.go(Page.BOARD)


def _review(screen: Screen, game_id: int) -> None:
    screen.go(Page.REVIEW)
    screen.reviewed_game = game_id


def _import(screen: Screen, fields: Fields) -> None:
    try:
        _review(screen, screen.table.import_record(base64.b64decode(fields["file"])))
    except RecordError as error:
        dialogs.tell(screen, screen.say("history.not_imported"), str(error))


def _game(screen: Screen, saved: SavedGame) -> Html:
    summary, say = saved.summary, screen.say
    results = (
        div(
            f"result side{side} {'winner' * (side == summary.winner)}",
            span("name", screen.side_name(saved.setup, side)),
            scores.number(total, summary.provisional, "saved-total"),
        )
        for side, total in enumerate(summary.totals)
    )
    state = say("history.unfinished") if summary.winner is None else say("history.finished")
    state = say("history.open") if saved.id == screen.shown.game_id else state
    date = time.strftime(say("history.date"), time.localtime(saved.started))
    facts = span("hint", f"{date} · {say('history.rounds', count=summary.rounds)}"), span("badge", state)
    delete = partial(screen.table.delete_game, saved.id)
    buttons = (
        screen.button(
            say("history.resume") if summary.winner is None else say("history.reopen"),
            partial(_resume, screen, saved.id),
            "primary" * (summary.winner is None),
            test="resume",
        ),
        screen.button(say("history.review"), partial(_review, screen, saved.id), test="review"),
        screen.button(say("history.rematch"), partial(rematch, screen, saved.setup), test="rematch"),
        screen.button(
            say("history.delete"),
            partial(dialogs.confirm, screen, say("history.delete_sure"), say("history.delete"), delete),
            "danger",
            test="delete",
        ),
    )
    top = div("row facts", facts, summary.provisional and scores.provisional_badge(screen))
    return div("saved", top, div("results", results), div("row", buttons), id=f"game-{saved.id}", test="saved-game")


def _players(screen: Screen, games: Sequence[SavedGame]) -> Html:
    played, wins, pistis = Counter[str](), Counter[str](), Counter[str]()
    for saved in games:
        for player, name in enumerate(saved.setup.names if saved.summary.rounds else ()):
            played[name] += 1
            wins[name] += saved.setup.rules.side_of(player) == saved.summary.winner
            pistis[name] += saved.summary.pistis[player]
    if not played:
        return paragraph("hint", screen.say("history.no_players"))
    names = sorted(played, key=lambda name: (-wins[name], -pistis[name], name))[:_PLAYERS_LISTED]
    head = "", screen.say("history.games"), screen.say("history.wins"), screen.say("breakdown.pistis")
    return div("plain", grid(head, ((name, played[name], wins[name], pistis[name]) for name in names), test="players"))


def _paging(screen: Screen, count: int) -> Html:
    def turn_to(start: int) -> None:
        screen.history_start = start

    newer, older = screen.history_start - _GAMES_LISTED, screen.history_start + _GAMES_LISTED
    return div(
        "row",
        newer >= 0 and screen.button(screen.say("history.newer"), partial(turn_to, newer), test="newer"),
        older < count and screen.button(screen.say("history.older"), partial(turn_to, older), test="older"),
    )


def draw(screen: Screen) -> Html:
    games, say = screen.table.store.games(), screen.say
    screen.history_start = screen.history_start if screen.history_start < len(games) else 0
    listed = [_game(screen, saved) for saved in games[screen.history_start :][:_GAMES_LISTED]]
    empty = paragraph("hint", say("history.empty"))
    saved_games = panel(say("history.saved"), listed or empty, _paging(screen, len(games)), classes="lead")
    action = screen.action(partial(_import, screen))
    chooser = tag("input", type="file", data_read=action, data_limit=MAX_RECORD_BYTES, test="import")
    importing = panel(say("history.import"), div("row", tag("label", "button", say("history.choose_file"), chooser)))
    players = panel(say("setup.players"), _players(screen, [saved for saved in games if not saved.camerawork.demo]))
    return div("columns", div("stack", players, importing), saved_games)
