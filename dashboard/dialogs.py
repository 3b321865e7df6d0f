"""Small dialogs over the page. One stays open, with what was typed in it, while cards keep arriving."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from dashboard.markup import Content, Html, div, field, heading, paragraph, tag
from dashboard.screen import Fields, Screen
from engine.game import MAX_ROUND_POINTS, Game
from engine.log.commands import DiscardRound, Impossible, ScoreByHand, SetLeader


def dialog(screen: Screen, name: str, title: str, *children: Content) -> Html:
    close = screen.button("×", partial(screen.open, None), "close", aria_label=screen.say("edit.close"), test="close")
    top = div("top", heading("", title), close)
    return div(
        "dialog", top, children, role="dialog", aria_modal="true", aria_label=title, tabindex=-1, id=name, test=name
    )


def tell(screen: Screen, title: str, text: str) -> None:
    screen.open(lambda: dialog(screen, "message", title, paragraph("", text)))


def confirm(screen: Screen, question: str, verb: str, act: Callable[[], object]) -> None:
    def agree() -> None:
        if screen.dialog:
            act()
            screen.open(None)

    def draw() -> Html:
        yes = screen.button(verb, agree, "primary", test="confirm")
        no = screen.button(screen.say("edit.cancel"), partial(screen.open, None))
        return dialog(screen, "confirmation", verb, paragraph("", question), div("row", yes, no))

    screen.open(draw)


def restart_round(screen: Screen, round_id: int) -> None:
    discard = partial(screen.send, DiscardRound(round_id))
    confirm(screen, screen.say("rounds.restart_sure"), screen.say("rounds.restart"), discard)


def choose_leader(screen: Screen, game: Game, round_id: int | None) -> None:
    def draw() -> Html:
        players = (
            screen.button(
                screen.player_name(game.setup, player),
                partial(screen.finish, SetLeader(round_id, player)),
                test=f"leader-{player}",
            )
            for player in range(game.setup.rules.players)
        )
        return dialog(screen, "leaders", screen.say("question.leader"), div("stack", players))

    screen.open(draw)


def score_by_hand(screen: Screen, game: Game, round_id: int | None) -> None:
    """With no `round_id`, for a round that nobody followed."""

    def save(fields: Fields) -> None:
        try:
            points = tuple(int(float(fields[f"points{side}"])) for side in range(game.setup.rules.sides))
        except (ValueError, OverflowError):
            raise Impossible("a score is a number") from None
        screen.finish(ScoreByHand(round_id, points))

    def draw() -> Html:
        box = partial(tag, "input", type="number", inputmode="numeric", min=0, max=MAX_ROUND_POINTS, required=True)
        boxes = (
            field(name, box(name=f"points{side}", test=f"points-{side}"))
            for side, name in enumerate(screen.side_names(game))
        )
        button = tag("button", "primary", screen.say("edit.save"), test="save")
        form = screen.form(save, "stack", paragraph("hint", screen.say("rounds.by_hand_hint")), boxes, button)
        return dialog(screen, "hand-score", screen.say("rounds.by_hand"), form)

    screen.open(draw)
