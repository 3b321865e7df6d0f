"""Keep a game's score from its log, judging only the rounds that have changed."""

from __future__ import annotations

import itertools
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from engine.evidence import Arrival, Evidence
from engine.game import Game, Setup
from engine.log.boundaries import is_round, next_round_start, start_was_seen
from engine.log.entries import Entry, NewRound
from engine.log.leaders import doubting_leader, leader_by_seat
from engine.log.ledger import Ledger, RoundFile
from engine.referee import judge
from engine.round_facts import Item, RoundFacts
from engine.verdict import Question, Topic, Verdict


@dataclass(frozen=True)
class Standing:
    """The game, and for each of its rounds the id by which corrections name it."""

    game: Game
    round_ids: tuple[int, ...] = ()


class Scorer:
    """`settled` holds each finished round's verdict (None if it was no round) under the facts that gave it.

    It is stored with the log and outranks the referee, so that a later release never changes an old score.
    """

    def __init__(
        self, setup: Setup, entries: Iterable[Entry] = (), settled: Mapping[str, Verdict | None] | None = None
    ) -> None:
        self.setup, self.ledger, self.settled = setup, Ledger(entries), dict(settled or {})
        self._ids = itertools.count(self.ledger.highest_id() + 1)
        self._finished: dict[tuple[Item, ...], bool] = {}
        self._open: tuple[str, Verdict | None] = "", None

    def new_id(self) -> int:
        return next(self._ids)

    def observe(self, evidence: Evidence) -> None:
        self.ledger.append(evidence)
        if isinstance(evidence, Arrival):
            facts = self.ledger.facts(self.ledger.files[-1])
            if (first := next_round_start(facts, self._is_finished)) is not None:
                self.ledger.append(NewRound(id=self.new_id(), first=first))
                self._finished.clear()

    def standing(self) -> Standing:
        verdicts: list[Verdict] = []
        ids, leader, seated = [], self.setup.leader, None
        for place, file in enumerate(self.ledger.files):
            leader = leader if file.leader is None else file.leader
            if not file.discarded and (verdict := self._verdict(place, leader, seated, first=not verdicts)):
                verdicts.append(verdict)
                ids.append(file.id)
                leader = (verdict.leader + 1) % self.setup.rules.players
                seated = verdict if verdict.seats and not verdict.lost else seated
        game = Game.of(self.setup, verdicts)
        return Standing(game, tuple(ids[: len(game.rounds)]))

    def _is_finished(self, items: Sequence[Item]) -> bool:
        if (key := tuple(items)) not in self._finished:
            self._finished[key] = judge(self.setup.rules, RoundFacts(items=key)).complete
        return self._finished[key]

    def _verdict(self, place: int, leader: int, seated: Verdict | None, first: bool) -> Verdict | None:
        file = self.ledger.files[place]
        shape = zlib.crc32(",".join(map(str, file.shaped_by)).encode())
        basis = f"{file.id}/{leader}/{len(file.shaped_by)}/{shape}"
        if basis in self.settled:
            return self.settled[basis]
        if basis != self._open[0]:
            verdict = self._judge(file, leader, seated, first, self._start_time(place + 1))
            if file is not self.ledger.files[-1] or (verdict and verdict.complete):
                # Reports that follow the last card seldom change anything, and need no copy of their own.
                latest = next(reversed(self.settled.values()), None)
                return self.settled.setdefault(basis, latest if latest == verdict else verdict)
            self._open = basis, verdict
        return self._open[1]

    def _start_time(self, place: int) -> float | None:
        items = self.ledger.facts(self.ledger.files[place]).items if place < len(self.ledger.files) else ()
        return next((item.t for item in items if isinstance(item, Arrival)), None)

    def _judge(
        self, file: RoundFile, leader: int, seated: Verdict | None, first: bool, next_start: float | None
    ) -> Verdict | None:
        facts, rules = self.ledger.facts(file), self.setup.rules
        verdict = judge(rules, facts, leader)
        if not is_round(facts, verdict, first, next_start):
            return None
        if file.leader is None and seated and not verdict.lost and not verdict.by_hand:
            seen_leader = leader_by_seat(seated, verdict)
            if seen_leader is not None and seen_leader != leader:
                verdict = doubting_leader(judge(rules, facts, seen_leader), verdict, facts.claims)
        if not verdict.complete and not verdict.lost and not start_was_seen(facts.items):
            # Joined part-way: neither the points nor whose turn it is can be known.
            verdict = replace(verdict, lost=True, questions=(Question(topic=Topic.SCORE, askable=False),))
        return verdict
