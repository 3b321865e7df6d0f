"""The header lines of a record: the players and the house rules."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from engine.game import Setup
from engine.record.syntax import FORMAT_VERSION, Line, MalformedRecord, folded, names, shortened

_YES_OR_NO = {
    "yes": True,
    "y": True,
    "true": True,
    "evet": True,
    "no": False,
    "n": False,
    "false": False,
    "hayir": False,
}
_DIRECTIONS = {"clockwise": True, "anticlockwise": False, "counterclockwise": False}


def _number(line: Line) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", line.value.rstrip(",;")):
        raise ValueError(f'{line.key} needs a whole number, not "{shortened(line.value)}"')
    return int(line.value.rstrip(",;"))


def _choice(line: Line, choices: dict[str, bool], expected: str) -> bool:
    word = re.sub(r"[\s,;.-]", "", folded(line.value))
    if word not in choices:
        raise ValueError(f'{line.key} needs {expected}, not "{shortened(line.value)}"')
    return choices[word]


def _apply(setup: Setup, line: Line) -> Setup:
    rules = setup.rules
    match line.key:
        case "format" if _number(line) > FORMAT_VERSION:
            raise ValueError(f"this record has format {line.value}; it needs a newer Pişti Scorekeeper")
        case "players" if line.value in ("2", "3", "4"):
            rules = replace(rules, players=int(line.value))
        case "players":
            players = tuple(names(line.value))
            return Setup(rules=replace(rules, players=len(players)), names=players)
        case "teams":
            rules = replace(rules, teams=_choice(line, _YES_OR_NO, "yes or no"))
        case "last-card-pisti":
            rules = replace(rules, last_card_pisti=_choice(line, _YES_OR_NO, "yes or no"))
        case "direction":
            rules = replace(rules, clockwise=_choice(line, _DIRECTIONS, "clockwise or anticlockwise"))
        case "target":
            rules = replace(rules, target=_number(line))
        case "jack-pisti":
            rules = replace(rules, jack_pisti=_number(line))
        case "ace-pisti":
            rules = replace(rules, ace_pisti=_number(line))
    return replace(setup, rules=rules)


def read_header(header: Sequence[Line]) -> Setup:
    setup, seen = Setup(), dict[str | None, Line]()
    for line in header:
        first = seen.setdefault(line.key, line)
        if first.value != line.value:
            raise MalformedRecord(f'"{line.key}" is set twice, on lines {first.number} and {line.number}')
        try:
            setup = _apply(setup, line)
        except ValueError as error:
            raise MalformedRecord(f"line {line.number}: {error}") from None
    return setup
