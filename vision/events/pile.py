"""The pile, inferred: the cards that were played and have not left, wherever they lie."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

import numpy as np

from engine.cards import DECK, JACK, Card
from vision.events.table import FACE, TableMap
from vision.events.track import GONE, JUST_BEFORE_SECONDS, SURE, TOGETHER_SECONDS, VERY_SURE, Track
from vision.events.tracks import Tracks
from vision.events.weights import Cues

_ELSEWHERE_WIDTHS = 1.8
_MAY_LIE_THERE = 0.3
_EDGE_WIDTHS = 0.8
# The least share of the way that a play draws the usual place towards itself.
_LEAST_PULL = 0.2
_LEAST_TELLING_SHARE = 0.3
_CENTRE_CARDS = 3
_PEEK_SECONDS = 8


def _is_elsewhere(card: Track, tracks: Tracks) -> bool:
    """Whether the card has since been read clearly at some distance from where it lay."""
    return card.sureness > SURE and any(
        other.card == card.card
        and other.first_t > card.last_t
        and other.sureness > VERY_SURE
        and card.distance_to(other) > _ELSEWHERE_WIDTHS * tracks.width
        for other in tracks.all
    )


def looks_won(cards: Sequence[Track]) -> bool:
    """Whether the last of these cards is one that takes the others. The referee has the last word."""
    ranks = [Card(track.card).rank for track in cards[-2:]]
    return len(ranks) > 1 and ranks[1] in (ranks[0], JACK)


def showing_when_gone(cards: list[Track]) -> list[Track]:
    """Those whose places will look bare once they have left, or all of them if none will."""
    return [track for track in cards if not track.on_false_face] or cards


class Pile:
    """`place` is where cards have been landing, and `last_place` where the last one did.

    `captured` are the cards swept since play last paused.
    """

    def __init__(self, place: complex, cards: Iterable[Track]) -> None:
        self.place = place
        self.last_place = place
        self.cards = list(cards)
        self.captured = list[Track]()
        self.plays = len(self.cards)
        self.played_t = self.swept_t = -math.inf
        # Whether no pile has been taken since a card was turned up, and when the first then was.
        self._centre_lies = False
        self._centre_taken_t = -math.inf

    @property
    def believed(self) -> list[Track]:
        return [track for track in self.cards if track.is_believed]

    @property
    def top(self) -> Track | None:
        return next((track for track in reversed(self.cards) if track.is_believed), None)

    @property
    def is_won(self) -> bool:
        return looks_won(self.believed)

    def is_fresh(self, t: float) -> bool:
        """Whether no card lay on the table at that time, as when a capturer looks at the centre cards."""
        return not any(card.landed_t < t - TOGETHER_SECONDS for card in self.believed)

    def may_be_a_peek(self, t: float) -> bool:
        """Whether what leaves at `t` may be the centre cards, which the first capturer looks at and puts away."""
        cards = self.believed
        return 0 < len(cards) <= _CENTRE_CARDS and not self.is_won and t - self._centre_taken_t < _PEEK_SECONDS

    def add(self, track: Track) -> None:
        for earlier in self.cards:
            earlier.anchor = earlier.centre if earlier.corners else None
            earlier.followed |= track.is_believed
        track.opens_pile = not any(earlier.trust > _MAY_LIE_THERE for earlier in self.cards)
        self.cards.append(track)
        track.in_pile = True

    def note_play(self, track: Track, first: bool) -> None:
        """It draws the pile's usual place towards itself, and the `first` of a round sets that place."""
        self.plays = 1 if first else self.plays + 1
        self._centre_lies |= first
        self.played_t = max(self.played_t, track.landed_t)
        self.last_place = track.centre
        self.place += (track.centre - self.place) * max(_LEAST_PULL, 1 / self.plays)

    def sweep(self, t: float, taken: list[Track]) -> None:
        for track in taken:
            track.in_pile = False
        self.captured = [*self.captured, *taken][-len(DECK) :]
        self.cards = [track for track in self.cards if track.in_pile]
        self.swept_t = t
        if self._centre_lies:
            self._centre_lies = False
            self._centre_taken_t = t

    def put_back(self, cards: list[Track], t: float) -> None:
        self.cards = cards + self.cards
        self.captured = [track for track in self.captured if track not in cards]
        for track in cards:
            track.in_pile = True
            track.gone_t = None
            track.last_t = t

    def leaving(
        self, table: TableMap, tracks: Tracks, newcomer: Track | None = None, later: Iterable[Track] = ()
    ) -> Cues | None:
        """The cues that the pile, or what lay there before `newcomer`, was taken. None if nothing lay there.

        `later` cards may hide its place too.
        """
        before = newcomer.landed_t - JUST_BEFORE_SECONDS if newcomer else math.inf
        cards = [track for track in self.believed if len(track.cells) and track.landed_t < before]
        if table.is_travelling:
            # These are only slipping out of the picture.
            cards = [track for track in cards if table.depth(track.centre) > _EDGE_WIDTHS * tracks.width]
        if not cards:
            return None
        last_t = cards[-1].landed_t
        bare = table.bare_t > last_t
        # What the newcomer hides, and was not seen bare before, says nothing either way.
        # A card that shows again was only under a hand of the table's colour.
        telling = np.ones_like(bare)
        shows_again = table.on_cards.copy()
        for card in (newcomer, *later) if newcomer else ():
            shows_again[card.cells] = False
            telling[card.cells] = bare[card.cells]
        cleared = []
        faces = 0.0
        measured = showing_when_gone(cards)
        for track in measured:
            cells = track.cells[telling[track.cells]]
            was_bare = table.bare_t[cells] > max(last_t, track.last_t)
            seen_bare = np.count_nonzero(was_bare & ~shows_again[cells])
            cleared.append(int(seen_bare) / max(len(cells), _LEAST_TELLING_SHARE * len(track.cells)))
            faces += table.share(cells, FACE)
        gone = [track for track, share in zip(measured, cleared, strict=True) if share >= GONE]
        left = [track.visible and track not in gone for track in cards]
        return {
            "cleared": sum(cleared) / len(measured),
            "top_cleared": cleared[-1],
            "in_sight": sum(left) / len(cards),
            "top_in_sight": left[-1],
            "faces_left": faces / len(measured),
            "read_since": newcomer is not None and any(track.last_t >= newcomer.landed_t for track in cards),
            "seen_elsewhere": any(_is_elsewhere(card, tracks) for card in cards),
            "white_on_white": max(newcomer.looks_bare, cards[-1].looks_bare) if newcomer else 0,
            "never_let_go": len(cards) == 1 and cards[0].in_hand,
            "won": looks_won(cards),
        }
