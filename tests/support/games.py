"""Seeded rounds and their evidence."""

from dataclasses import replace

import numpy as np

from datasets.deals import play_round
from datasets.noisy_evidence import CLEAN, NoisyCamera
from engine.cards import Card
from engine.evidence import Arrival
from engine.game import Setup
from engine.log.scorer import Scorer
from engine.rules import Rules

STANDARD = Rules()
ALL_RULES = [
    STANDARD,
    Rules(players=2, jack_pisti=10),
    Rules(players=3, ace_pisti=20, clockwise=True),
    Rules(teams=False, last_card_pisti=True, target=101),
]


def cards(text):
    return [Card.parse(word) for word in text.split()]


def points(played):
    return tuple(heap.points for heap in played.heaps)


class Evening:
    """Rounds dealt from one seed and watched by one camera."""

    def __init__(self, seed=0, rules=STANDARD, noise=CLEAN):
        self.rng, self.rules = np.random.default_rng(seed), rules
        self.camera = NoisyCamera(self.rng, noise, rules.players)

    def round(self, leader=0):
        played = play_round(self.rng, self.rules, leader).played
        return played, list(self.camera.watch(played))


def scorer_after(evidence, rules=STANDARD):
    scorer = Scorer(Setup(rules=rules))
    observe(scorer, evidence)
    return scorer


def observe(scorer, evidence):
    """With ids from the scorer, as the tracker takes them."""
    for item in evidence:
        scorer.observe(replace(item, id=scorer.new_id()))


def place_of(evidence, card):
    return next(place for place, item in enumerate(evidence) if isinstance(item, Arrival) and item.card == card)
