"""A beam search through the clues for the legal rounds that explain them."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from operator import attrgetter
from statistics import fmean
from typing import NamedTuple

from engine.cards import DECK, Card
from engine.evidence import Sweep
from engine.heap import ALL_CARDS, RANK_MASKS, Heap
from engine.referee import habits, odds
from engine.referee.clues import LAST_STAGE, Clue, Clues
from engine.referee.lookahead import Outlook, Table
from engine.referee.moves import CAPTURED, EMPTY, UNSEEN, Move, known_moves, unseen_moves
from engine.referee.position import Position
from engine.round_facts import Entered
from engine.rules import HAND_SIZE

# A guide is carried forward by rough factors. Left at that, the beam fills with readings that need one card twice.
_CLUES_BETWEEN_RECOUNTS = 2


class Step(NamedTuple):
    """One link of a reading: a card at a clue or (`missed`) in the gap before it, or with no `move`, a sweep."""

    previous: Step | None
    clue: int
    position: Position
    move: Move | None = None
    card: Card | None = None
    missed: bool = False


@dataclass(slots=True)
class Reading:
    """`weight` leaves out how many ways the blanks can be filled; `guide` estimates that, for pruning alone."""

    position: Position
    weight: float
    guide: float
    promise: float
    last: Step | None

    def matches_passed(self, turns: int, players: int) -> int:
        """The cards that would have matched on the last `turns` of whoever plays next, where they made no match."""
        cards, step, stage = 0, self.last, self.position.stage + 1
        while step and step.previous and step.position.stage >= max(2, stage - turns * players):
            faced = step.previous.position.top
            if (
                step.move
                and step.move.matched is None
                and faced < UNSEEN
                and (stage - step.position.stage) % players == 0
            ):
                cards |= RANK_MASKS[faced]
            step = step.previous
        return cards

    def steps(self) -> list[Step]:
        steps, step = [], self.last
        while step:
            steps.append(step)
            step = step.previous
        return steps[::-1]


@dataclass(frozen=True)
class Breadth:
    """Keep at most `readings`, and none less likely than `cutoff` times the best."""

    readings: int
    cutoff: float


class _Beam:
    """Readings that have reached the same point, merged where their futures and scores are the same."""

    def __init__(self, clues: Clues, outlook: Table, floor: float) -> None:
        self._likely_unseen, self._outlook, self.floor = clues.likely_unseen, outlook, floor
        self._readings: dict[Hashable, Reading] = {}

    def wants(self, seat: int, stage: int, top: int, estimate: float) -> bool:
        return estimate * self._outlook.item(seat, stage, top) > self.floor

    def add(self, position: Position, weight: float, guide: float, last: Step | None) -> None:
        promise = weight * guide * self._outlook.item(position.leader_seat, position.stage, position.top)
        if promise <= self.floor:
            return
        key: Hashable = position
        if position.blanks:
            likely = self._likely_unseen
            blanks = [
                (cards & likely, side, on_blank, passed & likely) for cards, side, on_blank, passed in position.blanks
            ]
            key = position[:7], *blanks, position[8:]
        new = Reading(position, weight, guide, promise, last)
        if (twin := self._readings.setdefault(key, new)) is new:
            return
        if weight > twin.weight:
            twin.position, twin.guide, twin.last = position, guide, last
        twin.weight += weight
        twin.promise += promise

    def best(self, count: int) -> list[Reading]:
        return sorted(self._readings.values(), key=attrgetter("promise"), reverse=True)[:count]


class Search:
    def __init__(self, clues: Clues, outlooks: list[Outlook], leader: int) -> None:
        self._clues, self._outlooks, self._rules, self._leader = clues, outlooks, clues.rules, leader

    def run(self, breadth: Breadth) -> list[Reading]:
        heaps = (Heap(),) * self._rules.sides
        readings = [Reading(Position(seat, heaps), 1, 1, 1, None) for seat in range(self._clues.leader_seats)]
        for index, outlook in enumerate(self._outlooks):
            promised = self._best_promise(readings, outlook)
            # The outlook can count on a card that is used, and then everything real lies below the cutoff.
            for cutoff in (breadth.cutoff, breadth.cutoff**2, 0):
                survivors = self._advance(readings, index, outlook, breadth.readings, promised * cutoff)
                if survivors and survivors[0].promise > promised * cutoff**0.5:
                    break
            if not survivors:
                return []
            readings, scale = survivors, max(reading.weight for reading in survivors)
            for reading in readings:
                reading.weight /= scale
                if index % _CLUES_BETWEEN_RECOUNTS == 0:
                    reading.guide = self._clues.clues[index].later.ways(reading.position)
        return readings

    @staticmethod
    def _best_promise(readings: list[Reading], outlook: Outlook) -> float:
        table = outlook.before_gap
        return max(r.weight * r.guide * table.item(r.position[0], r.position.stage, r.position.top) for r in readings)

    def _advance(self, readings: list[Reading], index: int, outlook: Outlook, most: int, floor: float) -> list[Reading]:
        clue, beam = self._clues.clues[index], _Beam(self._clues, outlook.after_clue, floor)
        for missed in range(clue.gap.most_missed + 1):
            further = _Beam(self._clues, outlook.before_gap, floor)
            for reading in readings:
                position, estimate = reading.position, reading.weight * reading.guide
                point = position.leader_seat, position.stage, position.top
                direct = estimate * outlook.after_gap.item(point)
                if direct > floor:
                    self._explain(reading, index, clue, beam)
                if missed < clue.gap.most_missed and estimate * outlook.before_gap.item(point) - direct > floor:
                    self._play(reading, index, further, None, 1, 1, unseen_moves(position.top), missed=True)
            if not (readings := further.best(most // (1 + missed))):
                break
        return beam.best(most)

    def _explain(self, reading: Reading, index: int, clue: Clue, beam: _Beam) -> None:
        position = reading.position
        if isinstance(clue.item, Sweep) and (position.top == CAPTURED or position.stage == LAST_STAGE):
            self._sweep(reading, index, clue, beam)
            return
        ended = position.stage == LAST_STAGE and position.top == EMPTY
        stray = clue.after_round if ended else 0 if reading.last else clue.before_round
        beam.add(position, reading.weight * (clue.nothing + stray), reading.guide, reading.last)
        if position.stage == LAST_STAGE:
            return
        fit = clue.seat_odds[(position.leader_seat + position.stage - 1) % self._rules.players]
        ahead = self._outlooks[index].best_top.item(position.leader_seat, position.stage + 1) if position.stage else 1e9
        most = reading.weight * reading.guide * fit * ahead * habits.MOST / (len(DECK) - position.stage)
        for card, weight in clue.offers.items():
            if not position.used >> card & 1 and most * weight * (free := clue.later.unrivalled(card)) > beam.floor:
                self._play(reading, index, beam, card, weight * fit, free, known_moves(position.top, card >> 2))
        if most * clue.any_card * self._clues.unclaimed.count(ALL_CARDS) > beam.floor:
            self._play(reading, index, beam, None, clue.any_card * fit, 1, unseen_moves(position.top))

    def _play(
        self, reading: Reading, index: int, beam: _Beam, card: Card | None, fit: float, guide: float,
        moves: Iterable[Move], missed: bool = False,
    ) -> None:  # fmt: skip
        position, clue, supply = reading.position, self._clues.clues[index], self._clues.unclaimed.count
        fit *= reading.weight / (len(DECK) - position.stage) * (clue.gap.unswept if position.top == CAPTURED else 1)
        if clue.quick and self._clues.opens_deal(position.stage):
            fit *= odds.QUICK_AFTER_DEAL
        held = HAND_SIZE - (position.stage - 1) // self._rules.players % HAND_SIZE
        chances = habits.ODDS[held - 1][min(position.pile_size, 4)]
        for move in moves:
            weight, estimate = (
                fit * chances[move.choice],
                reading.guide * guide * (supply(move.cards) if card is None else 1),
            )
            if missed:
                weight *= clue.gap.missed_capturing if move.captures else clue.gap.missed
            elif clue.captures not in (None, move.captures):
                continue
            if move.matched not in (None, position.top):
                below = position.blanks[-1].cards
                estimate *= supply(below & move.below) / (supply(below) + 1e-9)
            stage = position.stage + (position.stage > 0 or not move.captures)
            if not beam.wants(position.leader_seat, stage, move.top, weight * estimate):
                continue
            named = clue.item.player if isinstance(clue.item, Entered) and not missed else None
            side = self._rules.side_of(self._leader + position.stage - 1 if named is None else named)
            passed = 0 if card else reading.matches_passed(HAND_SIZE - held, self._rules.players)
            if after := position.played(self._rules, move, card, side, passed):
                beam.add(after, weight, estimate, Step(reading.last, index, after, move, card, missed))

    def _sweep(self, reading: Reading, index: int, clue: Clue, beam: _Beam) -> None:
        position, last = reading.position, reading.last
        if position.top != CAPTURED or position.taker is None:
            cleared = position if position.top == EMPTY else position._replace(top=EMPTY)
            beam.add(cleared, reading.weight, reading.guide, last)
            return
        players, sides, taker = self._rules.players, self._rules.sides, position.taker
        gathering, player = self._by_player(position, clue), (self._leader + position.stage - 2) % players
        laying = (
            self._by_player(position, self._clues.clues[last.clue]) if last and not last.missed else [1.0] * players
        )
        for side in range(sides) if self._clues.seating else (taker,):
            fit = gathering[player] if side == self._rules.side_of(player) else fmean(gathering[side::sides])
            if side != taker:
                against_turn = max(laying[side::sides]) / max(laying[taker::sides])
                fit *= odds.OUT_OF_TURN * against_turn * (1 if against_turn > 1 else odds.ON_SWEEP_ALONE)
            if beam.wants(position.leader_seat, position.stage, EMPTY, reading.weight * reading.guide * fit):
                after = position.collected(side)
                beam.add(after, reading.weight * fit, reading.guide, Step(last, index, after))

    def _by_player(self, position: Position, clue: Clue) -> list[float]:
        players = self._rules.players
        return [clue.seat_odds[(position.leader_seat + player - self._leader) % players] for player in range(players)]
