"""A game as JSON, as a spreadsheet and as text for people. `engine.record.write_record` gives the `.pisti` form."""

from __future__ import annotations

import csv
import io
from typing import Any

from engine.cards import Card
from engine.game import Game
from engine.verdict import NOBODY, Answer, Question, Topic, Turn, Verdict

_BREAKDOWN = ("cards", "jacks", "aces", "two_of_clubs", "ten_of_diamonds", "majority", "pistis", "double_pistis")


def side_name(game: Game, side: int) -> str:
    return "nobody" if side == NOBODY else " & ".join(game.setup.name(player) for player in game.setup.members(side))


def _written(turn: Turn) -> str:
    return str(turn.card) if turn.card else "?" if turn.taker is None else "?!"


def _answer_text(game: Game, topic: Topic, answer: Answer) -> str:
    if topic in (Topic.HOLDER, Topic.MAJORITY):
        return side_name(game, answer[0])
    if topic is Topic.LEADER:
        return game.setup.name(answer[0])
    return str(Card(answer[0])) if topic is Topic.CARD else "-".join(map(str, answer))


def _question_text(game: Game, verdict: Verdict, question: Question) -> str:
    subject = question.subject or 0
    match question.topic:
        case Topic.HOLDER:
            return f"Whose heap has the {Card(subject).pretty}?"
        case Topic.MAJORITY:
            return "Who has the most cards?"
        case Topic.PISTIS:
            return f"How many points did {side_name(game, subject)} make in piştis?"
        case Topic.CARD_POINTS:
            return f"How many points in jacks, aces, 2♣ and 10♦ did {side_name(game, subject)} take?"
        case Topic.CARD:
            turn = subject + 1 - len(verdict.up)
            return f"Which card was play {turn}?" if turn > 0 else "Which card was turned up?"
        case Topic.LEADER:
            return "Who played first?"
    return "The round could not be followed. What did it score?" if verdict.lost else "What did the round score?"


def _question(game: Game, verdict: Verdict, question: Question) -> dict[str, Any]:
    answers = [_answer_text(game, question.topic, answer) for answer in question.answers]
    return {"topic": question.topic.value, "text": _question_text(game, verdict, question), "answers": answers}


def as_json(game: Game) -> dict[str, Any]:
    rounds = [
        {
            "leader": verdict.leader,
            "up": [_written(turn) for turn in verdict.up],
            "plays": [_written(turn) for turn in verdict.plays],
            "complete": verdict.complete,
            "by_hand": verdict.by_hand,
            "points": list(verdict.points),
            **{name: [getattr(heap, name) for heap in verdict.heaps] for name in _BREAKDOWN},
            "questions": [_question(game, verdict, question) for question in verdict.questions],
        }
        for verdict in game.rounds
    ]
    players = [game.setup.name(player) for player in range(game.setup.rules.players)]
    result = {"totals": list(game.totals), "winner": game.winner, "provisional": game.provisional}
    return {"players": players, "target": game.setup.rules.target, "rounds": rounds, **result}


def _inert(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text


def as_csv(game: Game) -> bytes:
    """One row for each side in each round. The byte-order mark makes Excel read it as UTF-8."""
    output, totals = io.StringIO(), [0] * game.setup.rules.sides
    writer = csv.writer(output, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["round", "side", *_BREAKDOWN, "points", "total", "state"])
    for number, verdict in enumerate(game.rounds, 1):
        state = "provisional" if verdict.provisional else "final" if verdict.complete else "unfinished"
        for side, (heap, points) in enumerate(zip(verdict.heaps, verdict.points, strict=True)):
            totals[side] += points
            breakdown = [getattr(heap, name) if heap.points == points else "" for name in _BREAKDOWN]
            writer.writerow([number, _inert(side_name(game, side)), *breakdown, points, totals[side], state])
    return output.getvalue().encode("utf-8-sig")


def as_text(game: Game) -> str:
    lines = ["Sides: " + " / ".join(side_name(game, side) for side in range(game.setup.rules.sides))]
    for number, verdict in enumerate(game.rounds, 1):
        notes = {
            f"unfinished, {len(verdict.plays)} plays": not verdict.complete,
            "scored by hand": verdict.by_hand,
            "provisional": verdict.provisional,
        }
        remarks = "".join(f"  ({note})" for note, applies in notes.items() if applies)
        lines.append(f"Round {number}: {' / '.join(map(str, verdict.points))}{remarks}")
        for asked in (_question(game, verdict, question) for question in verdict.questions):
            lines.append(f"  {asked['text']} {' or '.join(asked['answers'])}".rstrip())
    lines.append(f"Total: {' / '.join(map(str, game.totals))}" + "  (provisional)" * game.provisional)
    if game.winner is not None:
        lines.append(f"Winner: {side_name(game, game.winner)}")
    return "\n".join(lines)
