"""Moments to mark with a sound or a banner. The browser plays each cue once, when its name first appears."""

from __future__ import annotations

from collections.abc import Iterator

from dashboard.markup import Html, div, span
from dashboard.notices import is_lost
from dashboard.questions import first_askable
from dashboard.screen import Screen

# The referee may find a pişti a card or two late.
_RECENT_TURNS = 3


def cues(screen: Screen) -> Iterator[Html]:
    shown, game = screen.shown, screen.shown.game
    if screen.toast:
        yield div("", screen.toast[1], data_cue=screen.toast[0], data_kind="toast")
    if not game:
        return
    if is_lost(shown.camera):
        yield div("", data_cue="lost", data_kind="alarm")
    if asked := first_askable(shown):
        name = f"ask {shown.game_id} {asked.round_id} {asked.question.topic} {asked.question.subject}"
        yield div("", data_cue=name, data_kind="chime")
    if game.winner is not None:
        words = span("", screen.say("board.won")), span("who", screen.side_name(game.setup, game.winner))
        yield div("", words, data_cue=f"win {shown.game_id} {game.winner}", data_kind="win")
    elif game.rounds:
        made = [turn for turn in game.rounds[-1].turns if turn.pisti_points]
        if made and made[-1] in game.rounds[-1].turns[-_RECENT_TURNS:]:
            who = f"{screen.player_name(game.setup, made[-1].player or 0)} +{made[-1].pisti_points}"
            name = f"pisti {shown.game_id} {shown.round_ids[-1]} {len(made)}"
            yield div("", span("", "Pişti!"), span("who", who), data_cue=name, data_kind="pisti")
