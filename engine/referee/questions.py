"""Choose what to ask: as little as possible, and only what a person at the table can still check."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TypeVar

from engine.cards import Card
from engine.heap import SCORING_CARDS, Heap, cards_in
from engine.pad import PistiTally
from engine.round_facts import Claim
from engine.rules import Rules
from engine.verdict import NOBODY, Answer, Question, Topic, Turn

Heaps = tuple[Heap, ...]
MOST_ANSWERS = 3
_MOST_WEIGHED = 120
_REMEMBERED_PLAYS = 3
_MOST_CARDS_BY_NAME = 2
_Key = TypeVar("_Key", bound=Hashable)
# A question that is slower to check has to tell that much more.
_EFFORT = {Topic.PISTIS: 0.0, Topic.HOLDER: 0.001, Topic.MAJORITY: 0.002, Topic.CARD_POINTS: 0.25}
_ABOUT_HEAPS = (*_EFFORT, Topic.HEAP_SIZE, Topic.SCORE)


def points_of(heaps: Iterable[Heap]) -> tuple[int, ...]:
    return tuple(heap.points for heap in heaps)


def answer_in(heaps: Sequence[Heap], topic: Topic, subject: int | None) -> Answer:
    """The true answer to a question about a finished round with these heaps."""
    match topic:
        case Topic.HOLDER:
            card = Card(subject or 0)
            return (next((side for side, heap in enumerate(heaps) if heap.holds(card)), NOBODY),)
        case Topic.MAJORITY:
            return (next((side for side, heap in enumerate(heaps) if heap.majority), NOBODY),)
        case Topic.CARD_POINTS:
            return (heaps[subject or 0].card_points,)
        case Topic.HEAP_SIZE:
            return (heaps[subject or 0].cards,)
        case Topic.PISTIS:
            return (heaps[subject or 0].play_points,)
        case Topic.ALL_PISTIS:
            return tuple(heap.play_points for heap in heaps)
    return points_of(heaps)


def claims_on_heaps(rules: Rules, claims: Iterable[Claim]) -> list[Claim]:
    """The claims that `answer_in` can check. The pad's piştis become their points, and a score by hand is left out."""
    checkable = []
    for claim in claims:
        if claim.topic is Topic.PISTI_TALLY:
            points = PistiTally(*claim.answers[0]).heap(rules).play_points
            checkable.append(Claim(topic=Topic.PISTIS, subject=claim.subject, answers=((points,),)))
        elif claim.topic in _ABOUT_HEAPS and (claim.denied or claim.topic is not Topic.SCORE):
            checkable.append(claim)
    return checkable


def agree(heaps: Sequence[Heap], claims: Iterable[Claim]) -> bool:
    return all(claim.allows(answer_in(heaps, claim.topic, claim.subject)) for claim in claims)


def unknown_to_people(claims: Iterable[Claim], topic: Topic, subject: int | None = None) -> bool:
    """Whether someone answered "don't know"."""
    return Claim(topic=topic, subject=subject, denied=True) in claims


def shares(weighted: Iterable[tuple[_Key, float]]) -> dict[_Key, float]:
    """The probability of each distinct value, likeliest first."""
    weights: dict[_Key, float] = defaultdict(float)
    for value, weight in weighted:
        weights[value] += weight
    total = sum(weights.values())
    return {value: weight / total for value, weight in sorted(weights.items(), key=lambda entry: -entry[1])}


def score_chances(chances: Mapping[Heaps, float]) -> dict[Answer, float]:
    """The probability of each score, likeliest first."""
    return shares((points_of(heaps), chance) for heaps, chance in chances.items())


def doubt(chances: Mapping[Heaps, float]) -> float:
    """The probability that the likeliest score is wrong."""
    return 1 - max(score_chances(chances).values())


def _entropy(values: Iterable[Hashable], weights: Iterable[float]) -> float:
    return -sum(share * math.log(share) for share in shares(zip(values, weights, strict=True)).values() if share)


def ask_score(likely: Iterable[Answer], claims: Sequence[Claim], evidence: int | None) -> Question:
    askable = not unknown_to_people(claims, Topic.SCORE)
    return Question(topic=Topic.SCORE, answers=tuple(likely)[:MOST_ANSWERS], evidence=evidence, askable=askable)


def _most_telling(
    chances: Mapping[Heaps, float], topics: Sequence[tuple[Topic, int | None]]
) -> tuple[Topic, int | None] | None:
    """The topic whose answer leaves the least doubt about the score, for its effort. None if none tells anything."""
    likeliest = list(chances)[:_MOST_WEIGHED]
    weights, scores = [chances[heaps] for heaps in likeliest], [points_of(heaps) for heaps in likeliest]
    useless, telling = 0.95 * _entropy(scores, weights), {}
    for topic, subject in topics:
        answers = [answer_in(heaps, topic, subject) for heaps in likeliest]
        left = _entropy(zip(answers, scores, strict=True), weights) - _entropy(answers, weights)
        if left < useless:
            telling[topic, subject] = left + _EFFORT[topic]
    return min(telling, key=telling.__getitem__, default=None)


def ask_about_heaps(
    chances: Mapping[Heaps, float], claims: Sequence[Claim], evidence: int | None, tolerance: float
) -> list[Question]:
    """The questions that settle a finished round if each gets its likeliest answer. `chances` are likeliest first."""
    sides = range(len(next(iter(chances))))
    by_name = [(Topic.HOLDER, int(card)) for card in sorted(cards_in(SCORING_CARDS), key=lambda card: -card.points)]
    others = [*((topic, side) for topic in (Topic.PISTIS, Topic.CARD_POINTS) for side in sides), (Topic.MAJORITY, None)]

    def ask(wanted: Iterable[tuple[Topic, int | None]]) -> list[Question]:
        questions, left = list[Question](), chances
        topics = [topic for topic in wanted if not unknown_to_people(claims, *topic)]
        while doubt(left) > tolerance:
            if not (best := _most_telling(left, topics)):
                return [*questions, ask_score(score_chances(left), claims, evidence)]
            replies = {heaps: answer_in(heaps, *best) for heaps in left}
            likely = tuple(shares((replies[heaps], chance) for heaps, chance in left.items()))[:MOST_ANSWERS]
            questions.append(Question(topic=best[0], subject=best[1], answers=likely, evidence=evidence))
            left = {heaps: chance for heaps, chance in left.items() if replies[heaps] == likely[0]}
        return questions

    questions = ask([*by_name, *others])
    # Adding up one heap is quicker than looking for its aces and jacks one by one.
    if sum(question.topic is Topic.HOLDER for question in questions) > _MOST_CARDS_BY_NAME:
        added_up = ask(others)
        if len(added_up) < len(questions) and all(question.topic is not Topic.SCORE for question in added_up):
            return added_up
    return questions


def ask_about_card(turns: Sequence[Turn], rival: Sequence[Turn], claims: Sequence[Claim]) -> Question:
    """A question about the first card on which two histories differ, askable while people remember it."""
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
    asked = unknown_to_people(claims, Topic.CARD, place)
    return Question(
        topic=Topic.CARD,
        subject=place,
        answers=tuple((int(card),) for card in dict.fromkeys(cards))[:MOST_ANSWERS],
        evidence=next((item for item in (turn.item, turn.sweep, turn.after) if item is not None), None),
        askable=not asked and len(turns) - place <= _REMEMBERED_PLAYS,
    )
