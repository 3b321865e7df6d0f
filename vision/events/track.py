"""One card's stay at one place on the table: its corners, its name pooled over looks, and how it lay."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

import numpy as np

from engine.cards import DECK, Card
from engine.evidence import Arrival
from vision.events.ramp import Ramp
from vision.events.table import Cells, TableMap, share
from vision.events.weights import EVEN_ODDS, LEAST_LIKELY
from vision.observation import Index

# The share of its cells that must be bare for a card to have gone.
GONE = 0.7
# How long it must lie clear of hands to be free, or in sight to have been put down.
FREE_SECONDS = 0.25
PUT_DOWN_SECONDS = 0.5
# Two cards that land within this time came together.
TOGETHER_SECONDS = 0.4
# What happens nearer than this to a landing or a sweep is part of it.
JUST_BEFORE_SECONDS = 0.2
# A sweep so soon after a card was made by the hand that laid it.
SLAP_SECONDS = 1.3
BURIED_SECONDS = 2
SURE = 0.9
VERY_SURE = 0.95
_NAMED = 0.99
_FREEDOM_SECONDS = Ramp(0, FREE_SECONDS)
_UNLISTED = 2e-4
_VIEWS_KEPT = 10
_CANDIDATES_KEPT = 4
_LEAST_WEIGHT = 1e-6
_WORTH_OF_MORE_LOOKS = 0.3
# A name that one view gave so clearly stays this likely, since the corner that outvotes it may be the one misread.
_CLEAR = 0.85
_OUTVOTED = 0.004


@dataclass(frozen=True, kw_only=True)
class Birth:
    """How a card came to its place at the time `t`. The numbers are cues."""

    t: float | None = None
    nothing_came: float = 0
    undisturbed: float = 0
    off_the_pile: float = 0
    new_place: float = 0
    off_centre: float = 0
    at_the_edge: float = 0
    on_backs: float = 0
    under_a_hand: float = 0
    came_into_view: float = 0
    read_late: bool = False
    unwatched: bool = False
    crowded: bool = False

    @property
    def remoteness(self) -> float:
        """How far from the pile it came to rest."""
        return self.off_the_pile + self.new_place + self.off_centre


@dataclass(eq=False)
class Track:
    """`landed_t` is when it came to its present place, and `cells` are those in which its face showed."""

    first_t: float
    likelihoods: dict[int, float]
    card: int
    landed_t: float = 0
    last_t: float = -math.inf
    centre: complex = 0
    anchor: complex | None = None
    corners: list[Index] = field(default_factory=list)
    corner_cells: list[int] = field(default_factory=list)
    now: list[Index] = field(default_factory=list)
    read_last: list[Index] = field(default_factory=list)
    views: list[Index] = field(default_factory=list)
    clear_names: set[int] = field(default_factory=set)
    cells: Cells = field(default_factory=lambda: np.zeros(0, int))
    surround: Cells = field(default_factory=lambda: np.zeros(0, int))
    looks: int = 0
    moves: int = 0
    moved_t: float = -math.inf
    twitches: int = 0
    sureness: float = 0
    # The share of it that passes for the bare table, as white paper does on a white cloth.
    looks_bare: float = 0
    # The cloth under it passes for a card, so its place will not look bare when it has left.
    on_false_face: bool = False
    # Both ends have shown at once; it was read twice in one place; a look at its place no longer finds it.
    whole: bool = False
    whole_t: float = -math.inf
    clear_t: float = -math.inf
    stayed: bool = False
    vanished: bool = False
    visible: bool = True
    rested_seconds: float = 0
    free_seconds: float = 0
    gone_t: float | None = None
    # Filled in by whoever follows the play.
    birth: Birth = field(default_factory=Birth)
    direction: float | None = None
    trust: float = 0
    missed_t: float = math.inf
    bared: float = 0
    least_enlargement: float = math.inf
    # The corners that it hid when it came, and when one of them showed again.
    hides: list[Index] | None = None
    uncovered_t: float = -math.inf
    followed: bool = False
    laid_again: bool = False
    lifted_t: float = -math.inf
    left_t: float = -math.inf
    in_pile: bool = False
    opens_pile: bool = False
    counted: bool = False
    said: Arrival | None = None

    @classmethod
    def remembered(cls, card: int) -> Track:
        """A card of the pile from before a restart, whose place is not known."""
        return cls(
            first_t=-math.inf,
            likelihoods={card: 1},
            card=card,
            landed_t=-math.inf,
            sureness=1,
            whole=True,
            visible=False,
            trust=1,
            in_pile=True,
            counted=True,
        )

    @property
    def is_believed(self) -> bool:
        """Whether it is more likely a play than not."""
        return self.trust > EVEN_ODDS

    @property
    def is_doubted(self) -> bool:
        return self.trust < EVEN_ODDS

    @property
    def is_born(self) -> bool:
        return self.birth.t is not None

    @property
    def freedom(self) -> float:
        """From 0 while a hand is on it, to 1 once it lies free."""
        return _FREEDOM_SECONDS.at(self.free_seconds)

    @property
    def candidates(self) -> tuple[tuple[Card, float], ...]:
        best = sorted(self.likelihoods.items(), key=lambda entry: -entry[1])[:_CANDIDATES_KEPT]
        return tuple((Card(card), round(likelihood, 4)) for card, likelihood in best if likelihood > LEAST_LIKELY)

    @property
    def in_hand(self) -> bool:
        """Whether it opened a pile and has yet to be let go of, as a card is while it is turned up."""
        return self.opens_pile and self.rested_seconds < PUT_DOWN_SECONDS and not self.free_seconds

    @property
    def was_lifted(self) -> bool:
        """Whether what lay under it has shown since it was last read."""
        return max(self.lifted_t, self.uncovered_t) > self.last_t

    def is_buried(self, t: float) -> bool:
        """Whether it is in the pile, and has been out of sight for longer than a hand would hide it."""
        return self.in_pile and bool(self.corners) and not self.visible and t - self.last_t > BURIED_SECONDS

    def distance_to(self, other: Track) -> float:
        """In cells."""
        return abs(other.centre - self.centre)

    def likeness(self, other: Track) -> float:
        """The probability that the two have the same name."""
        return sum(likelihood * other.likelihoods.get(card, 0) for card, likelihood in self.likelihoods.items())

    def cleared(self, table: TableMap, since: float) -> float:
        """The share of its cells that have been bare since then and since it was read, and show no card again."""
        return share((table.bare_t[self.cells] > max(since, self.last_t)) & ~table.on_cards[self.cells])

    def pool(self) -> None:
        named = self.sureness > _NAMED and self.whole
        # A half-covered corner is misread again and again, and would in time outvote the few clear views.
        fresh = [view for view in self.now if view not in self.views and not (named and view.card != self.card)]
        if not fresh:
            return
        self.views = sorted([*self.views, *fresh], key=lambda view: -view.confidence)[:_VIEWS_KEPT]
        weights = [view.confidence**2 + _LEAST_WEIGHT for view in self.views]
        # Views of a card that lies still repeat the same mistake, so they count for little more than one.
        ends_seen = 2 if self.whole else 1
        worth = (ends_seen + (_WORTH_OF_MORE_LOOKS if self.looks > 1 else 0)) / sum(weights)
        gains: dict[int, float] = {}
        for view, weight in zip(self.views, weights, strict=True):
            for card, likelihood in view.candidates:
                gains[card] = gains.get(card, 0) + worth * weight * math.log(1 + likelihood / _UNLISTED)
        total = sum(map(math.exp, gains.values())) + len(DECK) - len(gains)
        self.likelihoods = {card: math.exp(gain) / total for card, gain in gains.items()}
        self.clear_names.update(view.card for view in fresh if view.confidence > _CLEAR)
        self.likelihoods |= {card: _OUTVOTED for card in self.clear_names if self.likelihoods.get(card, 0) < _OUTVOTED}
        self.card = max(gains, key=gains.__getitem__)
        self.sureness = max(view.presence * dict(view.candidates).get(self.card, 0) for view in self.views)
