"""What speaks for and against a card being a play. Each cue runs from 0 to about 1, and has a weight."""

from __future__ import annotations

import math

from vision.events.outbox import log_odds
from vision.events.pile import Pile
from vision.events.table import BACK, TableMap, share
from vision.events.tracks import Track, Tracks
from vision.events.weights import Cues

_APPROACH_SECONDS, _YOUNG_SECONDS, _TOGETHER_SECONDS = 0.6, 0.45, 0.4


def _ramp(value: float, low: float, high: float) -> float:
    return min(1, max(0, (value - low) / (high - low)))


def note_birth(track: Track, table: TableMap, tracks: Tracks, pile: Pile, unwatched: bool) -> None:
    """Keep the cues that only hold as it comes to its place. `unwatched` means that its coming could not be seen."""
    t, width, centre = track.landed_t, tracks.width, track.centre
    track.direction, came = table.approach(centre, width, t - _APPROACH_SECONDS, t)
    body = table.disc(centre, 0.5 * width)
    cards = [other.centre for other in pile.believed if other.corners and other.gone_t is None and other is not track]
    distance = min(abs(centre - place) for place in (*cards, pile.place)) / width
    track.birth = {
        "born_t": t,
        "nothing_came": (1 - _ramp(came, 0.1, 0.8)) * (not unwatched),
        "undisturbed": (1 - _ramp(share(table.moved_t[body] > t - _APPROACH_SECONDS), 0.1, 0.6)) * (not unwatched),
        "off_the_pile": _ramp(distance, 0.7, 2.7) * bool(cards),
        "new_place": _ramp(distance, 0.7, 3.7) * (not cards),
        "at_the_edge": 1 - _ramp(table.depth(centre) / width, 0.4, 1.2),
        "on_backs": _ramp(share(table.back_t[track.surround] > t - 3), 0.1, 0.3),
        "unwatched": unwatched,
    }


def under_backs(track: Track, table: TableMap, width: float) -> float:
    """How much of a card that shows one end only is covered by backs, as the stock's bottom card and markers are."""
    return 0 if track.whole else _ramp(table.share(table.disc(track.centre, 0.55 * width), BACK), 0.05, 0.3)


def _twin(track: Track, others: list[Track]) -> float:
    firmness = (
        track.likeness(other) * other.trust * (1 if other.whole or not track.whole else other.sureness**8)
        for other in others
        if other.card in track.likelihoods and other.landed_t < track.landed_t
    )
    return max(firmness, default=0)


def play_cues(track: Track, t: float, table: TableMap, tracks: Tracks, pile: Pile) -> Cues:
    width, landed = tracks.width, track.landed_t
    free, lone = _ramp(track.free_seconds, 0, 0.25), not track.whole
    others = [other for other in tracks.all if other is not track and other.corners and other.sureness > 0.8]
    beside = [other for other in others if abs(other.centre - track.centre) < 1.1 * width and other.card != track.card]
    captured = {other.card for other in pile.captured if other.trust > 0.5 and other.landed_t < landed}
    played = captured | {other.card for other in pile.believed if other.landed_t < landed - _TOGETHER_SECONDS}
    strangers = [other for other in beside if other.card not in played]
    company = _ramp(sum(abs(other.landed_t - landed) < _TOGETHER_SECONDS for other in strangers), 0, 2)
    later = [other for other in pile.believed if other.landed_t > landed + _TOGETHER_SECONDS]
    below = next((other for other in reversed(pile.believed) if other.landed_t < landed - _TOGETHER_SECONDS), None)
    swept = pile.swept_t >= landed
    missing = not swept and not any(abs(other.centre - track.centre) < 1.3 * width for other in later)
    size = max(track.views, key=lambda view: view.confidence).size
    cues = {name: value for name, value in track.birth.items() if name not in ("born_t", "on_backs", "unwatched")}
    return cues | {
        "sure": max(-1, log_odds(track.sureness) / 6),
        "whole": track.whole,
        "stayed": track.stayed,
        "rested": _ramp(track.rested_seconds, 0, 0.4),
        "free": free,
        "young": (1 - free) * (t - landed < _YOUNG_SECONDS and not swept),
        "held": (1 - free) * _ramp(track.rested_seconds, 0.7, 1.5),
        "restless": _ramp(track.moves, 1, 4) * (1 - free),
        "odd_size": _ramp(abs(math.log(size / (tracks.index_size or size))), 0.15, 0.4),
        "in_pile_already": _twin(track, pile.cards),
        "captured_already": _twin(track, pile.captured),
        "among_captured": any(other.card in captured and other.last_t > landed - 3 and other.gone_t is None and not other.said for other in beside),
        "fanned_in_hand": company * (1 - free),
        "buried": company * lone,
        "flurry": _ramp(sum(0.05 < abs(o.landed_t - landed) < 0.7 and not o.free_seconds for o in strangers), 0, 3),
        "outshone": max(
            (
                other.trust for other in others
                if abs(other.landed_t - landed) < _TOGETHER_SECONDS and other.trust > track.trust
            ),
            default=0,
        ),
        "under_backs": under_backs(track, table, width) if not swept and not later else 0,
        "turned_up": track.birth["on_backs"] * track.whole * (t - pile.played_t > 5 or track.said is not None and track.said.turned),
        "slapped": swept and pile.swept_t - landed < 1.3 and not free,
        "vanished": missing and track.vanished and track.gone_t is None,
        "uncovered": missing and below is not None and below.whole_t > track.last_t and not track.visible,
        "left_alone": missing and track.gone_t is not None and (t - track.gone_t > 1.2 or bool(later)),
        "left_behind": track.visible and track.gone_t is None and (swept or (missing and len(later) > 2 and all(abs(o.centre - track.centre) > 2 * width for o in later))),
    }  # fmt: skip
