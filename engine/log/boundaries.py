"""Where one round ends and the next begins, and which stretches of evidence are rounds at all."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from engine.cards import DECK, JACK
from engine.evidence import Arrival, Blind, Lull, Sweep
from engine.round_facts import Entered, Item, RoundFacts, arrival_of
from engine.verdict import Verdict

# Log odds that a card opens a new round, from what came just before it.
_AT_ANY_CARD = -11
_TABLE_CLEARED = 3
_ON_FACE_DOWN_CARDS = 5
_LONG_PAUSE, _LONG_PAUSE_SECONDS = 3, 8
_ROUND_FINISHED = 10
_NOT_PLAY_BEFORE = 6
_ENOUGH = 4

_REPEATED_CARD = 0.03
_NEARLY_A_ROUND = 36
_MISDEAL_SECONDS = 90


def _repeats(before: Sequence[Arrival], after: Sequence[Arrival]) -> float:
    """Log odds from the cards themselves: within a round they do not come twice."""
    seen = {arrival.card for arrival in before if arrival.card and arrival.trust > 0.8}
    fresh = {
        arrival.card for arrival in after if arrival.card and arrival.trust > 0.8 and arrival.candidates[0][1] > 0.8
    }
    if not seen:
        return 0
    share = len(seen) / len(DECK)
    repeated, new = math.log(share / _REPEATED_CARD), math.log(max(1 - share, 0.05) / (1 - _REPEATED_CARD))
    return sum(max(repeated, 0) if card in seen else new for card in fresh)


def _captures_seen(items: Sequence[Item]) -> tuple[int, int]:
    """How many cards should have taken the pile, and after how many of those it left."""
    due = swept = 0
    top, capturing = None, False
    for item in items:
        if isinstance(item, Arrival | Entered):
            capturing = bool(top and item.card and item.card.rank in (JACK, top.rank))
            due, top = due + capturing, None if capturing else item.card
        elif isinstance(item, Sweep):
            swept, top, capturing = swept + capturing, None, False
    return due, swept


def looks_like_play(items: Sequence[Item]) -> bool:
    due, swept = _captures_seen(items)
    return swept >= 1 and 2 * swept >= due


def next_round_start(facts: RoundFacts, is_finished: Callable[[Sequence[Item]], bool]) -> int | None:
    """The id of the arrival that opens another round within these items, once the evidence for it is enough."""
    items, by_hand = facts.items, facts.hand_score is not None
    places = [place for place, item in enumerate(items) if isinstance(item, Arrival | Entered)]
    best, best_odds = None, float(_ENOUGH)
    for count, place in enumerate(places):
        arrival = items[place]
        if not count or not isinstance(arrival, Arrival):
            continue
        before = [seen for item in items[:place] if (seen := arrival_of(item))]
        between = items[places[count - 1] : place]
        cleared = arrival.turned or any(isinstance(item, Sweep | Blind | Lull) for item in between)
        paused = not before or arrival.t - before[-1].t > _LONG_PAUSE_SECONDS
        if not (cleared or paused):
            continue
        odds = _AT_ANY_CARD + _TABLE_CLEARED * cleared + _ON_FACE_DOWN_CARDS * arrival.turned + _LONG_PAUSE * paused
        odds_now = odds + _repeats(before, [item for item in items[place:] if isinstance(item, Arrival)])
        if arrival.turned and paused and (by_hand or not looks_like_play(items[:place])):
            odds_now += _NOT_PLAY_BEFORE
        if count >= _NEARLY_A_ROUND and odds_now + _ROUND_FINISHED > best_odds and is_finished(items[:place]):
            odds_now += _ROUND_FINISHED
        if odds_now > best_odds:
            best, best_odds = arrival.id, odds_now
    return best


def start_was_seen(items: Sequence[Item]) -> bool:
    cards = [item for item in items if isinstance(item, Entered) or (isinstance(item, Arrival) and item.trust > 0.5)]
    return any(isinstance(item, Entered) or item.turned for item in cards[:2])


def is_round(facts: RoundFacts, verdict: Verdict, first: bool, next_start: float | None) -> bool:
    """False for a misdeal, and for cards being shown or counted. In doubt it is a round, and gets a question."""
    items = facts.items
    if facts.claims or any(isinstance(item, Entered) for item in items) or looks_like_play(items):
        return True
    times = [item.t for item in items if isinstance(item, Arrival)]
    started, blind = start_was_seen(items), any(isinstance(item, Blind) for item in items)
    if not times or (verdict.complete and not verdict.lost and (started or verdict.seats)):
        return bool(times)
    if not facts.over:
        return started or first
    unaccounted = next_start is not None and next_start - times[-1] > _MISDEAL_SECONDS
    return (started and (blind or (unaccounted and len(times) > 2))) or (first and not started and len(times) > 2)
