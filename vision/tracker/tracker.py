"""Decide, frame by frame, whether and where to look, and hand each look to the pile."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.cards import Card
from engine.evidence import Arrival
from vision.geometry import Array, Box
from vision.reading import CardReader, Look
from vision.sources import Frame
from vision.tracker.backdrop import Backdrop
from vision.tracker.motion import Overview, changed_cells, thumbnail
from vision.tracker.pile import Pile
from vision.tracker.reports import Reports, Sighting
from vision.tracker.scout import Find, Scout
from vision.tracker.site import Site
from vision.tracker.tenure import QUIET_SECONDS, Tenure
from vision.tracker.view import View

# Any card that lands changes the middle. A hand that hovers at the edge needs fewer looks.
_LOOK_SECONDS, _EDGE_LOOK_SECONDS = 0.045, 0.19
_OVERVIEW_SECONDS = 0.18
_SCAN_SECONDS, _SCAN_SECONDS_IN_PLAY = 0.35, 1.0
_USUAL_TURN_SECONDS = 2
_BLIND_SECONDS = 2.5
_GATE_CELLS, _GATE_REACH, _LEAST_CHANGED_CELLS = 28, 1.05, 5
_GATE_MIDDLE = slice(7, 21)


@dataclass(frozen=True)
class Memory:
    """What was known before a restart: the cards on the table, and the pile's zone in shares of the picture."""

    cards: tuple[Card, ...] = ()
    zone: tuple[float, ...] | None = None
    missed_since: float | None = None


class Tracker:
    """`zone` limits where the pile may be, in shares of the picture. `clock` is added to every frame's time."""

    def __init__(
        self, reader: CardReader, new_id: Callable[[], int], *, zone: tuple[float, ...] | None = None,
        memory: Memory | None = None, clock: float = 0,
    ) -> None:  # fmt: skip
        self._reader, self._zone, self._memory, self._clock = reader, zone, memory or Memory(), clock
        self._reports = Reports(new_id, blind_since=self._memory.missed_since)
        self._overview: Overview | None = None
        self._pile: Pile | None = None
        self._tenure = Tenure(self._memory.cards, settled=self._memory.zone is not None)
        self._look: Look | None = None
        self._gate: tuple[Box, Array] | None = None
        self._drawn: tuple[View, bytes] | None = None
        self.t = self._looked_t = self._overview_t = self._scanned_t = -1e9
        self._looks_owed = 0
        self._hand_over_pile = False

    @property
    def state(self) -> str:
        if self._overview and self._overview.covered:
            return "covered"
        return "searching" if not self._pile else "hand" if self._hand_over_pile else "watching"

    def pile_zone(self) -> tuple[float, ...] | None:
        pile, overview = self._pile, self._overview
        return pile.site.zone.shares(overview.box) if pile and overview else self._memory.zone

    def pile_picture(self) -> bytes | None:
        """The pile as it last lay with no hand near it, so that it gives no held card away."""
        if not (pile := self._pile) or not (view := pile.public_view):
            return None
        if not self._drawn or self._drawn[0] is not view:
            top = [reading for reading in view.look.readings if reading.card == pile.top_card]
            self._drawn = view, view.picture(360, top)
        return self._drawn[1]

    def see(self, frame: Frame) -> list[Sighting]:
        t, picture = frame.t + self._clock, frame.picture
        if self._overview and t - self.t > _BLIND_SECONDS:
            self._reports.go_blind(self.t)
        overview = self._keep_overview(t, picture)
        self.t = t
        if overview.covered:
            self._reports.go_blind(t)
        elif self._pile:
            self._watch_pile(self._pile, t, picture)
        if t == self._overview_t:
            self._scout_if_due(overview, t, picture)
        return self._take()

    def finish(self) -> list[Sighting]:
        if self._pile:
            self._pile.wait(self.t, ended=True)
        return self._reports.take(everything=True)

    def _take(self) -> list[Sighting]:
        sightings = self._reports.take()
        for evidence, _ in sightings:
            if isinstance(evidence, Arrival):
                self._tenure.note(evidence)
        return sightings

    def _keep_overview(self, t: float, picture: Array) -> Overview:
        if not self._overview or self._overview.box != Box.whole(picture):
            zone, cards = (
                self.pile_zone(),
                [track.card for track in self._pile.cards] if self._pile else self._memory.cards,
            )
            self._overview, self._gate, self._look = Overview(picture), None, None
            box, self._backdrop = self._overview.box, Backdrop(picture)
            self._scout = Scout(self._reader, self._overview, box.part(self._zone) if self._zone else box)
            self._pile = Pile(Site.of_zone(box.part(zone)), self._reports, t, cards) if zone else None
        if t - self._overview_t >= _OVERVIEW_SECONDS:
            self._overview_t, jump = t, self._overview.update(picture)
            if self._pile and abs(jump) > 0.25 * self._pile.site.width:
                self._pile.site.centre += jump
                self._looks_owed = 2
        return self._overview

    def _watch_pile(self, pile: Pile, t: float, picture: Array) -> None:
        pile.wait(t)
        if t - self._looked_t < _LOOK_SECONDS:
            return
        box = Box.around(pile.site.centre, _GATE_REACH * pile.site.width)
        moved, in_middle = self._movement(picture)
        if moved and not in_middle and not pile.undecided and t - self._looked_t < _EDGE_LOOK_SECONDS:
            return
        if moved:
            self._looks_owed = 1
        elif self._looks_owed or pile.undecided:
            self._looks_owed = max(0, self._looks_owed - 1)
        else:
            return
        self._looked_t, self._gate = t, (box, thumbnail(picture, box, _GATE_CELLS, _GATE_CELLS))
        self._look = self._reader.look(picture, pile.site.zone, pile.site.scale, self._look)
        look = self._backdrop.corrected(t, picture, self._look, pile.site, not moved, pile.last_card_t)
        view = View(t, picture, look, pile.site)
        self._hand_over_pile = not view.clear
        pile.see(view, still=not moved)

    def _movement(self, picture: Array) -> tuple[bool, bool]:
        """Whether anything has changed since the last look, and whether that includes the middle of the pile."""
        if self._gate is None:
            return True, True
        box, before = self._gate
        changed = changed_cells(before, thumbnail(picture, box, _GATE_CELLS, _GATE_CELLS))
        moved = np.count_nonzero(changed) >= _LEAST_CHANGED_CELLS
        return bool(moved), bool(moved and changed[_GATE_MIDDLE, _GATE_MIDDLE].any())

    def _scout_if_due(self, overview: Overview, t: float, picture: Array) -> None:
        pile = self._pile
        in_play = pile is not None and self._tenure.settled
        if pile and in_play and t - pile.last_event_t < QUIET_SECONDS:
            self._scout.forget()
        elif t - self._scanned_t >= (_SCAN_SECONDS_IN_PLAY if in_play else _SCAN_SECONDS):
            self._scanned_t = t
            trusts_scale = pile and self._tenure.has_seen_a_card and t - pile.last_event_t < 60
            finds = self._scout.scan(t, picture, pile.site.scale if pile and trusts_scale else None)
            if overview.covered and self._scout.read_something:
                overview.accept_view()
            if finds := [find for find in finds if self._tenure.yields_to(find, pile)]:
                middle = overview.box.centre
                self._move_to(max(finds, key=lambda f: (f.on_backs, f.run, -abs(f.site.centre - middle))), t, picture)

    def _move_to(self, find: Find, t: float, picture: Array) -> None:
        old, mistaken = self._pile, self._tenure.was_mistaken(find)
        if old and mistaken:
            old.disown()
        if find.run > 1 and not find.on_backs:
            self._reports.go_blind(old.last_event_t if old else t - _USUAL_TURN_SECONDS * find.run)
        carried = [track.card for track in old.cards if not mistaken and not find.on_backs] if old else None
        cards = self._memory.cards if carried is None else carried
        self._tenure.move(find, old.site if old else None)
        self._pile = Pile(find.site, self._reports, t, cards)
        self._pile.on_backs = find.on_backs
        self._gate = self._look = None
        self._scout.forget()
        self._looked_t = -1e9
        self._watch_pile(self._pile, t, picture)
