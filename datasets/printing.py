"""How a deck departs from the usual one: its letters, its inks, and where the suit sign stands."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import cv2
import numpy as np

from datasets.drawing import Array, Colour, Rng, pick, trimmed
from datasets.material import Material
from datasets.shapes import card_style_one, varied_signs
from datasets.strange import redrawn
from engine.cards import JACK, RANKS
from engine.lettering import GERMAN, GLYPHS

_BLUE, _GREEN, _ORANGE = (190, 90, 25), (55, 135, 25), (25, 150, 235)
# By suit: the poker scheme, its variant, and that of German tournament decks.
FOUR_COLOURS: tuple[dict[int, Colour], ...] = ({2: _BLUE, 3: _GREEN}, {2: _ORANGE, 3: _BLUE}, {0: _GREEN, 2: _ORANGE})
GERMAN_SHARE = 0.12
# The ranks of a German deck, with more of those that are taken for each other: B and 8 above all, then 3, D and 10.
_GERMAN_RANKS = (*range(len(RANKS)), *[JACK] * 6, 7, 7, 7, 2, 9, 11, 11)


class Letter(NamedTuple):
    name: str
    mask: Array


@dataclass(frozen=True)
class Printing:
    """`letters` replace the glyphs of some ranks, `inks` the colours of some suits, and `signs` all four signs.

    With `court_pips`, a court card has a large pip right beside its index.
    """

    letters: Mapping[int, Letter] = field(default_factory=dict)
    inks: Mapping[int, Colour] = field(default_factory=dict)
    signs: Sequence[Array] = ()
    sign_beside: bool = False
    four_corners: bool = False
    court_pips: bool = False


def letter(rng: Rng, material: Material, name: str) -> Letter:
    drawn = name == "1" and rng.random() < 0.4
    return Letter(name, card_style_one(rng) if drawn else pick(rng, material.glyphs[name]))


def lettered(rng: Rng, material: Material, glyphs: tuple[str, ...]) -> Printing:
    """A deck with these glyphs from the ace to the king."""
    return Printing({rank: letter(rng, material, name) for rank, name in enumerate(glyphs) if name != RANKS[rank]})


def _thinned(mask: Array) -> Array:
    """Lighter type, in which hairlines grow faint and do not vanish."""
    core = cv2.erode(np.pad(mask, 2), np.ones((3, 4), np.uint8))
    return trimmed(cv2.addWeighted(core, 0.7, np.pad(mask, 2), 0.3, 0))


def _german_card(rng: Rng, material: Material) -> tuple[int, int, Printing]:
    """As in a Skat or rummy deck: light type in all four corners."""
    rank = pick(rng, _GERMAN_RANKS)
    name = GERMAN.glyphs[rank]
    mask = pick(rng, material.rank_sets)[rank] if name == RANKS[rank] else letter(rng, material, name).mask
    mask = redrawn(rng, mask) if rng.random() < 0.5 else mask
    mask = _thinned(mask) if rng.random() < 0.5 else mask
    printing = Printing({rank: Letter(name, mask)}, four_corners=rng.random() < 0.8, court_pips=rng.random() < 0.7)
    return rank, int(rng.integers(4)), printing


def any_card(
    rng: Rng, material: Material, beside_share: float, german_share: float = GERMAN_SHARE
) -> tuple[int, int, Printing]:
    """A rank, a suit and how to print them: mostly as usual, else in another lettering or in letters of no deck."""
    if rng.random() < german_share:
        return _german_card(rng, material)
    kind, rank, letters = rng.random(), int(rng.integers(len(RANKS))), {}
    suit = int(rng.integers(4))
    if kind < 0.24:
        name = pick(rng, GLYPHS[len(RANKS) :])
        rank = 0 if name in ("1", "T") else int(rng.integers(10, 13))
        letters = {rank: letter(rng, material, name)}
    elif kind < 0.44:
        rank = pick(rng, (rank, 0, 10, 11, 12))
        letters = {rank: Letter(*pick(rng, material.strange))}
    elif kind < 0.5:
        # With no pip beside the index, its small sign alone has to tell spades from clubs.
        rank, suit = pick(rng, (0, 0, 1, 2)), pick(rng, (0, 3))
    elif kind < 0.65:
        letters = {rank: Letter(RANKS[rank], redrawn(rng, pick(rng, material.rank_sets)[rank]))}
    scheme = pick(rng, FOUR_COLOURS) if rng.random() < 0.12 else {}
    blue, green, red = np.clip(rng.normal(scheme.get(suit, 0), 18, 3) * rng.uniform(0.75, 1.1), 0, 255).tolist()
    inks = {suit: (blue, green, red)} if suit in scheme else {}
    signs = varied_signs(rng) if rng.random() < 0.3 else ()
    return rank, suit, Printing(letters, inks, signs, sign_beside=rng.random() < beside_share)
