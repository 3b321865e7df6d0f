"""Say whether the camera can read a card where it stands, or what to change."""

from __future__ import annotations

from enum import StrEnum
from itertools import combinations

import cv2
import numpy as np

from engine.cards import Card
from engine.evidence import Surface
from vision.geometry import Array, Box, shrunk
from vision.overlay import jpeg
from vision.reading import CardReader, Reading
from vision.reading.photo import read_photo
from vision.reading.types import BEST_SIZE

_PICTURE_SIDE = 800
_DARK = 60
_SMALLEST_INDEX = 8
_LARGEST_CARD_SHARE = 0.2
_SMALLEST_CARD_AREA = 65 * 91
# Its short side over its long one: 0.7 from overhead, and half of that when it lies across the view at 60 degrees.
_FLATTEST = 0.32
_SOFTEST_EDGE = 0.13
_SURE = 0.9


class Advice(StrEnum):
    GOOD = "good"
    NO_CARD = "no_card"
    CLOSER = "closer"
    HIGHER = "higher"
    MORE_LIGHT = "more_light"
    OUT_OF_FOCUS = "out_of_focus"
    MIRRORED = "mirrored"


def _largest_blob(mask: Array) -> Array | None:
    outlines, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    largest = max(outlines, key=cv2.contourArea, default=None)
    return largest if largest is not None and cv2.contourArea(largest) > _SMALLEST_CARD_AREA / 8 else None


def _largest_card(reader: CardReader, picture: Array, grey: Array) -> Array | None:
    """The finder sees only part of a card that is badly placed, so its paper is followed out to the edges."""
    faces = cv2.resize(reader.look(picture, Box.whole(picture), 0.75).surfaces[Surface.FACE], grey.shape[::-1])
    seen = faces > 0.4
    if not seen.any():
        return None
    _, labels = cv2.connectedComponents((grey > 0.8 * np.percentile(grey[seen], 80)).astype(np.uint8))
    paper = labels == np.bincount(labels[seen], labels[seen] > 0).argmax()
    return _largest_blob(paper | (faces > 0.8) if paper.mean() < _LARGEST_CARD_SHARE else seen)


def _sharpness(grey: Array) -> float:
    """The steepest edges, as a share of the contrast that they cross in one pixel of a card 120 pixels wide."""
    scale = min(1, 150 / max(grey.shape))
    grey = cv2.GaussianBlur(shrunk(grey, round(grey.shape[1] * scale), round(grey.shape[0] * scale)), (3, 3), 0)
    steepest = np.percentile(np.hypot(*np.gradient(grey.astype(np.float32))), 99.5)
    return float(steepest / (np.ptp(np.percentile(grey, [1, 99])) + 1))


def _is_mirrored(reader: CardReader, picture: Array, card: Reading) -> bool:
    """A mirrored 3 is a sure 8 to the reader, so this goes by the indices being on the right and never on the left."""
    look = reader.look(picture, Box.around(card.centre, 15 * card.size), BEST_SIZE / card.size)
    corners = [reading for reading in look.readings if reading.oriented and reading.presence > 0.5]
    on_right = [((b.centre - a.centre) / a.down).imag > 0 for a, b in combinations(corners, 2) if a.faces(b)]
    return bool(on_right) and all(on_right)


def _advice(reader: CardReader, picture: Array, cards: list[Reading]) -> Advice:
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    outline = _largest_card(reader, picture, grey)
    patch = grey if outline is None else Box(*cv2.boundingRect(outline)).cut(grey)
    if np.percentile(patch, 95 if outline is not None else 99.8) < _DARK:
        return Advice.MORE_LIGHT
    if cards and max(card.size for card in cards) < _SMALLEST_INDEX:
        return Advice.CLOSER
    if cards and _is_mirrored(reader, picture, cards[0]):
        return Advice.MIRRORED
    if outline is None:
        return Advice.GOOD if cards else Advice.NO_CARD
    short, long = sorted(cv2.minAreaRect(outline)[1])
    if len(cards) <= 1 and short / long < _FLATTEST:
        return Advice.HIGHER
    if short * long < _SMALLEST_CARD_AREA:
        return Advice.CLOSER
    if cards and cards[0].confidence > _SURE:
        return Advice.GOOD
    return Advice.OUT_OF_FOCUS if _sharpness(patch) < _SOFTEST_EDGE else Advice.CLOSER


def check_picture(
    reader: CardReader, picture: Array, zone: tuple[float, ...] | None
) -> tuple[bytes, tuple[Card, ...], Advice]:
    """The picture with `zone` (in shares of it) and the cards drawn on, those cards, and the advice."""
    cards = read_photo(reader, picture)
    drawn = jpeg(picture, Box.whole(picture), _PICTURE_SIDE, cards, Box.whole(picture).part(zone) if zone else None)
    return drawn, tuple(reading.card for reading in cards), _advice(reader, picture, cards)
