"""Turn a round's facts into weights: for each item, how well each explanation accounts for it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from engine.cards import DECK, Card
from engine.evidence import Arrival, Sweep
from engine.heap import mask_of
from engine.play.moves import Way
from engine.referee import odds
from engine.referee.camera_state import Gap, gaps_before, is_struggle
from engine.referee.free_cards import FreeCards
from engine.referee.query import Ending, PlayItem, Query
from engine.referee.seats import learn_seating
from engine.round_facts import Entered, arrival_of
from engine.rules import PLAYS_IN_ROUND, Bluff, Slip, Taking

_MOST_ITEMS_BEFORE_START = 9
_FACE_UP: Mapping[Way, float] = {Bluff.NONE: 1}
# Until a person says what came of a face-down card. One that was turned over has been challenged.
_FACE_DOWN: Mapping[Way, float] = {Bluff.BELIEVED: 1, Bluff.TRUE: 0.3, Bluff.FALSE: 0.3, Bluff.NONE: 0.03}
_TURNED_OVER: Mapping[Way, float] = {Bluff.BELIEVED: 0.1, Bluff.TRUE: 1, Bluff.FALSE: 1, Bluff.NONE: 0.03}
_UNFINISHED = {Ending.PLAYING: 1, Ending.LULL: odds.UNFINISHED_IN_LONG_LULL, Ending.OVER: odds.UNFINISHED_WHEN_OVER}


@dataclass
class Clue:
    """`offers` weighs named cards, `any_card` each other card, and `nothing` the item being a false report.

    `before_round` and `after_round` weigh it being no part of play, in a history that has not begun or has ended.
    `ways` weighs how the card was laid. `player` and `taking` are people's word on who played it and who took the pile.
    With `hand_comes_again` the next card came from the same seat. Nobody plays twice running, so one hand misleads.
    """

    item: PlayItem | None
    gap: Gap
    seat_odds: tuple[float, ...]
    ways: Mapping[Way, float]
    player: int | None = None
    taking: Taking | None = None
    offers: dict[Card, float] = field(default_factory=dict)
    any_card: float = 0.0
    nothing: float = 1.0
    before_round: float = 0.0
    after_round: float = 0.0
    quick: bool = False
    hand_comes_again: bool = False
    free_later: FreeCards = field(default_factory=FreeCards)

    @property
    def likeliest_seat(self) -> int | None:
        best = max(self.seat_odds)
        return self.seat_odds.index(best) if best > 1 else None

    @property
    def captures(self) -> bool | None:
        overruled = Slip.LEFT in self.ways or Slip.TAKEN in self.ways
        return self.item.captures if isinstance(self.item, Entered) and not overruled else None


def _odds_against(trust: float) -> float:
    trust = min(max(trust, 0.01), odds.MOST_TRUST)
    return (1 - trust) / trust


def _card_chances(item: PlayItem) -> dict[Card, float]:
    if isinstance(item, Arrival):
        return {card: likelihood * min(item.trust, odds.MOST_TRUST) for card, likelihood in item.candidates}
    return {item.card: 1} if isinstance(item, Entered) and item.card else {}


def _latest_start(items: Sequence[PlayItem]) -> int:
    """Faces flash by on the backs of others as the cards are shuffled, so a round can seem to start several times."""
    opening = enumerate(items[:_MOST_ITEMS_BEFORE_START])
    return max((place for place, item in opening if isinstance(item, Arrival) and item.turned), default=0)


class Clues:
    """One clue for each item and a last one for the end of the facts, with what the search needs beside them."""

    def __init__(self, query: Query) -> None:
        self.query, self.rules, self.unfinished = query, query.rules, _UNFINISHED[query.ending]
        self.filmed = query.filmed
        self.last_stage = PLAYS_IN_ROUND + 1 - query.shortage.cards
        self._players = query.slips.players
        self._takings = query.slips.takings
        items, players = [item for item in query.items if not is_struggle(item)], query.rules.players
        arrivals = [arrival for item in items if (arrival := arrival_of(item))]
        self.seating = learn_seating(tuple(arrival.direction for arrival in arrivals if arrival.is_believed), players)
        # Each seat that the leader may have is searched; with no hints they are all alike.
        self.leader_seats = players if self.seating else 1
        self.entered = mask_of(item.card for item in items if isinstance(item, Entered) and item.card)
        free = list(accumulate(map(_card_chances, reversed(items)), FreeCards.without, initial=FreeCards()))
        self.unclaimed = free.pop()
        self.likely_unseen = self.unclaimed.likely()
        self.clues = list(map(self._clue, (*items, None), gaps_before(query, items)))
        for clue in self.clues[: _latest_start(items)]:
            if isinstance(clue.item, Arrival | Sweep):
                clue.before_round = odds.STRAY_BEFORE_ROUND / (len(DECK) if isinstance(clue.item, Arrival) else 1)
        for clue, later in zip(self.clues, reversed(free), strict=False):
            clue.free_later = later
        for clue, following in pairwise(self.clues):
            # The hand that gathers a pile says nothing more once people have said whose it is.
            if isinstance(following.item, Sweep) and (clue.taking or clue.player is not None):
                following.seat_odds = (1.0,) * players
        timed = [(clue, arrival) for clue in self.clues if (arrival := arrival_of(clue.item))]
        for (_, earlier), (clue, arrival) in pairwise(timed):
            clue.quick = arrival.t - earlier.t < odds.QUICK_SECONDS
        for clue, following in pairwise(clue for clue, arrival in timed if arrival.is_believed):
            clue.hand_comes_again = clue.likeliest_seat is not None and clue.likeliest_seat == following.likeliest_seat
        self.bottom, self.bottom_elsewhere = None, 1.0
        if (report := query.bottom) and report.card:
            wrong = 1 - report.trust * report.candidates[0][1]
            self.bottom, self.bottom_elsewhere = report.card, max(wrong, odds.WRONG_BOTTOM_CARD)

    def opens_deal(self, stage: int) -> bool:
        return stage > 1 and (stage - 1) % self.rules.plays_in_deal == 0

    def bottom_odds(self, stage: int) -> float:
        """How well it fits that the stock's bottom card is played at this stage: it is in the dealer's last hand."""
        last_deal = stage > PLAYS_IN_ROUND - self.rules.plays_in_deal
        # A short deck runs out before the dealer's last card, so anybody may get it.
        if last_deal and (stage % self.rules.players == 0 or self.query.shortage.cards):
            return 1
        # Not everyone deals the last card to the dealer.
        return self.bottom_elsewhere ** (0.5 if last_deal else 1)

    def slip_odds(self, clue: Clue, in_turn: int) -> float:
        """A history in which it was the named player's turn, or the named side's pile, needs no slip."""
        if not self.filmed:
            return 1
        player = in_turn if clue.player is None else clue.player
        wrong_side = clue.taking is not None and clue.taking.side != self.rules.side_of(player)
        return (1 if player == in_turn else odds.OUT_OF_TURN) * (odds.PILE_SLIP if wrong_side else 1)

    def _ways(self, item: PlayItem | None) -> Mapping[Way, float]:
        if item and item.id in self._takings:
            return {Slip.TAKEN if self._takings[item.id] else Slip.LEFT: 1}
        if said := [bluff for number, bluff in self.query.bluffs if item and number == item.id]:
            return {said[-1]: 1}
        if isinstance(item, Entered) and item.bluff and self.rules.bluff:
            return {item.bluff: 1}
        if (arrival := arrival_of(item)) and arrival.face_down and self.rules.bluff:
            return _TURNED_OVER if arrival.candidates else _FACE_DOWN
        return _FACE_UP

    def _clue(self, item: PlayItem | None, gap: Gap) -> Clue:
        hand = item if isinstance(item, Sweep) else arrival_of(item)
        direction = hand.direction if hand else None
        seat_odds = self.seating.odds(direction) if self.seating else (1.0,) * self.rules.players
        clue = Clue(item, gap, seat_odds, self._ways(item))
        if item:
            clue.player = self._players.get(item.id, item.player if isinstance(item, Entered) else None)
            clue.taking = self._takings.get(item.id)
        if item and item.id in self._players:
            clue.seat_odds = (1.0,) * self.rules.players
        if isinstance(item, Sweep):
            clue.nothing, clue.seat_odds = _odds_against(item.trust) / 2, self._capture_odds(clue.seat_odds)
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
        if Bluff.NONE in clue.ways and clue.player is None:
            clue.nothing = _odds_against(arrival.trust) / len(DECK)
            clue.after_round = odds.STRAY_CARD_AFTER_ROUND / len(DECK)
        else:
            clue.nothing = 0
        clue.any_card = (unexplained + odds.MISREAD * (1 - odds.MISREAD_SUIT_SHARE)) / len(DECK)
        for card, likelihood in arrival.candidates:
            if not self.entered >> card & 1:
                clue.offers[card] = likelihood
        for suit in range(4) if arrival.card else ():
            sibling = Card.of(arrival.candidates[0][0].rank, suit)
            if self.likely_unseen >> sibling & 1:
                clue.offers[sibling] = clue.offers.get(sibling, 0) + odds.MISREAD * odds.MISREAD_SUIT_SHARE / 3
