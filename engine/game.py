"""A game: who plays, by which rules, and the rounds that add up to a win."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from engine.rules import Rules
from engine.verdict import Verdict

MAX_NAME_LENGTH = 40
MAX_ROUNDS = 1000
MAX_ROUND_POINTS = 999


@dataclass(frozen=True, kw_only=True)
class Setup:
    """`names` are in turn order, or empty. `leader` is the player who plays first in round 1."""

    rules: Rules = field(default_factory=Rules)
    names: tuple[str, ...] = ()
    leader: int = 0

    def __post_init__(self) -> None:
        names = tuple(" ".join(unicodedata.normalize("NFC", name).split()) for name in self.names)
        object.__setattr__(self, "names", names)
        if names and len(names) != self.rules.players:
            raise ValueError(f"{self.rules.players} players need {self.rules.players} names, not {len(names)}")
        if not all(0 < len(name) <= MAX_NAME_LENGTH for name in names):
            raise ValueError(f"a name needs 1 to {MAX_NAME_LENGTH} letters")
        if not 0 <= self.leader < self.rules.players:
            raise ValueError(f"there is no player {self.leader + 1}")

    def name(self, player: int) -> str:
        return self.names[player] if self.names else f"Player {player + 1}"

    def members(self, side: int) -> range:
        return range(side, self.rules.players, self.rules.sides)


def _possible_winners(lowest: Sequence[float], highest: Sequence[float], target: int) -> Iterator[tuple[int, bool]]:
    """Each side that may have won with totals in these ranges, and whether it surely has."""
    for side in range(len(lowest)):
        others = [other for other in range(len(lowest)) if other != side]
        if highest[side] >= target and all(highest[side] > lowest[other] for other in others):
            yield side, lowest[side] >= target and all(lowest[side] > highest[other] for other in others)


@dataclass(frozen=True)
class Game:
    """`winner` is a side, and stays None while an open question could change who wins."""

    setup: Setup
    rounds: tuple[Verdict, ...] = ()
    winner: int | None = None

    @classmethod
    def of(cls, setup: Setup, rounds: Sequence[Verdict]) -> Game:
        """Rounds after the one that wins the game are left out."""
        sides = range(setup.rules.sides)
        lowest, highest, contenders = [0.0 for _ in sides], [0.0 for _ in sides], set[int]()
        for count, verdict in enumerate(rounds, 1):
            for side in sides:
                possible = [points[side] for points in (verdict.points, *verdict.rivals)]
                lowest[side] += 0 if verdict.wide_open else min(possible)
                highest[side] += math.inf if verdict.wide_open else max(possible)
            if verdict.complete or count < len(rounds):
                possible_winners = dict(_possible_winners(lowest, highest, setup.rules.target))
                contenders |= possible_winners.keys()
                if len(contenders) == 1 and any(possible_winners.values()):
                    return cls(setup, tuple(rounds[:count]), contenders.pop())
        return cls(setup, tuple(rounds))

    @property
    def totals(self) -> tuple[int, ...]:
        return tuple(sum(verdict.points[side] for verdict in self.rounds) for side in range(self.setup.rules.sides))

    @property
    def provisional(self) -> bool:
        return any(verdict.provisional for verdict in self.rounds)

    @property
    def leader(self) -> int:
        """Who leads the round being played, or else the next one."""
        if not self.rounds:
            return self.setup.leader
        return (self.rounds[-1].leader + self.rounds[-1].complete) % self.setup.rules.players

    @property
    def dealer(self) -> int:
        return (self.leader - 1) % self.setup.rules.players

    @property
    def player(self) -> int | None:
        """Whose turn it is; None between rounds, and until the dealer has turned up a card to play on."""
        if not self.rounds or self.rounds[-1].complete or not self.rounds[-1].under_way:
            return None
        return (self.leader + len(self.rounds[-1].plays)) % self.setup.rules.players
