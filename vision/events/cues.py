"""What speaks for and against a card being a play. Each cue runs from 0 to about 1, and has a weight."""

from __future__ import annotations

import math

from vision.events.outbox import log_odds
from vision.events.pile import Pile
from vision.events.table import BACK, FACE, TableMap, share
from vision.events.track import FREE_SECONDS, Track
from vision.events.tracks import Tracks
from vision.events.weights import Cues

_APPROACH_SECONDS, _YOUNG_SECONDS, _TOGETHER_SECONDS = 0.6, 0.45, 0.4
_AT_BIRTH = "nothing_came", "undisturbed", "off_the_pile", "new_place", "at_the_edge"


def _ramp(value: float, low: float, high: float) -> float:
    return min(1, max(0, (value - low) / (high - low)))


def note_birth(track: Track, table: TableMap, tracks: Tracks, pile: Pile, covered_for: float, unwatched: bool) -> None:
    """Keep the cues that only hold as it comes to its place.

    `covered_for` is how long a hand has been on the pile. `unwatched` means that its coming could not be seen.
    """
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
        "under_a_hand": _ramp(covered_for, 0.2, 0.5),
        "unwatched": unwatched,
        "crowded": unwatched and any(abs(o.centre - centre) < width for o in tracks.all if o.now and o is not track),
    }


def under_backs(track: Track, table: TableMap, width: float) -> float:
    """How much of a card that shows one end only is covered by backs, as the stock's bottom card and markers are."""
    if track.whole:
        return 0
    corner = track.corners[0]
    far_end = track.centre + 0.3 * width * corner.down / corner.size
    return _ramp(table.share(table.disc(far_end, 0.7 * width), BACK), 0.05, 0.3)


def play_cues(track: Track, t: float, table: TableMap, tracks: Tracks, pile: Pile) -> Cues:
    believed = pile.believed
    return (
        {name: track.birth[name] for name in _AT_BIRTH}
        | _how_it_lay(track, t, tracks, pile)
        | _what_lay_with_it(track, tracks, pile, believed)
        | _what_became_of_it(track, t, table, tracks, pile, believed)
    )


def _how_it_lay(track: Track, t: float, tracks: Tracks, pile: Pile) -> Cues:
    free, enlarged = _ramp(track.free_seconds, 0, FREE_SECONDS), tracks.enlargement(track)
    return {
        "sure": max(-1, log_odds(track.sureness) / 6),
        "whole": track.whole,
        "half_only": free * (not track.whole),
        "stayed": track.stayed,
        "rested": _ramp(track.rested_seconds, 0, 0.4),
        "free": free,
        "young": (1 - free) * (t - track.landed_t < _YOUNG_SECONDS and pile.swept_t < track.landed_t),
        "stirred_up": (1 - free) * track.birth["under_a_hand"],
        "held": (1 - free) * _ramp(track.rested_seconds, 0.7, 1.5),
        "restless": (1 - free) * _ramp(track.moves, 1, 4),
        "swaying": _ramp(track.twitches, 3, 8)
        * (not track.counted or not track.free_seconds or track.twitches > 0.7 * track.looks),
        "too_large": _ramp(enlarged, 0.17, 0.33),
        "too_small": _ramp(-enlarged, 0.7, 1),
        "turned_up": track.birth["on_backs"]
        * track.whole
        * (track.said.turned if track.said else t - pile.played_t > 5),
    }


def _twin(track: Track, others: list[Track]) -> float:
    """The probability that one of the `others` is this card. One corner may be a misread, and a whole card is not."""
    firmness = (
        track.likeness(other) * other.trust**3 * (1 if other.whole or not track.whole else other.sureness**8)
        for other in others
        if other.card in track.likelihoods and other.landed_t < track.landed_t
    )
    return max(firmness, default=0)


def _remoteness(track: Track) -> float:
    """How far from the pile it came to rest."""
    return track.birth["off_the_pile"] + track.birth["new_place"]


def _played_elsewhere(track: Track, believed: list[Track]) -> float:
    """Whether a card landed nearer the pile at that moment: a player's other cards dip into view as one is played."""
    together = (o for o in believed if o.birth and abs(o.landed_t - track.landed_t) < _TOGETHER_SECONDS)
    return max((_ramp(_remoteness(track) - _remoteness(other), 0.1, 0.35) for other in together), default=0)


def _what_lay_with_it(track: Track, tracks: Tracks, pile: Pile, believed: list[Track]) -> Cues:
    landed, in_hand = track.landed_t, 1 - _ramp(track.free_seconds, 0, FREE_SECONDS)
    others = [other for other in tracks.all if other is not track and other.corners and other.sureness > 0.8]
    beside = [o for o in others if abs(o.centre - track.centre) < 1.1 * tracks.width and o.card != track.card]
    captured = {other.card for other in pile.captured if other.trust > 0.5 and other.landed_t < landed}
    played = captured | {other.card for other in believed if other.landed_t < landed - _TOGETHER_SECONDS}
    strangers = [other for other in beside if other.card not in played]
    company = _ramp(sum(abs(other.landed_t - landed) < _TOGETHER_SECONDS for other in strangers), 0, 2)
    passing = sum(0.05 < abs(other.landed_t - landed) < 0.7 and not other.free_seconds for other in strangers)
    heaped = (o for o in beside if o.card in captured and o.last_t > landed - 3 and o.gone_t is None and not o.said)
    lying = (
        o for o in others
        if o.card == track.card and o.trust < 0.5 and o.first_t < landed - 4 and o.free_seconds
        and abs(o.centre - track.centre) < 1.5 * tracks.width and landed < (o.gone_t or landed) + 1
    )  # fmt: skip
    # If a captured card is laid on the pile much later, it was the earlier report that was wrong.
    taken = _twin(track, pile.captured)
    at_the_pile = _remoteness(track) < 0.15
    comes_again = at_the_pile and all(landed - o.last_t > 4 for o in pile.captured if o.card == track.card)
    flashed = (o for o in strangers if o.whole and abs(o.centre - track.centre) < 0.3 * tracks.width)
    rivals = (o.trust for o in others if abs(o.landed_t - landed) < _TOGETHER_SECONDS and o.trust > track.trust)
    corner, known = (
        track.corners[0],
        [
            old
            for other in beside
            if other.sureness > track.sureness and other.last_t >= landed
            for old in other.corners
        ],
    )
    return {
        "in_pile_already": _twin(track, pile.cards),
        "captured_already": taken * (not comes_again),
        "comes_again": taken * comes_again,
        "lay_there_before": any(lying),
        "among_captured": any(heaped),
        "fanned_in_hand": company * in_hand,
        "buried": company * (not track.whole),
        "flurry": _ramp(passing, 0, 3),
        "riffled": in_hand * any(0.05 < abs(o.landed_t - landed) < 0.7 and o.rested_seconds < 0.3 for o in flashed),
        "outshone": max(rivals, default=0),
        "played_elsewhere": _played_elsewhere(track, believed),
        "anothers_corner": not track.whole and any(tracks.span_a_card(corner, old) for old in known),
    }


def _shows_through(below: Track, track: Track, width: float) -> bool:
    """Whether the card that it lay on has since been read as if nothing lay on it."""
    reach = (0.5 if track.whole else 0.3) * width
    under_it = below.clear_t > track.last_t and any(
        abs(corner.centre - track.centre) < reach for corner in below.corners
    )
    bared = min(below.whole_t, below.clear_t) > track.last_t and abs(below.centre - track.centre) < 0.7 * width
    return under_it or bared


def _what_became_of_it(
    track: Track, t: float, table: TableMap, tracks: Tracks, pile: Pile, believed: list[Track]
) -> Cues:
    landed, gone_t, width = track.landed_t, track.gone_t, tracks.width
    later = [other for other in believed if other.landed_t > landed + _TOGETHER_SECONDS]
    below = next((other for other in reversed(believed) if other.landed_t < landed - _TOGETHER_SECONDS), None)
    nearest_later = min((abs(other.centre - track.centre) / width for other in later), default=math.inf)
    swept = pile.swept_t >= landed
    uncovered = not swept and nearest_later > 1.3
    play_moved_on = nearest_later > 2.2 and (len(later) > 1 or any(other.said and other.said.turned for other in later))
    # What was seen before the next card covered the place still holds afterwards.
    covered_anew = any(
        other.first_t > track.last_t and other.sureness > 0.7 and abs(other.centre - track.centre) < 1.3 * width
        for other in tracks.all
    )
    missed = not track.now and (not track.visible or len(track.corner_cells) < len(track.corners))
    calm = missed and not covered_anew and share(table.covered[track.surround]) < 0.1
    if uncovered and calm and below and _shows_through(below, track, width):
        track.lifted_t = t
    rest_stayed = below.gone_t is None and below.cleared(table, landed) < 0.35 if below else track.in_hand
    before_the_next = gone_t is not None and all(gone_t < other.landed_t - 0.2 for other in later)
    if not swept and before_the_next and gone_t is not None and t - gone_t > 1.2 and rest_stayed and not track.visible:
        track.left_t = t
    lies_on = track.visible and gone_t is None
    stayed_put = swept and lies_on and track.cleared(table, landed) < 0.15 and table.share(track.cells, FACE) > 0.6
    return {
        "under_backs": under_backs(track, table, width) if uncovered else 0,
        "slapped": swept and pile.swept_t - landed < 1.3 and not track.free_seconds,
        "vanished": uncovered and track.vanished and gone_t is None,
        "lifted_off": track.lifted_t > track.last_t and not 0 <= pile.swept_t - track.lifted_t < 1,
        "left_alone": gone_t is not None and track.left_t >= gone_t and not gone_t < pile.swept_t < gone_t + 2.5,
        "left_behind": stayed_put or (lies_on and play_moved_on),
    }
