"""Tell from successive views of the pile what landed on it and when it left."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import replace

from engine.cards import Card
from engine.evidence import Arrival, Lull, Sweep
from vision.tracker.glimpses import Glimpses, lies_on, trust_in
from vision.tracker.hands import Approaches, landing
from vision.tracker.reports import Reports, differs
from vision.tracker.site import Site, card_centre, opposite_corners
from vision.tracker.tracks import Track, follow
from vision.tracker.view import View

_CAPTURED_CARDS_LINGER_SECONDS = 6
_LULL_SECONDS = 12
_CLEAR_VIEW = 0.95
_UNREAD_TRUST, _BURIED_TRUST = 0.7, 0.25


class Pile:
    def __init__(self, site: Site, reports: Reports, t: float, on_table: Iterable[Card] = ()) -> None:
        self.site, self._reports = site, reports
        self.cards = [Track.remembered(card) for card in on_table]
        self.on_backs = False
        self.last_event_t, self.last_card_t = t, -math.inf
        self.calm_view: View | None = None
        self.public_view: View | None = None
        self._glimpses = Glimpses()
        # Cards taken a moment ago may still be in view, as a pişti's marker or in a hand. `_swept` is the last pile.
        self._captured: list[Track] = []
        self._swept: list[Track] = []
        self._said: dict[Track, Arrival] = {}
        self._hands = Approaches()
        self._holds_faces = bool(self.cards)
        self._last_faces: View | None = None
        self._calm_top: Track | None = None
        self._sweep: Sweep | None = None
        self._unread: Arrival | None = None
        self._lulled, self._hand_t = True, 0.0

    @property
    def undecided(self) -> bool:
        return self._glimpses.undecided

    @property
    def empty(self) -> bool:
        return not self._holds_faces

    @property
    def top_card(self) -> Card | None:
        """Passing over doubtful reports, which are mostly corners of buried cards."""
        believed = (track for track in reversed(self.cards) if track not in self._said or self._said[track].trust > 0.5)
        return next((track.card for track in believed), None)

    def see(self, view: View, still: bool) -> None:
        self._hands.note(view)
        self._hand_t = view.t if view.hand_on_middle > 0.15 else self._hand_t
        self._captured = [track for track in self._captured if track.now or self._lingers(track, view.t)]
        self._glimpses.tracks += follow(
            [*self.cards, *self._captured, *self._glimpses.tracks], view.look.readings, view.t
        )
        self._take_back_sweep(view)
        for track in self._glimpses.take_played(view.t, self.site, [*self._captured, *self.cards], view.bare):
            self._report(track, view)
        if view.faces > 0.4:
            self._last_faces = view
        # Face-down cards on the move are being dealt across the pile.
        if (
            view.bare
            and (still or view.backs < 0.2 or self.empty)
            and not any(track.now and lies_on(self.site, track) for track in self.cards)
        ):
            self._see_bare(view)
        elif still and view.clear:
            self._see_calm(view)
        if still and view.clear:
            self.calm_view = view
            self.public_view = view if view.shows_no_hand else self.public_view
        for track in self.cards[-3:]:
            self._revise(track, view)

    def wait(self, t: float, ended: bool = False) -> None:
        if self.empty and not self._lulled and (ended or t - self.last_event_t > _LULL_SECONDS):
            self._lulled = True
            self._reports.add(Lull(id=self._reports.next_id(t), t=t))

    def disown(self) -> None:
        """This was not the pile after all."""
        for arrival in self._said.values():
            self._reports.withdraw(arrival)

    def _lingers(self, track: Track, t: float) -> bool:
        return t - max(track.last_t, self._sweep.t if self._sweep else 0) < _CAPTURED_CARDS_LINGER_SECONDS

    def _arrival(self, t: float, view: View, direction: float | None = None) -> Arrival:
        direction = self._hands.direction(*landing(t, view.t)) if direction is None else direction
        number, turned = self._reports.next_id(t), self.on_backs and self.empty
        self._holds_faces, self._lulled, self.on_backs, self.last_event_t = True, False, False, view.t
        return Arrival(id=number, t=round(t, 3), direction=direction, turned=turned)

    def _report(self, track: Track, view: View) -> None:
        # A card that could not be read at first is the same card, unless a hand has been back since.
        late = self._unread if self._unread and self._hand_t <= self._unread.t else None
        handover = self._hands.take_handover(track.first_t, view.t) if track.solid else None
        if handover and not late and not (self.on_backs and self.empty):
            hidden = replace(self._arrival(handover.t, view, handover.first), trust=_UNREAD_TRUST)
            self._reports.add(hidden, handover.view.picture())
        arrival = late or self._arrival(track.first_t, view, handover.second if handover else None)
        self._said[track], self._unread = replace(arrival, candidates=track.candidates, trust=trust_in(track)), None
        self.cards.append(track)
        self.last_card_t = track.first_t
        self._reports.add(self._said[track], (view if track.now else self._last_faces or view).picture())

    def _revise(self, track: Track, view: View) -> None:
        if track.now and track in self._said:
            old, top = self._said[track], self.cards[-1]
            below = self.cards[-2] if len(self.cards) > 1 else None
            # An old card uncovered shows one corner, while the real top card still shows both.
            buried = (
                track is top and view is self.calm_view and not track.whole and below and opposite_corners(below.now)
            )
            trust = _BURIED_TRUST if buried or (old.trust == _BURIED_TRUST and not track.whole) else trust_in(track)
            if differs(old, new := replace(old, candidates=track.candidates, trust=trust)):
                self._said[track] = new
                confirms = new.card == old.card and new.trust >= old.trust > 0.85 and old.candidates[0][1] > 0.9
                self._reports.add(new, view.picture() if track is top and view.clear else None, not confirms)

    def _see_bare(self, view: View) -> None:
        self.on_backs = view.backs > 0.4 or (self.on_backs and not view.clear)
        if self.empty:
            return
        direction = self._hands.direction(self._hand_t - 0.3, self._hand_t)
        self._hands.forget_rest()
        t = self._last_faces.t if self._last_faces and view.t - self._last_faces.t < 1 else view.t
        self._sweep = Sweep(id=self._reports.next_id(t), t=round(t, 3), trust=0.99, direction=direction)
        self._reports.add(self._sweep, (self._last_faces or view).picture())
        self._captured, self._swept, self.cards = [*self._captured, *self.cards], self.cards, []
        self._said = {track: arrival for track, arrival in self._said.items() if track in self._swept}
        self._holds_faces, self._unread, self._calm_top, self.last_event_t = False, None, None, view.t

    def _take_back_sweep(self, view: View) -> None:
        """The pile was only hidden, by a sleeve or a saucer."""
        if self._sweep and self.empty and view.faces > 0.5 and any(self._is_back(track) for track in self._swept):
            self._reports.withdraw(self._sweep)
            self.cards, self._captured = self._swept, [track for track in self._captured if track not in self._swept]
            self._holds_faces, self._sweep, self._swept = True, None, []

    def _is_back(self, track: Track) -> bool:
        """Only a clear view counts: the next card is smeared as it lands, and can pass for one that has left."""
        clear = any(corner.card == track.card and corner.confidence > _CLEAR_VIEW for corner in track.now)
        return clear and abs(card_centre(track.now, self.site.width) - self.site.centre) < 0.55 * self.site.width

    def _see_calm(self, view: View) -> None:
        top = self.cards[-1] if self.cards else None
        if top and top.now:
            if top is not self._calm_top:
                self.site.learn(top.now, pull=0.8 if len(self.cards) == 1 else 0.4)
            if not self.undecided and (top is self._calm_top or top not in self._said):
                self._reports.blind_since = None
            self._calm_top = top
        elif top and top in self._said and not self.undecided and self._uncovered_again(top):
            # Taken back, or only shown: the card below is on top again.
            self._reports.withdraw(self._said.pop(self.cards.pop()))
        elif top is self._calm_top and view.faces > 0.5 and not self.undecided and self._disturbed_since_calm():
            self._unread = replace(self._arrival(view.t, view), trust=_UNREAD_TRUST)
            self._reports.add(self._unread, view.picture())

    def _uncovered_again(self, top: Track) -> bool:
        below = next((track for track in reversed(self.cards[:-1]) if track.solid), None)
        return below is not None and bool(opposite_corners(below.now) or (below.now and not top.solid))

    def _disturbed_since_calm(self) -> bool:
        return self.calm_view is not None and self._hand_t > self.calm_view.t and not self._unread
