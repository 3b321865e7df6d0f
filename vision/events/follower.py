"""Take each observation through the table's map, the tracks and the pile, and hand back the evidence."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

from engine.cards import Card
from vision.events.birth import note_birth
from vision.events.blindness import Blindness
from vision.events.covering import watch_the_top_card
from vision.events.matching import POOR
from vision.events.outbox import EventReport, Outbox
from vision.events.pile import Pile
from vision.events.plays import Plays
from vision.events.reaches import Reaches
from vision.events.scene import CERTAIN, Scene
from vision.events.table import BACK, FACE, Move, TableMap
from vision.events.track import Track
from vision.events.tracks import Tracks
from vision.events.weights import Weights
from vision.observation import SLOW_STEP, Observation
from vision.plane import PlaneFinder

_WEIGH_EVERY_SECONDS = 0.19
# A deal or a shuffle takes this long. After it, a card that was captured may come again.
_PAUSE_SECONDS = 6
_ZONE_REACH_WIDTHS = 1.55
_LONGEST_STEP_SECONDS = 1
# After a blind spell, a card may turn up anywhere for the first of these, and the table is read again in the second.
_BACK_IN_SIGHT_SECONDS = 0.3
_READ_AGAIN_SECONDS = 1.5
_BARE_FACE_SHARE = 0.1
_WHOLE_PICTURE = (0, 0, 1, 1)


@dataclass(frozen=True)
class Memory:
    """What was known before a restart: the cards on the table, and the pile's zone in shares of the picture."""

    cards: tuple[Card, ...] = ()
    zone: tuple[float, ...] | None = None
    missed_since: float | None = None


class Follower:
    """Follows a game of Pişti. `scene` is None until the table has been seen."""

    def __init__(self, new_id: Callable[[], int], memory: Memory | None = None, weights: Weights | None = None) -> None:
        self._memory = memory or Memory()
        self._weights = weights or Weights()
        self._outbox = Outbox(new_id)
        self._blindness = Blindness(self._outbox, self._memory.missed_since)
        self.scene: Scene | None = None
        self._last: Observation | None = None
        self._weighed_t = -math.inf
        self._lost_pile = False

    def pile_zone(self) -> tuple[float, ...] | None:
        """A square round the place where cards land, in shares of the picture. It may reach outside the picture."""
        if not (scene := self.scene) or scene.pile.played_t == -math.inf:
            return self._memory.zone
        reach = _ZONE_REACH_WIDTHS * scene.tracks.width
        rows, columns = scene.table.shape
        corner = scene.table.plane.to_grid(scene.pile.place) - complex(reach, reach)
        shares = corner.real / columns, corner.imag / rows, 2 * reach / columns, 2 * reach / rows
        return tuple(round(share, 4) for share in shares)

    def see(self, seen: Observation) -> list[EventReport]:
        seconds = min(_LONGEST_STEP_SECONDS, seen.t - (self._last or seen).t)
        self._last = seen
        self._blindness.see(seen, self._width_in_grid(), pile_in_view=not self._lost_pile)
        if seen.blind:
            return self._take()
        scene = self._scene_for(seen)
        thorough = bool(seen.indices) or seen.t - self._weighed_t > _WEIGH_EVERY_SECONDS
        self._follow_cards(scene, seen, seconds, thorough)
        if thorough:
            self._weighed_t = seen.t
            self._plays.weigh(seen.t)
            self._keep_house(scene, seen.t)
        self._plays.sweeps.watch(seen.t, thorough)
        return self._take()

    def finish(self) -> list[EventReport]:
        if last := self._last:
            if self.scene:
                self._plays.weigh(last.t + 1)
                self._plays.report_waiting(last.t + 1)
            self._blindness.finish(last, cards_lie=bool(self.scene and self.scene.pile.top))
            if self.scene and not last.blind:
                self._plays.sweeps.report_lull(last.t, math.inf)
        return self._take(everything=True)

    def _take(self, everything: bool = False) -> list[EventReport]:
        """Their places are in the grid."""
        reports = self._outbox.take(everything)
        if not (scene := self.scene):
            return reports
        return [report._replace(place=report.place and scene.table.plane.to_grid(report.place)) for report in reports]

    def _width_in_grid(self) -> float:
        if not (scene := self.scene) or not scene.pile.plays:
            return math.inf
        return scene.tracks.width / math.sqrt(scene.table.plane.stretch)

    def _scene_for(self, seen: Observation) -> Scene:
        if self.scene and self._lost_pile and not self.scene.table.is_travelling:
            # The camera has come to rest on another part of the table.
            self.scene = None
            self._lost_pile = False
            self._memory = Memory(missed_since=seen.t)
        scene = self.scene if self.scene and self.scene.table.shape == seen.cells.shape else self._begin(seen)
        if seen.new_view:
            self._outbox.lose_seats()
        if seen.shift:
            self._move(scene, scene.table.shift(seen.t, seen.shift))
            scene.tracks.shift(seen.shift)
            self._plays.heaps.forget()
            self._lost_pile = bool(scene.pile.plays) and scene.table.depth(scene.pile.last_place) < 0
        if seen.indices and self._planes.learn(seen.indices):
            old, new = scene.table.plane, self._planes.plane
            scene.table.lay_on(new)
            self._move(scene, lambda place: new.to_table(old.to_grid(place)))
        return scene

    @staticmethod
    def _move(scene: Scene, move: Move) -> None:
        scene.tracks.move(move)
        scene.pile.place = move(scene.pile.place)
        scene.pile.last_place = move(scene.pile.last_place)

    def _begin(self, seen: Observation) -> Scene:
        """At the first sight of the table, and again if the picture changes its shape."""
        if self.scene:
            self._memory = Memory(tuple(Card(track.card) for track in self.scene.pile.believed), self.pile_zone())
        table = TableMap(seen)
        self._planes = PlaneFinder(table.shape)
        x, y, width, height = self._memory.zone or _WHOLE_PICTURE
        place = complex((x + width / 2) * table.columns, (y + height / 2) * table.rows)
        tracks = Tracks(table)
        pile = Pile(place, map(Track.remembered, self._memory.cards))
        tracks.all += pile.cards
        self.scene = Scene(table, tracks, pile, Reaches(), self._blindness, self._weights, self._outbox)
        cards_lie = bool(seen.indices) or (seen.surfaces == BACK).sum() > tracks.width**2 / 2
        self._plays = Plays(self.scene, may_start_late=bool(cards_lie) and self._memory == Memory())
        return self.scene

    def _follow_cards(self, scene: Scene, seen: Observation, seconds: float, thorough: bool) -> None:
        t = seen.t
        table = scene.table
        tracks = scene.tracks
        pile = scene.pile
        table.see(seen)
        back_in_sight = t - self._blindness.ended_t < _BACK_IN_SIGHT_SECONDS or not seen.step
        tracks.see(seen, may_have_jumped=back_in_sight)
        for track in tracks.all:
            if track.corners:
                tracks.age(track, t, seconds, thorough)
            if track.now and track.birth.t != track.landed_t and track.first_t > -math.inf:
                unwatched = back_in_sight or seen.step >= SLOW_STEP
                note_birth(track, table, tracks, pile, scene.reaches.covered_for(t), unwatched)
        watch_the_top_card(seen, pile, tracks)
        top = pile.top
        scene.reaches.see(t, seconds, table, top.centre if top and top.corners else pile.place, tracks.width)

    def _keep_house(self, scene: Scene, t: float) -> None:
        pile = scene.pile
        top = scene.pile.top
        blindness = self._blindness
        scene.tracks.forget_stale(t)
        self._plays.stock.see(t, scene.table, scene.tracks)
        self._plays.heaps.see(t)
        if not top:
            self._note_empty_table(scene, t)
        if t - max(pile.played_t, pile.swept_t) > _PAUSE_SECONDS:
            pile.captured = []
        if t - blindness.ended_t < _READ_AGAIN_SECONDS:
            return
        if blindness.since is not None:
            blindness.close(nothing_changed=bool(top and top.visible))
        remembered = top is not None and not top.corners
        if remembered and scene.table.share(scene.table.disc(pile.place, scene.tracks.width), FACE) < _BARE_FACE_SHARE:
            self._plays.sweeps.report(t, t, CERTAIN)

    @staticmethod
    def _note_empty_table(scene: Scene, t: float) -> None:
        table = scene.table
        width = scene.tracks.width
        cells = table.disc(scene.pile.place, _ZONE_REACH_WIDTHS * width)
        for track in scene.tracks.all:
            if track.visible and track.sureness > POOR:
                cells = cells[abs(table.places[cells] - track.centre) > width]
        table.note_no_card(cells, t)
