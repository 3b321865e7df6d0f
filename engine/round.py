"""One round in which every card is known, played out by the rules."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from engine.cards import JACK, Card
from engine.heap import ALL_CARDS, Heap, mask_of, with_majority
from engine.rules import CENTRE_CARDS, PLAYS_IN_ROUND, Rules


class Capture(NamedTuple):
    side: int
    pisti_points: int


class Round:
    """`up` is the turned centre cards, bottom first; `leader` is the player who plays first."""

    def __init__(self, rules: Rules, up: Sequence[Card], leader: int = 0) -> None:
        self.rules, self.leader, self.up = rules, leader, tuple(up)
        self.plays: list[Card] = []
        self.pile = list(up)
        self._face_down = CENTRE_CARDS - len(up)
        self._heaps = [Heap()] * rules.sides
        self._takers: list[int] = []

    @property
    def player(self) -> int:
        """Whose turn it is."""
        return (self.leader + len(self.plays)) % self.rules.players

    @property
    def complete(self) -> bool:
        return len(self.plays) == PLAYS_IN_ROUND

    @property
    def last_taker(self) -> int:
        """The side that gets what is left on the table. Were there no capture at all, that is the dealer's."""
        return self._takers[-1] if self._takers else self.rules.side_of(self.leader - 1)

    def captures(self, card: Card) -> bool:
        return bool(self.pile) and card.rank in (JACK, self.pile[-1].rank)

    def play(self, card: Card, player: int | None = None) -> Capture | None:
        """Lay a card on the pile. Give `player` only if it was played out of turn."""
        if self.complete or card in self.plays or card in self.up:
            raise ValueError(f"{card} cannot be played: " + ("the round is over" if self.complete else "it is used"))
        side, captures = self.rules.side_of(self.player if player is None else player), self.captures(card)
        on_lone_match = len(self.pile) + self._face_down == 1 and card.rank == self.pile[0].rank
        pisti_points = self.rules.pisti_points(card.rank, len(self.plays)) if on_lone_match else 0
        self.plays.append(card)
        self.pile.append(card)
        if not captures:
            return None
        count = len(self.pile) + self._face_down
        self._heaps[side] = self._heaps[side].taking(count, mask_of(self.pile), pisti_points, card.rank == JACK)
        self._takers.append(side)
        self.pile, self._face_down = [], 0
        return Capture(side, pisti_points)

    @property
    def heaps(self) -> tuple[Heap, ...]:
        """Each side's captures. The face-down cards, the leftovers and the majority count once the round is over."""
        heaps = list(self._heaps)
        if not self.complete:
            return tuple(heaps)
        last = self.last_taker
        first = self._takers[0] if self._takers else last
        heaps[first] = heaps[first].taking(0, ALL_CARDS & ~mask_of([*self.up, *self.plays]))
        heaps[last] = heaps[last].taking(len(self.pile) + self._face_down, mask_of(self.pile))
        return with_majority(heaps)
