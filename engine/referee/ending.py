"""Whether a round looks over, from the table alone. Plays may have been missed, so counting to 48 is not enough."""

from __future__ import annotations

from collections.abc import Sequence

from engine.cards import Card
from engine.evidence import LONG_LULL, SHORT_LULL, Arrival, Blind, BottomCard, HeapsGathered, Lull, StockGone, Sweep
from engine.referee.symptoms import is_card, is_sweep, pace, start_was_seen, sweeps_due
from engine.round_facts import Entered, Item, RoundFacts, arrival_of
from engine.rules import PLAYS_IN_ROUND, Rules
from engine.verdict import Topic

# The quickest round, with its shuffle and deals.
SHORTEST_ROUND_SECONDS = 60
_FEWEST_PLAYS = 8
# So many plays can go missing with no sign at all; more, if the pile left although nothing captured it.
_UNNOTICED, _UNNOTICED_BEFORE_LEFTOVERS = 3, 10
# A wait of this many plays' time may hide some, and those may have come this much quicker than usual.
_SUSPICIOUS_WAIT, _QUICKER = 2.5, 1.3
_DEALING_SECONDS = 5


def _after_last_play(items: Sequence[Item]) -> int:
    """The place after the last card that had not come before. Cards being counted or shuffled mostly have."""
    seen: set[Card | None] = set()
    after = 0
    for place, item in enumerate(items, 1):
        if isinstance(item, Arrival | Entered) and is_card(item):
            after = place if item.card is None or item.card not in seen or isinstance(item, Entered) else after
            seen.add(item.card)
    return after


def played_items(facts: RoundFacts) -> list[Item]:
    """The items without those that came once a person had closed the round, or in the long lull that followed it."""
    items = [item for item in facts.items if isinstance(item, Entered) or item.id not in facts.after_close]
    first = next((arrival_of(item) for item in items if is_card(item)), None)
    if first and first.turned:
        # The camera may only have made out after a moment that its first card was the one turned up.
        items = [item for item in items if not (isinstance(item, Blind) and item.late_start)]
    for place in range(_after_last_play(items), len(items)):
        if isinstance(lull := items[place], Lull) and lull.seconds >= LONG_LULL:
            return [*items[: place + 1], *(item for item in items[place:] if isinstance(item, HeapsGathered))]
    return items


def last_play(items: Sequence[Item]) -> int | None:
    """The id of the last card. Word on whether the round is over holds until another comes."""
    place = _after_last_play(items)
    return items[place - 1].id if place else None


def play_goes_on(facts: RoundFacts) -> bool:
    """Whether a person has said, since the last card, that the round is not over."""
    said = [claim for claim in facts.claims if claim.topic is Topic.OVER and not claim.denied]
    return any(claim.subject == last_play(played_items(facts)) for claim in said)


def heaps_were_gathered(items: Sequence[Item]) -> bool:
    """Whether the heaps have been gathered since the last play."""
    since = items[_after_last_play(items) :]
    return any(isinstance(item, HeapsGathered) and item.is_believed for item in since)


def all_plays_were_seen(rules: Rules, items: Sequence[Item]) -> bool:
    """Those of the last deal will do, if the stock was seen to go."""
    left, _ = _plays_to_come(rules, items)
    return left <= 0


def lull_seconds(items: Sequence[Item]) -> float:
    """For how long the table has been bare since the last play; 0 if it has not."""
    if not any(isinstance(item, Lull) for item in items):
        return 0
    return max((item.seconds for item in items[_after_last_play(items) :] if isinstance(item, Lull)), default=0)


def _plays_to_come(rules: Rules, items: Sequence[Item]) -> tuple[int, float]:
    """How many plays are left if none was missed, and how many may have been missed in blind spells and long waits."""
    left, hidden, seconds, last = PLAYS_IN_ROUND + 1, 0.0, pace(items), None
    if not start_was_seen(items):
        hidden = PLAYS_IN_ROUND
    for item, due in zip(items, sweeps_due(items), strict=True):
        if isinstance(item, StockGone) and item.is_believed:
            left, hidden, last = min(left, rules.plays_in_deal), 0, item.t
        elif isinstance(item, Blind):
            hidden += PLAYS_IN_ROUND if item.late_start else 1 + _QUICKER * item.hidden * item.seconds / seconds
            last = item.t
        elif (timed := item if isinstance(item, Sweep) else arrival_of(item)) and timed.is_believed:
            dealing = left < PLAYS_IN_ROUND and left % rules.plays_in_deal == 0
            wait = 0 if last is None else (timed.t - last - _DEALING_SECONDS * dealing) / seconds
            hidden, last = hidden + _QUICKER * (wait - 1) * (wait > _SUSPICIOUS_WAIT), timed.t
        left -= is_card(item) or (is_sweep(item) and due is False)
    return left, hidden


def _stock_remains(items: Sequence[Item]) -> bool:
    reports = [item for item in items if isinstance(item, BottomCard | StockGone | Blind)]
    return bool(reports) and all(isinstance(item, BottomCard) and item.is_believed for item in reports)


def between_deals(rules: Rules, items: Sequence[Item]) -> bool:
    """Whether the hands are empty, so that a pause is only to be expected."""
    left, _ = _plays_to_come(rules, items)
    return left > 0 and left % rules.plays_in_deal == 0


def may_hide_round(item: Item, other_seconds: float = 0) -> bool:
    """Whether it is a blind spell with time for a whole round, beside `other_seconds` of the rounds on either side."""
    return isinstance(item, Blind) and item.hidden > 0.5 and item.seconds >= SHORTEST_ROUND_SECONDS + other_seconds


def looks_over(rules: Rules, items: Sequence[Item]) -> bool:
    """True when play has stopped at a point where the round may have ended. The next card takes that back."""
    start = _after_last_play(items)
    since, bare = items[start:], lull_seconds(items)
    gathered = heaps_were_gathered(items)
    if not start:
        return any(may_hide_round(item) for item in items)
    if not (bare or gathered or any(isinstance(item, Blind) for item in since)):
        return False
    left, hidden = _plays_to_come(rules, items)
    if gathered and left <= (PLAYS_IN_ROUND - _FEWEST_PLAYS if bare else rules.plays_in_deal):
        return True
    if not bare:
        spells = (item for item in since if isinstance(item, Blind))
        return left <= hidden and any(spell.ongoing or spell.seconds >= SHORT_LULL for spell in spells)
    if bare >= LONG_LULL and left <= PLAYS_IN_ROUND // 2 and not between_deals(rules, items):
        return True
    if _stock_remains(items[:start]) and not any(isinstance(item, StockGone) for item in since) and bare < LONG_LULL:
        return left <= _UNNOTICED
    leftovers = any(is_sweep(item) and due is False for item, due in zip(since, sweeps_due(items)[start:], strict=True))
    return left - hidden <= (_UNNOTICED_BEFORE_LEFTOVERS if leftovers else _UNNOTICED)
