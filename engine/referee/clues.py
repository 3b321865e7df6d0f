"""Turn a round's facts into weights: for each item, how well each explanation accounts for it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from engine.cards import DECK, Card
from engine.evidence import Arrival, Blind, Lull, Sweep
from engine.heap import mask_of
from engine.referee import odds
from engine.referee.seats import learn_seating
from engine.referee.supply import Supply
from engine.round_facts import Entered, Item, RoundFacts, arrival_of
from engine.rules import HAND_SIZE, PLAYS_IN_ROUND, Rules

# A round's `stage` is 0 while the centre is being turned, and then 1 plus the number of plays.
LAST_STAGE = PLAYS_IN_ROUND + 1
_QUICKEST_PLAY_SECONDS = 0.7
_MOST_ITEMS_BEFORE_START = 9


@dataclass
class Gap:
    """The time before an item, in which plays and sweeps may have gone unseen."""

    most_missed: int = 0
    missed: float = odds.MISSED_PLAY
    missed_capturing: float = odds.MISSED_CAPTURING_PLAY
    unswept: float = 1.0


@dataclass
class Clue:
    """`offers` weighs named cards, `any_card` each other card, and `nothing` the item being a false report.

    `before_round` and `after_round` weigh it being no part of play, in a reading that has not begun or has ended.
    """

    item: Item | None
    gap: Gap
    seat_odds: tuple[float, ...]
    offers: dict[Card, float] = field(default_factory=dict)
    any_card: float = 0.0
    nothing: float = 1.0
    before_round: float = 0.0
    after_round: float = 0.0
    quick: bool = False
    # The cards that the items after it leave free.
    later: Supply = field(default_factory=Supply)

    @property
    def captures(self) -> bool | None:
        return self.item.captures if isinstance(self.item, Entered) else None


def _doubt(trust: float) -> float:
    trust = min(max(trust, 0.01), odds.MOST_TRUST)
    return (1 - trust) / trust


def _claims(item: Item) -> dict[Card, float]:
    if isinstance(item, Arrival):
        return {card: likelihood * min(item.trust, odds.MOST_TRUST) for card, likelihood in item.candidates}
    return {item.card: 1} if isinstance(item, Entered) and item.card else {}


def _latest_start(items: Sequence[Item]) -> int:
    """Faces flash by on the backs of others as the cards are shuffled, so a round can seem to start several times."""
    opening = enumerate(items[:_MOST_ITEMS_BEFORE_START])
    return max((place for place, item in opening if isinstance(item, Arrival) and item.turned), default=0)


def _gap(before: Item | None, item: Item | None, facts: RoundFacts) -> Gap:
    if item is None and not (facts.over and facts.filmed):
        return Gap()
    if isinstance(item, Entered) and not item.seen:
        return Gap()
    unswept = 1 if isinstance(before, Entered | Blind) or isinstance(item, Blind) else odds.MISSED_SWEEP
    if (before.id if before else None) in facts.nothing_after:
        return Gap(unswept=unswept)
    if isinstance(item, Blind):
        # With more unseen than this the round is lost anyway, and searching on would only be slow.
        most = min(odds.MOST_UNSEEN + 1, 1 + math.ceil(item.seconds / _QUICKEST_PLAY_SECONDS))
        return Gap(most, odds.MISSED_WHILE_BLIND, odds.MISSED_WHILE_BLIND)
    return Gap(odds.MOST_MISSED_IN_A_ROW, unswept=unswept)


class Clues:
    """One clue for each item and a last one for the end of the facts, with what the search needs beside them."""

    def __init__(self, rules: Rules, facts: RoundFacts) -> None:
        self.rules, items = rules, facts.items
        arrivals = [arrival for item in items if (arrival := arrival_of(item))]
        self.seating = learn_seating([arrival.direction for arrival in arrivals if arrival.trust > 0.5], rules.players)
        # Each seat that the leader may have is searched; with no hints they are all alike.
        self.leader_seats = rules.players if self.seating else 1
        self.entered = mask_of(item.card for item in items if isinstance(item, Entered) and item.card)
        supplies = list(accumulate(map(_claims, reversed(items)), Supply.without, initial=Supply()))
        self.unclaimed = supplies.pop()
        self.likely_unseen = mask_of(card for card in DECK if self.unclaimed.share(card) > 0.1)
        self.clues = [
            self._clue(item, _gap(before, item, facts))
            for before, item in zip((None, *items), (*items, None), strict=True)
        ]
        for clue in self.clues[: _latest_start(items)]:
            if isinstance(clue.item, Arrival | Sweep):
                clue.before_round = odds.STRAY_BEFORE_ROUND / (len(DECK) if isinstance(clue.item, Arrival) else 1)
        for clue, later in zip(self.clues, reversed(supplies), strict=False):
            clue.later = later
        timed = [(clue, arrival) for clue in self.clues if (arrival := arrival_of(clue.item))]
        for (_, earlier), (clue, arrival) in zip(timed, timed[1:], strict=False):  # noqa: RUF007
            clue.quick = arrival.t - earlier.t < odds.QUICK_SECONDS
        lull = bool(items) and isinstance(items[-1], Lull)
        self.unfinished = odds.UNFINISHED_WHEN_OVER if facts.over else odds.UNFINISHED_IN_LULL if lull else 1.0

    def opens_deal(self, stage: int) -> bool:
        return stage > 1 and (stage - 1) % (HAND_SIZE * self.rules.players) == 0

    def _clue(self, item: Item | None, gap: Gap) -> Clue:
        hand = item if isinstance(item, Sweep) else arrival_of(item)
        direction = hand.direction if hand else None
        clue = Clue(item, gap, self.seating.odds(direction) if self.seating else (1.0,) * self.rules.players)
        if isinstance(item, Sweep):
            clue.nothing, clue.seat_odds = _doubt(item.trust) / 2, self._capture_odds(clue.seat_odds)
        elif isinstance(item, Entered):
            clue.nothing, clue.any_card = 0, float(item.card is None)
            clue.offers = {item.card: 1} if item.card else {}
        elif isinstance(item, Arrival):
            self._weigh_arrival(clue, item)
        return clue

    def _capture_odds(self, hand: tuple[float, ...]) -> tuple[float, ...]:
        """For each seat, that it made the capture, from the odds that it gathered the pile."""
        own, partner = 1 - odds.GATHERED_BY_PARTNER - odds.GATHERED_BY_ANYONE, hand[self.rules.sides :] + hand
        return tuple(
            own * fit + odds.GATHERED_BY_PARTNER * partner[seat] + odds.GATHERED_BY_ANYONE
            for seat, fit in enumerate(hand)
        )

    def _weigh_arrival(self, clue: Clue, arrival: Arrival) -> None:
        unexplained = max(0, 1 - sum(likelihood for _, likelihood in arrival.candidates))
        clue.nothing = _doubt(arrival.trust) / len(DECK)
        clue.after_round = odds.STRAY_CARD_AFTER_ROUND / len(DECK)
        clue.any_card = (unexplained + odds.MISREAD * (1 - odds.MISREAD_SUIT_SHARE)) / len(DECK)
        for card, likelihood in arrival.candidates:
            if not self.entered >> card & 1:
                clue.offers[card] = likelihood
        for suit in range(4) if arrival.card else ():
            sibling = Card.of(arrival.candidates[0][0].rank, suit)
            if self.likely_unseen >> sibling & 1:
                clue.offers[sibling] = clue.offers.get(sibling, 0) + odds.MISREAD * odds.MISREAD_SUIT_SHARE / 3
