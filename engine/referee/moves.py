"""What a card, known or unseen, can do to the pile.

The pile is summed up by its `top`: a rank, or one of the states below.
"""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from engine.cards import JACK
from engine.heap import ALL_CARDS, RANK_MASKS
from engine.referee.habits import Choice

UNSEEN, EMPTY, CAPTURED, TURNING = 13, 14, 15, 16
TOPS = 17
_JACKS = RANK_MASKS[JACK]


class Move(NamedTuple):
    """`cards` can make it; an unseen top card must be among `below`; `matched` is the rank that it pairs."""

    top: int
    choice: Choice
    cards: int
    below: int = ALL_CARDS
    matched: int | None = None

    @property
    def captures(self) -> bool:
        return self.top in (CAPTURED, TURNING)


def _match(rank: int) -> Move:
    return Move(CAPTURED, Choice.MATCH, RANK_MASKS[rank], RANK_MASKS[rank], rank)


@cache
def known_moves(top: int, rank: int) -> tuple[Move, ...]:
    cards = RANK_MASKS[rank]
    if top == TURNING:
        return (Move(TURNING if rank == JACK else rank, Choice.FREE, cards),)
    if top in (EMPTY, CAPTURED):
        return (Move(rank, Choice.JACK_WASTED if rank == JACK else Choice.FREE, cards),)
    result, choice = (CAPTURED, Choice.JACK) if rank == JACK else (rank, Choice.OTHER)
    unmatched = Move(result, choice, cards, ALL_CARDS & ~cards)
    return (unmatched, _match(rank)) if top == UNSEEN else (_match(rank) if top == rank else unmatched,)


@cache
def unseen_moves(top: int) -> tuple[Move, ...]:
    not_jacks = ALL_CARDS & ~_JACKS
    if top == TURNING:
        return Move(UNSEEN, Choice.FREE, not_jacks), Move(TURNING, Choice.FREE, _JACKS)
    if top in (EMPTY, CAPTURED):
        return Move(UNSEEN, Choice.FREE, not_jacks), Move(JACK, Choice.JACK_WASTED, _JACKS)
    jack = () if top == JACK else (Move(CAPTURED, Choice.JACK, _JACKS),)
    if top == UNSEEN:
        return Move(UNSEEN, Choice.OTHER, not_jacks), *jack, *(_match(rank) for rank in range(13) if rank != JACK)
    return Move(UNSEEN, Choice.OTHER, not_jacks & ~RANK_MASKS[top]), *jack, _match(top)
