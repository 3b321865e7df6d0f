"""Write a game as a record that scores the same when it is read back."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from itertools import product

from engine.amendments import Amendment
from engine.cards import JACK
from engine.game import Game, Setup
from engine.pad import Tally
from engine.record.amending import write_amendment
from engine.record.header import write_header, written_player
from engine.record.pads import written_tally
from engine.record.reading import read_record
from engine.record.refusals import RecordError
from engine.record.syntax import AMENDING_KEYS, SETTLING_KEYS
from engine.rules import Rules, Slip
from engine.verdict import Turn, Verdict

_CARDS_IN_LINE = 16
_FORMAT_2_KEYS = ("bluff-pisti", "true-bluff", "false-bluff", *SETTLING_KEYS, *AMENDING_KEYS)
_FORMAT_3 = re.compile(r"(change: )?(fixed-rounds|jack-on-any|hide-cards)\b|missing:|play: .*\((left|taken|pisti)")
_Lines = list[str]


def _rows(words: list[str]) -> list[str]:
    return [" ".join(words[start : start + _CARDS_IN_LINE]) for start in range(0, len(words), _CARDS_IN_LINE)]


def _mark(turn: Turn) -> str:
    if turn.slip is Slip.LEFT:
        return "(left)"
    if turn.slip is Slip.TAKEN:
        return f"({'pisti' if turn.pisti_points else 'taken'}@{(turn.taker or 0) + 1})"
    return f"({turn.bluff.name.lower()})" if turn.bluff else ""


def _scoring_player(rules: Rules, turn: Turn) -> int:
    """Who played it. Where only the hands showed that a capture was another side's, it is that side's first player."""
    player = turn.player or 0
    return player if turn.taker in (None, rules.side_of(player)) or turn.slip is Slip.TAKEN else turn.taker or 0


def _missing(verdict: Verdict) -> _Lines:
    cards = [*map(str, verdict.missing), *"?" * (verdict.cards_short - len(verdict.missing))]
    return [f"missing: {' '.join(cards)}"] if cards else []


def _cards(rules: Rules, verdict: Verdict, guessing: bool) -> _Lines:
    words, below_known, turned = [], True, len(verdict.up)
    for place, turn in enumerate(verdict.turns):
        card = turn.guess if guessing or turn.seen else None
        mark = _mark(turn)
        told = mark or (card and (below_known or card.rank == JACK))
        word = str(card or "?") + "!" * (turn.taker is not None and not told)
        in_turn = (verdict.leader + place - turned) % rules.players
        if turn.player is not None and (player := _scoring_player(rules, turn)) != in_turn:
            word += f"@{player + 1}"
        words.append(word + mark)
        below_known = card is not None
    return [f"up: {' '.join(words[:turned])}", *(f"play: {row}" for row in _rows(words[turned:])), *_missing(verdict)]


def _heaps(setup: Setup, verdict: Verdict) -> _Lines:
    """A card that the count missed is a `?`."""
    lines: list[str] = []
    for count in verdict.counts:
        size = verdict.heaps[count.side].cards
        rows = _rows([*map(str, count.cards), *"?" * (size - len(count.cards))]) or [""]
        lines += (f"heap: {written_player(setup, count.side)} {row}".rstrip() for row in rows)
    return lines


def _pad(setup: Setup, verdict: Verdict, only_pistis: bool) -> _Lines:
    tallies = [Tally.of(setup.rules, heap) for heap in verdict.heaps]
    return [
        f"pad: {written_player(setup, side)} {written_tally(Tally(pistis=tally.pistis) if only_pistis else tally)}"
        for side, tally in enumerate(tallies)
    ]


def _ways_to_write(setup: Setup, verdict: Verdict) -> Iterator[_Lines]:
    """The most faithful first: unseen cards as `?`, then as cards that fit, and then no plays at all."""
    followed = [_cards(setup.rules, verdict, guessing) for guessing in (False, True) if verdict.under_way]
    followed = followed[:1] if followed[:1] == followed[1:] else followed
    if verdict.counts:
        heaps = _heaps(setup, verdict)
        for cards, pistis in product(
            [*followed, ["up: none", *_missing(verdict)]], ([], _pad(setup, verdict, only_pistis=True))
        ):
            yield [*cards, *heaps, *pistis]
    yield from followed
    if (verdict.by_hand or verdict.counts) and any(heap.points for heap in verdict.heaps):
        for cards in [*followed[:1], ["up: none", *_missing(verdict)]]:
            yield [*cards, *_pad(setup, verdict, only_pistis=False)]


def _read_back(setup: Setup, verdict: Verdict, lines: _Lines) -> Verdict | None:
    """The round that the lines give, if it has the verdict's points."""
    try:
        (again,) = read_record("\n".join([*write_header(setup), f"lead: @{verdict.leader + 1}", *lines])).game.rounds
    except RecordError:
        return None
    return again if (again.points, again.complete) == (verdict.points, verdict.complete) else None


def _doubt(verdict: Verdict) -> _Lines:
    rivals = " or ".join(" ".join(map(str, points)) for points in verdict.rivals)
    return [f"unsure: {'yes' if verdict.wide_open else rivals}"] * verdict.provisional


def _round(setup: Setup, verdict: Verdict, last: bool) -> _Lines:
    if last and not verdict.complete and not verdict.under_way and not verdict.provisional:
        return []
    for lines in _ways_to_write(setup, verdict):
        if not (again := _read_back(setup, verdict, lines)):
            continue
        if verdict.provisional:
            # Doubt that the cards raise by themselves goes when they are corrected, so it needs no line.
            raised = again.provisional and (again.wide_open, set(again.rivals)) == (
                verdict.wide_open,
                set(verdict.rivals),
            )
            return lines if raised and (verdict.complete or last) else [*_doubt(verdict), *lines]
        if not again.provisional:
            return lines
    if last and not verdict.complete and verdict.under_way:
        guessed = ["unsure: yes", *_cards(setup.rules, verdict, guessing=True)]
        if _read_back(setup, verdict, guessed):
            return guessed
    doubt = _doubt(verdict) if verdict.complete or verdict.provisional else ["unsure: yes"]
    return [*doubt, f"score: {' '.join(map(str, verdict.points))}"]


def _body(game: Game) -> Iterator[_Lines]:
    """Paragraphs: each round, and the amendments between them."""
    setup, expected, changes = game.first_setup or game.setup, 0, defaultdict[int, list[Amendment]](list)
    for amended in game.amendments:
        changes[amended.after].append(amended.change)
    for count, verdict in enumerate([*game.rounds, None]):
        amending = []
        for change in changes[count]:
            amending.append(write_amendment(change, setup))
            setup = setup.amended(change)
        yield amending
        leader = verdict.leader if verdict else expected if game.in_round else game.leader
        lead = [f"lead: {written_player(setup, leader)}"] * (leader != expected)
        yield [*lead, *_round(setup, verdict, last=count + 1 == len(game.rounds))] if verdict else lead
        expected = (leader + 1) % setup.rules.players


def _format_of(line: str) -> int:
    if _FORMAT_3.match(line):
        return 3
    return 2 if line.partition(":")[0] in _FORMAT_2_KEYS else 1


def write_record(game: Game, date: datetime | None = None) -> str:
    """With the lowest `format:` that holds the game. The `date` goes first, where older readers take it for a title."""
    paragraphs = [list(write_header(game.first_setup or game.setup)), *filter(None, _body(game))]
    version = max(_format_of(line) for lines in paragraphs for line in lines)
    if game.after_win:
        paragraphs.append([f"# Rounds played after the game was won are left out: {game.after_win}"])
    title = f"date: {date.isoformat(sep=' ', timespec='seconds')}\n" if date else ""
    return f"{title}format: {version}\n" + "\n\n".join(map("\n".join, paragraphs)) + "\n"
