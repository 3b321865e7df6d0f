"""Evidence for round after round from a camera whose errors come in runs, at a table where people stop to think."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import count

from datasets.deals import Deal
from datasets.drawing import Rng, pick
from datasets.noisy_evidence import Noise, NoisyCamera
from engine.cards import DECK
from engine.evidence import (
    LONG_LULL,
    SHORT_LULL,
    Arrival,
    Blind,
    BottomCard,
    Evidence,
    Lull,
    StockGone,
    Sweep,
    blind_news_after,
)
from engine.heap_count import HeapCount

_THINKING, _THINKING_SECONDS = 0.04, (2, 10)
_STOCK_IN_VIEW, _BOTTOM_MISREAD = 0.7, 0.02
_BLIND_NOTICED_SECONDS = 2
_HIDDEN_INDEX, _DOUBTFUL_INDEX, _FALSE_INDEX = 0.02, 0.02, 0.05


class Trouble(StrEnum):
    """What goes wrong in a round, on top of the camera's everyday noise."""

    NONE = "none"
    SWEEPS = "sweeps"  # 2 to 5 sweeps in a row are missed.
    ALL_SWEEPS = "all-sweeps"
    PLAYS = "plays"  # 3 to 8 cards in a row are missed, and half the time their sweeps too.
    CUT = "cut"  # The same, and no time seems to pass, as when a stream drops frames.
    BLIND = "blind"  # The camera knows that it is blind, for 5 to 40 seconds.
    LATE_START = "late-start"
    UNSEEN = "unseen"  # It is blind from before the round until after it.


@dataclass(frozen=True)
class Watched:
    """A round's reports in the order sent, and the time at which its last pile really left."""

    reports: list[Evidence]
    ended: float


class TroubledCamera:
    """Watches one table. Ids and time run on between rounds."""

    def __init__(self, rng: Rng, noise: Noise, players: int = 4) -> None:
        self._rng, self._camera = rng, NoisyCamera(rng, noise, players)
        self._ids, self._delay = count(1_000_000), 0.0

    def watch(self, deal: Deal, trouble: Trouble) -> Watched:
        rng, seen, stock = self._rng, list[Evidence](), self._rng.random() < _STOCK_IN_VIEW
        *reports, quiet = self._camera.watch(deal.played)
        if stock:
            bottom = pick(rng, DECK) if rng.random() < _BOTTOM_MISREAD else deal.bottom
            reports.append(BottomCard(id=next(self._ids), t=reports[0].t - 1, candidates=((bottom, 0.99),)))
            reports.append(StockGone(id=next(self._ids), t=self._camera.last_deal_at, trust=0.9))
        for report in sorted(reports, key=lambda report: report.t):
            if isinstance(report, Arrival) and rng.random() < _THINKING:
                self._delay += rng.uniform(*_THINKING_SECONDS)
            seen.append(replace(report, t=report.t + self._delay))
        ended = quiet.t - LONG_LULL + self._delay
        seen, ended = self._spoil(seen, ended, trouble)
        return Watched(self._with_lulls(seen, ended), ended)

    def _spoil(self, seen: list[Evidence], ended: float, trouble: Trouble) -> tuple[list[Evidence], float]:
        rng = self._rng
        sweeps, cards = ([item for item in seen if isinstance(item, kind)] for kind in (Sweep, Arrival))
        if trouble in (Trouble.SWEEPS, Trouble.ALL_SWEEPS):
            first = rng.integers(max(1, len(sweeps) - 1))
            missed = sweeps[first : first + rng.integers(2, 6)] if trouble is Trouble.SWEEPS else sweeps
            return [item for item in seen if item not in missed], ended
        if trouble in (Trouble.PLAYS, Trouble.CUT):
            run = cards[rng.integers(len(cards) - 2) :][: rng.integers(3, 9)]
            kinds = Arrival if trouble is Trouble.PLAYS and rng.random() < 0.5 else Arrival | Sweep
            seen = [item for item in seen if not (isinstance(item, kinds) and run[0].t <= item.t <= run[-1].t)]
            cut = (run[-1].t - run[0].t) * (trouble is Trouble.CUT)
            self._delay -= cut
            return [replace(item, t=max(min(item.t, run[0].t), item.t - cut)) for item in seen], ended - cut
        if trouble is Trouble.BLIND:
            start = rng.uniform(cards[0].t - 5, ended)
            return self._blinded(seen, start, min(start + rng.uniform(5, 40), ended + LONG_LULL)), ended
        if trouble is Trouble.UNSEEN:
            return self._blinded(seen, cards[0].t - 5, ended + LONG_LULL), ended
        if trouble is Trouble.LATE_START:
            start = cards[rng.integers(2, 36)].t - 0.1
            noticed = [Blind(id=next(self._ids), t=start, seconds=0, late_start=True)] * (rng.random() < 0.7)
            return [*noticed, *(item for item in seen if item.t > start)], ended
        return seen, ended

    def _blinded(self, seen: list[Evidence], start: float, end: float) -> list[Evidence]:
        number, spell, t = next(self._ids), list[Evidence](), start + _BLIND_NOTICED_SECONDS
        while t < end:
            spell.append(Blind(id=number, t=t, seconds=t - start, ongoing=True))
            t += blind_news_after(t - start)
        spell.append(Blind(id=number, t=end, seconds=end - start))
        return [*(item for item in seen if item.t < start), *spell, *(item for item in seen if item.t > end)]

    def _with_lulls(self, seen: list[Evidence], ended: float) -> list[Evidence]:
        """A lull after each sweep that nothing follows for a while, and after the round."""
        reports = list[Evidence]()
        for item, following in zip(seen, [*seen[1:], None], strict=True):
            reports.append(item)
            if isinstance(item, Sweep) or following is None:
                number, since = next(self._ids), item.t if following else max(item.t, ended)
                waits = (wait for wait in (SHORT_LULL, LONG_LULL) if not following or since + wait < following.t)
                reports += (Lull(id=number, t=since + wait, seconds=wait) for wait in waits)
        return reports


def read_heap(rng: Rng, deal: Deal, side: int) -> HeapCount:
    """A side's heap as a reader sees it spread out. Some indices are hidden, some doubtful, and a few imagined."""
    held = deal.played.cards_of(side)
    read = [
        (card, rng.uniform(0.3, 0.95) if rng.random() < _DOUBTFUL_INDEX else 0.999)
        for card in held
        if rng.random() >= _HIDDEN_INDEX
    ]
    if rng.random() < _FALSE_INDEX and len(held) < len(DECK):
        read.append((pick(rng, [card for card in DECK if card not in held]), rng.uniform(0.2, 0.8)))
    return HeapCount(side=side, read=tuple(read))
