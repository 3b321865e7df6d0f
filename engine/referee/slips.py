"""Ask about a slip where the camera saw just that.

A missed sweep looks like a pile left lying, and a missed card like a short deck. So the search never assumes a slip:
the verdict keeps to the rules, and is in doubt until a person says which it was.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice, takewhile

from engine.cards import DECK, Card
from engine.evidence import Blind, Sweep
from engine.referee import odds
from engine.referee.clues import Clue
from engine.referee.findings import Findings
from engine.referee.history import History
from engine.referee.plays import Reading, read_plays
from engine.referee.questions import shares
from engine.referee.symptoms import is_sweep
from engine.referee.turns import turns_of
from engine.round_facts import Claim, RoundFacts, Shortage, arrival_of
from engine.rules import MOST_CARDS_SHORT, PLAYS_IN_ROUND, Rules, captures
from engine.verdict import NOBODY, Answer, Question, Topic, Turn, Verdict

_MOST_SLIPS_ASKED = 2
_MOST_CARDS_NAMED = 6
# A pile that is taken late leaves within this many cards.
_LATE_CARDS = 2
_WHOLE_DECK = Shortage().answer


def _seen_sweeps(found: Findings) -> dict[int, int]:
    """The id of each sweep that likelier happened than not, by its place among the clues."""
    items = (clue.item for clue in found.clues.clues)
    return {place: item.id for place, item in enumerate(items) if item and is_sweep(item)}


def _spare_sweeps(found: Findings) -> list[int]:
    """The places of those that the best history has no use for. It has a use for the one that ends the round."""
    used = {turn.sweep for turn in found.turns}
    spare = [place for place, sweep in _seen_sweeps(found).items() if sweep not in used]
    last = found.turns[-1] if found.complete else None
    if spare and last and last.taker is None and last.item is not None and spare[-1] > _places(found)[last.item]:
        return spare[:-1]
    return spare


def _places(found: Findings) -> dict[int | None, int]:
    return {clue.item.id: place for place, clue in enumerate(found.clues.clues) if clue.item}


def _is_followed(clue: Clue) -> bool:
    return clue.gap.struggling < 0.5 and not isinstance(clue.item, Blind)


def _taker_question(turn: Turn, takers: Sequence[int]) -> Question:
    answers = tuple((taker,) for taker in takers)
    return Question(topic=Topic.TAKER, subject=turn.item, answers=answers, evidence=turn.item)


def _piles_left(found: Findings) -> Iterator[Question]:
    """A card captured and play went on, but a camera that was following did not see the pile leave."""
    clues = found.clues.clues
    places = _places(found)
    spare = _spare_sweeps(found)
    # The tracker keeps a place for a sweep that is due, with little trust until it sees one.
    sweeps = (clue.item for clue in clues if isinstance(clue.item, Sweep))
    glimpsed = {sweep.id for sweep in sweeps if sweep.trust > odds.UNSEEN_SWEEP}
    for number, turn in enumerate(found.turns):
        later = found.turns[number + 1 :]
        if turn.taker is None or turn.sweep in glimpsed or turn.bluff or not (turn.seen and turn.card):
            continue
        place = places[turn.item]
        if len(later) < (1 if found.complete else _LATE_CARDS) or not arrival_of(clues[place].item):
            continue
        taken_by_next = later[0].card is not None and captures(later[0].card.rank, turn.card.rank)
        taken_late = not taken_by_next and any(place < sweep <= place + _LATE_CARDS + 1 for sweep in spare)
        if _is_followed(clues[place + 1]) and not taken_late:
            yield _taker_question(turn, (turn.taker, NOBODY))


def _piles_not_won(rules: Rules, found: Findings) -> Iterator[Question]:
    """The pile was seen to leave after a card that does not capture, and the round has no room for one that does."""
    clues = found.clues.clues
    numbers = {turn.item: number for number, turn in enumerate(found.turns) if turn.item is not None}
    for place in _spare_sweeps(found):
        sweep, card = clues[place].item, clues[place - 1].item
        if not (isinstance(sweep, Sweep) and sweep.trust > odds.SURE_SWEEP and card and card.id in numbers):
            continue
        *before, turn = found.turns[: numbers[card.id] + 1]
        if turn.player is None or turn.taker is not None or turn.bluff or turn is found.turns[-1]:
            continue
        taken_late = any(other.taker is not None and other.sweep is None for other in before[-_LATE_CARDS:])
        if before[-1].taker is None and not taken_late:
            yield _taker_question(turn, (NOBODY, *(rules.side_of(turn.player + step) for step in range(rules.sides))))


def _other_hands(rules: Rules, found: Findings, verdict: Verdict) -> Iterator[Question]:
    """The score is in doubt, and the hands suggest that a capture went to a side whose turn it was not."""
    if not (verdict.rivals and found.clues.seating):
        return
    places = _places(found)
    for outcome in (found.best, found.likeliest(verdict.rivals[0])):
        for turn in turns_of(found.clues, outcome):
            if turn.player is None or turn.slip or turn.taker in (None, rules.side_of(turn.player)):
                continue
            if turn.item is None or not any(own.item == turn.item for own in verdict.plays):
                continue
            first_seat = outcome.history.position.leader_seat - verdict.leader
            seat_odds = found.clues.clues[places[turn.item]].seat_odds
            fit = {player: seat_odds[(first_seat + player) % rules.players] for player in range(rules.players)}
            hand = max(fit, key=fit.__getitem__)
            if fit[hand] > fit[turn.player] and rules.side_of(hand) == turn.taker:
                answers = (hand,), (turn.player,)
                yield Question(topic=Topic.PLAYER, subject=turn.item, answers=answers, evidence=turn.item)
            elif turn.taker is not None:
                yield _taker_question(turn, (rules.side_of(turn.player), turn.taker))


def _unseen_at_end(history: History) -> int:
    cards = (step for step in reversed(history.steps()) if step.move)
    return len(list(takewhile(lambda step: step.missed, cards)))


def _cards_short(facts: RoundFacts, reading: Reading) -> int:
    """How many plays may never have been made: those at the very end, which the camera had no reason to miss."""
    verdict, found, _ = reading
    if not (verdict.complete and found):
        return 0
    if not found.complete:
        return 0 if facts.filmed else PLAYS_IN_ROUND - len(verdict.plays)
    if found.lost or found.muddled or not all(map(_is_followed, found.clues.clues[-3:])):
        return 0
    chances = shares((_unseen_at_end(outcome.history), outcome.weight) for outcome in found.outcomes)
    return next((count for count, chance in chances.items() if count and chance > odds.MAY_BE_SHORT), 0)


def _shortages(verdict: Verdict, count: int) -> list[Answer]:
    """What the deck may lack, of the cards that nobody saw. Those that score come first."""
    seen = {turn.card for turn in verdict.turns if turn.seen}
    unseen = [card for card in DECK if card not in seen]
    if count == 1 and len(unseen) <= _MOST_CARDS_NAMED:
        return [Shortage(1, (card,)).answer for card in sorted(unseen, key=lambda card: -card.points)]
    scoring: list[Card] = [card for card in unseen if card.points]
    named = (cards for size in range(count + 1) for cards in combinations(scoring, size))
    return [Shortage(count, cards).answer for cards in named if count - len(cards) <= len(unseen) - len(scoring)]


def _short_deck(facts: RoundFacts, reading: Reading) -> Iterator[Question]:
    if 0 < (count := _cards_short(facts, reading)) <= MOST_CARDS_SHORT:
        yield Question(topic=Topic.SHORT, answers=(*_shortages(reading.verdict, count), _WHOLE_DECK))


def _suspected(rules: Rules, facts: RoundFacts, reading: Reading) -> Iterator[Question]:
    verdict, found, _ = reading
    yield from _short_deck(facts, reading)
    if not found or verdict.lost or found.shaky or not facts.filmed:
        return
    yield from _piles_left(found)
    if found.complete:
        yield from _piles_not_won(rules, found)
        yield from _other_hands(rules, found, verdict)


def _answered(rules: Rules, facts: RoundFacts, verdict: Verdict, question: Question) -> list[Verdict]:
    """The verdict after each answer that says that there was a slip, or that would settle a doubt."""
    answers = [answer for answer in question.answers if question.topic is not Topic.SHORT or answer != _WHOLE_DECK]
    claims = (Claim(topic=question.topic, subject=question.subject, answers=(answer,)) for answer in answers)
    return [read_plays(rules, facts.with_word(claim), verdict.leader).verdict for claim in claims]


def _left_to_ask(verdict: Verdict, answered: Sequence[Verdict]) -> list[tuple[Question, ...]]:
    """The questions that remain after each answer that keeps the score. The others were about the same doubt."""
    return [other.questions for other in answered if other.points == verdict.points]


def asking_about_slips(rules: Rules, facts: RoundFacts, reading: Reading) -> Verdict:
    """The reading's verdict, with a question first for each slip that it suggests and that would change the score."""
    verdict = reading.verdict
    replied = {(claim.topic, claim.subject) for claim in facts.claims if claim.answers and not claim.denied}
    passed = {(claim.topic, claim.subject) for claim in facts.claims if claim.denied}
    suspected = {(question.topic, question.subject): question for question in _suspected(rules, facts, reading)}
    unanswered = (question for about, question in suspected.items() if about not in replied)
    asked: list[Question] = []
    others: list[Verdict] = []
    follow_ups = verdict.questions
    for question in islice(unanswered, _MOST_SLIPS_ASKED):
        possible = _answered(rules, facts, verdict, question)
        differing = any(other.points != verdict.points for other in possible)
        # A deck that is short will be so in the next round too, unless the last card was surely just missed.
        if differing or (question.topic is Topic.SHORT and verdict.turns[-1].sweep is None):
            asked.append(replace(question, askable=(question.topic, question.subject) not in passed))
            others += possible
            if asked[-1].askable and question.topic is not Topic.SHORT:
                follow_ups = min((follow_ups, *_left_to_ask(verdict, possible)), key=len)
    if not asked:
        return verdict
    scores = dict.fromkeys(points for other in (verdict, *others) for points in (other.points, *other.rivals))
    rivals = () if any(other.wide_open for other in (verdict, *others)) else tuple(scores)[1:]
    first = [question for question in asked if question.askable]
    questions = [*first, *follow_ups]
    if len(first) < len(asked) and not follow_ups:
        # Nobody remembers, but the heaps still tell.
        answers = (verdict.points, *rivals[:2])
        questions.append(
            Question(topic=Topic.SCORE, answers=answers, askable=verdict.complete and (Topic.SCORE, None) not in passed)
        )
    return replace(verdict, questions=tuple(questions), rivals=rivals)
