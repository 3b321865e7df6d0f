"""The cues that come from what happened to a card after it landed."""

from __future__ import annotations

import math

from vision.events.pile import Pile, looks_won
from vision.events.ramp import Ramp
from vision.events.table import BACK, FACE, TableMap, share
from vision.events.track import JUST_BEFORE_SECONDS, SLAP_SECONDS, TOGETHER_SECONDS, Track
from vision.events.tracks import Tracks
from vision.events.weights import Cues

_FAR_END_WIDTHS = 0.3
_ROUND_THE_FAR_END_WIDTHS = 0.7
_UNDER_BACKS_SHARE = Ramp(0.05, 0.3)
_UNDER_WHOLE_CARD_WIDTHS = 0.5
_UNDER_ONE_END_WIDTHS = 0.3
_BARED_WIDTHS = 0.7
_BARED_SHARE = Ramp(0.1, 0.4)
_COVERING_WIDTHS = 1.3
_MOVED_ON_WIDTHS = 2.2
_COVERING_SURENESS = 0.7
_CALM_COVERED_SHARE = 0.1
_REST_STAYED_CLEARED_SHARE = 0.35
_STAYED_PUT_CLEARED_SHARE = 0.15
_STAYED_PUT_FACE_SHARE = 0.6
_PUSHED_SECONDS = 0.5
_GONE_FOR_GOOD_SECONDS = 1.2
# A sweep that follows so soon explains why a card was lifted, or has gone.
_SWEEP_AFTER_LIFTING_SECONDS = 1
_SWEEP_AFTER_GOING_SECONDS = 2.5


def under_backs(track: Track, table: TableMap, width: float) -> float:
    """How much of a card that shows one end only is covered by backs, as the stock's bottom card and markers are."""
    if track.whole:
        return 0
    corner = track.corners[0]
    far_end = track.centre + _FAR_END_WIDTHS * width * corner.down / corner.size
    return _UNDER_BACKS_SHARE.at(table.share(table.disc(far_end, _ROUND_THE_FAR_END_WIDTHS * width), BACK))


def what_became_of_it(track: Track, t: float, table: TableMap, tracks: Tracks, pile: Pile) -> Cues:
    """It also notes on the track when it was lifted or left, since the next card may hide the signs."""
    landed = track.landed_t
    gone_t = track.gone_t
    width = tracks.width
    believed = pile.believed
    later = [other for other in believed if other.landed_t > landed + TOGETHER_SECONDS]
    below = next((other for other in reversed(believed) if other.landed_t < landed - TOGETHER_SECONDS), None)
    nearest_later = min((track.distance_to(other) / width for other in later), default=math.inf)
    swept = pile.swept_t >= landed
    uncovered = not swept and nearest_later > _COVERING_WIDTHS
    play_went_on = len(later) > 1 or any(other.said and other.said.turned for other in later)
    play_moved_on = nearest_later > _MOVED_ON_WIDTHS and play_went_on
    if uncovered and below and _is_plainly_missing(track, table, tracks):
        if _shows_through(below, track, width):
            track.lifted_t = t
        rest_stayed = below.last_t > track.last_t or below.visible
        if not track.visible and not later and rest_stayed and _lies_on(below, landed, table):
            track.missed_t = min(track.missed_t, t)
            track.bared = track.cleared(table, landed)
    if not swept and _left_by_itself(track, t, table, below, later):
        track.left_t = t
    lies_on = track.visible and gone_t is None
    lifted_with_the_pile = _sweep_explains(track.lifted_t, later, pile)
    went_with_the_pile = gone_t is not None and gone_t < pile.swept_t < gone_t + _SWEEP_AFTER_GOING_SECONDS
    missed_with_the_pile = _sweep_explains(track.missed_t, later, pile)
    # The stock's bottom card and markers lie beside the pile. On it, a face has more likely been taken for a back.
    on_the_pile = below is not None and not track.birth.remoteness and not track.birth.nothing_came
    left = gone_t is not None and track.left_t >= gone_t and not went_with_the_pile
    signs_of_leaving: Cues = {
        "lifted_off": track.lifted_t > track.last_t and not lifted_with_the_pile,
        "uncovered": _has_uncovered(track, later, pile),
        "bared": _BARED_SHARE.at(track.bared) if track.missed_t <= t and not missed_with_the_pile else 0,
        "left_alone" if below else "left_at_once": left,
    }
    # Nobody takes back a card that wins the pile, so it has more likely gone in a sweep that was not seen.
    if below and looks_won((below, track)):
        signs_of_leaving = {"winner_left": max(signs_of_leaving.values())}
    return signs_of_leaving | {
        "backs_on_the_pile" if on_the_pile else "under_backs": under_backs(track, table, width) if uncovered else 0,
        "slapped": swept and pile.swept_t - landed < SLAP_SECONDS and not track.free_seconds,
        "vanished": uncovered and track.vanished and gone_t is None,
        "left_behind": lies_on and (play_moved_on or (swept and _stayed_put(track, table))),
    }


def _sweep_explains(t: float, later: list[Track], pile: Pile) -> bool:
    """Whether the pile was taken so soon after `t`, with no card laid between, that the taking had begun by then."""
    return 0 <= pile.swept_t - t < _SWEEP_AFTER_LIFTING_SECONDS and all(other.landed_t < t for other in later)


def _has_uncovered(track: Track, later: list[Track], pile: Pile) -> bool:
    """Whether what it hid has shown again, with no later card or sweep to have pushed it aside."""
    shown_t = track.uncovered_t
    pushed = any(other.landed_t < shown_t + _PUSHED_SECONDS for other in later)
    return shown_t > track.last_t and not pushed and not _sweep_explains(shown_t, later, pile)


def _is_plainly_missing(track: Track, table: TableMap, tracks: Tracks) -> bool:
    """Whether a corner no longer shows, though no hand or later card hides it."""
    missed = not track.now and (not track.visible or len(track.corner_cells) < len(track.corners))
    covered_anew = any(
        other.first_t > track.last_t
        and other.sureness > _COVERING_SURENESS
        and track.distance_to(other) < _COVERING_WIDTHS * tracks.width
        for other in tracks.all
    )
    return missed and not covered_anew and share(table.covered[track.surround]) < _CALM_COVERED_SHARE


def _shows_through(below: Track, track: Track, width: float) -> bool:
    """Whether the card that it lay on has since been read as if nothing lay on it."""
    reach = (_UNDER_WHOLE_CARD_WIDTHS if track.whole else _UNDER_ONE_END_WIDTHS) * width
    corner_under_it = any(abs(corner.centre - track.centre) < reach for corner in below.corners)
    bared = below.whole_t > track.last_t and track.distance_to(below) < _BARED_WIDTHS * width
    return below.clear_t > track.last_t and (corner_under_it or bared)


def _left_by_itself(track: Track, t: float, table: TableMap, below: Track | None, later: list[Track]) -> bool:
    """Whether it went before the next card came, while the rest of the pile stayed."""
    gone_t = track.gone_t
    if gone_t is None or track.visible or t - gone_t <= _GONE_FOR_GOOD_SECONDS:
        return False
    if not all(gone_t < other.landed_t - JUST_BEFORE_SECONDS for other in later):
        return False
    if not below:
        return track.in_hand
    return below.gone_t is None and _lies_on(below, track.landed_t, table)


def _lies_on(card: Track, since: float, table: TableMap) -> bool:
    """Whether its place has not been bare since then. On a cloth that passes for a card, it must also be in sight."""
    return card.cleared(table, since) < _REST_STAYED_CLEARED_SHARE and (card.visible or not card.on_false_face)


def _stayed_put(track: Track, table: TableMap) -> bool:
    never_bare = track.cleared(table, track.landed_t) < _STAYED_PUT_CLEARED_SHARE
    return never_bare and table.share(track.cells, FACE) > _STAYED_PUT_FACE_SHARE
