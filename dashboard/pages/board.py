"""The scoreboard. It shows no more of the round than a player could see on the table."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

from dashboard.dialogs import bluffs, editor, switching
from dashboard.dialogs.counting import open_count
from dashboard.dialogs.pad import open_pad
from dashboard.dialogs.replay import Replay
from dashboard.runtime.markup import Html, div, fitted, heading, join, jpeg_url, panel, paragraph, span, tag
from dashboard.runtime.screen import Screen
from dashboard.widgets import cards, edits, messages, scores, settling, sharing, standings
from dashboard.widgets.notices import is_blind
from dashboard.widgets.shown_round import setup_of
from engine.game import Game
from engine.log.commands import EndRound, SetLeader
from pisti.camera.status import CameraState

_LAST_PLAYS = 4
_LEADER_SHOWN_FOR_PLAYS = 8
_ROUNDS_LISTED = 5


@dataclass
class _Keeping:
    """How this tab's people said that they keep a game with no camera."""

    by_cards: bool | None = None

    def choose(self, by_cards: bool) -> None:
        self.by_cards = by_cards


def _round_name(screen: Screen, game: Game, number: int) -> str:
    rounds = game.setup.rules.rounds
    if number <= rounds:
        return screen.say("board.round_of", number=number, rounds=rounds)
    return screen.say("board.round", number=number)


def whose_turn(screen: Screen, game: Game) -> Html:
    """Nobody is told to deal while the last round, or the win, has yet to be settled."""
    name = partial(screen.player_name, game.playing_setup)
    say = screen.say
    if game.winner is not None:
        return div("whose", heading("", say("board.over")))
    between = not game.in_round
    if between and game.rounds and (not game.rounds[-1].settled or settling.win_waits(game)):
        return div("whose", heading("", _round_name(screen, game, len(game.rounds)), test="whose-turn"))
    dealing = say("board.deals", name=name(game.dealer))
    title = dealing if game.player is None else say("board.turn", name=name(game.player))
    if game.in_round and game.rounds[-1].lost:
        title = say("board.turn_unknown")
    detail = say("board.leads", name=name(game.leader)) if game.player is None else dealing
    number = _round_name(screen, game, len(game.rounds) + between)
    hint = paragraph("hint", fitted("", f"{number} · {detail}"), test="which-round")
    return div("whose", heading("", fitted("", title, test="whose-turn")), hint)


def _pile(screen: Screen, game: Game) -> Html:
    pile = game.rounds[-1].pile if game.rounds else ()
    top = cards.face(pile[-1].card) if pile else span("card empty")
    known = not game.setup.rules.hide_cards and not (game.in_round and game.rounds[-1].lost)
    count = span("hint", screen.say("board.pile", count=len(pile) if known else "–"), test="pile-size")
    return div("pile", div("view", top), count)


def _last_plays(screen: Screen, game: Game) -> Html:
    if game.last_round_is_hidden:
        return paragraph("hint hidden-plays", screen.say("board.hidden"), test="hidden-plays")
    verdict = game.rounds[-1] if game.rounds else None
    turns = verdict.turns[-_LAST_PLAYS:] if verdict else ()
    setup = setup_of(game, verdict)
    plays = (
        screen.button(
            (cards.face(turn.card), fitted("by", cards.played_by(screen, setup, turn)), cards.outcome(screen, turn)),
            partial(editor.open_editor, screen, game, screen.shown.round_ids[-1], turn),
            "bare play",
            test="last-play",
        )
        for turn in turns
    )
    return div("last-plays", plays, (span("play", span("card empty")) for _ in range(_LAST_PLAYS - len(turns))))


def _footnote(screen: Screen, game: Game) -> Html:
    """Who led, while it is fresh in mind, with the other players a tap away. After the round, its replay."""
    verdict = game.rounds[-1] if game.rounds else None
    name = partial(screen.player_name, game.playing_setup)
    if verdict and verdict.complete and verdict.turns and not game.last_round_is_hidden:
        return div("footnote replays", Replay(screen, screen.shown.game_id, game, len(game.rounds) - 1).buttons())
    if not verdict or not 0 < len(verdict.plays) <= _LEADER_SHOWN_FOR_PLAYS:
        tappable = verdict and verdict.turns and not game.setup.rules.hide_cards
        return div("footnote", span("hint", screen.say("board.tap_to_fix")) if tappable else None)
    others = (
        screen.command_button(
            fitted("", name(player)), SetLeader(screen.shown.round_ids[-1], player), test=f"led-{player}"
        )
        for player in range(game.setup.rules.players)
        if player != verdict.leader
    )
    led = tag("strong", "", screen.say("board.led", name=name(verdict.leader)), test="led")
    return div("footnote", div("led", led, span("hint", screen.say("board.or_was_it"))), others)


def _winner(screen: Screen, game: Game, winner: int) -> Html:
    say = screen.say
    game_id = screen.shown.game_id
    assert game_id is not None
    name = paragraph(f"champion side{winner}", fitted("", screen.side_name(game.setup, winner)), test="winner")
    rematch = screen.button(
        say("history.rematch"), partial(switching.rematch, screen, game_id), "primary", test="rematch"
    )
    note = scores.won_earlier(screen, game) or standings.tonight(screen)
    buttons = div(
        "row",
        rematch,
        switching.other_seats_button(screen, game_id, game),
        sharing.picture_button(screen, game_id, game),
    )
    return panel(say("board.won"), name, note, buttons, classes="victory")


def _watching(screen: Screen, game: Game) -> Html:
    say = screen.say
    status = screen.shown.camera
    if not game.rounds:
        title = say("board.ready")
        body = paragraph("", say("board.ready_hint"))
    elif not (game.in_round or game.rounds[-1].by_hand or game.last_round_is_hidden):
        title = say("board.round", number=len(game.rounds))
        body = scores.breakdown(screen, game, game.rounds[-1], with_note=False)
    else:
        title = say("menu.score")
        body = scores.by_round(screen, game, _ROUNDS_LISTED)
    seen = status.picture and tag("img", src=jpeg_url(status.picture), alt=say("edit.picture"), test="pile-picture")
    live = div(f"live {'stale' * is_blind(status)}", seen or None)
    return tag("section", "panel watching", live, div("words", heading("", title), body))


def _tapping(screen: Screen, game: Game) -> Html:
    title = screen.say("board.tap_turned_up")
    if game.player is not None:
        title = screen.say("board.tap_played", name=screen.player_name(game.playing_setup, game.player))
    add = partial(editor.add_card, screen)
    return panel(
        fitted("", title),
        cards.picker(screen, add, bluffs.button(screen, game, add)),
        classes="tapping",
        test="tapping",
        about=f"{len(game.rounds) - game.in_round} finished",
    )


def _keeping(screen: Screen, game: Game) -> bool | None:
    """Whether cards are tapped, as against scored by rounds. None until that has been said or done."""
    chosen = screen.tab.state(_Keeping).by_cards
    if game.in_round:
        return True
    return bool(game.rounds[-1].turns) if chosen is None and game.rounds else chosen


def _asking_how(screen: Screen) -> Html:
    choose = screen.tab.state(_Keeping).choose
    ways = (
        screen.button(screen.say("board.by_rounds"), partial(choose, False), "answer", test="by-rounds"),
        screen.button(screen.say("board.by_cards"), partial(choose, True), "answer", test="by-cards"),
    )
    hint = paragraph("hint", screen.say("board.how_hint"))
    return panel(screen.say("board.how"), div("answers", ways), hint, classes="keeping", test="how-to-keep")


def _next_round_buttons(screen: Screen, game: Game, classes: str = "") -> Html:
    say = partial(screen.say, number=len(game.rounds) + 1)
    return join(
        screen.button(say("board.pad_next"), partial(open_pad, screen, None), classes, test="pad-next"),
        screen.button(say("board.count_next"), partial(open_count, screen, None), classes, test="count-next"),
    )


def _by_rounds(screen: Screen, game: Game) -> Html:
    # They would be mistaken for the way to settle the last round, which Correct can still skip.
    settled = not game.rounds or game.rounds[-1].settled
    by_cards = partial(screen.tab.state(_Keeping).choose, True)
    return panel(
        screen.say("board.by_rounds"),
        div("answers", settled and _next_round_buttons(screen, game, "answer")),
        screen.button(screen.say("board.by_cards"), by_cards, "quiet", test="by-cards"),
        classes="keeping",
        test="keeping-by-rounds",
    )


def _middle(screen: Screen, game: Game) -> Html:
    """While cards are tapped the picker keeps its place, and what is asked takes that of the table."""
    felt = div("felt", _pile(screen, game), _last_plays(screen, game))
    table = tag("section", "panel table", whose_turn(screen, game), felt, _footnote(screen, game))
    asked = messages.asking(screen)
    if game.winner is not None:
        return div("middle", table, asked or _winner(screen, game, game.winner))
    if screen.shown.camera.state is not CameraState.NONE:
        return div("middle", table, asked or _watching(screen, game))
    by_cards = _keeping(screen, game)
    if by_cards:
        panels = table, asked or div("no-question"), _tapping(screen, game)
        return div("middle by-taps", panels, data_playing=game.in_round)
    rounds = scores.by_round(screen, game, _ROUNDS_LISTED)
    so_far = tag("section", "panel table", whose_turn(screen, game), bool(game.rounds) and rounds)
    return div("middle", so_far, asked or (_asking_how(screen) if by_cards is None else _by_rounds(screen, game)))


def _round_tools(screen: Screen, game: Game) -> Html:
    """During a round, the way to end it. Between rounds with no camera at work, the ways to score the next."""
    say = screen.say
    shown = screen.shown
    if game.in_round:
        return screen.command_button(say("board.round_over"), EndRound(shown.round_ids[-1]), test="round-over")
    filmed = shown.camera.state not in (CameraState.NONE, CameraState.ENDED) and not is_blind(shown.camera)
    in_the_panel = shown.camera.state is CameraState.NONE and _keeping(screen, game) is False
    unsettled = game.rounds and not game.rounds[-1].settled
    if filmed or unsettled or game.winner is not None or (in_the_panel and not messages.is_asking(screen)):
        return join()
    return _next_round_buttons(screen, game)


def _tools(screen: Screen, game: Game) -> Html:
    say = screen.say
    state = screen.shown.camera.state
    paused = state is CameraState.PAUSED
    pause = state not in (CameraState.NONE, CameraState.ENDED, CameraState.FAILED) and screen.button(
        say("board.resume") if paused else say("board.pause"),
        partial(screen.visitor.pause_camera, not paused),
        test="pause",
    )
    add = state is not CameraState.NONE and screen.button(
        say("board.add"), partial(editor.open_adding, screen), disabled=game.winner is not None, test="add"
    )
    buttons = div("row", _round_tools(screen, game), add, edits.undo_and_redo(screen), pause)
    return div("toolbar", buttons)


def draw(screen: Screen) -> Html:
    game = screen.shown.game
    assert game
    return join(scores.sides(screen, game), _middle(screen, game), _tools(screen, game))
