"""A game: who plays, by which rules, and the rounds that add up to a win."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import Any

from engine.amendments import (
    Adjustment,
    Amended,
    Amendment,
    RuleChange,
    SeatSwap,
    Substitution,
    carried,
    gives_points_to_others,
    tidied,
)
from engine.rules import MAX_ROUNDS as MAX_ROUNDS
from engine.rules import Rules
from engine.verdict import Verdict

MAX_NAME_LENGTH = 40
MAX_ROUND_POINTS = 999


@dataclass(frozen=True, kw_only=True)
class Setup:
    """`names` are in turn order, or empty. `leader` is the player who plays first in round 1."""

    rules: Rules = field(default_factory=Rules)
    names: tuple[str, ...] = ()
    leader: int = 0

    def __post_init__(self) -> None:
        names = tuple(map(tidied, self.names))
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

    def renamed(self, player: int, name: str) -> Setup:
        names = (name if seat == player else self.name(seat) for seat in range(self.rules.players))
        return replace(self, names=tuple(names))

    def amended(self, change: Amendment) -> Setup:
        """Raises ValueError for a name or a rule that is not allowed."""
        match change:
            case Substitution():
                return self.renamed(change.player, change.name)
            case SeatSwap():
                moved = self.renamed(change.player, self.name(change.other))
                return moved.renamed(change.other, self.name(change.player))
            case RuleChange():
                changed: dict[str, Any] = {change.rule: change.value}
                return replace(self, rules=replace(self.rules, **changed))
        return self


@dataclass
class _Prospect:
    """The range of a side's total, and whether it may have won already."""

    lowest: float = 0
    highest: float = 0
    contender: bool = False

    def add(self, lowest: float, highest: float) -> None:
        self.lowest = self.lowest + lowest
        self.highest = self.highest + highest


def _sure_winner(prospects: Sequence[_Prospect], target: float) -> int | None:
    """The side that has won whatever the open questions' answers. Marks each side that may have as a contender."""
    winner = None
    for side, own in enumerate(prospects):
        others = [other for other in prospects if other is not own]
        own.contender |= own.highest >= target and all(own.highest > other.lowest for other in others)
        if own.lowest >= target and all(own.lowest > other.highest for other in others):
            winner = side
    return winner if sum(prospect.contender for prospect in prospects) == 1 else None


def _by_gap(amendments: Sequence[Amended], rounds: int) -> list[list[Amendment]]:
    """The changes before the first round, and then those after each round."""
    gaps: list[list[Amendment]] = [[] for _ in range(rounds + 1)]
    for amended in amendments:
        gaps[amended.after].append(amended.change)
    return gaps


@dataclass(frozen=True)
class Game:
    """`setup` is as it stands now, and `first_setup` as it was before the `amendments`, if there are any.

    A verdict's players and sides are those of `setup_of` its round. `winner` is a side, and stays None while an open
    question could change who wins. `next_leader` is set when the next round is led out of the usual order.
    `after_win` counts the rounds that are left out because the game had been won before them. With
    `seating_left_out`, so is a swap or a take-over that followed the winning round and would change who won.
    """

    setup: Setup
    rounds: tuple[Verdict, ...] = ()
    winner: int | None = None
    first_setup: Setup | None = None
    amendments: tuple[Amended, ...] = ()
    next_leader: int | None = None
    after_win: int = 0
    seating_left_out: bool = field(default=False, compare=False)

    @classmethod
    def of(
        cls, setup: Setup, rounds: Sequence[Verdict], amendments: Sequence[Amended] = (), next_leader: int | None = None
    ) -> Game:
        """The game that began with `setup`. Whatever follows the round that wins it is left out."""
        first = setup
        prospects = [_Prospect() for _ in range(setup.rules.sides)]
        winner = None
        for count, changes in enumerate(_by_gap(amendments, len(rounds))):
            verdict = rounds[count - 1] if count else None
            for side, prospect in enumerate(prospects) if verdict else ():
                assert verdict
                possible = [points[side] for points in (verdict.points, *verdict.rivals)]
                prospect.add(*((0, math.inf) if verdict.wide_open else (min(possible), max(possible))))
            for change in changes:
                setup = setup.amended(change)
                prospects = carried(prospects, setup.rules, change)
                if isinstance(change, Adjustment):
                    prospects[change.side].add(change.points, change.points)
            ended = verdict and (verdict.complete or count < len(rounds))
            # After a fixed number of rounds any total will do, and a tie for the lead means another round.
            target = -math.inf if setup.rules.rounds else setup.rules.target
            if ended and count >= setup.rules.rounds and (winner := _sure_winner(prospects, target)) is not None:
                break
        so_far = sorted(
            (amended for amended in amendments if amended.after <= count), key=lambda amended: amended.after
        )
        made = tuple(
            amended
            for amended in so_far
            if winner is None or amended.after < count or not gives_points_to_others(first.rules, amended.change)
        )
        game = cls(
            setup=reduce(Setup.amended, (amended.change for amended in made), first),
            rounds=tuple(rounds[:count]),
            winner=winner,
            first_setup=first if made else None,
            amendments=made,
            after_win=len(rounds) - count,
            seating_left_out=len(made) < len(so_far),
        )
        out_of_order = next_leader not in (None, game.leader) and not game.in_round and not game.after_win
        return replace(game, next_leader=next_leader) if out_of_order else game

    def setup_of(self, place: int) -> Setup:
        """The names and rules under which `rounds[place]` was played."""
        return self._setups[place] if self.amendments else self.setup

    @cached_property
    def _setups(self) -> list[Setup]:
        setup = self.first_setup or self.setup
        setups = []
        for changes in _by_gap(self.amendments, len(self.rounds))[:-1]:
            setups.append(setup := reduce(Setup.amended, changes, setup))
        return setups

    def _sides_now(self) -> Iterator[tuple[Verdict | Amended, list[int]]]:
        """Each round and amendment, latest first, with the side that each of today's sides was then."""
        rounds = ((2 * place + 1, verdict) for place, verdict in enumerate(self.rounds))
        events: list[tuple[int, Verdict | Amended]] = [*rounds, *((2 * made.after, made) for made in self.amendments)]
        events.sort(key=lambda event: event[0])
        were = list(range(self.setup.rules.sides))
        for _, event in reversed(events):
            yield event, were
            if isinstance(event, Amended):
                before = carried(range(len(were)), self.setup.rules, event.change)
                were = [before[side] for side in were]

    @cached_property
    def scores(self) -> tuple[tuple[int, ...], ...]:
        """Each round's points in the order of today's sides, which differs from the verdict's after a swap of seats."""
        rounds = [(event, were) for event, were in self._sides_now() if isinstance(event, Verdict)]
        return tuple(tuple(verdict.points[side] for side in were) for verdict, were in reversed(rounds))

    @cached_property
    def adjustments(self) -> tuple[tuple[int, Adjustment], ...]:
        """Each adjustment with the number of rounds before it. Its side is one of today's."""
        made = [
            (event.after, replace(event.change, side=were.index(event.change.side)))
            for event, were in self._sides_now()
            if isinstance(event, Amended) and isinstance(event.change, Adjustment)
        ]
        return tuple(reversed(made))

    def totals_after(self, count: int) -> tuple[int, ...]:
        """Today's sides' totals after that many rounds and the adjustments that followed them."""
        totals = [sum(points[side] for points in self.scores[:count]) for side in range(self.setup.rules.sides)]
        for after, adjustment in self.adjustments:
            totals[adjustment.side] += adjustment.points * (after <= count)
        return tuple(totals)

    @property
    def totals(self) -> tuple[int, ...]:
        return self.totals_after(len(self.rounds))

    @property
    def provisional(self) -> bool:
        return any(verdict.provisional for verdict in self.rounds)

    @property
    def in_round(self) -> bool:
        """Whether the last round is still being played."""
        return bool(self.rounds) and not self.rounds[-1].complete

    @property
    def last_round_is_hidden(self) -> bool:
        """Whether the house rule keeps its cards and points out of sight: until it is known to be over."""
        return self.setup.rules.hide_cards and bool(self.rounds) and (self.in_round or self.rounds[-1].end_in_doubt)

    def hides_round(self, number: int | None) -> bool:
        return self.last_round_is_hidden and number == len(self.rounds)

    @property
    def hidden_points(self) -> tuple[int, ...]:
        """The part of today's sides' totals that is kept out of sight. Empty if none is."""
        return self.scores[-1] if self.last_round_is_hidden else ()

    @property
    def seats_are_changing(self) -> bool:
        """Whether a swap or a take-over waits for the end of the round being played."""
        latest = (amended.change for amended in self.amendments if amended.after == len(self.rounds))
        return self.in_round and any(isinstance(change, SeatSwap | Substitution) for change in latest)

    @property
    def seats_are_fixed(self) -> bool:
        """Whether the round being played stays with the people who began it."""
        return self.in_round and (bool(self.rounds[-1].plays) or self.rounds[-1].lost or self.seats_are_changing)

    @property
    def playing_setup(self) -> Setup:
        """That of the round being played, or else of the next."""
        return self.setup_of(len(self.rounds) - 1) if self.in_round else self.setup

    @property
    def leader(self) -> int:
        """Who leads the round being played, or else the next one."""
        if self.next_leader is not None:
            return self.next_leader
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
