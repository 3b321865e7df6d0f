"""Tell spades from clubs by the large pip in the middle of an ace or a three, whose index has no pip beside it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import cv2
import numpy as np

from engine.cards import RANKS, SUITS
from models.inputs import CROP_COLUMN, CROP_RANK_ROW, CROP_SPACING
from vision.geometry import Array
from vision.reading.naming import Namer
from vision.reading.types import Reading

_RANKS, _BLACK = (RANKS.index("A"), RANKS.index("3")), [SUITS.index("S"), SUITS.index("C")]
_SIDE = 96
# Of the distance between the card's two indices: what is searched for the pip, how large that may be, and a plain one.
_REACH, _SMALLEST, _LARGEST, _ORNAMENT = 0.33, 0.1, 0.6, 0.35
_SIGN_HEIGHT, _SIGN_PATCH = 11, (15, 14)
# The most that a small sign and a large pip can each say for one suit.
_SIGN_SURE, _PIP_SURE = 0.85, 0.98
_HINT_OF_A_CLUB = 0.05


def middle_of(picture: Array, first: Reading, second: Reading) -> Array:
    """The middle of the card, upright."""
    down = first.down - second.down
    step = down / abs(down) * 2 * _REACH * abs(first.centre - second.centre) / _SIDE
    corner = (first.centre + second.centre) / 2 - (1 - 1j) * step * _SIDE / 2
    to_picture = np.array([[step.imag, step.real, corner.real], [-step.real, step.imag, corner.imag]])
    return cv2.warpAffine(picture, to_picture, (_SIDE, _SIDE), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)


def _pip(middle: Array) -> Array | None:
    """The outline of the ink at the centre, filled, since an ace of spades is often an ornament. None if it is cut."""
    grey = cv2.GaussianBlur(cv2.cvtColor(middle, cv2.COLOR_BGR2GRAY), (0, 0), 1)
    paper, darkest = np.percentile(grey, 75), grey[_SIDE // 3 : -_SIDE // 3, _SIDE // 3 : -_SIDE // 3].min()
    ink = (grey < 0.6 * paper + 0.4 * darkest).astype(np.uint8)
    for outline in cv2.findContours(ink, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(outline)
        fits = all(_SMALLEST < side / _SIDE * 2 * _REACH < _LARGEST for side in (width, height))
        if fits and cv2.pointPolygonTest(outline, (_SIDE / 2, _SIDE / 2), True) > -2:
            return cv2.drawContours(np.zeros(ink.shape, np.float32), [outline], 0, (1,), -1)[y:, x:][:height, :width]
    return None


def _as_sign(crop: Array, pip: Array) -> Array:
    """The index with that pip printed in place of its sign, which is a picture that the reader knows."""
    (width, height), grey = _SIGN_PATCH, crop.mean(2)
    left, top = round(CROP_COLUMN - width / 2), round(CROP_RANK_ROW + CROP_SPACING - height / 2) + 1
    small = cv2.resize(pip, (_SIGN_HEIGHT - 1, _SIGN_HEIGHT), interpolation=cv2.INTER_AREA)
    paper, printed = np.median(crop[grey >= np.percentile(grey, 70)], 0), crop.copy()
    printed[top : top + height, left : left + width] = paper * (1 - 0.85 * np.pad(small, ((1, 2), (2, 3))))[..., None]
    return printed


def _pip_odds(namer: Namer, picture: Array, first: Reading, second: Reading) -> Array | None:
    """For spades and clubs. None if the pip cannot be made out."""
    if not first.crop or (pip := _pip(middle_of(picture, first, second))) is None:
        return None
    # Either end of the card may be its top.
    either_way = namer([_as_sign(first.crop[1], pip[::turn]) for turn in (1, -1)])
    readings = np.array([shapes.presence * shapes.suits[_BLACK] for shapes in either_way])
    spade, club = readings[readings.argmax(0)]
    # The scrolls round an ace of spades can pass for a club's lobes.
    ornament = len(pip) / _SIDE * 2 * _REACH > _ORNAMENT
    if club[1] > _SIGN_SURE and not ornament:
        return np.asarray(np.clip(club, 1 - _PIP_SURE, _PIP_SURE))
    # A club that is upside down passes for a spade, but a spade never for a club.
    clear = spade[0] > _SIGN_SURE and (ornament or club[1] < _HINT_OF_A_CLUB)
    return np.clip(spade, 1 - _PIP_SURE, _PIP_SURE) if clear else None


def _weighed(reading: Reading, pip_odds: Array) -> Reading:
    table, rank = reading.likelihoods.reshape(len(RANKS), len(SUITS)).copy(), reading.card.rank
    black = table[rank, _BLACK].sum()
    both = np.clip(table[rank, _BLACK] / black, 1 - _SIGN_SURE, _SIGN_SURE) * pip_odds
    table[rank, _BLACK] = black * both / both.sum()
    return replace(reading, likelihoods=table.ravel())


def with_centre_pips(namer: Namer, picture: Array, readings: Sequence[Reading]) -> list[Reading]:
    """The readings, with those of whole black aces and threes weighed against their centre pips."""
    black = [r for r in readings if r.card.rank in _RANKS and r.card.suit in _BLACK and r.presence > 0.5]
    revised = dict[Reading, Reading]()
    for pair in combinations(black, 2):
        whole = pair[0].card.rank == pair[1].card.rank and pair[0].faces(pair[1])
        if whole and (odds := _pip_odds(namer, picture, *pair)) is not None:
            revised |= {reading: _weighed(reading, odds) for reading in pair}
    return [revised.get(reading, reading) for reading in readings]
