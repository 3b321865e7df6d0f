"""How firmly the pile is believed to be where it is, and what it takes to move it."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable

from engine.cards import Card
from engine.evidence import Arrival
from vision.tracker.glimpses import MOST_TRUST_IN_ONE_CORNER
from vision.tracker.pile import Pile
from vision.tracker.scout import Find
from vision.tracker.site import Site

QUIET_SECONDS = 3.5
_BETWEEN_ROUNDS_SECONDS = 15
_CARDS_TO_SETTLE = 3


class Tenure:
    """A place that is remembered from before a restart starts out `settled`."""

    def __init__(self, cards: Iterable[Card], settled: bool) -> None:
        self._recent = deque(cards, maxlen=45)
        self._cards_here, self._dealt_here = _CARDS_TO_SETTLE * settled, False
        self._former: Site | None = None

    @property
    def settled(self) -> bool:
        return self._cards_here >= _CARDS_TO_SETTLE

    @property
    def has_seen_a_card(self) -> bool:
        return self._cards_here > 0

    def note(self, arrival: Arrival) -> None:
        """Only a whole face shows a deal. The stock's bottom card also lies among backs, but half hidden."""
        self._dealt_here |= arrival.turned and arrival.trust > MOST_TRUST_IN_ONE_CORNER
        if arrival.card and (arrival.card not in self._recent or (arrival.turned and not self._cards_here)):
            self._recent.append(arrival.card)
            self._cards_here += 1

    def is_return(self, find: Find) -> bool:
        """Play goes on at the old place, so the move was a mistake: the stock's bottom card being dealt, say."""
        return not self.settled and self._former is not None and self._former.holds(find.site.centre)

    def was_mistaken(self, find: Find) -> bool:
        return self.is_return(find) or not (self.settled or self._dealt_here)

    def yields_to(self, find: Find, pile: Pile | None) -> bool:
        if not pile:
            return find.whole or find.on_backs or find.run > 1
        if pile.site.holds(find.site.centre) and 0.6 < find.site.width / pile.site.width < 1.6:
            return False
        quiet = find.t - pile.last_event_t
        if not find.whole or (find.card in self._recent and quiet < _BETWEEN_ROUNDS_SECONDS):
            return False
        opens_round = find.on_backs and (self.was_mistaken(find) or (pile.empty and quiet > _BETWEEN_ROUNDS_SECONDS))
        return opens_round or self.is_return(find) or (find.run > 1 and quiet > QUIET_SECONDS)

    def move(self, find: Find, old: Site | None) -> None:
        returning = self.is_return(find)
        self._former = old if self.settled else None if returning else self._former
        self._cards_here, self._dealt_here = _CARDS_TO_SETTLE * returning, False
