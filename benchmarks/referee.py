"""The referee on simulated rounds: how often it is silently wrong, how much it asks, and how long an update takes."""

from __future__ import annotations

import argparse
import time
from collections import Counter
from dataclasses import replace

import numpy as np

from datasets.deals import play_round
from datasets.noisy_evidence import CLEAN, Noise, NoisyCamera
from engine.evidence import Lull
from engine.referee import judge
from engine.referee.questions import answer_in
from engine.round import Round
from engine.round_facts import Claim, RoundFacts, Shortage
from engine.rules import Rules
from engine.verdict import NOBODY, Answer, Question, Topic, Verdict

_TIMED_ROUNDS = 20
# Missed and imagined cards move a play by this many places at most.
_MOST_SHIFT = 6
CAMERAS = {"usual": Noise(), "clean": CLEAN, "overconfident": Noise(unwarned=1), "no-hands": Noise(hands_unseen=1)}


def true_reply(question: Question, verdict: Verdict, played: Round) -> Answer:
    """What those who played the round would answer, once it is over."""
    match question.topic:
        case Topic.LEADER:
            return (played.leader,)
        case Topic.PLAYED | Topic.OVER:
            return (1,)
        case Topic.SHORT:
            named = Shortage(len(played.missing), tuple(sorted(played.missing))).answer
            scoring = Shortage(len(played.missing), tuple(card for card in sorted(played.missing) if card.points))
            return named if named in question.answers else scoring.answer
        case Topic.PLAYER | Topic.TAKER:
            place, turn = next(entry for entry in enumerate(verdict.plays) if entry[1].item == question.subject)
            # A card that was really played far from there is a misread, and people go by the picture of that moment.
            if turn.card and turn.card in played.plays[max(0, place - _MOST_SHIFT) : place + _MOST_SHIFT + 1]:
                place = played.plays.index(turn.card)
            if question.topic is Topic.PLAYER:
                return (played.players[place],)
            return (played.takers.get(played.plays[place], NOBODY),)
    return answer_in(played.heaps, question.topic, question.subject)


def truthful_reply(question: Question, verdict: Verdict, played: Round) -> Claim:
    """Press the right button, or "none of these"."""
    truth = true_reply(question, verdict, played)
    offered = truth in question.answers
    answers = (truth,) if offered else question.answers
    return Claim(topic=question.topic, subject=question.subject, answers=answers, denied=not offered)


def simulate(rounds: int, seed: int, noise: Noise, rules: Rules) -> dict[str, float]:
    """Shares of the rounds. One that needs a count or a score by hand counts as asked about, and as not exact."""
    counts: Counter[str] = Counter()
    for number in range(rounds):
        rng = np.random.default_rng([seed, number])
        played = play_round(rng, rules).played
        facts = RoundFacts(items=tuple(NoisyCamera(rng, noise, rules.players).watch(played)), over=True)
        verdict, truth = judge(rules, facts), tuple(heap.points for heap in played.heaps)
        counts.update(silent=verdict.points != truth and not verdict.questions, unasked=not verdict.questions)
        while verdict.questions:
            question = verdict.questions[0]
            counts["questions"] += 1
            if question.topic is Topic.SCORE and truth not in question.answers:
                break
            facts = replace(facts, claims=(*facts.claims, truthful_reply(question, verdict, played)))
            verdict = judge(rules, facts)
        counts["exact"] += verdict.points == truth and not verdict.questions
    return {name: counts[name] / rounds for name in ("silent", "unasked", "questions", "exact")}


def time_updates(rounds: int, noise: Noise) -> tuple[list[float], list[float]]:
    """CPU milliseconds to judge a round again: after each card or sweep, and once the table has gone quiet."""
    rules, rng, in_play, afterwards = Rules(), np.random.default_rng(0), list[float](), list[float]()
    for _ in range(rounds):
        items = tuple(NoisyCamera(rng, noise).watch(play_round(rng, rules).played))
        for count, item in enumerate(items, 1):
            started = time.thread_time()
            judge(rules, RoundFacts(items=items[:count]))
            (afterwards if isinstance(item, Lull) else in_play).append(1000 * (time.thread_time() - started))
    return in_play, afterwards


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=2026)
    parser.add_argument("--camera", choices=CAMERAS, default="usual")
    options = parser.parse_args()
    noise = CAMERAS[options.camera]
    figures = simulate(options.rounds, options.seed, noise, Rules())
    print(*(f"{figure}={value:.4f}" for figure, value in figures.items()))
    for name, times in zip(("update", "check after a round"), time_updates(_TIMED_ROUNDS, noise), strict=True):
        median, most, longest = np.percentile(times, [50, 99, 100])
        print(f"{name}: median {median:.0f} ms, 99% within {most:.0f} ms, longest {longest:.0f} ms")


if __name__ == "__main__":
    main()
