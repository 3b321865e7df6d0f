"""The verdict that a round's plays give, with people's answers but no count."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from engine.evidence import LONG_LULL, Blind
from engine.heap import Heap
from engine.referee import odds
from engine.referee.ending import between_deals, looks_over, lull_seconds, play_goes_on, played_items
from engine.referee.findings import Findings, find, hopeless
from engine.referee.query import Ending, Query, query_for
from engine.referee.questions import (
    ask_about_card,
    ask_about_heaps,
    ask_score,
    claims_on_heaps,
    doubt,
    shares,
    unknown_to_people,
)
from engine.referee.symptoms import is_card
from engine.referee.turns import turns_of
from engine.round_facts import Claim, RoundFacts, arrival_of
from engine.rules import Bluff, Rules
from engine.verdict import Question, Topic, Verdict

PLAUSIBLE = 0.002
_UNASKED_DOUBT = Question(topic=Topic.SCORE, askable=False)
_OUTCOMES_OF_BLUFF = ((int(Bluff.BELIEVED),), (int(Bluff.TRUE),), (int(Bluff.FALSE),))


def empty_verdict(rules: Rules, leader: int) -> Verdict:
    return Verdict(leader=leader, heaps=(Heap(),) * rules.sides, points=(0,) * rules.sides)


def verdict_of(found: Findings) -> Verdict:
    """The likeliest outcome, with no question yet."""
    best, seating = found.best, found.clues.seating
    seats, first = seating.directions if seating else (), best.history.position.leader_seat
    sizes = shares((tuple(heap.cards for heap in heaps), chance) for heaps, chance in found.chances.items())
    return Verdict(
        leader=found.clues.query.leader,
        turns=found.turns,
        heaps=best.heaps,
        points=best.points,
        complete=best.complete,
        lost=found.lost,
        rivals=tuple(points for points, share in found.scores.items() if points != best.points and share > PLAUSIBLE),
        seats=seats[first:] + seats[:first],
        cards_guessed=found.lost or found.shaky or sizes[tuple(heap.cards for heap in best.heaps)] < 1 - odds.DOUBT,
    )


def _ask_about_bluffs(query: Query, verdict: Verdict, claims: Sequence[Claim]) -> list[Question]:
    """One question for each card that the camera saw laid face down on a lone card, until someone replies."""
    answered = {claim.subject for claim in claims if claim.topic is Topic.BLUFF}
    face_down = {item.id for item in query.items if (arrival := arrival_of(item)) and arrival.face_down}
    return [
        Question(topic=Topic.BLUFF, subject=turn.item, answers=_OUTCOMES_OF_BLUFF, evidence=turn.item)
        for turn in verdict.turns
        if turn.bluff and turn.item in face_down - answered
    ]


def _ask_mid_round(found: Findings, verdict: Verdict, facts: RoundFacts) -> list[Question]:
    query, items = found.clues.query, played_items(facts)
    tolerance = odds.DOUBT_MID_ROUND if query.filmed else odds.DOUBT_UNFILMED
    if verdict.turns and verdict.rivals and doubt(found.chances) > tolerance:
        rival = turns_of(found.clues, found.likeliest(verdict.rivals[0]))
        return [ask_about_card(verdict.turns, rival, facts.claims)]
    # What was captured unseen comes out only by elimination, at the end. So does a round that merely seems to pause.
    blind = any(isinstance(item, Blind) for item in query.items) and bool(verdict.turns)
    stalled = lull_seconds(items) >= LONG_LULL and bool(verdict.plays) and not between_deals(query.rules, items)
    return [_UNASKED_DOUBT] * (blind or stalled or found.shaky or found.groping)


def _tolerance(found: Findings) -> float:
    """The doubt that a finished round's score may keep. The worse the camera did, the less."""
    if not found.clues.query.filmed:
        return odds.DOUBT_UNFILMED
    if found.flawless:
        return odds.DOUBT
    return odds.DOUBT_TROUBLED if found.patchy or found.hesitant else odds.DOUBT_AFTER_ERROR


def _ask_at_end(found: Findings, facts: RoundFacts, surely_ended: bool) -> list[Question]:
    questions = ask_about_heaps(found.chances, facts.claims, facts.last_pictured, _tolerance(found))
    return questions if questions or surely_ended else [ask_score(found.scores, facts.claims, facts.last_pictured)]


def _lost(query: Query, facts: RoundFacts, found: Findings | None, over: bool) -> Verdict:
    """What was seen of a round that cannot be made out, with a question for its score."""
    verdict = verdict_of(found) if found else empty_verdict(query.rules, query.leader)
    likely = found.scores if found and found.complete and found.agreement else ()
    question = ask_score(likely, facts.claims, facts.last_pictured)
    unseen = query.items and not any(map(is_card, query.items)) and not facts.closed
    if unseen and not any(claim.topic is Topic.PLAYED and not claim.denied for claim in facts.claims):
        askable = not unknown_to_people(facts.claims, Topic.PLAYED)
        question = Question(topic=Topic.PLAYED, answers=((1,), (0,)), askable=askable)
    complete = over or verdict.complete
    return replace(verdict, complete=complete, lost=True, cards_guessed=True, questions=(question,))


def _find_as_in_lull(query: Query, claims: Sequence[Claim], lull: float) -> Findings | None:
    """The findings. Those of the lull after a round still hold when the next begins, if they showed its end."""
    if query.ending is Ending.OVER:
        found = find(replace(query, ending=Ending.LULL), claims) if lull else None
        return found if found and found.complete and found.sureness >= 1 - odds.DOUBT else find(query, claims)
    short = query.ending is Ending.LULL and lull < LONG_LULL
    return find(query, claims, odds.UNFINISHED_IN_SHORT_LULL / odds.UNFINISHED_IN_LONG_LULL if short else 1)


class Reading(NamedTuple):
    """A verdict, with the findings behind it. With `guessed_end`, the plays do not bear out that the round is over."""

    verdict: Verdict
    found: Findings | None = None
    guessed_end: bool = False


def read_plays(rules: Rules, facts: RoundFacts, leader: int) -> Reading:
    query, items, claims = query_for(rules, facts, leader), played_items(facts), claims_on_heaps(rules, facts.claims)
    over = query.ending is Ending.OVER or (looks_over(rules, items) and not play_goes_on(facts))
    if not (over or any(arrival_of(item) or is_card(item) for item in items)):
        return Reading(empty_verdict(rules, leader))
    if over and hopeless(query):
        found = find(replace(query, ending=Ending.PLAYING)) if query.items else None
        return Reading(_lost(query, facts, found, over), found, guessed_end=True)
    found = _find_as_in_lull(query, claims, lull_seconds(items))
    # The table says that it is over and the plays do not, so some were missed without a trace.
    untraced = bool(found and over and not found.complete)
    if untraced:
        found = find(replace(query, ending=Ending.OVER), claims)
    if not found or found.lost or (over and not found.complete):
        return Reading(_lost(query, facts, found, over), found, guessed_end=True)
    verdict = verdict_of(found)
    unsure_of_end = found.sureness < 1 - odds.DOUBT
    if not found.complete:
        questions = _ask_about_bluffs(query, verdict, facts.claims) or _ask_mid_round(found, verdict, facts)
    elif found.shaky or untraced:
        # No one answer can settle it, since the truth may be none of the rivals.
        question = ask_score(found.scores, facts.claims, facts.last_pictured)
        verdict = replace(verdict, questions=(question,), rivals=(), cards_guessed=True)
        return Reading(verdict, found, guessed_end=untraced or unsure_of_end)
    else:
        questions = _ask_about_bluffs(query, verdict, facts.claims)
        questions = questions or _ask_at_end(found, facts, surely_ended=not unsure_of_end)
    verdict = replace(verdict, questions=tuple(questions), rivals=verdict.rivals if questions else ())
    return Reading(verdict, found, guessed_end=unsure_of_end)
