"""Change the running game: names, seats, rules and totals. Each change can be undone."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from dashboard.book import naming
from dashboard.dialogs import dialogs, switching
from dashboard.runtime.markup import Content, Html, div, field, panel, paragraph, select, span, tag
from dashboard.runtime.screen import Fields, Screen
from dashboard.widgets import edits, house_rules
from engine.amendments import MAX_ADJUSTMENT, MAX_REASON_LENGTH, SCORING_RULES
from engine.game import MAX_NAME_LENGTH, Game, Setup
from engine.log.commands import Adjust, ChangeRules, Command, Impossible, RenamePlayer, SwapSeats, TakeOver
from engine.rules import MAX_BLUFF_POINTS, MAX_TARGET


def _names(screen: Screen, setup: Setup) -> tuple[str, ...]:
    return tuple(screen.player_name(setup, player) for player in range(setup.rules.players))


def _from_this_round(screen: Screen, game: Game) -> str:
    return screen.say("change.from_round", number=len(game.rounds) + (not game.in_round))


def _seat_spans(screen: Screen, game: Game) -> list[tuple[str, str]]:
    """From when a swap or a take-over can hold. The first leaves whatever has been played with those who played it."""
    if not game.seats_are_fixed:
        return [("now", _from_this_round(screen, game))]
    number = len(game.rounds)
    spans = [("now", screen.say("change.from_round", number=number + 1))]
    if not game.seats_are_changing:
        spans.append(("round", screen.say("change.whole_round", number=number)))
    return spans


def _when(screen: Screen, spans: list[tuple[str, str]]) -> Html:
    return select("span", spans, spans[0][0], aria_label=screen.say("change.when"), test="span")


def _ask(
    screen: Screen,
    title: str,
    body: Callable[[], Content],
    command: Callable[[Fields], Command],
    on_change: Callable[[Fields], None] | None = None,
) -> None:
    """Open a form that sends one command."""

    def save(fields: Fields) -> None:
        wanted = command(fields)
        if isinstance(wanted, TakeOver):
            naming.settle(screen, (wanted.name,), lambda names: screen.finish(replace(wanted, name=names[0])))
        else:
            screen.finish(wanted)

    def draw() -> Html:
        button = tag("button", "primary", screen.say("edit.save"), test="save")
        form = screen.form(save, "stack", body(), button, data_change=on_change and screen.action(on_change))
        return dialogs.dialog(screen, "changing", title, form)

    screen.open(draw)


def _name_box(screen: Screen, value: str) -> Html:
    box = tag("input", name="name", value=value, maxlength=MAX_NAME_LENGTH, required=True, test="new-name")
    return field(screen.say("change.name"), box)


def _rename(screen: Screen, game: Game, player: int) -> None:
    names = _names(screen, game.setup)
    _ask(
        screen,
        screen.say("change.rename_title", name=names[player]),
        lambda: (_name_box(screen, names[player]), paragraph("hint", screen.say("change.rename_hint"))),
        lambda fields: RenamePlayer(player, fields["name"], names),
    )


def _take_over(screen: Screen, game: Game, player: int) -> None:
    names = _names(screen, game.setup)
    hint = screen.say("change.take_over_hint")
    _ask(
        screen,
        screen.say("change.take_over_title", name=names[player]),
        lambda: (_name_box(screen, ""), _when(screen, _seat_spans(screen, game)), paragraph("hint", hint)),
        lambda fields: TakeOver(player, fields["name"], names, whole_round=fields.get("span") == "round"),
    )


def _swap(screen: Screen, game: Game, player: int) -> None:
    names = _names(screen, game.setup)
    say = screen.say
    rules = game.setup.rules
    others = [(other, name) for other, name in enumerate(names) if other != player]
    spans = _seat_spans(screen, game) if game.winner is None else []
    spans.append(("all", say("change.wrong_seats")))
    _ask(
        screen,
        say("change.swap_title", name=names[player]),
        lambda: (
            field(say("change.swap_with"), select("other", others, None, test="other")),
            _when(screen, spans),
            paragraph("hint", say("change.swap_alone" if rules.sides == rules.players else "change.swap_teams")),
        ),
        lambda fields: SwapSeats(
            player, int(fields["other"]), fields["span"] == "all", names, fields["span"] == "round"
        ),
    )


def _change_rules(screen: Screen, game: Game) -> None:
    say = screen.say
    draft = house_rules.as_fields(game.setup.rules) | {"span": "now"}
    spans = ("now", _from_this_round(screen, game)), ("all", say("change.rescore"))

    def body() -> Content:
        effect = say("change.rescore_hint" if draft["span"] == "all" else "change.keep_hint")
        return (
            house_rules.controls(screen, draft, with_direction=False),
            select("span", spans, draft["span"], aria_label=say("change.when"), test="span"),
            paragraph("hint", effect, test="effect"),
        )

    def command(fields: Fields) -> Command:
        try:
            rules = house_rules.with_fields(game.setup.rules, fields)
        except ValueError:
            raise Impossible("rule_out_of_range", target=MAX_TARGET, bluff=MAX_BLUFF_POINTS) from None
        return ChangeRules(rules, rescore=fields["span"] == "all")

    _ask(screen, say("change.rules"), body, command, draft.update)


def _change_one_rule(screen: Screen, game: Game, rule: str) -> None:
    """Each of its usual values is a button that saves it."""
    say = screen.say
    rules = game.setup.rules
    choices = house_rules.usual_choices(screen, rules, rule)

    def save(fields: Fields) -> None:
        command = ChangeRules(choices[fields["choice"]].rules, rescore="rescore" in fields)
        if command.rules != rules or command.rescore:
            screen.send(command)
        screen.open(None)

    def button(key: str, choice: house_rules.Choice) -> Html:
        now = "true" if choice.rules == rules else None
        return tag("button", "answer", choice.label, name="choice", value=key, aria_current=now, test=f"choose-{key}")

    def draw() -> Html:
        buttons = (button(key, choice) for key, choice in choices.items())
        box = tag("input", type="checkbox", name="rescore", test="rescore")
        rescore = rule in SCORING_RULES and bool(game.rounds) and tag("label", "tick", box, say("change.rescore"))
        hint = rule in SCORING_RULES and paragraph("hint", _from_this_round(screen, game))
        form = screen.form(save, "stack", hint, rescore, div("answers", buttons))
        other = screen.button(say("change.all_rules"), partial(_change_rules, screen, game), "quiet", test="all-rules")
        return dialogs.dialog(screen, "one-rule", say(f"rule.{rule}"), form, other)

    screen.open(draw)


def _rule_button(screen: Screen, game: Game, rule: str) -> Html:
    value = house_rules.value_name(screen, rule, getattr(game.setup.rules, rule))
    label = span("", screen.say(f"rule.{rule}")), tag("b", "", value)
    return screen.button(label, partial(_change_one_rule, screen, game, rule), test=f"rule-{rule}")


def _adjust(screen: Screen, game: Game) -> None:
    say = screen.say
    # A phone's number keys have no minus sign.
    signs = ("-", say("change.take_away")), ("+", say("change.give"))
    box = partial(tag, "input", required=True)
    points = box(name="points", type="number", inputmode="numeric", min=1, max=MAX_ADJUSTMENT, test="points")
    _ask(
        screen,
        say("change.adjust"),
        lambda: (
            field(say("change.side"), select("side", enumerate(screen.side_names(game)), 0, test="side")),
            field(say("change.kind"), select("sign", signs, "-", test="sign")),
            field(say("breakdown.points"), points),
            field(say("change.reason"), box(name="reason", maxlength=MAX_REASON_LENGTH, test="reason")),
        ),
        lambda fields: Adjust(
            int(fields["side"]), dialogs.whole_number(fields["sign"] + fields["points"]), fields["reason"]
        ),
    )


def _seat(screen: Screen, game: Game, player: int) -> Html:
    changes = {
        "rename": (screen.say("change.rename"), _rename),
        "swap": (screen.say("change.swap"), _swap),
        "take-over": (screen.say("change.take_over"), _take_over),
    }
    if game.winner is not None:
        del changes["take-over"]
    buttons = (
        screen.button(label, partial(change, screen, game, player), test=f"{name}-{player}")
        for name, (label, change) in changes.items()
    )
    name = span("name", screen.player_name(game.setup, player), test="seated")
    return div(f"seat side{game.setup.rules.side_of(player)}", name, div("row", buttons))


def draw(screen: Screen) -> Html:
    game = screen.shown.game
    game_id = screen.shown.game_id
    say = screen.say
    assert game and game_id is not None
    rules = game.setup.rules
    seats = (_seat(screen, game, player) for player in range(rules.players))
    order = say("change.next_order", number=len(game.rounds) + 1) if game.seats_are_changing else say("change.in_order")
    rematch = game.winner is not None and switching.other_seats_button(screen, game_id, game)
    players = panel(say("setup.players"), paragraph("hint", order), seats, rematch)
    listed = (_rule_button(screen, game, rule) for rule in house_rules.rules_in_play(rules))
    buttons = (
        screen.button(say("change.rules"), partial(_change_rules, screen, game), test="change-rules"),
        screen.button(say("change.adjust"), partial(_adjust, screen, game), test="adjust"),
    )
    terms = panel(say("setup.rules"), div("rule-list", listed, test="rules"), div("row", buttons))
    return div(
        "halves",
        div("stack", players, terms),
        edits.list_of_changes(screen, screen.visitor.changes(game_id), with_undo=True),
    )
