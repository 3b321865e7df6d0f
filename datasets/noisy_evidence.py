"""The evidence that a fallible camera would give for a round, made without pixels."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from datasets.drawing import Rng, pick
from engine.cards import DECK, Card
from engine.evidence import Arrival, Evidence, Lull, Sweep
from engine.round import Round
from engine.rules import Bluff

_CONFIDENCE, _TRUST = 0.998, 0.995
# A doubtful reading names two cards, and the first is right as often as it says: 75% on average.
_DOUBTFUL_RANGE, _DOUBTFUL_WRONG = (0.52, 0.98), 0.25
# Real cards are glimpsed too, so low trust alone does not give a phantom away.
_GLIMPSED, _GLIMPSE_TRUST = 0.08, (0.6, 0.95)


@dataclass(frozen=True, kw_only=True)
class Noise:
    """Shares of cards, sweeps and hands; `phantoms` is a count for each round.

    `unwarned` is the share of misreads and phantoms that come with full confidence and no hint of the truth.
    """

    misread: float = 0.02
    capturing_unseen: float = 0.2
    other_unseen: float = 0.01
    phantoms: int = 1
    unwarned: float = 0.2
    sweeps_missed: float = 0.02
    hands_unseen: float = 0.15
    hands_wrong: float = 0.05


CLEAN = Noise(misread=0, capturing_unseen=0, other_unseen=0, phantoms=0, sweeps_missed=0, hands_unseen=0, hands_wrong=0)


class NoisyCamera:
    """Watches one table, round after round. Ids and time run on between rounds."""

    def __init__(self, rng: Rng, noise: Noise, players: int = 4) -> None:
        self._rng, self._noise = rng, noise
        first = rng.uniform(0, math.tau)
        self._seats = [first - math.tau * (seat + rng.uniform(-0.15, 0.15)) / players for seat in range(players)]
        self._id, self._t = 0, 0.0
        self.last_deal_at = 0.0

    def _wait(self, low: float, high: float) -> tuple[int, float]:
        self._id, self._t = self._id + 1, self._t + self._rng.uniform(low, high)
        return self._id, self._t

    def _hand(self, player: int | None) -> float | None:
        if self._rng.random() < self._noise.hands_unseen:
            return None
        if player is None or self._rng.random() < self._noise.hands_wrong:
            return self._rng.uniform(0, math.tau)
        return self._seats[player] + self._rng.normal(0, 0.2)

    def _read(self, card: Card) -> tuple[tuple[Card, float], ...]:
        rng, noise = self._rng, self._noise
        same_rank = rng.random() < 0.5
        alike = [other for other in DECK if (other.rank == card.rank if same_rank else other.suit == card.suit)]
        wrong = pick(rng, [other for other in alike if other != card])
        if rng.random() < noise.misread * noise.unwarned:
            return ((wrong, _CONFIDENCE),)
        if rng.random() < noise.misread * (1 - noise.unwarned) / _DOUBTFUL_WRONG:
            confidence = rng.uniform(*_DOUBTFUL_RANGE)
            first, second = (card, wrong) if rng.random() < confidence else (wrong, card)
            return (first, confidence), (second, 1 - confidence)
        return ((card, _CONFIDENCE),)

    def arrival(self, card: Card, player: int | None, turned: bool = False) -> Arrival:
        """With no `player`, it is a phantom."""
        number, t = self._wait(0.6, 3)
        glimpsed = self._rng.random() < (1 - self._noise.unwarned if player is None else _GLIMPSED)
        trust = self._rng.uniform(*_GLIMPSE_TRUST) if glimpsed else _TRUST
        direction = self._hand(player)
        return Arrival(id=number, t=t, candidates=self._read(card), trust=trust, direction=direction, turned=turned)

    def sweep(self, player: int) -> Iterator[Sweep]:
        if self._rng.random() >= self._noise.sweeps_missed:
            number, t = self._wait(0.3, 1.5)
            yield Sweep(id=number, t=t, direction=self._hand(player))

    def watch(self, played: Round) -> Iterator[Evidence]:
        rng, noise, players = self._rng, self._noise, played.rules.players
        replay, phantoms = Round(played.rules, played.up, played.leader), rng.integers(0, 48, noise.phantoms).tolist()
        self._wait(20, 40)
        for place, card in enumerate(played.up):
            if rng.random() >= noise.other_unseen:
                yield self.arrival(card, (played.leader - 1) % players, turned=place == 0)
        for turn, card in enumerate(played.plays):
            if turn and turn % played.rules.plays_in_deal == 0:
                _, self.last_deal_at = self._wait(4, 9)
            for _ in range(phantoms.count(turn)):
                yield self.arrival(pick(rng, DECK), None)
            player, capture = replay.player, replay.play(card, bluff=played.bluffs.get(card, Bluff.NONE))
            if bluff := played.bluffs.get(card):
                seen = replace(self.arrival(card, player), face_down=True)
                yield replace(seen, candidates=()) if bluff is Bluff.BELIEVED else seen
            elif rng.random() >= (noise.capturing_unseen if capture else noise.other_unseen):
                yield self.arrival(card, player)
            if capture:
                yield from self.sweep(player)
        if replay.pile:
            yield from self.sweep(replay.last_taker)
        number, t = self._wait(12, 12)
        yield Lull(id=number, t=t)
