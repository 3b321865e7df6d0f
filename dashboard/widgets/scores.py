"""Totals, a round's breakdown and the list of rounds. A total that is in doubt never appears without its mark."""

from __future__ import annotations

from collections.abc import Iterator

from dashboard.runtime.markup import Content, Html, div, fitted, grid, join, paragraph, span, tag
from dashboard.runtime.screen import Screen
from dashboard.widgets.shown_round import setup_of
from engine.amendments import Adjustment
from engine.game import Game, Setup
from engine.verdict import Verdict


def number(value: int, provisional: bool, test: str | None = None) -> Html:
    return span(
        "number doubtful" if provisional else "number", span("", value, test=test), provisional and tag("sup", "", "?")
    )


def _figure(value: int, provisional: bool, test: str | None = None) -> Html:
    """Under a total, whose mark stands for it too."""
    return span("number doubtful" if provisional else "number", value, test=test)


def _marked_total(screen: Screen, total: int, provisional: bool) -> Html:
    label = screen.say("board.provisional")
    mark = provisional and tag("sup", "", "?", role="img", aria_label=label, title=label, test="provisional")
    return span("number doubtful" if provisional else "number", span("", total, test="total"), mark)


def provisional_badge(screen: Screen) -> Html:
    return span("badge doubt", screen.say("board.provisional"), test="provisional")


def spoken(screen: Screen, setup: Setup, points: tuple[int, ...]) -> str:
    """A score as people say it: "14 to 2", or with the names if there are more than two sides."""
    if len(points) == 2:
        return screen.say("board.score", first=points[0], second=points[1])
    return ", ".join(f"{screen.side_name(setup, side)} {total}" for side, total in enumerate(points))


def _adds_up(verdict: Verdict) -> bool:
    """Whether its heaps are the account of its points, as they are not for a lost round or for bare points."""
    return not verdict.lost and tuple(heap.points for heap in verdict.heaps) == verdict.points


def _total(game: Game, side: int) -> tuple[int, bool]:
    """The side's total and whether it is in doubt. A hidden round is not in it."""
    if not game.last_round_is_hidden:
        return game.totals[side], game.provisional
    return game.totals[side] - game.hidden_points[side], any(verdict.provisional for verdict in game.rounds[:-1])


def _figures(screen: Screen, game: Game, side: int) -> Iterator[Html]:
    say = screen.say
    verdict = game.rounds[-1] if game.rounds else None
    points: Content = "–" if verdict else 0
    cards: Content = "–"
    pistis: Content = "–"
    if verdict and not game.last_round_is_hidden:
        points = _figure(game.scores[-1][side], verdict.provisional, "round-points")
        if _adds_up(verdict) and setup_of(game, verdict).names == game.setup.names:
            heap = verdict.heaps[side]
            cards = cards if verdict.cards_guessed else heap.cards
            pistis = _figure(heap.pistis + heap.double_pistis, verdict.provisional)
    when = (
        say("board.last_round")
        if verdict and verdict.complete and not verdict.end_in_doubt
        else say("board.this_round")
    )
    yield div("figure", tag("b", "", points), span("", when))
    yield div("figure", tag("b", "", cards, test="cards-taken"), span("", say("breakdown.cards")))
    yield div("figure", tag("b", "", pistis), span("", say("breakdown.pistis")))


def _side(screen: Screen, game: Game, side: int) -> Html:
    setup = game.setup
    total, provisional = _total(game, side)
    # While a swap waits for the round to end, these names are not in the seats that are playing.
    playing = None if game.seats_are_changing else game.player
    name, *partners = (
        fitted("name playing" if player == playing else "name", screen.player_name(setup, player))
        for player in setup.members(side)
    )
    filled = tag("i", style=f"width:{min(100, 100 * max(0, total) / setup.rules.target):.1f}%")
    return tag(
        "section",
        f"side side{side} {'winner' * (side == game.winner)}",
        div("names", name, ((span("and", "&"), partner) for partner in partners), test="side-name"),
        div("total", _marked_total(screen, total, provisional)),
        div("race", not setup.rules.rounds and (div("track", filled), span("", setup.rules.target, test="race"))),
        div("figures", _figures(screen, game, side)),
    )


def sides(screen: Screen, game: Game) -> Html:
    count = game.setup.rules.sides
    return div(
        "sides",
        (_side(screen, game, side) for side in range(count)),
        style=f"--digits:{max(2, *(len(str(total)) for total in game.totals))}",
        data_sides=count,
        data_rounds=len(game.rounds),
        data_plays=len(game.rounds[-1].plays) if game.rounds else 0,
        test="sides",
    )


def head(screen: Screen, setup: Setup) -> list[Content]:
    """A table's first row. Partners go on a line each, since a column has no room for both."""
    sides = range(setup.rules.sides)
    return ["", *([fitted(f"side{side}", screen.player_name(setup, p)) for p in setup.members(side)] for side in sides)]


def _parts(screen: Screen, verdict: Verdict) -> Iterator[list[Content]]:
    say = screen.say
    heaps = verdict.heaps
    sizes = (not verdict.cards_guessed and tag("small", "", f" ({heap.cards})") for heap in heaps)
    yield [say("breakdown.jacks"), *(heap.jacks for heap in heaps)]
    yield [say("breakdown.aces"), *(heap.aces for heap in heaps)]
    yield ["2♣", *(heap.two_of_clubs for heap in heaps)]
    yield ["10♦", *(heap.ten_of_diamonds for heap in heaps)]
    yield [say("breakdown.majority"), *(join(heap.majority, size) for heap, size in zip(heaps, sizes, strict=True))]
    yield [say("breakdown.pistis"), *(heap.pisti_points for heap in heaps)]
    if any(heap.bluff_points for heap in heaps):
        yield [say("breakdown.bluffs"), *(heap.bluff_points for heap in heaps)]


def overruling(screen: Screen, game: Game, verdict: Verdict) -> str | None:
    """What a count or a score by hand did to the score that the plays gave."""
    if verdict.overruled is None:
        return None
    key = "breakdown.hand_overrides" if verdict.by_hand else "breakdown.count_overrides"
    return screen.say(key, score=spoken(screen, setup_of(game, verdict), verdict.overruled))


def breakdown(screen: Screen, game: Game, verdict: Verdict, with_note: bool = True) -> Html:
    label = screen.say("breakdown.by_hand") if verdict.by_hand else screen.say("breakdown.points")
    last: list[Content] = [label, *(number(points, verdict.provisional) for points in verdict.points)]
    rows = [*(_parts(screen, verdict) if _adds_up(verdict) else ()), last]
    note = overruling(screen, game, verdict) if with_note else None
    table = grid(head(screen, setup_of(game, verdict)), rows, test="breakdown")
    return join(table, note and paragraph("trouble", note, test="overruled"))


def _adjustment(screen: Screen, game: Game, adjustment: Adjustment) -> list[Content]:
    reason = adjustment.reason or screen.say("breakdown.adjustment")
    amounts = (f"{adjustment.points:+}" * (side == adjustment.side) for side in range(game.setup.rules.sides))
    return [fitted("adjustment", reason, test="adjustment"), *amounts]


def by_round(screen: Screen, game: Game, latest: int) -> Html:
    """The `latest` rounds with the adjustments among them, and the totals. A hidden round is left out."""
    listed = len(game.rounds) - game.last_round_is_hidden
    rows: list[list[Content]] = []
    for count in range(len(game.rounds) + 1):
        if 0 < count <= listed:
            points = (number(total, game.rounds[count - 1].provisional) for total in game.scores[count - 1])
            rows.append([screen.say("board.round", number=count), *points])
        rows += [_adjustment(screen, game, adjustment) for after, adjustment in game.adjustments if after == count]
    rows = rows[-latest:] if latest < len(game.rounds) else rows
    totals = (number(*_total(game, side)) for side in range(game.setup.rules.sides))
    table = grid(head(screen, game.setup), [*rows, [screen.say("breakdown.total"), *totals]], test="by-round")
    return join(table, won_earlier(screen, game))


def won_earlier(screen: Screen, game: Game) -> Html | None:
    """Says that rounds were played which no longer count."""
    words = screen.say("board.won_earlier", number=len(game.rounds), count=game.after_win)
    return paragraph("trouble", words, test="won-earlier") if game.after_win else None
