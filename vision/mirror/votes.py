"""Each card's vote on whether a picture is mirrored: above 0 for, below 0 against, and roughly in log odds."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations

import cv2

from engine.cards import Card
from vision.geometry import Array, Box
from vision.reading import CardReader, Reading
from vision.reading.types import BEST_SIZE

CONVINCING = 3.0

# In index sizes: far enough to take in the card's other corners.
_REACH = 12
# From a card's middle, in its diagonals: its own corners and those of a card that covers one.
_CARD_REACH = 0.8
_MOST_PLACES = 3
_SURE, _PRESENT = 0.85, 0.5
# Added to both confidences, so that one index is worth about 2.4 at most.
_DOUBT = 0.1
# Indices only on the right. A four-index card that is partly covered looks like that too, but not one that lies alone.
_SIDE_ALONE, _SIDE_AMONG_OTHERS = 3.5, 1.0


def flipped(picture: Array) -> Array:
    return cv2.flip(picture, 1)


def in_mirror(reading: Reading, width: int) -> Reading:
    """The reading, placed where it lies once a picture of this width is flipped."""
    centre, down = width - 1 - reading.centre.conjugate(), -reading.down.conjugate()
    return replace(reading, centre=centre, down=down, crop=None)


def votes_near(reader: CardReader, picture: Array, indices: Iterable[Reading]) -> dict[Card, float]:
    """Read the cards round the surest `indices` both ways. Only a card that is sure one way or the other votes."""
    votes, patches = dict[Card, float](), list[Box]()
    for index in sorted(indices, key=lambda index: -index.confidence):
        if len(patches) < _MOST_PLACES and not any(box.holds(index.centre) for box in patches):
            patches.append(Box.around(index.centre, _REACH * index.size))
            patch, scale = patches[-1].cut(picture), BEST_SIZE / index.size
            given, back = (
                reader.apart().look(view, Box.whole(view), scale).readings for view in (patch, flipped(patch))
            )
            keep_strongest(votes, _votes(given, back, patch.shape[1]))
    return votes


def keep_strongest(votes: dict[Card, float], more: dict[Card, float]) -> None:
    """A card that is seen again is no new witness."""
    for card, vote in more.items():
        votes[card] = max(votes.get(card, 0), vote, key=abs)


def _votes(given: list[Reading], back: list[Reading], width: int) -> dict[Card, float]:
    votes = dict[Card, float]()
    for sign, view, other_view in ((-1, given, back), (1, back, given)):
        rivals = [in_mirror(reading, width) for reading in other_view]
        sure = [reading for reading in view if reading.confidence > _SURE]
        for card in {reading.card for reading in sure}:
            corners = [reading for reading in sure if reading.card == card]
            leads = sorted((_lead(corner, rivals) for corner in corners), reverse=True)
            votes[card] = votes.get(card, 0) + sign * (sum(leads[:2]) + _side(card, view))
    return votes


def _lead(index: Reading, rivals: list[Reading]) -> float:
    """How much more surely the index reads this way round than the other."""
    rival = max((r.confidence for r in rivals if abs(r.centre - index.centre) < 0.7 * index.size), default=0)
    return max(0, math.log((index.confidence + _DOUBT) / (rival + _DOUBT)))


def _side(card: Card, view: list[Reading]) -> float:
    """What it is worth that the card has an index top left and bottom right, as nearly every deck does."""
    present = [reading for reading in view if reading.oriented and reading.presence > _PRESENT]
    for a, b in combinations((reading for reading in present if reading.card == card), 2):
        if a.faces(b) and ((b.centre - a.centre) / a.down).imag < 0:
            middle, reach = (a.centre + b.centre) / 2, _CARD_REACH * abs(a.centre - b.centre)
            near = [reading for reading in present if abs(reading.centre - middle) < reach]
            return _SIDE_ALONE if len(near) == 2 else _SIDE_AMONG_OTHERS
    return 0
