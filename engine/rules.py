"""The house rules, and what follows from them."""

from __future__ import annotations

from dataclasses import dataclass

from engine.cards import ACE, JACK

PLAYS_IN_ROUND = 48
CENTRE_CARDS = 4
HAND_SIZE = 4
MAJORITY_POINTS = 3
MAX_TARGET = 100_000


@dataclass(frozen=True, kw_only=True)
class Rules:
    """The defaults are the standard game. `teams` matters only with four players."""

    players: int = 4
    teams: bool = True
    target: int = 151
    clockwise: bool = False
    jack_pisti: int = 20
    ace_pisti: int = 10
    last_card_pisti: bool = False

    def __post_init__(self) -> None:
        if self.players not in (2, 3, 4):
            raise ValueError(f"Pişti takes 2, 3 or 4 players, not {self.players}")
        if not 1 <= self.target <= MAX_TARGET:
            raise ValueError(f"the target must be between 1 and {MAX_TARGET}, not {self.target}")
        for name, points in (("jack-pisti", self.jack_pisti), ("ace-pisti", self.ace_pisti)):
            if points not in (10, 20):
                raise ValueError(f"{name} must be 10 or 20, not {points}")

    @property
    def sides(self) -> int:
        return 2 if self.players == 4 and self.teams else self.players

    def side_of(self, player: int) -> int:
        return player % self.sides

    def pisti_points(self, rank: int, turn: int) -> int:
        """What matching a lone card of `rank` is worth on `turn`, counted from 0."""
        if turn == PLAYS_IN_ROUND - 1 and not self.last_card_pisti:
            return 0
        return {JACK: self.jack_pisti, ACE: self.ace_pisti}.get(rank, 10)
