"""The saved games."""

from __future__ import annotations

import base64
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from dashboard.dialogs import dialogs, switching
from dashboard.runtime.markup import Html, div, panel, paragraph, span, tag
from dashboard.runtime.screen import Fields, Page, Screen
from dashboard.widgets import scores, standings
from engine.record import RecordError
from engine.record.syntax import MAX_RECORD_BYTES
from pisti.server.keeping_visitor import BIN_DAYS, AlreadySaved
from pisti.server.rights import Right
from pisti.server.visitor import SavedGame

_GAMES_LISTED = 10


@dataclass
class _Paging:
    start: int = 0


def _review(screen: Screen, game_id: int) -> None:
    screen.go(Page.REVIEW)
    screen.reviewed_game = game_id


def _import(screen: Screen, fields: Fields) -> None:
    def show(game_id: int) -> None:
        if screen.page is Page.HISTORY:
            _review(screen, game_id)

    def work() -> Callable[[], None]:
        try:
            return partial(show, screen.visitor.import_record(base64.b64decode(fields["file"])))
        except RecordError as error:
            return partial(dialogs.tell, screen, screen.say("history.not_imported"), screen.refusal(error))
        except AlreadySaved as there:
            key = "keeping.already_in_bin" if there.in_bin else "keeping.already_saved"
            text = screen.say(key, sides=_sides(screen, there.saved), date=dated(screen, there.saved))
            return partial(dialogs.tell, screen, screen.say("history.import"), text)

    screen.in_background(work)


def _importing(screen: Screen) -> Html:
    if (share := screen.shown.importing) is not None:
        bar = tag("progress", value=f"{share:.2f}", aria_label=screen.say("history.importing"), test="importing")
        return panel(screen.say("history.importing"), bar)
    action = screen.action(partial(_import, screen))
    chooser = tag("input", type="file", data_read=action, data_limit=MAX_RECORD_BYTES, test="import")
    return panel(
        screen.say("history.import"), div("row", tag("label", "button", screen.say("history.choose_file"), chooser))
    )


def dated(screen: Screen, saved: SavedGame) -> str:
    """A result from paper has a day and no time."""
    date = screen.date(saved.started)
    return date.rpartition(" ")[0] if saved.camera.paper else date


def _sides(screen: Screen, saved: SavedGame) -> str:
    totals = enumerate(saved.summary.shown_totals)
    return " – ".join(f"{screen.side_name(saved.setup, side)} {total}" for side, total in totals)


def _delete(screen: Screen, saved: SavedGame) -> None:
    question = screen.say("keeping.delete_sure", sides=_sides(screen, saved), date=dated(screen, saved), days=BIN_DAYS)
    dialogs.confirm(screen, question, screen.say("history.delete"), partial(screen.visitor.delete_game, saved.id))


def results(screen: Screen, saved: SavedGame) -> Html:
    summary = saved.summary
    sides = (
        div(
            f"result side{side} {'winner' * (side == summary.winner)}",
            span("name", screen.side_name(saved.setup, side)),
            scores.number(total, summary.provisional, "saved-total"),
        )
        for side, total in enumerate(summary.shown_totals)
    )
    return div("results", sides)


def _buttons(screen: Screen, saved: SavedGame) -> Html:
    say = screen.say
    played_here = not saved.camera.paper
    switches = screen.may(Right.SWITCH_GAME)
    unfinished = saved.summary.winner is None
    verb = say("history.resume") if unfinished else say("history.reopen")
    resume = partial(switching.resume, screen, saved, verb)
    rematch = partial(switching.rematch, screen, saved.id)
    delete = partial(_delete, screen, saved)
    return div(
        "row",
        switches and played_here and screen.button(verb, resume, "primary" * unfinished, test="resume"),
        played_here and screen.button(say("history.review"), partial(_review, screen, saved.id), test="review"),
        switches and played_here and screen.button(say("history.rematch"), rematch, test="rematch"),
        screen.may(Right.DELETE_GAME) and screen.button(say("history.delete"), delete, "danger", test="delete"),
    )


def _game(screen: Screen, saved: SavedGame, is_open: bool) -> Html:
    summary = saved.summary
    say = screen.say
    state = say("history.unfinished") if summary.winner is None else say("history.finished")
    state = say("history.open") if is_open else state
    length = say("keeping.from_paper") if saved.camera.paper else say("history.rounds", count=summary.rounds)
    facts = span("hint", f"{dated(screen, saved)} · {length}"), span("badge", state)
    top = div("row facts", facts, summary.provisional and scores.provisional_badge(screen))
    return div("saved", top, results(screen, saved), _buttons(screen, saved), id=f"game-{saved.id}", test="saved-game")


def _paging(screen: Screen, count: int) -> Html:
    paging = screen.tab.state(_Paging)

    def turn_to(start: int) -> None:
        paging.start = start

    newer = paging.start - _GAMES_LISTED
    older = paging.start + _GAMES_LISTED
    return div(
        "row",
        newer >= 0 and screen.button(screen.say("history.newer"), partial(turn_to, newer), test="newer"),
        older < count and screen.button(screen.say("history.older"), partial(turn_to, older), test="older"),
    )


def draw(screen: Screen) -> Html:
    games = screen.visitor.saved_games()
    say = screen.say
    paging = screen.tab.state(_Paging)
    if paging.start >= len(games):
        paging.start = 0
    on_tables = screen.watch(lambda: {table.game_id for table in screen.visitor.tables()})
    listed = [_game(screen, saved, saved.id in on_tables) for saved in games[paging.start :][:_GAMES_LISTED]]
    empty = paragraph("hint", say("history.empty"))
    saved_games = panel(say("history.saved"), listed or empty, _paging(screen, len(games)), classes="lead")
    tonight = standings.tonight(screen)
    beside = [part for part in (screen.may(Right.IMPORT_GAME) and _importing(screen), tonight) if part]
    return div("columns", div("stack", beside), saved_games) if beside else saved_games
