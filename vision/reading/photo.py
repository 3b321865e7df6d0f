"""The cards in a still picture, anywhere in it and at any size."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from engine.cards import RANKS
from vision.geometry import Array, Box
from vision.reading.types import CardReader, Reading
from vision.small_cards import MOST_CONFIDENCE, SMALLEST_TRUSTED_INDEX

_LARGEST_SIDE, _SMALLEST_SIDE = 2600, 150
_STEP = 2**0.5
_LEAST_PRESENCE, _SURE = 0.3, 0.9
_OTHER_SIZE = 1.7


def pooled(readings: Sequence[Reading], independent: float) -> Array:
    """Likelihoods from several views of one card, which together are worth `independent` separate ones."""
    weights = np.array([reading.clarity**2 for reading in readings]) + 1e-6
    logs = weights @ np.log(np.stack([reading.likelihoods for reading in readings]) + 1e-4) / weights.sum()
    likelihoods = np.exp(independent * (logs - logs.max()))
    return np.asarray(likelihoods / likelihoods.sum())


def _of_both_corners(first: Reading, second: Reading) -> Array:
    """Both corners show the same print, so two views settle a blur but not the doubt about a strange glyph."""
    both = pooled([first, second], 2).reshape(len(RANKS), -1)
    # A strange glyph speaks for every rank alike.
    strange = len(RANKS) * pooled([first, second], 1).reshape(len(RANKS), -1).sum(1).min()
    return np.asarray((1 - strange) * both + strange * both.mean(0)).ravel()


def _scales(picture: Array) -> Iterator[float]:
    longest = max(picture.shape[:2])
    scale = min(_STEP, _LARGEST_SIDE / longest) if longest >= _SMALLEST_SIDE else _STEP * _SMALLEST_SIDE / longest
    while longest * scale >= _SMALLEST_SIDE:
        yield scale
        scale /= _STEP


def _merged(views: list[Reading]) -> Reading:
    """One index from its views, clearest first. It lies where the view lies that the others agree with most."""
    middle = min(views, key=lambda view: sum(abs(view.down - other.down) * other.presence for other in views))
    return replace(middle, presence=sum(view.presence for view in views[:2]) / 2, likelihoods=pooled(views, 1))


def _is_out_of_scale(index: Reading, others: list[Reading]) -> bool:
    """Whether it is doubtful, and touches a sure index of quite another size: two pips, say, or a speck."""
    for other in others if index.presence < _SURE else ():
        small, large = sorted((index.size, other.size))
        if other.presence > _SURE and large > _OTHER_SIZE * small and abs(index.centre - other.centre) < 2 * large:
            return True
    return False


def find_indices(reader: CardReader, picture: Array) -> list[Reading]:
    """Each corner index once. A real one is found at several scales, and a look-alike seldom is."""
    views, reader = list[Reading](), reader.apart()
    for scale in _scales(picture):
        views += reader.look(picture, Box.whole(picture), scale).readings
        if views and not views[0].oriented:
            return views
    groups: list[list[Reading]] = []
    for view in sorted(map(reader.reconsidered, views), key=lambda view: -view.clarity):
        if group := next((group for group in groups if abs(group[0].centre - view.centre) < 0.6 * group[0].size), None):
            group += [view] * view.same_place(group[0], slack=0.6)
        else:
            groups.append([view])
    indices = [_merged(group) for group in groups]
    return reader.with_faces(picture, [index for index in indices if not _is_out_of_scale(index, indices)])


def _doubted_if_small(reading: Reading) -> Reading:
    if reading.oriented and reading.size < SMALLEST_TRUSTED_INDEX and reading.confidence > MOST_CONFIDENCE:
        return replace(reading, presence=reading.presence * MOST_CONFIDENCE / reading.confidence)
    return reading


def read_photo(reader: CardReader, picture: Array, least_confidence: float = 0.6) -> list[Reading]:
    """Each distinct card once, surest first. Opposite corners of one card are weighed together."""
    indices = [index for index in find_indices(reader, picture) if index.presence > _LEAST_PRESENCE]
    cards: list[Reading] = []
    for index in indices:
        partners = [other for other in indices if other is not index and index.faces(other)]
        partner = max(partners, key=lambda other: float(other.likelihoods @ index.likelihoods), default=None)
        if partner and partner.likelihoods @ index.likelihoods > 0.01:
            presence = 1 - (1 - index.presence) * (1 - partner.presence)
            cards.append(replace(index, presence=presence, likelihoods=_of_both_corners(index, partner)))
        else:
            cards.append(index)
    surest = {reading.card: reading for reading in sorted(cards, key=lambda reading: reading.confidence)}
    kept = (_doubted_if_small(reading) for reading in surest.values() if reading.confidence > least_confidence)
    return sorted(kept, key=lambda reading: -reading.confidence)
