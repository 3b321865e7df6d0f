"""A round part-way through, as one reading has it. Unseen cards stay open as sets of the cards that they could be."""

from __future__ import annotations

from typing import NamedTuple

from engine.cards import JACK, Card
from engine.heap import ALL_CARDS, SCORING_CARDS, Heap
from engine.referee.moves import CAPTURED, EMPTY, TURNING, UNSEEN, Move
from engine.rules import CENTRE_CARDS, Rules

ON_TABLE = -1


class Blank(NamedTuple):
    """An unseen card. `on_blank` says that it lies on the previous blank without matching it.

    `passed` are the cards with which its player could have made a match earlier in that hand.
    """

    cards: int
    side: int = ON_TABLE
    on_blank: bool = False
    passed: int = 0


class Position(NamedTuple):
    """A captured pile stays on the table, with `taker` and `pisti`, until it is collected."""

    leader_seat: int
    heaps: tuple[Heap, ...]
    stage: int = 0
    top: int = TURNING
    used: int = 0
    pile_size: int = CENTRE_CARDS
    pile_scoring: int = 0
    blanks: tuple[Blank, ...] = ()
    first_taker: int | None = None
    taker: int | None = None
    pisti: tuple[int, bool] = (0, False)

    def collected(self, side: int) -> Position:
        """After `side` has taken what is on the table."""
        heaps = list(self.heaps)
        heaps[side] = heaps[side].taking(self.pile_size, self.pile_scoring, *self.pisti)
        blanks = tuple(Blank(b.cards, side, *b[2:]) if b.side == ON_TABLE else b for b in self.blanks)
        first = side if self.first_taker is None else self.first_taker
        return Position(self.leader_seat, tuple(heaps), self.stage, EMPTY, self.used, 0, 0, blanks, first, side)

    def settled(self) -> Position:
        return self.collected(self.taker) if self.top == CAPTURED and self.taker is not None else self

    def played(self, rules: Rules, move: Move, card: Card | None, side: int, passed: int) -> Position | None:
        """After a card, or None if no card is left that could make this move."""
        seat, heaps, stage, top, used, size, scoring, blanks, first_taker, taker, pisti = self.settled()
        if move.top == TURNING and used.bit_count() + len(blanks) == CENTRE_CARDS - 1:
            return None
        if card is not None:
            used, scoring = used | 1 << card, scoring | 1 << card & SCORING_CARDS
        if top == UNSEEN and move.below != ALL_CARDS:
            if not blanks[-1].cards & move.below & ~used:
                return None
            blanks = (*blanks[:-1], Blank(blanks[-1].cards & move.below, *blanks[-1][1:]))
        if card is None:
            if not move.cards & ~used:
                return None
            blanks = (*blanks, Blank(move.cards, ON_TABLE, top == move.top == UNSEEN, passed & move.cards))
        if move.top == CAPTURED:
            taker = side
            if size == 1 and move.matched is not None:
                pisti = rules.pisti_points(move.matched, stage - 1), move.matched == JACK
        stage, size = stage + (move.top != TURNING), size + (top != TURNING)
        return Position(seat, heaps, stage, move.top, used, size, scoring, blanks, first_taker, taker, pisti)
