"""What finished games add up to, for people and for partnerships."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, product

from engine.people import Lineup, name_key
from pisti.book.results import Result, Side

BLUFF_FIGURES = ("believed_bluffs", "true_bluffs", "false_bluffs", "caught_bluffs")
SLIP_FIGURES = ("out_of_turn", "piles_left", "piles_taken")


@dataclass
class Record:
    """A person's or a partnership's. `points` are their side's, in the `rounds` that they played.

    `pistis` come from the `tallied_rounds`. A team's pişti whose maker is not known gives each partner a half. With
    `doubtful`, a round's score is not certain; who won always is.
    """

    people: Side
    name: str = ""
    games: int = 0
    wins: int = 0
    rounds: int = 0
    points: int = 0
    tallied_rounds: int = 0
    pistis: float = 0
    doubtful: bool = False
    # Of `BLUFF_FIGURES` and `SLIP_FIGURES`, those that are not 0.
    rarities: Counter[str] = field(default_factory=Counter)

    @property
    def points_a_round(self) -> float | None:
        return self.points / self.rounds if self.rounds else None

    @property
    def pistis_a_round(self) -> float | None:
        return self.pistis / self.tallied_rounds if self.tallied_rounds else None

    def add_rounds(self, lineup: Lineup, pistis: float, doubtful: bool) -> None:
        self.rounds += lineup.rounds
        self.points += lineup.points
        self.tallied_rounds += lineup.tallied_rounds
        self.pistis += pistis
        self.doubtful |= doubtful


class _Records(dict[Side, Record]):
    def __missing__(self, people: Side) -> Record:
        return self.setdefault(people, Record(people))


def _rank(record: Record) -> tuple[float, ...]:
    return -record.wins, record.games, -(record.points_a_round or 0)


class Standings:
    """Of these finished games, oldest first. Most wins come first; then fewer games, then more points a round."""

    def __init__(self, results: Sequence[Result], name: Callable[[str], str]) -> None:
        self.results = results
        self._name = name
        self._records = _Records()
        self._beaten = Counter[tuple[str, str]]()
        for result in results:
            self._count_game(result)
            if not result.saved.camera.paper:
                self._count_rounds(result)
        for record in self._records.values():
            record.name = " & ".join(sorted(map(name, record.people), key=name_key))
        ranked = sorted(self._records.values(), key=lambda record: (_rank(record), name_key(record.name)))
        self.people = [record for record in ranked if len(record.people) == 1]
        self.partnerships = [record for record in ranked if len(record.people) > 1]

    def wins_over(self, record: Record, other: Record) -> int:
        """The games that one person won with the other on a losing side."""
        return self._beaten[record.people[0], other.people[0]]

    @property
    def pisti_kings(self) -> list[Record]:
        most = max((record.pistis for record in self.people), default=0)
        return [record for record in self.people if record.pistis == most > 0]

    @property
    def best_comeback(self) -> Result | None:
        """The earlier of two that are equal."""
        comebacks = (result for result in self.results if result.saved.summary.comeback and result.winners)
        return max(comebacks, key=lambda result: result.saved.summary.comeback, default=None)

    def running_wins(self, records: Iterable[Record]) -> list[list[int]]:
        """Each person's wins before the first game and after each."""
        won = defaultdict[str, list[int]](lambda: [0] * len(self.results))
        for place, result in enumerate(self.results):
            for person in result.winners:
                won[person][place] = 1
        return [list(accumulate(won[record.people[0]], initial=0)) for record in records]

    def side_name(self, result: Result, side: int) -> str:
        """With today's names."""
        seated = zip(result.saved.summary.people, result.people, strict=True)
        names = (self._name(known.person) if known else part.name for part, known in seated if part.side == side)
        return " & ".join(names)

    def _count_game(self, result: Result) -> None:
        summary = result.saved.summary
        for part, known in zip(summary.people, result.people, strict=True):
            if known and (part.rounds or part.side is not None):
                record = self._records[known.person,]
                record.games += 1
                record.wins += part.side == summary.winner
                if part.bluffs or part.caught_bluffs or part.slips:
                    record.rarities += Counter({name: getattr(part, name) for name in BLUFF_FIGURES + SLIP_FIGURES})
        for side, people in enumerate(result.sides):
            if len(people) > 1:
                self._records[people].games += 1
                self._records[people].wins += side == summary.winner
            if side != summary.winner:
                for pair in product(result.winners, people):
                    self._beaten[pair] += 1

    def _count_rounds(self, result: Result) -> None:
        summary = result.saved.summary
        for lineup in summary.lineups:
            members = [result.people[member] for member in lineup.members]
            share = (lineup.pistis - sum(lineup.own_pistis)) / len(members)
            for known, own in zip(members, lineup.own_pistis, strict=True):
                if known:
                    self._records[known.person,].add_rounds(lineup, own + share, summary.provisional)
            if len(pair := tuple(sorted(known.person for known in members if known))) > 1:
                self._records[pair].add_rounds(lineup, lineup.pistis, summary.provisional)
