"""The evidence that the tracker has given, and its second thoughts about it."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from engine.evidence import Arrival, Blind, Evidence, Sweep

WITHDRAWN = 0.02


class Sighting(NamedTuple):
    """`picture` is a small JPEG of the pile at that moment. A revision without one keeps the earlier picture."""

    evidence: Evidence
    picture: bytes | None = None


def _log_odds(probability: float) -> float:
    probability = min(max(probability, 0.002), 0.998)
    return math.log(probability / (1 - probability))


def differs(old: Arrival, new: Arrival) -> bool:
    """Enough to be worth judging the round again."""
    sureness = [_log_odds(arrival.candidates[0][1]) if arrival.candidates else 0 for arrival in (old, new)]
    shift = max(abs(_log_odds(old.trust) - _log_odds(new.trust)), abs(sureness[0] - sureness[1]))
    return old.card != new.card or shift > 1.7 or (old.trust > 0.5) != (new.trust > 0.5)


class Reports:
    """After the camera has been blind, that is said before anything else, unless nothing turns out to have changed."""

    def __init__(self, new_id: Callable[[], int], blind_since: float | None) -> None:
        self._new_id, self.blind_since = new_id, blind_since
        self._waiting: list[Sighting] = []
        self._pressing = False

    def next_id(self, t: float) -> int:
        if self.blind_since is not None:
            self.add(Blind(id=self._new_id(), t=t, seconds=round(max(0, t - self.blind_since), 2)))
            self.blind_since = None
        return self._new_id()

    def go_blind(self, t: float) -> None:
        self.blind_since = t if self.blind_since is None else self.blind_since

    def add(self, evidence: Evidence, picture: bytes | None = None, pressing: bool = True) -> None:
        """What is not `pressing` goes out with the next thing that is, which saves judging the round twice."""
        self._pressing |= pressing
        self._waiting.append(Sighting(evidence, picture))

    def withdraw(self, evidence: Arrival | Sweep) -> None:
        self.add(replace(evidence, trust=WITHDRAWN))

    def take(self, everything: bool = False) -> list[Sighting]:
        if not (self._pressing or everything):
            return []
        taken, self._waiting, self._pressing = self._waiting, [], False
        return taken
