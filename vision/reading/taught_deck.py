"""A family's own deck: examples of its indices, compared by distance in the reader's last hidden layer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from engine.cards import RANKS, SUITS, Card
from vision.geometry import Array
from vision.reading.naming import Namer

_VARIATIONS = 10
# The share of the examples' own scatter that is replaced by an even one, since there are few of them.
_SHRINKAGE = 0.3
_SHARPNESS = 8.0


class Example(NamedTuple):
    """`crop` is kept, not its features, so that it still serves a later network."""

    card: Card
    crop: Array


class Likeness(NamedTuple):
    """`distance` is to the nearest kind, as a multiple of the examples' own usual distance from theirs."""

    shares: Array
    distance: float


def _varied(rng: np.random.Generator, crop: Array) -> Array:
    """The index as another evening might show it: softer, noisier and cut a little differently."""
    size, slant = len(crop), np.eye(2) + rng.normal(0, ((0.13, 0.07), (0.11, 0.06)))
    turn = np.column_stack([slant, (np.eye(2) - slant) @ (size / 2, size / 2) + rng.normal(0, 0.9, 2)])
    moved = cv2.warpAffine(crop, turn, (size, size), borderMode=cv2.BORDER_REPLICATE)
    soft = cv2.GaussianBlur(moved, (0, 0), rng.uniform(0.3, 1.5)) * rng.uniform(0.4, 1) * rng.uniform(0.85, 1, 3)
    return np.asarray(np.clip(soft + rng.normal(0, rng.uniform(0, 4), soft.shape), 0, 255), np.uint8)


def _directions(features: Array) -> Array:
    """A faint index has short features that point the same way as a clear one's."""
    return np.asarray(features / (np.linalg.norm(features, axis=-1, keepdims=True) + 1e-6))


class _Kinds:
    """The middle of each kind, in a space where the examples of one kind scatter evenly."""

    def __init__(self, features: Array, labels: Array, count: int) -> None:
        self._taught = np.bincount(labels, minlength=count) > 0
        middles = np.eye(count)[labels].T @ features / np.bincount(labels, minlength=count).clip(1)[:, None]
        scatter = (features - middles[labels]).T @ (features - middles[labels]) / len(features)
        even = np.eye(len(scatter)) * (np.trace(scatter) / len(scatter) + 1e-9)
        self._evening = np.linalg.cholesky(np.linalg.inv((1 - _SHRINKAGE) * scatter + _SHRINKAGE * even))
        self._middles = middles @ self._evening
        self._usual = float(np.median(np.square(features @ self._evening - self._middles[labels]).sum(1))) + 1e-9

    def likeness(self, features: Array) -> Likeness:
        distances = np.square(features @ self._evening - self._middles).sum(1) / self._usual
        distances[~self._taught] = np.inf
        shares = np.exp(_SHARPNESS * (distances.min() - distances))
        return Likeness(shares / shares.sum(), float(distances.min()))


def _fit(features: Array, labels: Array, count: int) -> _Kinds:
    """`features` is (examples, variations, features). An example that looks like another kind is left out."""

    def kinds(kept: Array) -> _Kinds:
        return _Kinds(np.concatenate(features[kept]), np.repeat(labels[kept], features.shape[1]), count)

    first = kinds(np.ones(len(labels), bool))
    agreeing = np.array([first.likeness(example.mean(0)).shares.argmax() for example in features]) == labels
    return first if agreeing.all() or not agreeing.any() else kinds(agreeing)


class TaughtDeck:
    def __init__(self, name: str, examples: Sequence[Example], namer: Namer) -> None:
        self.name, rng = name, np.random.default_rng(0)
        crops = [_varied(rng, crop) if n else crop for _, crop in examples for n in range(_VARIATIONS)]
        features = _directions(np.array([shapes.features for shapes in namer(crops)], np.float64))
        features = features.reshape(len(examples), _VARIATIONS, -1)
        self._ranks = _fit(features, np.array([card.rank for card, _ in examples]), len(RANKS))
        self._suits = _fit(features, np.array([card.suit for card, _ in examples]), len(SUITS))

    def rank(self, features: Array) -> Likeness:
        return self._ranks.likeness(_directions(features))

    def suit(self, features: Array) -> Likeness:
        return self._suits.likeness(_directions(features))
