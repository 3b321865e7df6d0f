"""Totals, a round's breakdown and the list of rounds. A number that is in doubt never appears without its mark."""

from __future__ import annotations

from collections.abc import Iterator

from dashboard.markup import Content, Html, div, grid, join, span, tag
from dashboard.screen import Screen
from engine.game import Game
from engine.verdict import Verdict


def number(value: int, provisional: bool, test: str | None = None) -> Html:
    return span(
        "number doubtful" if provisional else "number", span("", value, test=test), provisional and tag("sup", "", "?")
    )


def provisional_badge(screen: Screen) -> Html:
    return span("badge doubt", screen.say("board.provisional"), test="provisional")


def _figure(label: str, value: Content) -> Html:
    return div("figure", tag("b", "", value), span("", label))


def _side(screen: Screen, game: Game, side: int) -> Html:
    setup, total, say = game.setup, game.totals[side], screen.say
    name, *partners = (
        span("name playing" if player == game.player else "name", screen.player_name(setup, player))
        for player in setup.members(side)
    )
    verdict = game.rounds[-1] if game.rounds else None
    heap = verdict.heaps[side] if verdict and not verdict.by_hand and not verdict.lost else None
    points = number(verdict.points[side], verdict.provisional, "round-points") if verdict else 0
    figures = (
        _figure(say("board.last_round") if verdict and verdict.complete else say("board.this_round"), points),
        _figure(say("breakdown.cards"), heap.cards if heap else "–"),
        _figure(say("breakdown.pistis"), heap.pistis + heap.double_pistis if heap else "–"),
    )
    filled = tag("i", style=f"width:{min(100, 100 * total / setup.rules.target):.1f}%")
    return tag(
        "section",
        f"side side{side} {'winner' * (side == game.winner)}",
        div("names", name, ((span("and", "&"), partner) for partner in partners), test="side-name"),
        div("total", number(total, game.provisional, "total")),
        game.provisional and provisional_badge(screen),
        div("race", div("track", filled), span("", setup.rules.target)),
        div("figures", figures),
    )


def sides(screen: Screen, game: Game) -> Html:
    count = game.setup.rules.sides
    return div(
        "sides provisional" if game.provisional else "sides",
        (_side(screen, game, side) for side in range(count)),
        data_sides=count,
        data_rounds=len(game.rounds),
        data_plays=len(game.rounds[-1].plays) if game.rounds else 0,
        test="sides",
    )


def _head(screen: Screen, game: Game) -> list[Content]:
    """Partners go on a line each, since a column has no room for both."""
    setup = game.setup
    sides = range(setup.rules.sides)
    return ["", *([span(f"side{side}", screen.player_name(setup, p)) for p in setup.members(side)] for side in sides)]


def _parts(screen: Screen, verdict: Verdict) -> Iterator[list[Content]]:
    say, heaps = screen.say, verdict.heaps
    yield [say("breakdown.jacks"), *(heap.jacks for heap in heaps)]
    yield [say("breakdown.aces"), *(heap.aces for heap in heaps)]
    yield ["2♣", *(heap.two_of_clubs for heap in heaps)]
    yield ["10♦", *(heap.ten_of_diamonds for heap in heaps)]
    yield [say("breakdown.majority"), *(join(heap.majority, tag("small", "", f" ({heap.cards})")) for heap in heaps)]
    yield [say("breakdown.pistis"), *(heap.pisti_points for heap in heaps)]


def breakdown(screen: Screen, game: Game, verdict: Verdict) -> Html:
    adds_up = not verdict.lost and tuple(heap.points for heap in verdict.heaps) == verdict.points
    label = screen.say("breakdown.by_hand") if verdict.by_hand else screen.say("breakdown.points")
    last: list[Content] = [label, *(number(points, verdict.provisional) for points in verdict.points)]
    return grid(_head(screen, game), [*(_parts(screen, verdict) if adds_up else ()), last], test="breakdown")


def by_round(screen: Screen, game: Game, latest: int) -> Html:
    """The `latest` rounds, and the totals."""
    rows: list[list[Content]] = [
        [screen.say("board.round", number=place), *(number(points, verdict.provisional) for points in verdict.points)]
        for place, verdict in list(enumerate(game.rounds, 1))[-latest:]
    ]
    rows.append([screen.say("breakdown.total"), *(number(total, game.provisional) for total in game.totals)])
    return grid(_head(screen, game), rows, test="by-round")
