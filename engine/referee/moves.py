"""What a card, known or unseen, can do to the pile.

The pile is summed up by its `top`: a rank, or one of the states below.
"""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from engine.cards import JACK
from engine.heap import ALL_CARDS, RANK_MASKS
from engine.referee import odds

UNSEEN, EMPTY, CAPTURED, TURNING = 13, 14, 15, 16
TOPS = 17
_JACKS = RANK_MASKS[JACK]


class Move(NamedTuple):
    """`cards` can make it; an unseen top card must be among `below`; `matched` is the rank that it pairs."""

    top: int
    odds: float
    cards: int
    below: int = ALL_CARDS
    matched: int | None = None

    @property
    def captures(self) -> bool:
        return self.top in (CAPTURED, TURNING)


def _match(rank: int) -> Move:
    return Move(CAPTURED, odds.MATCHING, RANK_MASKS[rank], RANK_MASKS[rank], rank)


@cache
def known_moves(top: int, rank: int) -> tuple[Move, ...]:
    cards = RANK_MASKS[rank]
    if top == TURNING:
        return (Move(TURNING if rank == JACK else rank, 1, cards),)
    if top in (EMPTY, CAPTURED):
        return (Move(rank, odds.JACK_WASTED if rank == JACK else 1, cards),)
    result, likelihood = (CAPTURED, odds.JACK_TAKING) if rank == JACK else (rank, odds.OTHER_CARD)
    unmatched = Move(result, likelihood, cards, ALL_CARDS & ~cards)
    return (unmatched, _match(rank)) if top == UNSEEN else (_match(rank) if top == rank else unmatched,)


@cache
def unseen_moves(top: int) -> tuple[Move, ...]:
    not_jacks = ALL_CARDS & ~_JACKS
    if top == TURNING:
        return Move(UNSEEN, 1, not_jacks), Move(TURNING, 1, _JACKS)
    if top in (EMPTY, CAPTURED):
        return Move(UNSEEN, 1, not_jacks), Move(JACK, odds.JACK_WASTED, _JACKS)
    jack = () if top == JACK else (Move(CAPTURED, odds.JACK_TAKING, _JACKS),)
    if top == UNSEEN:
        return Move(UNSEEN, odds.OTHER_CARD, not_jacks), *jack, *(_match(rank) for rank in range(13) if rank != JACK)
    return Move(UNSEEN, odds.OTHER_CARD, not_jacks & ~RANK_MASKS[top]), *jack, _match(top)
