"""Choose what to ask: as little as possible, and only what a person at the table can still check."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from engine.cards import Card
from engine.heap import SCORING_CARDS, Heap, cards_in
from engine.referee.elimination import Outcome
from engine.round_facts import Claim
from engine.verdict import NOBODY, Answer, Question, Topic, Turn

_MOST_ANSWERS = 3
_REMEMBERED_PLAYS = 3
_Key = TypeVar("_Key", bound=Hashable)
# A question that is slower to check has to tell that much more.
_EFFORT = {Topic.PISTIS: 0.0, Topic.HOLDER: 0.001, Topic.MAJORITY: 0.002, Topic.CARD_POINTS: 0.25}
CHECKABLE = (*_EFFORT, Topic.SCORE)


def answer_in(heaps: Sequence[Heap], topic: Topic, subject: int | None) -> Answer:
    if topic is Topic.HOLDER:
        return (next((side for side, heap in enumerate(heaps) if heap.holds(Card(subject or 0))), NOBODY),)
    if topic is Topic.CARD_POINTS:
        return (heaps[subject or 0].card_points,)
    if topic is Topic.MAJORITY:
        return (next((side for side, heap in enumerate(heaps) if heap.majority), NOBODY),)
    return (heaps[subject or 0].pisti_points,) if topic is Topic.PISTIS else tuple(heap.points for heap in heaps)


def shares(outcomes: Sequence[Outcome], key: Callable[[Outcome], _Key]) -> dict[_Key, float]:
    """The probability of each value of `key`, likeliest first."""
    weights: dict[_Key, float] = defaultdict(float)
    for outcome in outcomes:
        weights[key(outcome)] += outcome.weight
    total = sum(weights.values())
    return {value: weight / total for value, weight in sorted(weights.items(), key=lambda entry: -entry[1])}


def doubt(outcomes: Sequence[Outcome]) -> float:
    return 1 - max(shares(outcomes, lambda outcome: outcome.points).values())


def _entropy(outcomes: Sequence[Outcome], key: Callable[[Outcome], Hashable]) -> float:
    return -sum(share * math.log(share) for share in shares(outcomes, key).values() if share)


def _doubt_left(outcomes: Sequence[Outcome], topic: Topic, subject: int | None) -> float:
    answers = {id(outcome): answer_in(outcome.heaps, topic, subject) for outcome in outcomes}
    return _entropy(outcomes, lambda o: (answers[id(o)], o.points)) - _entropy(outcomes, lambda o: answers[id(o)])


def _distinct(outcomes: Sequence[Outcome]) -> list[Outcome]:
    weights, examples = shares(outcomes, lambda outcome: outcome.heaps), {o.heaps: o for o in outcomes}
    return [
        Outcome(share, heaps, (example := examples[heaps]).points, True, example.reading, example.filling)
        for heaps, share in list(weights.items())[:80]
    ]


def ask_score(outcomes: Sequence[Outcome], claims: Sequence[Claim], evidence: int | None) -> Question:
    likely = tuple(shares(outcomes, lambda outcome: outcome.points))[:_MOST_ANSWERS]
    asked = any(claim.topic is Topic.SCORE and not claim.answers for claim in claims)
    return Question(topic=Topic.SCORE, answers=likely, evidence=evidence, askable=not asked)


def ask_about_heaps(
    outcomes: Sequence[Outcome], claims: Sequence[Claim], evidence: int | None, tolerance: float
) -> list[Question]:
    """The questions that settle a finished round if each gets its likeliest answer."""
    outcomes, questions = _distinct(outcomes), list[Question]()
    unknown = {(claim.topic, claim.subject) for claim in claims if not claim.answers}
    topics: list[tuple[Topic, int | None]] = [
        *((Topic.HOLDER, int(card)) for card in sorted(cards_in(SCORING_CARDS), key=lambda card: -card.points)),
        *((topic, side) for topic in (Topic.PISTIS, Topic.CARD_POINTS) for side in range(len(outcomes[0].heaps))),
        (Topic.MAJORITY, None),
    ]
    topics = [topic for topic in topics if topic not in unknown]
    while doubt(outcomes) > tolerance:
        useless = 0.95 * _entropy(outcomes, lambda outcome: outcome.points)
        left = {topic: _doubt_left(outcomes, *topic) for topic in topics}
        telling = {topic: doubt_left + _EFFORT[topic[0]] for topic, doubt_left in left.items() if doubt_left < useless}
        if not telling:
            return [*questions, ask_score(outcomes, claims, evidence)]
        topic, subject = min(telling, key=telling.__getitem__)
        replies = {id(outcome): answer_in(outcome.heaps, topic, subject) for outcome in outcomes}
        likely = tuple(shares(outcomes, lambda outcome: replies[id(outcome)]))[:_MOST_ANSWERS]  # noqa: B023
        questions.append(Question(topic=topic, subject=subject, answers=likely, evidence=evidence))
        outcomes = [outcome for outcome in outcomes if replies[id(outcome)] == likely[0]]
    return questions


def ask_about_card(turns: Sequence[Turn], rival: Sequence[Turn], claims: Sequence[Claim]) -> Question:
    """About the first card on which two readings of an unfinished round differ, while people still remember it."""
    told_apart = [(turn.item, turn.card, turn.taker, turn.pisti_points) for turn in rival]
    place = next(
        (
            place
            for place, turn in enumerate(turns)
            if [(turn.item, turn.card, turn.taker, turn.pisti_points)] != told_apart[place : place + 1]
        ),
        len(turns) - 1,
    )
    if place > 0 and turns[place].card and turns[place - 1].card is None:
        place -= 1
    turn = turns[place]
    others = [other for other in rival if other.item == turn.item and other.after == turn.after]
    both = [[option.card] if option.card else option.suggestions for option in (turn, *others[:1])]
    cards = [*(cards[0] for cards in both if cards), *turn.suggestions]
    asked = Claim(topic=Topic.CARD, subject=place, denied=True) in claims
    return Question(
        topic=Topic.CARD,
        subject=place,
        answers=tuple((int(card),) for card in dict.fromkeys(cards))[:_MOST_ANSWERS],
        evidence=next((item for item in (turn.item, turn.sweep, turn.after) if item is not None), None),
        askable=not asked and len(turns) - place <= _REMEMBERED_PLAYS,
    )
