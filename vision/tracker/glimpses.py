"""Cards that have been seen but not yet reported: which of them were played, and how far to trust that."""

from __future__ import annotations

from collections.abc import Sequence

from vision.tracker.site import Site, card_centre
from vision.tracker.tracks import Track

MOST_TRUST_IN_ONE_CORNER = 0.9
_GONE_SECONDS = _ECHO_SECONDS = 0.35
_LEAST_TRUST = 0.2
_MOST_LOOKS_UNDECIDED = 4


def trust_in(track: Track) -> float:
    """That this is a card which was played, and no trick of the light or card passing in a hand."""
    if track.whole:
        return round((0.998 if track.stayed else 0.93) * min(1, track.sureness / 0.7), 3)
    ceiling, strictness = (MOST_TRUST_IN_ONE_CORNER, 2) if track.stayed else (0.85, 3) if track.looks > 1 else (0.75, 4)
    return round(ceiling * min(1, track.sureness / 0.97) ** strictness, 3)


def lies_on(site: Site, track: Track) -> bool:
    return site.holds(card_centre(track.now or track.last, site.width))


def _is_echo(track: Track, others: Sequence[Track]) -> bool:
    """A smeared view of another card as it landed, or a corner that it half covered: nobody plays two at once."""
    better = (other for other in others if other.solid and (other.solid, other.whole) > (track.solid, track.whole))
    return any(abs(other.first_t - track.first_t) < _ECHO_SECONDS for other in better)


def _is_twin(track: Track, known: Sequence[Track]) -> bool:
    """A card with this name is known. Only a whole card may overrule one lone corner from further down the pile."""
    twins = [other for other in known if other.card == track.card and other.solid]
    return bool(twins) and (not track.whole or any(twin.whole or twin is known[-1] for twin in twins))


class Glimpses:
    def __init__(self) -> None:
        self.tracks: list[Track] = []

    @property
    def undecided(self) -> bool:
        return any(track.looks <= _MOST_LOOKS_UNDECIDED for track in self.tracks)

    def take_played(self, t: float, site: Site, known: Sequence[Track], table_bare: bool) -> list[Track]:
        """A card is given as soon as it is sure, after any that were glimpsed before it. `known` ends with the top."""
        # Of cards that show up together, the one that shows both corners is on top.
        waiting = sorted(self.tracks, key=lambda track: (track.first_t, track.whole))
        new = [track for track in waiting if lies_on(site, track) and not _is_twin(track, known)]
        gone = [track for track in waiting if not track.now and (table_bare or t - track.last_t > _GONE_SECONDS)]
        sure = max((place for place, track in enumerate(new, 1) if track.now and track.solid), default=0)
        due = new[:sure] + [track for track in new[sure:] if track in gone or track.looks > _MOST_LOOKS_UNDECIDED]
        self.tracks = [track for track in waiting if track not in due and track not in gone]
        return [
            track for track in due if trust_in(track) > _LEAST_TRUST and not _is_echo(track, [*waiting, *known[-2:]])
        ]
