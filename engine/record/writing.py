"""Write a game as a record that scores the same when it is read back."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from engine.cards import JACK
from engine.game import Game, Setup
from engine.record.reading import read_record
from engine.record.syntax import FORMAT_VERSION, RecordError
from engine.rules import Rules
from engine.verdict import Verdict

_CARDS_IN_LINE = 16


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"' if re.search('[,;#"]', name) else name


def _header(setup: Setup) -> Iterator[str]:
    rules, usual = setup.rules, Rules()
    yield f"format: {FORMAT_VERSION}"
    yield f"players: {', '.join(map(_quoted, setup.names)) or rules.players}"
    yield f"target: {rules.target}"
    for line, applies in (
        ("teams: no", not rules.teams),
        ("direction: clockwise", rules.clockwise),
        (f"jack-pisti: {rules.jack_pisti}", rules.jack_pisti != usual.jack_pisti),
        (f"ace-pisti: {rules.ace_pisti}", rules.ace_pisti != usual.ace_pisti),
        ("last-card-pisti: yes", rules.last_card_pisti),
    ):
        if applies:
            yield line


def _cards(rules: Rules, verdict: Verdict, guessing: bool) -> list[str]:
    words, below_known = [], True
    for place, turn in enumerate(verdict.turns):
        card = turn.guess if guessing or turn.seen else None
        word = str(card or "?") + "!" * (turn.taker is not None and not (card and (below_known or card.rank == JACK)))
        in_turn = rules.side_of(verdict.leader + place - len(verdict.up))
        words.append(word if turn.taker is None or turn.taker == in_turn else f"{word}@{turn.taker + 1}")
        below_known = card is not None
    up, plays = words[: len(verdict.up)], words[len(verdict.up) :]
    rows = (plays[start : start + _CARDS_IN_LINE] for start in range(0, len(plays), _CARDS_IN_LINE))
    return [f"up: {' '.join(up)}", *(f"play: {' '.join(row)}" for row in rows)]


def _reads_back(setup: Setup, verdict: Verdict, lines: list[str]) -> bool:
    try:
        (again,) = read_record("\n".join([*_header(setup), f"lead: @{verdict.leader + 1}", *lines])).game.rounds
    except RecordError:
        return False
    same = (again.points, again.complete) == (verdict.points, verdict.complete)
    return same and (verdict.provisional or not again.provisional)


def _doubt(verdict: Verdict) -> list[str]:
    rivals = " or ".join(" ".join(map(str, points)) for points in verdict.rivals)
    return [f"unsure: {'yes' if verdict.wide_open else rivals}"] * verdict.provisional


def _round(setup: Setup, verdict: Verdict, last: bool) -> list[str]:
    """Unseen cards stay `?` if that gives the score; else they are filled in, or the score is written alone."""
    doubt = _doubt(verdict)
    if last and not verdict.complete:
        return [*doubt, *_cards(setup.rules, verdict, guessing=True)] if verdict.under_way else []
    for guessing in (False, True) if verdict.under_way else ():
        if _reads_back(setup, verdict, lines := [*doubt, *_cards(setup.rules, verdict, guessing)]):
            return lines
    return [*doubt, f"score: {' '.join(map(str, verdict.points))}"]


def write_record(game: Game) -> str:
    setup = game.setup
    lines, expected = list(_header(setup)), 0
    for number, verdict in enumerate(game.rounds, 1):
        lines.append("")
        if verdict.leader != expected:
            name = setup.name(verdict.leader)
            lines.append(f"lead: {_quoted(name) if setup.names.count(name) == 1 else f'@{verdict.leader + 1}'}")
        lines += _round(replace(setup, names=()), verdict, last=number == len(game.rounds))
        expected = (verdict.leader + 1) % setup.rules.players
    return "\n".join(lines) + "\n"
