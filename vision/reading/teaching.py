"""Tell which index is which card, in pictures of a deck laid out in order."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

import cv2
import numpy as np

from engine.cards import RANKS, SUITS, Card
from vision.geometry import Array
from vision.reading.photo import find_indices
from vision.reading.taught_deck import Example
from vision.reading.types import CardReader, Reading

IN_ORDER = tuple(Card.of(rank, suit) for suit in range(len(SUITS)) for rank in range(len(RANKS)))

_LEAST_PRESENCE, _CLEAR = 0.4, 0.8
_SHORTEST_ROW = 4
_LEAST_SIZE_SHARE = 0.75
# In index sizes: a step down this large between neighbours starts another row.
_ROW_GAP = 2.5
# Log weights: an index placed at all, a card of the order passed over, and two indices given to one card.
_PLACED, _CARD_MISSING, _SAME_CARD, _SAME_CARD_UNLIKE = 5.0, -1.5, -0.5, -5.0
# For each index, the price of taking the deck to have four corners, of which two then point the same way.
_FOUR_CORNERS = -0.9
_ALIKE = 0.7
# The network may be sure and wrong about a deck that is new to it.
_LEAST_RANK, _LEAST_SUIT = 0.05, 0.1


class _Pairing(NamedTuple):
    weight: float
    pairs: tuple[tuple[Card, Reading], ...] = ()


def _heaviest(pairings: Iterable[_Pairing]) -> _Pairing:
    return max(pairings, key=lambda pairing: pairing.weight)


def _orders(indices: Sequence[Reading], down: complex) -> Iterator[list[Reading]]:
    """Row by row, in each direction that someone sitting at some side of the table would call forwards."""
    for across in (down, down * 1j):
        by_height = sorted(indices, key=lambda index: (index.centre / across).real)
        steps = np.diff([(index.centre / across).real for index in by_height])
        starts = [0, *np.flatnonzero(steps > _ROW_GAP * np.median([index.size for index in indices])) + 1]
        rows = [by_height[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]
        rows = [sorted(row, key=lambda index: (index.centre / across).imag) for row in rows]
        for row_step, step in product((1, -1), repeat=2):
            yield [index for row in rows[::row_step] for index in row[::step]]


def _fits(index: Reading, cards: Sequence[Card]) -> Array:
    table = index.likelihoods.reshape(len(RANKS), len(SUITS))
    both = np.outer(table.sum(1) + _LEAST_RANK, table.sum(0) + _LEAST_SUIT).ravel()
    return np.asarray(np.log(both[list(cards)] * index.presence**2) + _PLACED)


def _alike(first: Reading, second: Reading) -> bool:
    assert first.shapes and second.shapes
    one, other = first.shapes.features, second.shapes.features
    return bool(one @ other > _ALIKE * np.linalg.norm(one) * np.linalg.norm(other))


def _aligned(indices: Sequence[Reading], cards: Sequence[Card], four_corners: bool) -> _Pairing:
    """The best way to pair the indices with a stretch of `cards`, and its weight. Some of either may be left out."""
    # For each card, the best pairing so far that ends on it.
    best = [_Pairing(-np.inf)] * len(cards)
    for index in indices:
        earlier = _Pairing(0)
        for place, (fit, same) in enumerate(zip(_fits(index, cards), list(best), strict=True)):
            options = [earlier, _Pairing(0)]
            if same.pairs and four_corners:
                again = _SAME_CARD if _alike(same.pairs[-1][1], index) else _SAME_CARD_UNLIKE
                options.append(_Pairing(same.weight + again, same.pairs))
            start = _heaviest(options)
            best[place] = _heaviest([same, _Pairing(start.weight + fit, (*start.pairs, (cards[place], index)))])
            earlier = _heaviest([_Pairing(earlier.weight + _CARD_MISSING, earlier.pairs), same])
    weight, pairs = _heaviest(best)
    return _Pairing(weight + four_corners * _FOUR_CORNERS * len(indices), pairs)


def examples_in(reader: CardReader, picture: Array, cards: Sequence[Card] = IN_ORDER) -> list[Example]:
    """The indices in a picture that shows a stretch of `cards` side by side, in one row or several."""
    indices = [index for index in find_indices(reader, picture) if index.presence > _LEAST_PRESENCE and index.shapes]
    if not indices:
        return []
    # A doubtful one that is much smaller than the rest is a bit of the cloth, or of a court picture.
    least_size = _LEAST_SIZE_SHARE * np.median([index.size for index in indices])
    indices = [index for index in indices if index.presence > _CLEAR or index.size > least_size]
    axis = complex(np.exp(0.5j * np.angle(sum((index.down / index.size) ** 2 for index in indices))))
    examples = []
    # The upright corners make rows, and so do those upside down.
    for down in (axis, -axis):
        corners = [index for index in indices if (index.down / down).real > 0.7 * index.size]
        if len(corners) >= _SHORTEST_ROW:
            ways = (_aligned(order, cards, four) for order in _orders(corners, down) for four in (False, True))
            examples += [Example(card, index.crop[1]) for card, index in _heaviest(ways).pairs if index.crop]
    return examples


def top_card_examples(reader: CardReader, jpeg: bytes, card: Card) -> list[Example]:
    """Two corners of the only whole card in a picture of the pile, or nothing if it is not clear which is on top."""
    picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    indices = [] if picture is None else [index for index in find_indices(reader, picture) if index.presence > _CLEAR]
    pairs = [pair for pair in combinations(indices, 2) if pair[0].faces(pair[1]) and _alike(*pair)]
    if not pairs or not all(_alike(pairs[0][0], other) for other, _ in pairs):
        return []
    return [Example(card, index.crop[1]) for index in pairs[0] if index.crop]
