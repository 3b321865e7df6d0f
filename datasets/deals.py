"""Deal and play seeded rounds the way people do: capture when you can, and keep a jack for a pile worth it."""

from __future__ import annotations

from dataclasses import dataclass

from datasets.drawing import Rng, pick
from engine.cards import DECK, JACK, Card
from engine.round import Round
from engine.rules import CENTRE_CARDS, HAND_SIZE, Bluff, Rules


@dataclass(frozen=True)
class Deal:
    """A finished round. `bottom` lay face up under the stock; `hidden` lay face down in the centre."""

    played: Round
    hidden: tuple[Card, ...]
    bottom: Card


def _choose(rng: Rng, hand: list[Card], game: Round) -> Card:
    jacks, others = ([card for card in hand if (card.rank == JACK) == kind] for kind in (True, False))
    if (matches := [card for card in hand if game.pile and card.rank == game.pile[-1].rank]) and rng.random() < 0.97:
        return pick(rng, matches)
    worth_a_jack = game.pile and rng.random() < 0.2 * len(game.pile)
    return pick(rng, jacks if jacks and (worth_a_jack or not others) else others)


def _bluff(rng: Rng, card: Card, game: Round) -> Bluff:
    """Whether the card is laid face down, and what comes of it."""
    if not (game.rules.bluff and game.pisti_on_offer):
        return Bluff.NONE
    matches = card.rank == game.pile[0].rank
    if rng.random() >= (0.5 if matches else 0.1):
        return Bluff.NONE
    return Bluff.BELIEVED if rng.random() < 0.5 else Bluff.TRUE if matches else Bluff.FALSE


def play_round(rng: Rng, rules: Rules, leader: int = 0) -> Deal:
    while True:
        stock = [DECK[number] for number in rng.permutation(52)]
        centre, stock = stock[:CENTRE_CARDS], stock[CENTRE_CARDS:]
        if stock[-1].rank != JACK and any(card.rank != JACK for card in centre):
            break
    turned = 1 + next(place for place, card in enumerate(centre) if card.rank != JACK)
    game, bottom = Round(rules, centre[:turned], leader), stock[-1]
    while stock:
        hands = [stock[seat * HAND_SIZE :][:HAND_SIZE] for seat in range(rules.players)]
        stock = stock[rules.players * HAND_SIZE :]
        for hand in hands * HAND_SIZE:
            card = _choose(rng, hand, game)
            hand.remove(card)
            game.play(card, bluff=_bluff(rng, card, game))
    return Deal(game, tuple(centre[turned:]), bottom)
