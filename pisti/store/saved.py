"""What is stored about a game beside its log, and a game in memory."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from itertools import zip_longest

from engine.evidence import Evidence
from engine.game import Game, Setup
from engine.log.scorer import Scorer
from engine.people import Lineup, Person, lineups, people

_BETWEEN_SOURCES_SECONDS = 60


@dataclass(frozen=True, kw_only=True)
class CameraSettings:
    """How a game is filmed, so that it can go on after a restart.

    `clock` is the log's time at the start of the source, and `watched` its time at the last report. Zones are
    (x, y, width, height) as shares of the picture: `zone` was set by hand and `pile` found by the tracker. An
    `imported` game came from a record. Of a `paper` game only the totals are known, and its one round stands for all.
    """

    source: str | None = None
    clock: float = 0
    watched: float = 0
    zone: tuple[float, ...] | None = None
    pile: tuple[float, ...] | None = None
    demo: bool = False
    imported: bool = False
    paper: bool = False

    def with_source(self, source: str | None) -> CameraSettings:
        """Another source shows another view, and takes up the log's time after a pause. It ends a demo."""
        if source == self.source:
            return self
        clock = self.watched and self.watched + _BETWEEN_SOURCES_SECONDS
        return CameraSettings(
            source=source, clock=clock, watched=self.watched, imported=self.imported, paper=self.paper
        )


def _comeback(game: Game) -> int:
    if game.winner is None:
        return 0
    standings = (game.totals_after(count) for count in range(1, len(game.rounds)))
    return max((max(totals) - totals[game.winner] for totals in standings), default=0)


@dataclass(frozen=True, kw_only=True)
class Summary:
    """Enough for a list of games. `pistis` is by today's seats, double ones included.

    `setup` is today's, and `people` has everyone who took part. Format 1 stored neither; `completed` fills them in.
    `comeback` is the furthest that the winner was behind after a round. `hidden_points` are those in `totals` that
    the house rule keeps out of sight.
    """

    totals: tuple[int, ...]
    rounds: int
    winner: int | None
    provisional: bool
    pistis: tuple[int, ...]
    setup: Setup | None = None
    people: tuple[Person, ...] = ()
    lineups: tuple[Lineup, ...] = ()
    comeback: int = 0
    hidden_points: tuple[int, ...] = ()

    @property
    def shown_totals(self) -> tuple[int, ...]:
        return tuple(total - hidden for total, hidden in zip_longest(self.totals, self.hidden_points, fillvalue=0))

    @property
    def is_current(self) -> bool:
        """False if it was stored without `lineups` and `comeback`, which the game's log gives."""
        return bool(self.lineups) or not self.rounds

    @classmethod
    def of(cls, game: Game) -> Summary:
        everyone = people(game)
        by_seat = {person.seat: person.pistis for person in everyone}
        return cls(
            totals=game.totals,
            rounds=len(game.rounds),
            winner=game.winner,
            provisional=game.provisional,
            pistis=tuple(by_seat[seat] for seat in range(game.setup.rules.players)),
            setup=game.setup,
            people=everyone,
            lineups=lineups(game),
            comeback=_comeback(game),
            hidden_points=game.hidden_points,
        )

    def completed(self, setup: Setup) -> Summary:
        """With what format 1 left out, given the set-up that the game began with."""
        if self.setup:
            return self
        everyone = (
            Person(name=setup.name(seat), seat=seat, side=setup.rules.side_of(seat), rounds=self.rounds, pistis=pistis)
            for seat, pistis in enumerate(self.pistis)
        )
        return replace(self, setup=setup, people=tuple(everyone))


@dataclass(frozen=True)
class SavedGame:
    """`started` and `updated` are seconds since the epoch. `setup` has today's names and rules."""

    id: int
    started: float
    updated: float
    setup: Setup
    summary: Summary
    camera: CameraSettings


@dataclass
class OpenGame:
    """A game in memory, and how much of it has been handed to the store."""

    id: int
    started: float
    scorer: Scorer
    camera: CameraSettings
    saved_entries: int = 0
    saved_verdicts: int = 0
    pictures: dict[int, bytes] = field(default_factory=dict)

    def observe(self, evidence: Evidence, picture: bytes | None) -> None:
        self.scorer.observe(evidence)
        if picture:
            self.pictures[evidence.id] = picture
