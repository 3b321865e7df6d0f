"""The standings for tonight, a season or all time, and the ways to send them round."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from urllib.parse import urlencode

from dashboard.book import entering, season_chart
from dashboard.book.figures import Report, figures_of, headings
from dashboard.dialogs import dialogs
from dashboard.runtime.markup import Content, Html, div, fitted, grid, join, panel, paragraph, select, span, tag
from dashboard.runtime.screen import Fields, Screen
from pisti.book.reading import Reading
from pisti.book.seasons import ALL_TIME, TONIGHT, Season
from pisti.book.standings import BLUFF_FIGURES, SLIP_FIGURES, Record
from pisti.server.rights import Right

_PEOPLE_PICTURED = 12
_PARTNERSHIPS_LISTED = 30


@dataclass
class _Choice:
    """`person` is the one whose games against the others are shown."""

    period: str = ""
    person: str = ""

    def take(self, fields: Fields) -> None:
        self.period = fields.get("period", self.period)
        self.person = fields.get("person", self.person)

    def show(self, season: Season) -> None:
        self.period = season.period


def _report(screen: Screen, reading: Reading) -> Report:
    """Until another is chosen, that of the season that is running."""
    period = screen.tab.state(_Choice).period
    if period not in (TONIGHT, ALL_TIME) and not reading.season(period):
        period = next((season.period for season in reading.seasons if season.holds(date.today())), ALL_TIME)
    return Report(screen, reading, period)


def _doubted(text: str, doubtful: bool) -> Html:
    return span("number doubtful", text, tag("sup", "", "?")) if doubtful else span("number", text)


def _table(screen: Screen, records: Sequence[Record], test: str) -> Html:
    def row(record: Record) -> list[Content]:
        return [fitted("", record.name), *(_doubted(*figure) for figure in figures_of(screen, record))]

    rows = map(row, records)
    return div("plain wordy", grid(["", *headings(screen)], rows, test=test))


def _rarities(screen: Screen, people: Sequence[Record], kind: str, figures: Sequence[str]) -> Html | None:
    """Only for those who have any."""
    counted = ((record.name, [record.rarities[figure] for figure in figures]) for record in people)
    rows: list[list[Content]] = [[fitted("", name), *counts] for name, counts in counted if any(counts)]
    head = "", *(screen.say(f"history.{figure}") for figure in figures)
    return panel(screen.say(f"history.{kind}"), div("plain wordy", grid(head, rows, test=kind))) if rows else None


def _head_to_head(screen: Screen, report: Report) -> Html:
    say = screen.say
    standings = report.standings
    choice = screen.tab.state(_Choice)
    own = next((record for record in standings.people if record.people == (choice.person,)), standings.people[0])
    chooser = select(
        "person",
        ((record.people[0], record.name) for record in standings.people),
        own.people[0],
        aria_label=say("standings.head_to_head"),
        data_change=screen.action(choice.take),
        test="rival",
    )
    met = ((other.name, standings.wins_over(own, other), standings.wins_over(other, own)) for other in standings.people)
    rows: list[Sequence[Content]] = [(fitted("", name), won, lost) for name, won, lost in met if won or lost]
    head = say("standings.against"), say("standings.won"), say("standings.lost")
    return panel(say("standings.head_to_head"), chooser, div("plain wordy", grid(head, rows, test="head-to-head")))


def _honours(report: Report) -> Html:
    return div(
        "row honours",
        (
            div("honour", span("hint", title), tag("strong", "", name), _doubted(feat, doubtful), test="honour")
            for title, name, feat, doubtful in report.honours()
        ),
    )


def _picture(screen: Screen, report: Report) -> Html:
    say = screen.say
    people = report.standings.people
    left_out = len(people) - _PEOPLE_PICTURED
    described = {
        "headline": report.title,
        "caption": report.caption,
        "head": headings(screen),
        "rows": [[record.name, *map(str, figures_of(screen, record))] for record in people[:_PEOPLE_PICTURED]],
        "honours": [honour._asdict() for honour in report.honours()],
        "notes": list(filter(None, (left_out > 0 and say("standings.more", count=left_out), report.doubt))),
    }
    return dialogs.dialog(
        screen,
        "sharing",
        say("standings.picture"),
        div("result-picture", data_picture=json.dumps(described), test="result-picture"),
        tag("button", "primary", say("share.save"), data_save_picture="standings.png", test="save-picture"),
        paragraph("hint", say("share.hint")),
    )


def _sending(screen: Screen, report: Report) -> Html:
    say = screen.say
    query = urlencode({"period": report.period, "language": screen.language})
    picture = partial(screen.open, partial(_picture, screen, report))
    return div(
        "row",
        screen.button(say("standings.picture"), picture, test="share"),
        tag("a", "button", say("standings.sheet"), href=f"/standings.html?{query}", target="_blank", test="sheet"),
        tag("a", "button", say("history.as_sheet"), href=f"/standings.xlsx?{query}", download=True, test="export-xlsx"),
    )


def _controls(screen: Screen, reading: Reading, report: Report) -> Html:
    say = screen.say
    choice = screen.tab.state(_Choice)
    periods = (
        (TONIGHT, say("standings.tonight")),
        *((season.period, season.name) for season in reading.seasons),
        (ALL_TIME, say("standings.all")),
    )
    change = screen.action(choice.take)
    chooser = select(
        "period", periods, report.period, aria_label=say("standings.period"), data_change=change, test="period"
    )

    def editing(season: Season | None) -> partial[None]:
        return partial(screen.open, partial(entering.season_form, screen, season, choice.show))

    keeping = screen.may(Right.KEEP_BOOK) and join(
        report.season is not None and screen.button(say("season.change"), editing(report.season), test="change-season"),
        screen.button(say("season.new"), editing(None), test="new-season"),
        screen.button(say("paper.title"), partial(screen.open, partial(entering.paper_form, screen)), test="add-paper"),
    )
    return div("row periods", chooser, keeping)


def draw(screen: Screen) -> Html:
    say = screen.say
    reading = screen.visitor.book()
    report = _report(screen, reading)
    standings = report.standings
    warning = bool(reading.unreadable_notes) and paragraph("notice warning", say("standings.unreadable"), test="unread")
    top = _controls(screen, reading, report), warning
    if not standings.people:
        return div("stack", top, panel(report.title, paragraph("hint", say("standings.empty")), test="no-standings"))
    people = panel(
        report.title,
        paragraph("hint", report.caption, test="caption"),
        _table(screen, standings.people, "players"),
        bool(report.doubt) and paragraph("hint", report.doubt, test="doubt"),
        _honours(report),
        _sending(screen, report),
    )
    left_out = len(standings.partnerships) - _PARTNERSHIPS_LISTED
    partnerships = bool(standings.partnerships) and panel(
        say("standings.partnerships"),
        _table(screen, standings.partnerships[:_PARTNERSHIPS_LISTED], "partnerships"),
        left_out > 0 and paragraph("hint", say("standings.more", count=left_out)),
    )
    chart = panel(say("standings.chart"), season_chart.draw(report))
    bluffs = _rarities(screen, standings.people, "bluffs", BLUFF_FIGURES)
    slips = _rarities(screen, standings.people, "slips", SLIP_FIGURES)
    further = div("stack", chart, _head_to_head(screen, report), bluffs, slips)
    return div("stack", top, div("halves", div("stack", people, partnerships), further))
