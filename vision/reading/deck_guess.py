"""Which deck is on the table, going by the cards seen lately, and so which card each index is."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from models.inputs import STRANGE
from vision.geometry import Array
from vision.reading.letterings import LetteringGuess
from vision.reading.taught_deck import Likeness, TaughtDeck
from vision.reading.types import Shapes

# So that another deck takes over within a round.
_CARDS_REMEMBERED = 30
_CLEAR = 0.85
# Log odds that a taught deck is the one on the table: at first, and from a card like its own and one unlike them.
# Most decks print their numbers alike, so letters tell more.
_AT_FIRST = -2.0
_NUMBER, _LETTER, _STRANGE_LETTER = (0.15, -1.0), (0.8, -4.0), (3.0, -1.0)
_NUMBERS = range(1, 10)
# Distances that are like a deck and unlike it. Once it is known to be on the table, a poor view of it may be far off.
_NEAR, _FAR, _FAR_WHEN_KNOWN = 2.0, 3.6, 9.0
_KNOWN = 0.9
_FEWEST_LETTERS = 4


def _support(deck: TaughtDeck, shapes: Shapes) -> float:
    glyph = shapes.glyphs.argmax()
    odds = _STRANGE_LETTER if glyph == STRANGE else _NUMBER if glyph in _NUMBERS else _LETTER
    return float(np.interp(deck.rank(shapes.features).distance, (_NEAR, _FAR), odds))


def _blended(own: Array, taught: Likeness, trust: float) -> Array:
    """Where the network is unsure the deck decides, and where the deck is unsure the network does."""
    both, far = (own + 0.02) * taught.shares**2, _FAR_WHEN_KNOWN if trust > _KNOWN else _FAR
    share = trust * np.interp(taught.distance, (far / 2, far), (1, 0))
    return np.asarray(share * both / both.sum() + (1 - share) * own)


class TaughtDecks(NamedTuple):
    """With `chosen`, a person has said that the one deck in `taught` is on the table."""

    taught: tuple[TaughtDeck, ...] = ()
    chosen: bool = False


class DeckGuess:
    """It never changes. `seen` holds one clear index for each pair of glyph and suit, oldest first."""

    def __init__(self, decks: TaughtDecks, seen: Mapping[tuple[int, int], Shapes] | None = None) -> None:
        self._decks, self._seen, (taught, chosen) = decks, seen or {}, decks
        self._lettering = LetteringGuess(shapes.glyphs for shapes in self._seen.values())
        odds = [_AT_FIRST + sum(_support(deck, shapes) for shapes in self._seen.values()) for deck in taught]
        self._likeliest = taught[int(np.argmax(odds))] if taught else None
        self._trust = 1.0 if chosen else 1 / (1 + math.exp(-max(odds, default=-50)))

    @property
    def deck(self) -> str | None:
        """The name of the taught deck that is on the table."""
        return self._likeliest.name if self._likeliest and self._trust > _KNOWN else None

    @property
    def unfamiliar(self) -> bool:
        """Whether the deck has letters that fit no lettering that we know, and has not been taught."""
        letters = sum(glyph not in _NUMBERS for glyph, _ in self._seen)
        return letters >= _FEWEST_LETTERS and self._lettering.unknown > 0.9 and not self.deck

    def with_decks(self, decks: TaughtDecks) -> DeckGuess:
        return self if decks is self._decks else DeckGuess(decks, self._seen)

    def after(self, indices: Iterable[Shapes]) -> DeckGuess:
        """The guess once these have been seen too. Each card counts once, however long it lies there."""
        clear = (s for s in indices if s.presence * s.glyphs.max() * s.suits.max() > _CLEAR)
        cards = {(int(shapes.glyphs.argmax()), int(shapes.suits.argmax())): shapes for shapes in clear}
        if not (new := {card: shapes for card, shapes in cards.items() if self._is_news(card, shapes)}):
            return self
        seen = dict(list({**self._seen, **new}.items())[-max(_CARDS_REMEMBERED, len(cards)) :])
        return DeckGuess(self._decks, seen)

    def _is_news(self, card: tuple[int, int], shapes: Shapes) -> bool:
        """A card is often first seen in flight, so a view that is more like the taught deck replaces the old one."""
        if (old := self._seen.get(card)) is None:
            return True
        return self._likeliest is not None and _support(self._likeliest, shapes) > _support(self._likeliest, old)

    def likelihoods(self, shapes: Shapes) -> Array:
        """The probability of each of the 52 cards."""
        ranks, suits = self._lettering.ranks(shapes.glyphs), shapes.suits
        if self._likeliest and self._trust > 0.01:
            ranks = _blended(ranks, self._likeliest.rank(shapes.features), self._trust)
            suits = _blended(suits, self._likeliest.suit(shapes.features), self._trust)
        return np.outer(ranks, suits).ravel()
