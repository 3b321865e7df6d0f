"""Whether an index that was just read belongs to a card that is being followed."""

from __future__ import annotations

import cmath

from vision.events.card_size import CardSize
from vision.events.track import SURE, Track
from vision.observation import Index

POOR = 0.45
RECENT_SECONDS = 0.7
# How far a card may be carried, or slide, and stay itself.
CARRY_WIDTHS = 2
_SLIDE_WIDTHS = 0.9
_CARRIED_SECONDS = 1
_OUT_OF_SIGHT_SECONDS = 1.5
_ON_THE_CARD_WIDTHS = 1.3
# The probability of having the same name that is enough anywhere, and in the very same place.
_ALIKE = 0.2
_ALIKE_IN_PLACE = 0.01
_LEAST_SIZE_RATIO = 0.8
_MOST_SIZE_RATIO = 1.25
_NUDGED_RADIANS = 0.45
_NUDGED_REACH_WIDTHS = 1.2


def _is_in_line(index: Index, corner: Index) -> bool:
    """Whether they point the same way or opposite ways, as all of one card's indices do."""
    return abs(cmath.phase((index.down / corner.down) ** 2)) / 2 < _NUDGED_RADIANS


def _lies_as_before(track: Track, index: Index, width: float) -> bool:
    """Whether a nudge could have brought one of its corners there. If not, it was taken back and is laid again."""
    return _is_in_line(index, track.corners[0]) and abs(index.centre - track.centre) < _NUDGED_REACH_WIDTHS * width


def fit(track: Track, index: Index, t: float, size: CardSize, may_have_jumped: bool) -> float:
    """Above 0 if the index belongs to this track, and the higher the surer."""
    alike = sum(likelihood * track.likelihoods.get(card, 0) for card, likelihood in index.candidates)
    if alike < _ALIKE_IN_PLACE and index.confidence > POOR and track.sureness > POOR:
        return 0
    recent = t - track.last_t < RECENT_SECONDS
    known = track.in_pile and track.is_believed
    if track.gone_t is not None and not (recent or known):
        return 0
    # Once play has gone on, this is a new card if that one was taken back, or if it is clearly another.
    played_over = track.followed and t - track.last_t > _OUT_OF_SIGHT_SECONDS
    if played_over and (track.is_doubted or track.was_lifted or (index.confidence > SURE and index.card != track.card)):
        return 0
    # A half-covered corner that was never reported must not lend its age to a card that lands on it.
    lingers = not track.said and t - track.landed_t > RECENT_SECONDS and (not recent or track.sureness < POOR)
    if lingers and index.confidence > SURE and index.card != track.card:
        return 0
    if track.now and index.card != track.card and not _is_in_line(index, track.now[0]):
        return 0
    in_place = any(index.same_place(corner) for corner in track.corners)
    # The next card may be a like one: a doubtful view must not move a known card, nor a clear one rename it.
    if track.sureness > SURE and not recent and not track.now:
        clear = index.confidence > SURE
        if (clear and index.card != track.card) or not (clear or in_place):
            return 0
    if in_place:
        return 1 + alike if alike > _ALIKE_IN_PLACE or index.confidence <= POOR or recent else 0
    if track.is_buried(t) and not track.now and not may_have_jumped and not _lies_as_before(track, index, size.width):
        return 0
    opposite = any(map(index.faces, track.now)) or any(size.span_a_card(index, old) for old in track.corners)
    if opposite and alike > (_ALIKE_IN_PLACE if track.now or recent else _ALIKE):
        return 1 + alike
    if alike < _ALIKE:
        return 0
    # One doubtful corner may be a misread, so it lays no claim to that card when it really comes.
    known &= track.whole or track.sureness > SURE
    if track.now:
        # A card may have an index in each corner.
        distance = min(abs(index.centre - place) for place in (size.centre_of(track.now), track.now[0].centre))
        return alike if distance < _ON_THE_CARD_WIDTHS * size.width else 0
    if known and (track.anchor is None or may_have_jumped):
        return alike
    carried = track.in_hand and t - track.last_t < _CARRIED_SECONDS
    reach = (CARRY_WIDTHS if carried else _SLIDE_WIDTHS) * size.width
    near = track.anchor is not None and abs(size.centre_of([index]) - track.anchor) < reach
    as_large = recent or not track.corners or _LEAST_SIZE_RATIO < index.size / track.corners[0].size < _MOST_SIZE_RATIO
    return alike if near and as_large and (recent or known) else 0
