"""Read a record and score it."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import takewhile

from engine.game import MAX_ROUND_POINTS, MAX_ROUNDS, Game, Setup
from engine.record import syntax
from engine.record.header import read_header
from engine.record.rounds import WrittenRound
from engine.record.syntax import ROUND_KEYS, SETTINGS, IllegalRecord, Line, MalformedRecord, RecordError, shortened
from engine.referee import judge
from engine.round_facts import RoundFacts
from engine.rules import PLAYS_IN_ROUND
from engine.verdict import Answer, Verdict

__all__ = ["IllegalRecord", "MalformedRecord", "Record", "RecordError", "read_record"]


@dataclass(frozen=True)
class Record:
    """The scored game, and for each round what was written."""

    game: Game
    testimonies: tuple[RoundFacts, ...]


def _is_title(line: Line) -> bool:
    """Anything but cards and what looks like a setting, misspelt or without its colon."""
    if line.key is None:
        first_word = syntax.folded(line.value).partition(" ")[0]
        try:
            return not list(syntax.cards(line))
        except MalformedRecord:
            return first_word not in (*SETTINGS, *ROUND_KEYS)
    if line.key in ("title", "date", "game", "pisti"):
        return True
    return not get_close_matches(line.key, (*SETTINGS, *ROUND_KEYS), cutoff=0.7) and (
        bool(re.search(r"[-0-9]", line.key)) or " " in line.value
    )


def _points(text: str, line: Line, setup: Setup) -> Answer:
    numbers = [word for word in re.split(r"[\s,;/]+|(?<=\d)\s*[-–:]\s*(?=\d)", text.replace(" - ", " ")) if word]
    valid = all(re.fullmatch("[0-9]{1,9}", number) and int(number) <= MAX_ROUND_POINTS for number in numbers)
    if len(numbers) != setup.rules.sides or not valid:
        needs = f"{setup.rules.sides} whole numbers from 0 to {MAX_ROUND_POINTS}"
        raise MalformedRecord(f'{line.key}: on line {line.number} needs {needs}, not "{shortened(text)}"')
    return tuple(map(int, numbers))


def _leader(line: Line, setup: Setup) -> int:
    players, wanted = range(setup.rules.players), line.value
    if wanted.startswith('"'):
        wanted = " ".join(syntax.names(wanted))
    for spelling in (str, syntax.folded):
        if len(matches := [p for p in players if spelling(setup.name(p)) == spelling(wanted)]) == 1:
            return matches[0]
    if place := re.fullmatch(f"@?([1-{len(players)}])", wanted):
        return int(place[1]) - 1
    raise MalformedRecord(f'lead: on line {line.number} needs the name of one player, not "{shortened(wanted)}"')


def _rounds(body: Sequence[Line], setup: Setup) -> list[WrittenRound]:
    rounds: list[WrittenRound] = []
    leader, unsure, previous = 0, None, None
    for line in body:
        key = line.key or ("play" if previous == "play" else None)
        if key == "lead":
            leader = _leader(line, setup)
        elif key == "unsure":
            rivals = [] if syntax.folded(line.value) == "yes" else re.split(r"\s+or\s+", line.value)
            unsure = tuple(_points(rival, line, setup) for rival in rivals)
        elif key in ("up", "score"):
            if len(rounds) == MAX_ROUNDS:
                raise MalformedRecord(f"more than {MAX_ROUNDS} rounds, on line {line.number}")
            score = _points(line.value, line, setup) if key == "score" else None
            up = list(syntax.cards(line)) if key == "up" else []
            rounds.append(WrittenRound(len(rounds) + 1, line.number, leader, unsure, score, up))
            leader, unsure = (leader + 1) % setup.rules.players, None
        elif key == "play":
            if previous not in ("up", "play"):
                raise MalformedRecord(f"the up: line is missing before line {line.number}")
            rounds[-1].plays += syntax.cards(line)
        elif key in SETTINGS:
            raise MalformedRecord(f'"{key}" on line {line.number} must come before the first round')
        elif key is None:
            raise MalformedRecord(f'line {line.number} needs "up:" or "play:" before "{shortened(line.value)}"')
        else:
            raise MalformedRecord(f'unknown setting "{shortened(key)}" on line {line.number}')
        previous = key
    return rounds


def _check_length(written: WrittenRound, last: bool) -> None:
    if not last and written.score is None and written.unsure is None and len(written.plays) < PLAYS_IN_ROUND:
        count = f"{len(written.plays)} plays, not {PLAYS_IN_ROUND}"
        raise IllegalRecord(f"round {written.number} has {count} (it starts on line {written.line})")


def read_record(source: bytes | str, progress: Callable[[float], None] = lambda _: None) -> Record:
    """Raises MalformedRecord or IllegalRecord, whose message names the cause and the line."""
    lines = list(syntax.lines(syntax.decode(source) if isinstance(source, bytes) else source))
    if lines and _is_title(lines[0]):
        lines = lines[1:]
    if not lines:
        raise MalformedRecord('there is no game in it; a round starts with a line like "up: 9D"')
    header = list(takewhile(lambda line: line.key in SETTINGS, lines))
    setup = read_header(header)
    rounds, testimonies, verdicts = _rounds(lines[len(header) :], setup), list[RoundFacts](), list[Verdict]()
    for written in rounds:
        testimonies.append(written.facts(setup.rules))
        _check_length(written, last=written is rounds[-1])
    for written, facts in zip(rounds, testimonies, strict=True):
        verdicts.append(judge(setup.rules, facts, written.leader))
        progress(len(verdicts) / len(rounds))
        if written.up and not verdicts[-1].turns:
            raise IllegalRecord(f"no cards are left that fit the ? in round {written.number} (line {written.line})")
    game = Game.of(setup, verdicts)
    if len(game.rounds) < len(rounds):
        extra = rounds[len(game.rounds)]
        raise IllegalRecord(
            f"the game was already won in round {extra.number - 1}, but line {extra.line} starts another"
        )
    return Record(game, tuple(testimonies))
