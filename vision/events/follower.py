"""Weigh each card that turns up as a play, and each clearing of the table as a sweep, and report them in order."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from engine.cards import Card
from engine.evidence import LONG_LULL, SHORT_LULL, Arrival, Lull, Sweep
from vision.events.blindness import Blindness
from vision.events.cues import note_birth, play_cues
from vision.events.outbox import WITHDRAWN, Outbox, Report, differs
from vision.events.pile import Pile
from vision.events.reaches import Reaches
from vision.events.stock import Stock
from vision.events.table import BACK, FACE, TableMap
from vision.events.tracks import FREE_SECONDS, Track, Tracks
from vision.events.weights import Weights
from vision.observation import SLOW_STEP, Observation

# A likely card is reported at once, and a doubtful one only when the next thing happens, so that the order holds.
_AT_ONCE, _WORTH_SAYING, _SWEPT = 0.6, 0.15, 0.9
_OPEN_SECONDS, _WEIGH_EVERY = 3, 0.19
# A deal or a shuffle takes this long. After it, a card that was captured may come again.
_PAUSE_SECONDS = 6
_FACE_DOWN_SECONDS, _FACE_DOWN_TRUST = 0.7, 0.9
ZONE_REACH = 1.55


@dataclass(frozen=True)
class Memory:
    """What was known before a restart: the cards on the table, and the pile's zone in shares of the picture."""

    cards: tuple[Card, ...] = ()
    zone: tuple[float, ...] | None = None
    missed_since: float | None = None


class Follower:
    """Follows play from the observation `first` on. Pass that one to `see` too."""

    def __init__(
        self,
        first: Observation,
        new_id: Callable[[], int],
        memory: Memory | None = None,
        weights: Weights | None = None,
    ) -> None:
        memory, self._weights, self._outbox = memory or Memory(), weights or Weights(), Outbox(new_id)
        self.table = table = TableMap(first)
        self.tracks, self._reaches, self._stock = Tracks(table), Reaches(), Stock(self._outbox)
        x, y, width, height = memory.zone or (0, 0, 1, 1)
        place = complex((x + width / 2) * table.columns, (y + height / 2) * table.rows)
        self.pile = Pile(place, map(Track.remembered, memory.cards))
        self.tracks.all += self.pile.cards
        self._blindness = Blindness(self._outbox, memory.missed_since)
        self._last, self._weighed_t, self._said_t = first, -math.inf, -math.inf
        self._may_start_late = memory == Memory() and bool((first.surfaces == BACK).any() or first.indices)
        self._dealt_in_sight = False
        self._sweep: tuple[Sweep, list[Track]] | None = None
        self._doubtful: tuple[Sweep, list[Track], Track] | None = None
        self._lull: Lull | None = None
        self._face_down: Arrival | None = None
        self._face_t = first.t

    def see(self, seen: Observation) -> list[Report]:
        t, seconds, self._last = seen.t, min(1, seen.t - self._last.t), seen
        self._blindness.see(seen, self.tracks.width)
        if seen.blind or seen.cells.shape != self.table.shape:
            return self._outbox.take()
        if seen.shift:
            self.table.shift(seen.shift)
            self.tracks.shift(seen.shift)
            self.pile.place = seen.shift.of(self.pile.place)
        self.table.see(seen)
        back_in_sight = t - self._blindness.ended_t < 0.3
        self.tracks.see(seen, may_have_jumped=back_in_sight)
        thorough = bool(seen.indices) or t - self._weighed_t > _WEIGH_EVERY
        for track in self.tracks.all:
            if track.corners:
                self.tracks.age(track, t, seconds, thorough)
                if track.now and track.birth.get("born_t") != track.landed_t and track.first_t > -math.inf:
                    note_birth(track, self.table, self.tracks, self.pile, back_in_sight or seen.step >= SLOW_STEP)
        top = self.pile.top
        self._reaches.see(
            t, seconds, self.table, top.centre if top and top.corners else self.pile.place, self.tracks.width
        )
        if thorough:
            self._weigh_cards(t)
            self._weigh_doubtful_sweep(t)
            self._keep_house(t)
        self._watch_for_sweep(t, thorough)
        return self._outbox.take()

    def _watch_for_sweep(self, t: float, thorough: bool) -> None:
        top = self.pile.top
        if not top or (top.visible and not thorough) or top.cleared(self.table, top.landed_t) < 0.5:
            return
        if (cues := self.pile.leaving(self.table)) and (trust := self._weights.probability("sweep", t, cues)) > _SWEPT:
            self._report_sweep(t, t, trust)

    def finish(self) -> list[Report]:
        t = self._last.t
        self._weigh_cards(t + 1)
        self._report_waiting(t + 1)
        self._blindness.finish(self._last, cards_lie=bool(self.pile.top))
        if not self._last.blind:
            self._report_lull(t, math.inf)
        return self._outbox.take(everything=True)

    def _weigh(self, track: Track, t: float) -> None:
        track.trust = self._weights.probability("play", track, play_cues(track, t, self.table, self.tracks, self.pile))
        if old := track.said:
            turned = old.turned or (track.in_hand and self._is_turned(track))
            new = replace(old, candidates=track.candidates, trust=round(max(WITHDRAWN, track.trust), 3), turned=turned)
            if differs(old, new):
                track.said, confirms = new, new.card == old.card and (new.trust > 0.5) == (old.trust > 0.5)
                pictured = track.centre if track.now and track is self.pile.top else None
                self._outbox.add(Report(new, pictured, t), pressing=not confirms)
            self._count(track, t)

    def _is_turned(self, track: Track) -> bool:
        others = [other for other in self.pile.believed if other is not track]
        latest = max([self.pile.swept_t, *(other.landed_t for other in others)])
        on_nothing = not any(abs(other.centre - track.centre) < 1.5 * self.tracks.width for other in others)
        return bool(track.birth["on_backs"] > 0.5 and on_nothing and track.landed_t - latest > _PAUSE_SECONDS / 2)

    def _count(self, track: Track, t: float) -> None:
        """Take a reported card for a play, once it is believed and has been put down."""
        if track.counted or track.trust <= 0.5 or not track.said:
            return
        self._said_t, self._lull = max(self._said_t, track.landed_t), None
        if track.in_hand:
            return
        track.counted = True
        if track.said.turned:
            self._dealt_in_sight, self.pile.plays = True, 0
            self._stock.new_round()
        self.pile.note_play(track)
        self._stock.note_play(t, self.table, self.tracks, self._dealt_in_sight)

    def _open_cards(self, t: float) -> list[Track]:
        """The cards about which there may yet be more to say, in the order of their coming."""
        latest = self.pile.cards[-3:]
        return sorted(
            (
                track for track in self.tracks.all
                if track.birth and (track in latest or (not track.said and t - track.landed_t < _OPEN_SECONDS))
            ),
            key=lambda track: (track.landed_t, track.whole),
        )  # fmt: skip

    def _weigh_cards(self, t: float) -> None:
        self._weighed_t = t
        self._take_back_sweep()
        cards = self._open_cards(t)
        for track in cards:
            settled = (
                track.free_seconds >= FREE_SECONDS
                and track.visible
                and t - track.landed_t > 1
                and track is self.pile.top
            )
            hopeless = not track.said and track.trust < 0.003 and t > track.last_t + 0.5
            buried = (
                track.said
                and not track.visible
                and track.gone_t is None
                and track is not self.pile.top
                and track.trust > 0.5
            )
            if track.now or not (settled or hopeless or (buried and t - self._said_t > 0.5)):
                self._weigh(track, t)
        if due := [track for track in cards if not track.said and track.trust > _AT_ONCE]:
            self._report_waiting(t, until=due[-1])

    def _report_waiting(self, t: float, until: Track | None = None) -> None:
        for track in self._open_cards(t):
            in_order = track.landed_t >= self._said_t - 0.1 or (track.trust > _SWEPT and track.visible and track.whole)
            if not track.said and track.trust > _WORTH_SAYING and in_order:
                self._report_card(track, t)
            if track is until:
                break

    def _report_card(self, track: Track, t: float) -> None:
        pile, landed = self.pile, track.landed_t
        if not self._doubtful and (cues := pile.leaving(self.table, track)) and cues["cleared"] > 0.15:
            trust = self._weights.probability("sweep", landed - 0.3, cues)
            if trust > 0.01:
                self._report_sweep(t, landed - 0.3, trust, newcomer=track)
        self._blindness.close()
        turned = self._is_turned(track)
        if self._may_start_late and track.trust > 0.5:
            self._may_start_late = False
            buried = track.birth["unwatched"] and sum(other.landed_t == landed for other in self.tracks.all) > 2
            if buried or not (turned or self._backs_lie_near(track)):
                turned = False
                self._blindness.late_start(landed)
        if track.trust > 0.5 and not turned and not self._face_down:
            self._report_hidden(track)
        self._say_card(track, turned)
        if track.trust > 0.5:
            self._reaches.forget()
        self._count(track, t)

    def _backs_lie_near(self, track: Track) -> bool:
        return (
            not track.birth["unwatched"]
            and self.table.share(self.table.disc(track.centre, 1.5 * self.tracks.width), BACK) > 0.05
        )

    def _say_card(self, track: Track, turned: bool = False) -> None:
        arrival = self._face_down or Arrival(
            id=self._outbox.new_id(), t=track.landed_t, direction=track.direction, turned=turned
        )
        track.said, self._face_down = replace(arrival, candidates=track.candidates, trust=round(track.trust, 3)), None
        self._outbox.add(Report(track.said, track.centre, track.last_t))
        self.pile.add(track)

    def _report_hidden(self, track: Track) -> None:
        if not self.pile.plays or not (found := self._reaches.before(track, self.pile.top)):
            return
        reach, cues = found
        if reach.end > track.landed_t - 0.35:
            track.direction = self.table.approach(track.centre, self.tracks.width, reach.start + 0.25, track.landed_t)[
                0
            ]
            cues = (self._reaches.before(track, self.pile.top) or found)[1]
        if (trust := self._weights.probability("hidden", reach, cues)) > 2 * _WORTH_SAYING:
            hidden = Arrival(id=self._outbox.new_id(), t=reach.start, trust=round(trust, 3), direction=reach.direction)
            self._outbox.add(Report(hidden, reach.place, reach.end))

    def _report_sweep(self, t: float, when: float, trust: float, newcomer: Track | None = None) -> None:
        """The cards that had landed by `when` have left. In doubt, the place in the order is kept for it."""
        pile, swept_before = self.pile, self.pile.swept_t
        pile.swept_t = when
        self._blindness.close()
        for track in [track for track in self._open_cards(t) if track.landed_t <= when and trust > 0.5]:
            self._weigh(track, t)
            left = track.landed_t >= self._said_t - 0.1 and not (track.visible and track.gone_t is None)
            if not track.said and track.trust > _WORTH_SAYING and left:
                self._say_card(track)
        top, direction = pile.top, self._reaches.last_direction(when - 1.5, before=when - 0.2)
        if direction is None and top and when - top.landed_t < 1.3:
            direction = top.direction
        sweep = Sweep(
            id=self._outbox.new_id(), t=round(when, 3), trust=round(max(trust, WITHDRAWN), 3), direction=direction
        )
        self._outbox.add(Report(sweep, top.centre if top else pile.place, top.last_t if top else t))
        pile.swept_t, self._doubtful = swept_before, None
        if newcomer and trust < _SWEPT:
            self._doubtful = sweep, list(pile.cards), newcomer
        else:
            self._take_pile(sweep, list(pile.cards))

    def _take_pile(self, sweep: Sweep, cards: list[Track]) -> None:
        self.pile.sweep(sweep.t, cards)
        self.tracks.all = [track for track in self.tracks.all if track not in cards or track.trust < 0.5]
        self._sweep, self._said_t, self._face_down = (sweep, cards), max(self._said_t, sweep.t - 0.3), None
        self._reaches.forget()

    def _weigh_doubtful_sweep(self, t: float) -> None:
        """The next card came while the pile was leaving. Once its hand has gone, the table shows whether it did."""
        if not self._doubtful:
            return
        sweep, cards, newcomer = self._doubtful
        cues = self.pile.leaving(self.table, newcomer)
        trust = self._weights.probability("sweep", sweep.t, cues) if cues else sweep.trust
        if trust > _SWEPT or t - newcomer.landed_t > 0.9:
            self._outbox.add(Report(sweep := replace(sweep, trust=round(max(trust, WITHDRAWN), 3))))
            self._doubtful = None
            if trust > 0.5:
                self._take_pile(sweep, cards)

    def _take_back_sweep(self) -> None:
        """The pile was only hidden, by a sleeve or a saucer, or it was only pushed a little."""
        if not self._sweep or self.pile.top:
            return
        sweep, cards = self._sweep
        for track in self.tracks.all:
            twins = (old for old in cards if old.card == track.card and old.trust > 0.5 and old.anchor is not None)
            back = any(abs(old.centre - track.centre) < 0.5 * self.tracks.width for old in twins)
            if back and track.first_t > sweep.t and track.sureness > 0.95 and track.free_seconds > 0.2:
                self._outbox.add(Report(replace(sweep, trust=WITHDRAWN)))
                self.pile.put_back(cards)
                self.tracks.all = [
                    other for other in self.tracks.all if other not in cards and other is not track
                ] + cards
                for old in cards:
                    old.last_t = track.last_t
                self._sweep, self.pile.swept_t = None, -math.inf
                return

    def _keep_house(self, t: float) -> None:
        pile, top = self.pile, self.pile.top
        self.tracks.forget_stale(t)
        self._stock.see(t, self.tracks)
        if t - max(pile.played_t, pile.swept_t) > _PAUSE_SECONDS:
            pile.captured = []
        if self._blindness.since is not None and t - self._blindness.ended_t > 1.5:
            self._blindness.close(nothing_changed=bool(top and top.last_t >= self._blindness.since and top.visible))
            if top and not top.corners and self.table.share(self.table.disc(pile.place, self.tracks.width), FACE) < 0.1:
                self._report_sweep(t, t, _SWEPT)
        self._watch_for_face_down(t)
        self._report_lull(t, t - pile.swept_t)

    def _watch_for_face_down(self, t: float) -> None:
        """A back that stays on a lone card is a bluff."""
        cards = self.pile.believed
        if len(cards) != 1 or not len(cards[0].cells) or self.table.share(cards[0].cells, BACK) < 0.45:
            self._face_t = t
        elif t - self._face_t > _FACE_DOWN_SECONDS and not self._face_down and not cards[0].birth.get("on_backs"):
            self._blindness.close()
            direction = self._reaches.last_direction(self._face_t - 2, before=t)
            self._face_down = Arrival(
                id=self._outbox.new_id(), t=self._face_t, trust=_FACE_DOWN_TRUST, direction=direction, face_down=True
            )
            self._outbox.add(Report(self._face_down, cards[0].centre, t))

    def _report_lull(self, t: float, bare_seconds: float) -> None:
        seconds = LONG_LULL if bare_seconds >= LONG_LULL else SHORT_LULL if bare_seconds >= SHORT_LULL else 0
        if self._sweep and not self.pile.top and seconds > (self._lull.seconds if self._lull else 0):
            self._lull = Lull(id=self._lull.id if self._lull else self._outbox.new_id(), t=t, seconds=seconds)
            self._outbox.add(Report(self._lull))
