"""Pictures of decks in other letterings."""

import numpy as np

from datasets import layouts
from datasets.drawing import filled, placement
from datasets.faces import WIDTH, Deck
from datasets.material import builtin_material
from datasets.printing import lettered
from engine.cards import Card
from engine.lettering import Lettering
from tests.support.games import cards

# Training never saw these letters.
STRANGE = Lettering("X", "M", "P", "Y")


def printed(lettering):
    return lettered(np.random.default_rng(0), builtin_material(), lettering.glyphs)


def deck_of(printing, seed=0):
    return Deck(np.random.default_rng(seed), builtin_material(), plain=True, printing=printing)


def showing(text, printing, width=120, angle=0.3, seed=0):
    deck, row = deck_of(printing, seed), cards(text)
    picture = filled(2 * width * len(row), 2 * width, (60, 100, 40))
    for place, card in enumerate(row):
        deck.face(card).sprite.paste(picture, placement((2 * place + 1) * width, width, angle, width / WIDTH), 0.2)
    return picture


def in_rows(row, per_row=7, gap=1.1):
    """These cards of the strange deck, laid out to be taught."""
    faces = list(map(deck_of(printed(STRANGE)).face, row))
    return layouts.in_rows(np.random.default_rng(1), builtin_material(), faces, per_row, 105, gap)


def suit_of(suit):
    return [Card.of(rank, suit) for rank in range(13)]
