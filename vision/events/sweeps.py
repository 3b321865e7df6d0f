"""Report the pile leaving, and the lull that follows when no new pile starts."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from engine.evidence import LONG_LULL, SHORT_LULL, Lull, Sweep
from vision.events.outbox import WITHDRAWN, EventReport
from vision.events.pile import showing_when_gone
from vision.events.scene import CERTAIN, Scene
from vision.events.table import share
from vision.events.track import FREE_SECONDS, GONE, JUST_BEFORE_SECONDS, SLAP_SECONDS, VERY_SURE, Track
from vision.events.weights import EVEN_ODDS

# A sweep that is only noticed under the next card is put so long before that card.
SWEEP_LEAD_SECONDS = 0.3
_DOUBT_SECONDS = 0.9
_REACH_SECONDS = 1.5
_STAYS_AWAY_SECONDS = 2.5
_LEAVING_CLEARED_SHARE = 0.5
_SUSPECT_CLEARED_SHARE = 0.15
_TOP_CARDS_WATCHED = 2
_POSSIBLE = 0.01
_PROBABLE = 0.7
_LIES_AGAIN_SECONDS = 0.2
_LIES_AGAIN_WIDTHS = 0.5
_UNMOVED_WIDTHS = 0.15
_BESIDE_WIDTHS = 1
_OVERDUE_SECONDS = 15
_MOST_CARDS_BEFORE_TAKING = 2
_CALM_COVERED_SHARE = 0.3
_LATE_ENOUGH = 0.8
# A pile that nothing seemed to win has as often only been pushed aside.
_LATE_THOUGH_UNWON = 0.6
_LAYING_SECONDS = 0.7
_CARD_OF_A_PEEK = 0.4
_SWEEP_OF_A_PEEK = 0.6
_LATE_CUES = "cleared", "top_cleared", "in_sight", "top_in_sight", "faces_left", "seen_elsewhere", "white_on_white"


class _Swept(NamedTuple):
    sweep: Sweep
    cards: list[Track]


class Overdue(NamedTuple):
    """The question, asked at `t`, whether a pile has left `since` its last card landed."""

    since: float
    t: float


class _Doubt(NamedTuple):
    swept: _Swept
    newcomer: Track
    won: bool


def _lies_beside(newcomer: Track, scene: Scene) -> bool:
    return all(newcomer.distance_to(card) > _BESIDE_WIDTHS * scene.tracks.width for card in scene.pile.believed)


def _lies_again(track: Track, old: Track, width: float) -> bool:
    """Whether it lies free about where it did, or in the very same place, whatever hand is near."""
    widths = track.distance_to(old) / width
    if track.whole and old.whole and track.stayed and widths < _UNMOVED_WIDTHS:
        return True
    return track.free_seconds > _LIES_AGAIN_SECONDS and widths < _LIES_AGAIN_WIDTHS


def _was_reached_for(cards: list[Track], latest: Track, scene: Scene) -> float:
    """The share of the top card's cells that something has moved over, well after the `latest` card was laid."""
    top = next((card for card in reversed(cards) if card.is_believed), latest)
    return share(scene.table.moved_t[top.cells] > latest.landed_t + _LAYING_SECONDS)


class Sweeps:
    """`report_cards` is called with the time now and that of a sweep, so that cards which left with it come first."""

    def __init__(self, scene: Scene, report_cards: Callable[[float, float], None]) -> None:
        self._scene = scene
        self._report_cards = report_cards
        self._last: _Swept | None = None
        self._doubtful: _Doubt | None = None
        self._overdue: _Doubt | None = None
        self._lull: Lull | None = None
        self._likely_since = math.inf

    def watch(self, t: float, thorough: bool) -> None:
        scene = self._scene
        top = self._scene.pile.top
        if thorough:
            self._settle_doubt(t)
            self._watch_overdue(t)
            self.report_lull(t, t - scene.pile.swept_t)
        if not top or (top.visible and not thorough):
            self._likely_since = math.inf
            return
        if self._doubtful and top.cleared(scene.table, top.landed_t) > _LEAVING_CLEARED_SHARE:
            self._settle_doubt(math.inf)
        top_cards = showing_when_gone(scene.pile.believed)[-_TOP_CARDS_WATCHED:]
        may_have_left = any(card.cleared(scene.table, top.landed_t) >= _LEAVING_CLEARED_SHARE for card in top_cards)
        cues = scene.pile.leaving(scene.table, scene.tracks) if may_have_left else None
        trust = scene.weights.probability("sweep", t, cues) if cues else 0
        self._likely_since = min(self._likely_since, t) if trust > EVEN_ODDS and not top.visible else math.inf
        if trust > CERTAIN:
            self.report(t, t, trust)
        elif t - self._likely_since > _STAYS_AWAY_SECONDS and not scene.reaches.covered_for(t):
            # No next card has come to settle it, as after the last of a round.
            self.report(t, self._likely_since, trust)

    def look_under(self, newcomer: Track, t: float) -> bool:
        """Whether the pile was probably leaving as this card came. In doubt, the sweep keeps a place in the order."""
        scene = self._scene
        when = newcomer.landed_t - SWEEP_LEAD_SECONDS
        if t - newcomer.landed_t > _DOUBT_SECONDS:
            return False
        self._settle_doubt(math.inf)
        cues = scene.pile.leaving(scene.table, scene.tracks, newcomer)
        if not cues:
            return False
        trust = scene.weights.probability("sweep", when, cues) if cues["cleared"] > _SUSPECT_CLEARED_SHARE else 0
        if trust > _POSSIBLE:
            self.report(t, when, trust, newcomer)
        elif newcomer.is_believed and (scene.pile.is_won or _lies_beside(newcomer, scene)):
            sweep = Sweep(id=scene.outbox.new_id(), t=round(when, 3), trust=WITHDRAWN)
            scene.outbox.add(EventReport(sweep))
            self._overdue = _Doubt(_Swept(sweep, scene.pile.cards[:]), newcomer, scene.pile.is_won)
        return trust > _PROBABLE

    def report(self, t: float, when: float, trust: float, newcomer: Track | None = None) -> None:
        scene = self._scene
        pile = self._scene.pile
        scene.blindness.close()
        self._likely_since = math.inf
        if trust > EVEN_ODDS:
            before = pile.swept_t
            pile.swept_t = when
            self._report_cards(t, when)
            pile.swept_t = before
        top = pile.top
        direction = scene.reaches.last_direction(when - _REACH_SECONDS, before=when - JUST_BEFORE_SECONDS)
        if top and when - top.landed_t < SLAP_SECONDS and not top.free_seconds:
            # It is the hand that laid the card, which must not count as a second witness.
            direction = None if top.direction is not None else direction
        if trust > EVEN_ODDS and pile.may_be_a_peek(when):
            trust = min(trust, _SWEEP_OF_A_PEEK)
            self._doubt_the_cards()
        trust = round(max(trust, WITHDRAWN), 3)
        swept = _Swept(
            Sweep(id=scene.outbox.new_id(), t=round(when, 3), trust=trust, direction=direction), pile.cards[:]
        )
        scene.outbox.add(EventReport(swept.sweep))
        self._doubtful = _Doubt(swept, newcomer, pile.is_won) if newcomer else None
        if not self._doubtful:
            self._take_pile(swept)

    def report_lull(self, t: float, bare_seconds: float) -> None:
        seconds = LONG_LULL if bare_seconds >= LONG_LULL else SHORT_LULL if bare_seconds >= SHORT_LULL else 0
        if self._last and not self._scene.pile.top and seconds > (self._lull.seconds if self._lull else 0):
            self._lull = Lull(id=self._lull.id if self._lull else self._scene.outbox.new_id(), t=t, seconds=seconds)
            self._scene.outbox.add(EventReport(self._lull))

    def take_back(self) -> None:
        """Withdraw the last sweep if its cards lie there again: a sleeve hid them, or they were only pushed."""
        pile = self._scene.pile
        tracks = self._scene.tracks
        if not self._last or pile.top:
            return
        sweep = self._last.sweep
        cards = self._last.cards
        for track in tracks.all:
            came_to_light = track.first_t > sweep.t or (track.is_doubted and track.clear_t > sweep.t)
            if came_to_light and track.sureness > VERY_SURE:
                twins = [old for old in cards if old.card == track.card and old.is_believed and old.corners]
                if any(_lies_again(track, old, tracks.width) for old in twins):
                    self._scene.outbox.add(EventReport(replace(sweep, trust=WITHDRAWN)))
                    twins[0].clear_t = track.clear_t
                    twins[0].whole_t = track.whole_t
                    pile.put_back(cards, track.last_t)
                    tracks.all = [other for other in tracks.all if other not in cards and other is not track] + cards
                    self._last = None
                    pile.swept_t = -math.inf
                    return

    def _doubt_the_cards(self) -> None:
        for track in self._scene.pile.believed:
            if track.said:
                track.said = replace(track.said, trust=_CARD_OF_A_PEEK)
                self._scene.outbox.add(EventReport(track.said))

    def _take_pile(self, swept: _Swept) -> None:
        scene = self._scene
        self._last = swept
        self._overdue = None
        self._lull = None
        scene.pile.sweep(swept.sweep.t, swept.cards)
        scene.tracks.all = [track for track in scene.tracks.all if track not in swept.cards or track.is_doubted]
        scene.reaches.forget()

    def _settle_doubt(self, t: float) -> None:
        """Once the newcomer's hand has gone, the table shows whether the pile left."""
        if not self._doubtful:
            return
        scene = self._scene
        swept = self._doubtful.swept
        newcomer = self._doubtful.newcomer
        won = self._doubtful.won
        sweep = swept.sweep
        cues = scene.pile.leaving(scene.table, scene.tracks, newcomer)
        trust = scene.weights.probability("sweep", sweep.t, cues) if cues else sweep.trust
        # If the newcomer has gone too, the bare table says nothing of what left before it came.
        if not newcomer.visible and t == math.inf:
            trust = sweep.trust
        if newcomer.free_seconds >= FREE_SECONDS or t - newcomer.landed_t > _DOUBT_SECONDS:
            sweep = replace(sweep, trust=round(max(trust, WITHDRAWN), 3))
            scene.outbox.add(EventReport(sweep))
            self._doubtful = None
            if trust > EVEN_ODDS:
                self._take_pile(_Swept(sweep, swept.cards))
            elif won or not self._overdue:
                self._overdue = _Doubt(_Swept(sweep, swept.cards), newcomer, won)

    def _watch_overdue(self, t: float) -> None:
        """A pile may be taken after the next card was laid beside it or on it. The sweep's place was kept for it."""
        if not self._overdue or self._doubtful:
            return
        scene = self._scene
        (sweep, cards), newcomer, won = self._overdue
        later = [track for track in scene.pile.believed if track not in cards]
        if len(later) > _MOST_CARDS_BEFORE_TAKING or t - newcomer.landed_t > _OVERDUE_SECONDS:
            self._overdue = None
            return
        # While the later cards are hidden, they may be leaving too.
        if not later or not later[-1].visible or share(scene.table.covered[later[-1].cells]) > _CALM_COVERED_SHARE:
            return
        if not (cues := scene.pile.leaving(scene.table, scene.tracks, later[0], later)):
            return
        if not won and cues["cleared"] < GONE:
            return
        cues = {name: cues[name] for name in _LATE_CUES}
        cues |= {"won": won, "reached_for": _was_reached_for(cards, later[-1], scene)}
        since = max((card.landed_t for card in cards if card.is_believed), default=t)
        if (trust := scene.weights.probability("late sweep", Overdue(since, t), cues)) > _LATE_ENOUGH:
            sweep = replace(sweep, trust=round(trust if won else min(trust, _LATE_THOUGH_UNWON), 3))
            scene.outbox.add(EventReport(sweep))
            self._take_pile(_Swept(sweep, cards))
