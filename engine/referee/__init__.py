"""The referee: from a round's testimony to its likeliest legal reading, and the questions that would settle it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from engine.evidence import Arrival, Blind, Sweep
from engine.heap import Heap
from engine.referee import odds
from engine.referee.account import count_oddities, tell
from engine.referee.clues import Clues
from engine.referee.elimination import Outcome, outcomes
from engine.referee.lookahead import look_ahead
from engine.referee.questions import CHECKABLE, answer_in, ask_about_card, ask_about_heaps, ask_score, doubt, shares
from engine.referee.search import Breadth, Search
from engine.rules import Rules
from engine.testimony import Claim, Entered, Testimony
from engine.verdict import Question, Topic, Verdict

__all__ = ["judge"]

_QUICK, _USUAL, _THOROUGH = Breadth(12, 3e-3), Breadth(28, 3e-4), Breadth(200, 1e-6)
_NEARLY_A_ROUND = 38
_PLAUSIBLE = 0.002


def _breadth(testimony: Testimony) -> Breadth:
    """Early in a round only large doubts are shown. An answer can make a faint reading the right one."""
    if any(claim.answers and claim.topic in CHECKABLE and claim.topic is not Topic.SCORE for claim in testimony.claims):
        return _THOROUGH
    cards = sum(isinstance(item, Arrival | Entered) for item in testimony.items)
    return _QUICK if cards < _NEARLY_A_ROUND and testimony.filmed and not testimony.over else _USUAL


def _agrees(outcome: Outcome, claims: Sequence[Claim]) -> bool:
    return not outcome.complete or all(
        claim.allows(answer_in(outcome.heaps, claim.topic, claim.subject))
        for claim in claims
        if claim.topic in CHECKABLE
    )


@lru_cache(maxsize=4)
def _search(rules: Rules, testimony: Testimony, leader: int, breadth: Breadth) -> tuple[Clues, list[Outcome]]:
    """Remembered, because answering a question changes nothing here."""
    clues, found = Clues(rules, testimony), list[Outcome]()
    for reading in Search(clues, look_ahead(clues), leader).run(breadth):
        found += outcomes(reading, rules.side_of(leader - 1), clues.unfinished)
    return clues, [outcome for outcome in found if outcome.weight > 0]


def _likeliest(found: Sequence[Outcome], points: tuple[int, ...]) -> Outcome:
    scoring = [outcome for outcome in found if outcome.points == points]
    counts = next(iter(shares(scoring, lambda outcome: tuple(heap[2:4] for heap in outcome.heaps))))
    best = max((o for o in scoring if tuple(heap[2:4] for heap in o.heaps) == counts), key=lambda o: o.weight)
    filling = best.filling
    for other in found:
        if other.reading is best.reading:
            filling = filling.merged(other.filling)
    return Outcome(best.weight, best.heaps, best.points, best.complete, best.reading, filling)


def _weigh(rules: Rules, testimony: Testimony, leader: int) -> Verdict:
    claims = testimony.claims
    for breadth in (_breadth(testimony), _THOROUGH):
        clues, found = _search(rules, replace(testimony, claims=()), leader, breadth)
        if agreeing := [outcome for outcome in found if _agrees(outcome, claims)]:
            break
    if not found:
        heaps, question = (Heap(),) * rules.sides, Question(topic=Topic.SCORE)
        return Verdict(leader=leader, heaps=heaps, points=(0,) * rules.sides, lost=True, questions=(question,))
    found = agreeing or found
    complete, sureness = next(iter(shares(found, lambda outcome: outcome.complete).items()))
    alike = [outcome for outcome in found if outcome.complete == complete]
    scores = shares(alike, lambda outcome: outcome.points)
    best = _likeliest(alike, next(iter(scores)))
    turns, position = tell(clues, best, leader), best.reading.position
    rivals = tuple(points for points, share in scores.items() if points != best.points and share > _PLAUSIBLE)
    picture = next((item.id for item in reversed(testimony.items) if isinstance(item, Arrival | Sweep)), None)
    strained = len(position.blanks) > odds.MOST_UNSEEN or count_oddities(clues, turns) > odds.MOST_ODDITIES
    lost = not agreeing or strained or (testimony.over and not complete)
    tolerance = odds.DOUBT_UNFILMED if not testimony.filmed else odds.DOUBT if complete else odds.DOUBT_MID_ROUND
    questions: Sequence[Question] = ()
    if lost:
        questions = [ask_score(alike if complete and agreeing else [], claims, picture)]
    elif complete:
        questions = ask_about_heaps(alike, claims, picture, tolerance)
        if not questions and sureness < 1 - odds.DOUBT:
            questions = [ask_score(alike, claims, picture)]
    elif turns and rivals and doubt(alike) > tolerance:
        questions = [ask_about_card(turns, tell(clues, _likeliest(alike, rivals[0]), leader), claims)]
    elif any(isinstance(item, Blind) for item in testimony.items):
        # What was captured meanwhile comes out only by elimination, at the end.
        questions = [Question(topic=Topic.SCORE, askable=False)]
    seats = clues.seating.directions if clues.seating else ()
    return Verdict(
        leader=leader,
        turns=turns,
        heaps=best.heaps,
        points=best.points,
        complete=complete,
        lost=lost,
        questions=tuple(questions),
        rivals=rivals if questions else (),
        seats=seats[position.leader_seat :] + seats[: position.leader_seat],
    )


def judge(rules: Rules, testimony: Testimony, leader: int = 0) -> Verdict:
    """A score given by hand outranks the cards; they stay on show, and keep their breakdown if it agrees."""
    points, nothing = testimony.hand_score, (Heap(),) * rules.sides
    if testimony.items:
        verdict = _weigh(rules, testimony, leader)
    else:
        verdict = Verdict(leader=leader, heaps=nothing, points=(0,) * rules.sides)
    if points is not None:
        heaps = verdict.heaps if verdict.complete and verdict.points == points else nothing
        verdict = replace(verdict, points=points, heaps=heaps, complete=True, by_hand=True)
        verdict = replace(verdict, lost=False, questions=(), rivals=())
    if (rivals := testimony.unsure) is not None:
        question = Question(topic=Topic.SCORE, answers=(verdict.points, *rivals[:2]), askable=verdict.complete)
        verdict = replace(verdict, questions=(question,), rivals=rivals, lost=not rivals)
    return verdict
