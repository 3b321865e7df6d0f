"""Tell a court card from a number by its portrait, as a person does where a curly Q looks like a 9."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import cv2
import numpy as np

from engine.cards import ACE, DECK, JACK
from vision.geometry import Array
from vision.reading.centre_pip import middle_of
from vision.reading.types import Reading

_MARGIN_SHARE = 1 / 8
_SIDE = 12
_PAPER_PERCENTILE = 90
_DARKEST_PAPER = 8
# On drawn cards, no number card comes to this and 95% of court cards do.
_LEAST_SECOND_COLOUR = 0.045
# The two corners may be those of a card that lies under a court card, so a clear index still outweighs it.
_PORTRAIT_ODDS = 15
_NUMBERS = np.array([ACE < card.rank < JACK for card in DECK])
_LEAST_PRESENCE = 0.5
_SETTLED = 0.995
_ALIKE = 0.01


def _second_colour(middle: Array) -> float:
    """How far its colours stray from one ink on paper. Only what both halves share counts, which a hand does not."""
    margin = round(_MARGIN_SHARE * len(middle))
    small = cv2.resize(middle[margin:-margin, margin:-margin], (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
    pixels = small.reshape(-1, 3)
    colours = pixels / (np.percentile(pixels, _PAPER_PERCENTILE, 0) + _DARKEST_PAPER)
    colours -= colours.mean(0)
    shared = colours.T @ colours[::-1] / len(colours)
    return float(np.sqrt(max(0, np.linalg.eigvalsh(shared)[1])))


def _may_be_one_doubtful_card(first: Reading, second: Reading) -> bool:
    doubtful = min(first.confidence, second.confidence) < _SETTLED
    return doubtful and first.faces(second) and bool(first.likelihoods @ second.likelihoods > _ALIKE)


def _as_court(reading: Reading) -> Reading:
    likelihoods = np.where(_NUMBERS, reading.likelihoods / _PORTRAIT_ODDS, reading.likelihoods)
    return replace(reading, likelihoods=likelihoods / likelihoods.sum())


def with_portraits(picture: Array, readings: Sequence[Reading]) -> list[Reading]:
    """The readings, with a number made less likely where two opposite corners have a portrait between them."""
    present = [reading for reading in readings if reading.presence > _LEAST_PRESENCE]
    courts = {
        reading
        for pair in combinations(present, 2)
        if _may_be_one_doubtful_card(*pair) and _second_colour(middle_of(picture, *pair)) > _LEAST_SECOND_COLOUR
        for reading in pair
    }
    return [_as_court(reading) if reading in courts else reading for reading in readings]
