"""Still pictures of cards on a table."""

import numpy as np

from datasets.drawing import filled, placement
from datasets.faces import WIDTH, Deck
from datasets.material import builtin_material
from tests.support.games import cards


def plain_deck(seed=0):
    return Deck(np.random.default_rng(seed), builtin_material(), plain=True)


def table_with(text, width=120, angle=0.3, squash=1.0, size=(960, 540), seed=0):
    """The cards in a row from the left, `width` pixels wide, so that more cards leave the earlier ones in place."""
    picture, deck = filled(*size, (60, 100, 40)), plain_deck(seed)
    for place, card in enumerate(cards(text)):
        pose = placement((place + 0.7) * 1.8 * width, size[1] / 2) @ np.diag([1, squash, 1])
        deck.face(card).sprite.paste(picture, pose @ placement(0, 0, angle, width / WIDTH), shadow=0.2)
    return picture
