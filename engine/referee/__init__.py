"""The referee: from a round's facts to its likeliest legal reading, and the questions that would settle it."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from engine.evidence import Arrival, Blind, Lull
from engine.heap import Heap
from engine.referee import odds
from engine.referee.account import count_oddities, tell
from engine.referee.clues import Clues
from engine.referee.elimination import Outcome, outcomes
from engine.referee.lookahead import look_ahead
from engine.referee.questions import CHECKABLE, answer_in, ask_about_card, ask_about_heaps, ask_score, doubt, shares
from engine.referee.search import Breadth, Search
from engine.round_facts import Claim, Entered, RoundFacts
from engine.rules import Rules
from engine.verdict import Question, Topic, Verdict

__all__ = ["judge"]

_QUICK, _USUAL = Breadth(12, 3e-3), Breadth(20, 4e-4)
_CAREFUL, _THOROUGH = Breadth(64, 1e-4), Breadth(200, 1e-6)
_NEARLY_A_ROUND = 38
_PLAUSIBLE = 0.002
# An answer that leaves less than this of what was found can make a faint reading the right one.
_UNSURPRISING = 0.1
# Filling many blanks is slow, and a round that has them is in doubt long before its faintest readings.
_MANY_BLANKS, _MOST_READINGS_WITH_MANY = 6, 24


def _breadth(facts: RoundFacts) -> Breadth:
    """Early in a round only large doubts are shown. Once play has stopped there is time to look for small ones."""
    cards = [place for place, item in enumerate(facts.items) if isinstance(item, Arrival | Entered)]
    if facts.over or any(claim.answers and claim.topic is not Topic.SCORE for claim in facts.claims):
        return _CAREFUL
    if len(cards) < _NEARLY_A_ROUND:
        return _QUICK if facts.filmed else _USUAL
    return _CAREFUL if any(isinstance(item, Lull) for item in facts.items[cards[_NEARLY_A_ROUND - 1] :]) else _USUAL


def _agrees(outcome: Outcome, claims: Sequence[Claim]) -> bool:
    return not outcome.complete or all(
        claim.allows(answer_in(outcome.heaps, claim.topic, claim.subject))
        for claim in claims
        if claim.topic in CHECKABLE
    )


@lru_cache(maxsize=4)
def _search(rules: Rules, facts: RoundFacts, leader: int, breadth: Breadth) -> tuple[Clues, list[Outcome]]:
    """Remembered, since an answer mostly sifts the same outcomes again."""
    clues, found, slow = Clues(rules, facts), list[Outcome](), itertools.count()
    for reading in Search(clues, look_ahead(clues), leader).run(breadth):
        if len(reading.position.blanks) <= _MANY_BLANKS or next(slow) < _MOST_READINGS_WITH_MANY:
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


def _find(rules: Rules, facts: RoundFacts, leader: int) -> tuple[Clues, list[Outcome], bool]:
    """The outcomes that agree with people's answers; failing that, all of them, and False."""
    for breadth in (_breadth(facts), _THOROUGH):
        clues, found = _search(rules, replace(facts, claims=()), leader, breadth)
        agreeing = [outcome for outcome in found if _agrees(outcome, facts.claims)]
        if sum(outcome.weight for outcome in agreeing) > _UNSURPRISING * sum(outcome.weight for outcome in found):
            break
    return clues, agreeing or found, bool(agreeing)


def _ask_at_end(alike: Sequence[Outcome], facts: RoundFacts, surely_ended: bool) -> list[Question]:
    picture = facts.last_pictured
    questions = ask_about_heaps(alike, facts.claims, picture, odds.DOUBT if facts.filmed else odds.DOUBT_UNFILMED)
    return questions if questions or surely_ended else [ask_score(alike, facts.claims, picture)]


def _ask_mid_round(clues: Clues, alike: Sequence[Outcome], facts: RoundFacts, verdict: Verdict) -> list[Question]:
    tolerance = odds.DOUBT_MID_ROUND if facts.filmed else odds.DOUBT_UNFILMED
    if verdict.turns and verdict.rivals and doubt(alike) > tolerance:
        rival = tell(clues, _likeliest(alike, verdict.rivals[0]), verdict.leader)
        return [ask_about_card(verdict.turns, rival, facts.claims)]
    # What was captured while the camera was blind comes out only by elimination, at the end.
    return [Question(topic=Topic.SCORE, askable=False)] * any(isinstance(item, Blind) for item in facts.items)


def _account(clues: Clues, alike: Sequence[Outcome], leader: int) -> Verdict:
    """The likeliest outcome, with no question yet. It is `lost` if it takes too much explaining."""
    scores = shares(alike, lambda outcome: outcome.points)
    best = _likeliest(alike, next(iter(scores)))
    turns, position = tell(clues, best, leader), best.reading.position
    seats = clues.seating.directions if clues.seating else ()
    return Verdict(
        leader=leader,
        turns=turns,
        heaps=best.heaps,
        points=best.points,
        complete=best.complete,
        lost=len(position.blanks) > odds.MOST_UNSEEN or count_oddities(clues, turns) > odds.MOST_ODDITIES,
        rivals=tuple(points for points, share in scores.items() if points != best.points and share > _PLAUSIBLE),
        seats=seats[position.leader_seat :] + seats[: position.leader_seat],
    )


def _weigh(rules: Rules, facts: RoundFacts, leader: int) -> Verdict:
    clues, found, agree = _find(rules, facts, leader)
    if not found:
        return replace(_scoreless(rules, leader), lost=True, questions=(Question(topic=Topic.SCORE),))
    complete, sureness = next(iter(shares(found, lambda outcome: outcome.complete).items()))
    alike = [outcome for outcome in found if outcome.complete == complete]
    verdict = _account(clues, alike, leader)
    lost = verdict.lost or not agree or (facts.over and not complete)
    if lost:
        questions = [ask_score(alike if complete and agree else [], facts.claims, facts.last_pictured)]
    elif complete:
        questions = _ask_at_end(alike, facts, surely_ended=sureness >= 1 - odds.DOUBT)
    else:
        questions = _ask_mid_round(clues, alike, facts, verdict)
    return replace(verdict, lost=lost, questions=tuple(questions), rivals=verdict.rivals if questions else ())


def _scoreless(rules: Rules, leader: int) -> Verdict:
    return Verdict(leader=leader, heaps=(Heap(),) * rules.sides, points=(0,) * rules.sides)


def judge(rules: Rules, facts: RoundFacts, leader: int = 0) -> Verdict:
    """A score given by hand outranks the cards; they stay on show, and keep their breakdown if it agrees."""
    verdict = _weigh(rules, facts, leader) if facts.items else _scoreless(rules, leader)
    if (points := facts.hand_score) is not None:
        heaps = verdict.heaps if verdict.complete and verdict.points == points else (Heap(),) * rules.sides
        verdict = replace(verdict, points=points, heaps=heaps, complete=True, by_hand=True)
        verdict = replace(verdict, lost=False, questions=(), rivals=())
    if (rivals := facts.unsure) is not None:
        question = Question(topic=Topic.SCORE, answers=(verdict.points, *rivals[:2]), askable=verdict.complete)
        verdict = replace(verdict, questions=(question,), rivals=rivals, lost=not rivals)
    return verdict
