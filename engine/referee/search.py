"""A beam search through the clues for the legal rounds that explain them."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from operator import attrgetter
from statistics import fmean

from engine.cards import DECK, Card
from engine.evidence import Sweep
from engine.heap import ALL_CARDS, Heap
from engine.play.moves import CAPTURED, EMPTY, UNSEEN, Move, moves_on
from engine.play.position import ON_TABLE, Blank, Position
from engine.referee import habits, odds
from engine.referee.clues import Clue, Clues
from engine.referee.history import History, Step
from engine.referee.lookahead import Outlook, Table, look_ahead
from engine.rules import HAND_SIZE, Bluff

# `ways` is carried forward by rough factors. Left at that, the beam fills with histories that need one card twice.
_CLUES_BETWEEN_RECOUNTS = 2


@dataclass(frozen=True)
class Breadth:
    """Keep at most `histories`, and none less likely than `cutoff` times the best."""

    histories: int
    cutoff: float


@lru_cache(maxsize=512)
def _as_likely(blanks: tuple[Blank, ...], likely: int) -> tuple[Blank, ...]:
    """The blanks with only the `likely` cards, so that those which differ in far-fetched cards alone are equal."""
    return tuple([blank.within(likely) for blank in blanks])


class _Beam:
    """Histories that have reached the same point, merged where their futures and scores are the same."""

    def __init__(self, clues: Clues, outlook: Table, floor: float) -> None:
        self._likely_unseen, self._outlook, self.floor = clues.likely_unseen, outlook, floor
        self._histories: dict[Hashable, History] = {}

    def wants(self, seat: int, stage: int, top: int, estimate: float) -> bool:
        return estimate * self._outlook.item(seat, stage, top) > self.floor

    def add(self, position: Position, weight: float, ways: float, last: Step | None) -> None:
        priority = weight * ways * self._outlook.item(position.leader_seat, position.stage, position.top)
        if priority <= self.floor:
            return
        seat, heaps, stage, top, used, size, pile, blanks, first_taker, taker, pisti_points, double = position
        alike = blanks and _as_likely(blanks, self._likely_unseen)
        key = seat, heaps, stage, top, used, size, pile, alike, first_taker, taker, pisti_points, double
        new = History(position, weight, ways, priority, last)
        if (twin := self._histories.setdefault(key, new)) is new:
            return
        if weight > twin.weight:
            twin.position, twin.ways, twin.last = position, ways, last
        twin.weight += weight
        twin.priority += priority

    def best(self, count: int) -> list[History]:
        return sorted(self._histories.values(), key=attrgetter("priority"), reverse=True)[:count]


def _outlook_of(history: History, table: Table) -> float:
    position = history.position
    return history.weight * history.ways * table.item(position.leader_seat, position.stage, position.top)


class Search:
    def __init__(self, clues: Clues) -> None:
        self._clues, self._outlooks, self._rules = clues, look_ahead(clues), clues.rules
        self._leader, self._holders = clues.query.leader, clues.query.holders
        self._last_stage = clues.last_stage
        self._short = clues.query.shortage.cards
        self._bottom_unseen = clues.bottom is not None and bool(clues.likely_unseen >> clues.bottom & 1)

    def run(self, breadth: Breadth) -> list[History]:
        """The likeliest histories that explain every clue, best first."""
        heaps = (Heap(),) * self._rules.sides
        histories = [History(Position(seat, heaps), 1, 1, 1, None) for seat in range(self._clues.leader_seats)]
        for index, outlook in enumerate(self._outlooks):
            expected = max(_outlook_of(history, outlook.in_gap[0]) for history in histories)
            # The outlook can count on a card that is used, and then everything real lies below the cutoff.
            for cutoff in (breadth.cutoff, breadth.cutoff**2, 0):
                survivors = self._advance(histories, index, outlook, breadth.histories, expected * cutoff)
                if survivors and survivors[0].priority > expected * cutoff**0.5:
                    break
            if not survivors:
                return []
            histories, scale = survivors, max(history.weight for history in survivors)
            for history in histories:
                history.weight /= scale
                if index % _CLUES_BETWEEN_RECOUNTS == 0:
                    history.ways = self._clues.clues[index].free_later.ways(history.position)
        return histories

    def _advance(
        self, histories: list[History], index: int, outlook: Outlook, most: int, floor: float
    ) -> list[History]:
        clue, beam = self._clues.clues[index], _Beam(self._clues, outlook.after_clue, floor)
        for missed, in_gap in enumerate(outlook.in_gap):
            further = _Beam(self._clues, outlook.in_gap[min(missed + 1, len(clue.gap.missed))], floor)
            for history in histories:
                direct = _outlook_of(history, outlook.after_gap)
                if direct > floor:
                    self._explain(history, index, clue, beam)
                if _outlook_of(history, in_gap) - direct > floor:
                    self._miss(history, index, further, clue.gap.missed[missed])
            if not (histories := further.best(max(most // (1 + missed), most // 3))):
                break
        return beam.best(most)

    def _miss(self, history: History, index: int, beam: _Beam, chance: float) -> None:
        top = history.position.top
        self._play(history, index, beam, None, 1, 1, moves_on(top, None), chance)
        if self._rules.bluff:
            self._play(history, index, beam, None, odds.UNSEEN_BLUFF, 1, moves_on(top, None, Bluff.BELIEVED), chance)

    def _explain(self, history: History, index: int, clue: Clue, beam: _Beam) -> None:
        position = history.position
        if isinstance(clue.item, Sweep) and (position.top == CAPTURED or position.stage == self._last_stage):
            self._sweep(history, index, clue, beam)
            return
        ended = position.stage == self._last_stage and position.top == EMPTY
        stray = clue.after_round if ended else 0 if history.last else clue.before_round
        beam.add(position, history.weight * (clue.nothing + stray), history.ways, history.last)
        if position.stage == self._last_stage:
            return
        seat_odds = clue.seat_odds[(position.leader_seat + position.stage - 1) % self._rules.players]
        ahead = self._outlooks[index].best_top.item(position.leader_seat, position.stage + 1) if position.stage else 1e9
        most = history.weight * history.ways * seat_odds * ahead * habits.MOST / (len(DECK) - position.stage)
        for way, chance in clue.ways.items():
            fit = seat_odds * chance
            for card, weight in clue.offers.items():
                if most * weight <= beam.floor or position.used >> card & 1:
                    continue
                if most * weight * (free := clue.free_later.chance_free(card)) > beam.floor:
                    timing = self._clues.bottom_odds(position.stage) if card == self._clues.bottom else 1
                    moves = moves_on(position.top, card >> 2, way)
                    self._play(history, index, beam, card, weight * fit * timing, free, moves)
            if most * clue.any_card * self._clues.unclaimed.count(ALL_CARDS) > beam.floor:
                self._play(history, index, beam, None, clue.any_card * fit, 1, moves_on(position.top, None, way))

    def _play(
        self, history: History, index: int, beam: _Beam, card: Card | None, fit: float, chance_free: float,
        moves: Iterable[Move], missed: float = 0,
    ) -> None:  # fmt: skip
        """Add the history after each of these moves. `missed` is the odds of the camera missing it, if it did."""
        position, clue, free = history.position, self._clues.clues[index], self._clues.unclaimed.count
        fit *= history.weight / (len(DECK) - position.stage) * (clue.gap.unswept if position.top == CAPTURED else 1)
        if clue.quick and self._clues.opens_deal(position.stage):
            fit *= odds.QUICK_AFTER_DEAL
        held = HAND_SIZE - (position.stage - 1) // self._rules.players % HAND_SIZE
        chances = habits.ODDS[held - 1][min(position.pile_size, 4)]
        passed = None
        for move in moves:
            weight, captures = fit * chances[move.choice], move.captures
            ways = history.ways * chance_free * (free(move.cards) if card is None else 1)
            if missed:
                weight *= max(missed, odds.MISSED_CAPTURING_PLAY) if captures else missed
            elif clue.captures not in (None, captures):
                continue
            if position.top == UNSEEN and move.matched is not None:
                below = position.blanks[-1].cards
                ways *= free(below & move.below) / (free(below) + 1e-9)
            stage = position.stage + (position.stage > 0 or not captures)
            if not beam.wants(position.leader_seat, stage, move.top, weight * ways):
                continue
            named, taking = (None, None) if missed else (clue.player, clue.taking)
            in_turn = (self._leader + position.stage - 1) % self._rules.players
            side = self._rules.side_of(in_turn if named is None else named)
            if named is not None or taking:
                weight *= self._clues.slip_odds(clue, in_turn)
            if move.slip and self._clues.filmed and (not taking or taking.side == side):
                weight *= odds.PILE_SLIP
            if card is None and passed is None:
                passed = history.matches_passed(HAND_SIZE - held, self._rules.players)
            laid = card or self._blank(position, move, passed or 0)
            after = position.played(self._rules, move, laid, side, self._short, taking)
            if after and self._holders:
                after, fit_to_count = self._held(after)
                weight *= fit_to_count
            if after:
                beam.add(after, weight, ways, Step(history.last, index, after, move, card, missed > 0))

    def _blank(self, position: Position, move: Move, passed: int) -> Blank:
        bottom_odds = self._clues.bottom_odds(position.stage) if self._bottom_unseen else 1
        on_blank = position.top == move.top == UNSEEN and not move.slip
        return Blank(move.cards, ON_TABLE, on_blank, passed & move.cards, bottom_odds)

    def _held(self, position: Position) -> tuple[Position | None, float]:
        """The position as far as the counts allow it, and how well a pile that has just been captured fits them."""
        assert self._holders
        if position.top != CAPTURED or position.taker is None:
            return position, any(not position.pile & ~allowed for allowed in self._holders.allowed)
        fit = self._holders.fit(position.taker, position.pile)
        return position.narrowed(self._holders.allowed[position.taker]) if fit else None, fit

    def _sweep(self, history: History, index: int, clue: Clue, beam: _Beam) -> None:
        position, last = history.position, history.last
        if position.top != CAPTURED or position.taker is None:
            cleared = position if position.top == EMPTY else position._replace(top=EMPTY)
            beam.add(cleared, history.weight, history.ways, last)
            return
        players, sides, taker = self._rules.players, self._rules.sides, position.taker
        gathering, player = self._by_player(position, clue), (self._leader + position.stage - 2) % players
        laid = self._clues.clues[last.clue] if last and not last.missed else None
        misleading = laid and laid.hand_comes_again and clue.likeliest_seat is None
        laying = self._by_player(position, laid) if laid and not misleading else [1.0] * players
        told = laid is not None and (laid.taking is not None or laid.player is not None)
        # A capture was weighed against the counts for the side whose turn it was.
        for side in range(sides) if self._clues.seating and not (self._holders or told) else (taker,):
            fit = gathering[player] if side == self._rules.side_of(player) else fmean(gathering[side::sides])
            if side != taker:
                against_turn = max(laying[side::sides]) / max(laying[taker::sides])
                fit *= odds.OUT_OF_TURN * against_turn * (1 if against_turn > 1 else odds.ON_SWEEP_ALONE)
            if beam.wants(position.leader_seat, position.stage, EMPTY, history.weight * history.ways * fit):
                after = position.collected(side)
                beam.add(after, history.weight * fit, history.ways, Step(last, index, after))

    def _by_player(self, position: Position, clue: Clue) -> list[float]:
        players = self._rules.players
        return [clue.seat_odds[(position.leader_seat + player - self._leader) % players] for player in range(players)]
