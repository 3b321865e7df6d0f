"""The lines between rounds that change the game, read and written: `takeover:`, `swap:`, `change:` and `adjust:`."""

from __future__ import annotations

import re

from engine.amendments import (
    CHANGEABLE_RULES,
    MAX_ADJUSTMENT,
    MAX_REASON_LENGTH,
    Adjustment,
    Amendment,
    RuleChange,
    SeatSwap,
    Substitution,
    tidied,
)
from engine.game import Setup
from engine.record.header import read_name, read_player, read_player_first, read_rule, written_player, written_rule
from engine.record.syntax import RULE_KEYS, Line, as_key, quoted, unquoted


def _rule_change(line: Line) -> RuleChange:
    *key, value = re.split(r"[\s:=]+", line.value.rstrip(",;. \t"))
    if RULE_KEYS.get(name := as_key(" ".join(key))) not in CHANGEABLE_RULES:
        raise line.refused("example", example="change: target 201")
    return read_rule(Line(line.number, name, value))


def _adjustment(line: Line, setup: Setup) -> Adjustment:
    player, rest = read_player_first(line, setup)
    match = re.fullmatch(r"(?:\+|(?P<minus>[-−–]))? ?(?P<points>[0-9]{1,9})(?:[\s,;:]+(?P<reason>.*))?", rest.value)
    if not match:
        raise line.refused("example", example="adjust: Cem -10 misdeal")
    points, reason = int(match["points"]), tidied(unquoted((match["reason"] or "").rstrip(",; \t")))
    if not 1 <= points <= MAX_ADJUSTMENT:
        raise line.refused("range", least=1, most=MAX_ADJUSTMENT, text=points)
    if len(reason) > MAX_REASON_LENGTH:
        raise line.refused("reason_length", most=MAX_REASON_LENGTH)
    return Adjustment(side=setup.rules.side_of(player), points=-points if match["minus"] else points, reason=reason)


def read_amendment(line: Line, setup: Setup) -> Amendment:
    """`setup` is the game's just before the line."""
    if line.key == "change":
        return _rule_change(line)
    if line.key == "adjust":
        return _adjustment(line, setup)
    player, rest = read_player_first(line, setup)
    if line.key == "takeover" and rest.value:
        return Substitution(player=player, name=read_name(line, unquoted(rest.value.rstrip(",; \t"))))
    if not rest.value or (other := read_player(rest, setup)) == player:
        raise line.refused("example", example=f"{line.key}: Cem, Deniz")
    return SeatSwap(player=player, other=other)


def write_amendment(change: Amendment, setup: Setup) -> str:
    match change:
        case Substitution():
            return f"takeover: {written_player(setup, change.player)}, {quoted(change.name)}"
        case SeatSwap():
            return f"swap: {written_player(setup, change.player)}, {written_player(setup, change.other)}"
        case RuleChange():
            return f"change: {' '.join(written_rule(change))}"
        case Adjustment():
            return f"adjust: {written_player(setup, change.side)} {change.points:+} {quoted(change.reason)}".rstrip()
