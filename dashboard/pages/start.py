"""A new game: names, seats, the first dealer and the house rules. The defaults are those of the last game."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from dashboard import cards
from dashboard.markup import Html, div, field, join, panel, paragraph, select, span, tag
from dashboard.pages import camera
from dashboard.screen import Fields, Screen
from engine.cards import Card
from engine.game import MAX_NAME_LENGTH, Setup
from engine.rules import MAX_TARGET, Rules

TABLES = {"teams": (4, True), "four": (4, False), "three": (3, True), "two": (2, True)}
_SEATS = {2: ("south", "north"), 3: ("south", "east", "west"), 4: ("south", "east", "north", "west")}
_FAN = ("2C", "10D", "AS", "JH")


def _fields_of(setup: Setup) -> dict[str, str]:
    rules = setup.rules
    return {
        "table": next(
            name for name, kind in TABLES.items() if kind == (rules.players, rules.teams or rules.players < 4)
        ),
        **{f"name{player}": name for player, name in enumerate(setup.names)},
        "dealer": str((setup.leader - 1) % rules.players),
        "target": str(rules.target),
        "clockwise": str(rules.clockwise),
        "jack_pisti": str(rules.jack_pisti),
        "ace_pisti": str(rules.ace_pisti),
        "last_card_pisti": str(rules.last_card_pisti),
    }


def _draft(screen: Screen) -> dict[str, str]:
    return _fields_of(screen.table.remembered_setup()) | screen.draft


def _names(screen: Screen, draft: Fields) -> list[str]:
    players = range(TABLES[draft["table"]][0])
    return [draft.get(f"name{player}", "").strip() or screen.player_name(Setup(), player) for player in players]


def _dealer(draft: Fields) -> int:
    return min(int(draft["dealer"]), TABLES[draft["table"]][0] - 1)


def _setup_of(screen: Screen, draft: Fields) -> Setup:
    """Raises ValueError."""
    players, teams = TABLES[draft["table"]]
    rules = Rules(
        players=players,
        teams=teams,
        target=int(draft["target"]),
        clockwise=draft["clockwise"] == "True",
        jack_pisti=int(draft["jack_pisti"]),
        ace_pisti=int(draft["ace_pisti"]),
        last_card_pisti=draft["last_card_pisti"] == "True",
    )
    named = any(draft.get(f"name{player}", "").strip() for player in range(players))
    return Setup(
        rules=rules, names=tuple(_names(screen, draft)) if named else (), leader=(_dealer(draft) + 1) % players
    )


def _start(screen: Screen, fields: Fields) -> None:
    try:
        setup = _setup_of(screen, _draft(screen) | dict(fields))
    except ValueError:
        screen.notify("setup.invalid")
        return
    # Another screen may have been quicker.
    if not screen.table.snapshot().game:
        screen.app.cameras.start_game(setup)
    screen.draft.clear()


def _seats(screen: Screen, draft: Fields) -> Html:
    players, teams = TABLES[draft["table"]]
    first, *others = _SEATS[players]
    clockwise = draft["clockwise"] == "True"
    boxes = (
        tag(
            "input",
            f"{seat} side{Rules(players=players, teams=teams).side_of(player)}",
            name=f"name{player}",
            value=draft.get(f"name{player}", ""),
            placeholder=screen.player_name(Setup(), player),
            aria_label=screen.player_name(Setup(), player),
            maxlength=MAX_NAME_LENGTH,
            test=f"name-{player}",
        )
        for player, seat in enumerate([first, *(reversed(others) if clockwise else others)])
    )
    return div("seats", span(f"direction {'clockwise' * clockwise}"), boxes)


def _house_rules(screen: Screen, draft: Fields) -> Iterator[Html]:
    say = screen.say
    target = tag(
        "input",
        name="target",
        type="number",
        min=1,
        max=MAX_TARGET,
        value=draft["target"],
        required=True,
        test="target",
    )
    yield field(say("setup.target"), target)
    for name, label, options in (
        ("clockwise", say("setup.direction"), {"False": say("setup.anticlockwise"), "True": say("setup.clockwise")}),
        ("jack_pisti", say("setup.jack_pisti"), {"20": "20", "10": "10"}),
        ("ace_pisti", say("setup.ace_pisti"), {"10": "10", "20": "20"}),
        ("last_card_pisti", say("setup.last_card_pisti"), {"False": say("setup.no"), "True": say("setup.yes")}),
    ):
        yield field(label, select(name, options.items(), draft[name], test=name))


def _camera(screen: Screen) -> Html:
    say = screen.say
    if not screen.is_host:
        return panel(say("menu.camera"), paragraph("hint", say("camera.host_only")))
    chosen = paragraph("chosen", screen.app.cameras.label or say("camera.none_chosen"), test="chosen-camera")
    change = screen.button(say("camera.set_up"), partial(camera.enter, screen), test="set-up-camera")
    demo = screen.button(say("setup.demo"), screen.table.start_demo, test="demo")
    return join(
        panel(say("menu.camera"), chosen, change),
        panel(say("setup.curious"), paragraph("hint", say("setup.demo_hint")), demo),
    )


def draw(screen: Screen) -> Html:
    draft, say = _draft(screen), screen.say
    tables = ((name, say(f"table.{name}")) for name in TABLES)
    dealer = select("dealer", enumerate(_names(screen, draft)), _dealer(draft), test="dealer")
    players = panel(
        say("setup.players"),
        select("table", tables, draft["table"], aria_label=say("setup.players"), test="table"),
        _seats(screen, draft),
        paragraph("hint", say("setup.seats_hint")),
        field(say("setup.dealer"), dealer),
    )
    hero = div(
        "hero",
        div("fan", (cards.face(Card.parse(card)) for card in _FAN)),
        div("words", tag("h1", "", say("setup.title")), paragraph("hint", say("setup.tagline"))),
        tag("button", "primary large", say("setup.start"), test="start"),
    )
    parts = div(
        "thirds", players, panel(say("setup.rules"), _house_rules(screen, draft)), div("stack", _camera(screen))
    )
    return screen.form(partial(_start, screen), "stack", hero, parts, data_change=screen.action(screen.draft.update))
