"""The cues that come from the other cards round a card."""

from __future__ import annotations

from itertools import takewhile

from engine.cards import Card
from engine.evidence import angle_between
from vision.events.pile import Pile, looks_won
from vision.events.ramp import Ramp
from vision.events.reaches import ANOTHER_SEAT_RADIANS
from vision.events.track import BURIED_SECONDS, SURE, TOGETHER_SECONDS, VERY_SURE, Track
from vision.events.tracks import Tracks
from vision.events.weights import Cues

_LEGIBLE_SURENESS = 0.8
_BESIDE_WIDTHS = 1.1
_SAME_SPOT_WIDTHS = 0.3
_LAY_NEAR_WIDTHS = 1.5
_AT_THE_PILE_REMOTENESS = 0.15
_SAME_FRAME_SECONDS = 0.05
_IN_PASSING_SECONDS = 0.7
_FLASH_SECONDS = 0.3
_JUST_GONE_SECONDS = 1
_LATELY_SECONDS = 3
_LONG_BEFORE_SECONDS = 4
# The higher the power, the less a doubtful twin counts.
_TWIN_TRUST_POWER = 3
_TWIN_SURENESS_POWER = 8
_TWO_HANDS_SECONDS = 0.15
_CAME = 0.3
# A card that is laid may push one other. If more move, it is the pile that was pushed.
_CARDS_OF_A_NUDGE = 2
_FAN_CARDS = Ramp(0, 2)
_FLURRY_CARDS = Ramp(0, 3)
_FARTHER_REMOTENESS = Ramp(0.1, 0.35)


def what_lay_with_it(track: Track, tracks: Tracks, pile: Pile) -> Cues:
    landed = track.landed_t
    width = tracks.width
    believed = pile.believed
    in_hand = 1 - track.freedom
    others = [
        other for other in tracks.all if other is not track and other.corners and other.sureness > _LEGIBLE_SURENESS
    ]
    beside = [
        other for other in others if track.distance_to(other) < _BESIDE_WIDTHS * width and other.card != track.card
    ]
    captured = {other.card for other in pile.captured if other.is_believed and other.landed_t < landed}
    played = captured | {other.card for other in believed if other.landed_t < landed - TOGETHER_SECONDS}
    strangers = [other for other in beside if other.card not in played and not _came_apart(track, other)]
    fanned = _FAN_CARDS.at(sum(_landed_together(track, other) for other in strangers))
    passing = [other for other in strangers if _landed_in_passing(track, other)]
    together = (other for other in others if _landed_together(track, other) and not _came_apart(track, other))
    rivals = (other.trust for other in together if other.trust > track.trust)
    same_corner = [other for other in pile.cards if _shares_a_corner(track, other)]
    beside_the_pile = track.birth.remoteness > _AT_THE_PILE_REMOTENESS
    taken = _twin(track, pile.captured)
    comes_again = _comes_again(track, pile)
    in_pile = _twin(track, pile.cards)
    laid_again = bool(in_pile) and is_laid_again(track, pile)
    return {
        "in_pile_already": 0 if laid_again else in_pile,
        "laid_again": in_pile if laid_again else 0,
        "captured_already": 0 if comes_again else taken,
        "comes_again": taken if comes_again else 0,
        "lay_there_before": any(_lay_there_before(track, other, width) for other in others),
        "among_captured": any(other.card in captured and _lies_unreported(other, landed) for other in beside),
        "fanned_in_hand": fanned * in_hand,
        "buried": 0 if track.whole else fanned,
        "tops_a_fan": fanned * track.freedom if track.whole and (pile.is_fresh(landed) or beside_the_pile) else 0,
        "flurry": _FLURRY_CARDS.at(sum(not other.free_seconds for other in passing)),
        "riffled": in_hand if any(_flashed_in_its_place(track, other, width) for other in passing) else 0,
        "outshone": max(rivals, default=0),
        "played_elsewhere": _played_elsewhere(track, believed),
        "in_anothers_place": bool(same_corner),
        "misread": any(
            _was_read_there_since(other, track) or _may_pass_for(other, track, pile) for other in same_corner
        ),
        "anothers_corner": not track.whole and any(_is_corner_of(track, other, tracks) for other in beside),
    }


def _landed_together(track: Track, other: Track) -> bool:
    return abs(other.landed_t - track.landed_t) < TOGETHER_SECONDS


def _came_apart(track: Track, other: Track) -> bool:
    """Whether two hands laid them one after the other, as in quick play. Of a fan, only the top card shows whole."""
    if abs(track.landed_t - other.landed_t) < _TWO_HANDS_SECONDS:
        return False
    if track.direction is None or other.direction is None:
        return all(card.whole and _was_laid_down(card) for card in (track, other))
    return angle_between(track.direction, other.direction) > ANOTHER_SEAT_RADIANS


def _was_laid_down(track: Track) -> bool:
    """Unlike a face that flashes by in a riffle."""
    return bool(track.free_seconds) or track.rested_seconds > _FLASH_SECONDS


def _shares_a_corner(track: Track, other: Track) -> bool:
    """Whether its only corner lies just where an earlier card has one, which may be half hidden and misread."""
    if track.whole or other.landed_t >= track.landed_t or other.card == track.card:
        return False
    return any(map(track.corners[0].same_place, other.corners))


def _may_pass_for(other: Track, track: Track, pile: Pile) -> bool:
    """Whether it is a doubtful view of that card: of the same rank, or barely legible as the pile is taken."""
    under_a_hand = track.sureness < _LEGIBLE_SURENESS and not track.free_seconds
    under_a_hand &= looks_won([card for card in pile.believed if card.landed_t < track.landed_t])
    return track.sureness < SURE < other.sureness and (under_a_hand or Card(other.card).rank == Card(track.card).rank)


def _was_read_there_since(other: Track, track: Track) -> bool:
    return other.clear_t > track.last_t and any(map(track.corners[0].same_place, other.read_last))


def _landed_in_passing(track: Track, other: Track) -> bool:
    return _SAME_FRAME_SECONDS < abs(other.landed_t - track.landed_t) < _IN_PASSING_SECONDS


def _flashed_in_its_place(track: Track, other: Track, width: float) -> bool:
    in_its_place = track.distance_to(other) < _SAME_SPOT_WIDTHS * width
    return other.whole and in_its_place and other.rested_seconds < _FLASH_SECONDS


def _lies_unreported(other: Track, t: float) -> bool:
    return other.last_t > t - _LATELY_SECONDS and other.gone_t is None and not other.said


def _lay_there_before(track: Track, other: Track, width: float) -> bool:
    landed = track.landed_t
    return (
        other.card == track.card
        and other.is_doubted
        and other.first_t < landed - _LONG_BEFORE_SECONDS
        and bool(other.free_seconds)
        and not (other.said and (other.was_lifted or other.bared))
        and track.distance_to(other) < _LAY_NEAR_WIDTHS * width
        and landed < (other.gone_t or landed) + _JUST_GONE_SECONDS
    )


def _is_corner_of(track: Track, other: Track, tracks: Tracks) -> bool:
    better_known = other.sureness > track.sureness and other.last_t >= track.landed_t
    return better_known and any(tracks.size.span_a_card(track.corners[0], corner) for corner in other.corners)


def _comes_again(track: Track, pile: Pile) -> bool:
    """If a captured card is laid on the pile much later, it was the earlier report that was wrong."""
    twins = (other for other in pile.captured if other.card == track.card)
    at_the_pile = track.birth.remoteness < _AT_THE_PILE_REMOTENESS
    return at_the_pile and all(track.landed_t - twin.last_t > _LONG_BEFORE_SECONDS for twin in twins)


def is_laid_again(track: Track, pile: Pile) -> bool:
    """Whether it lies whole and free on top, while its twin in the pile has long been out of sight: taken back unseen.

    A buried card also comes to light when the pile is dragged, but then it moves on, or others show with it.
    """
    twins = [other for other in pile.cards if other.card == track.card and other.landed_t < track.landed_t]
    long_gone = all(twin.corners and track.landed_t - twin.last_t > BURIED_SECONDS for twin in twins)
    played_since = all(any(twin.last_t < other.landed_t < track.landed_t for other in pile.believed) for twin in twins)
    lies_on_top = (track.whole or track.sureness > VERY_SURE) and bool(track.free_seconds)
    came = max(track.birth.nothing_came, track.birth.undisturbed) < _CAME and not track.birth.unwatched
    others = (other for other in pile.believed if other is not track)
    nudged = sum(abs(other.moved_t - track.landed_t) < TOGETHER_SECONDS for other in others)
    return bool(twins) and long_gone and played_since and lies_on_top and came and nudged < _CARDS_OF_A_NUDGE


def _twin(track: Track, others: list[Track]) -> float:
    """The probability that one of the `others` is this card. One corner may be a misread, and a whole card is not."""

    def firmness(other: Track) -> float:
        read_right = 1 if other.whole or not track.whole else other.sureness**_TWIN_SURENESS_POWER
        return track.likeness(other) * other.trust**_TWIN_TRUST_POWER * read_right

    before_it = takewhile(lambda other: other is not track, others)
    earlier = (other for other in before_it if other.card in track.likelihoods and other.landed_t <= track.landed_t)
    return max(map(firmness, earlier), default=0)


def _played_elsewhere(track: Track, believed: list[Track]) -> float:
    """Whether a card landed nearer the pile at that moment: a player's other cards dip into view as one is played."""
    together = (other for other in believed if other.is_born and _landed_together(track, other))
    farther = (track.birth.remoteness - other.birth.remoteness for other in together)
    return max(map(_FARTHER_REMOTENESS.at, farther), default=0)
