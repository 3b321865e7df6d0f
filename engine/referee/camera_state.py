"""Whether the camera was following, struggling or blind, and so what it may have missed before each report.

The state persists. One pile that was not seen to leave makes it likelier that the next was missed too.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from engine.evidence import Arrival, Blind, Sweep
from engine.referee import odds
from engine.referee.query import Ending, PlayItem, Query
from engine.referee.symptoms import QUICKEST_PLAY_SECONDS, is_card, is_sweep, pace, start_was_seen, sweeps_due
from engine.round_facts import Entered, arrival_of

# How much likelier each thing is while the camera struggles. A misread card also looks like a missed sweep.
_SWEEP_MISSING, _SWEEP_SEEN, _SWEEP_UNEXPLAINED, _CARD_UNREAD = 12.0, 0.3, 1.5, 2.0
# A spell in which it saw more than this share of the plays is a struggle, and not a gap.
_BLIND_FROM = 0.9
# With more unseen than this the round is lost anyway, and searching on would only be slow.
_LONGEST_RUN = odds.MOST_UNSEEN + 1
_PAUSE_IN_PLAYS = 2.5
_RUN_IN_PLAY = 2


class Gap(NamedTuple):
    """The time before an item. `missed` has the odds of a first, second and so on unseen play in it.

    `unswept` weighs a card that follows a capture whose sweep was not seen. `struggling` is a probability.
    """

    missed: tuple[float, ...] = ()
    unswept: float = 1.0
    struggling: float = 0.0


def is_struggle(item: PlayItem) -> bool:
    return isinstance(item, Blind) and item.hidden < _BLIND_FROM


def _symptom(item: PlayItem, sweep_due: bool | None) -> float:
    if is_sweep(item):
        return 1 if sweep_due is None else _SWEEP_SEEN if sweep_due else _SWEEP_UNEXPLAINED
    if isinstance(item, Arrival) and is_card(item):
        return _SWEEP_MISSING if sweep_due else 1 if item.card or item.face_down else _CARD_UNREAD
    return 1


def chances_of_struggling(items: Sequence[PlayItem]) -> list[float]:
    """For the time before each item and after the last, from the symptoms on both sides of it."""
    symptoms = [*map(_symptom, items, sweeps_due(items)), 1.0]
    starts, stays = odds.STARTS_STRUGGLING, 1 - odds.STOPS_STRUGGLING
    forward, ratio = [], starts / odds.STOPS_STRUGGLING
    for symptom in symptoms:
        ratio = symptom * (starts + ratio * stays) / (1 - starts + ratio * (1 - stays))
        forward.append(ratio)
    chances, ahead = [], 1.0
    for symptom, behind in zip(reversed(symptoms), reversed(forward), strict=True):
        chances.append(behind * ahead / (1 + behind * ahead))
        ahead = (1 - stays + stays * symptom * ahead) / (1 - starts + starts * symptom * ahead)
    return chances[::-1]


def _time(item: PlayItem | None) -> float | None:
    timed = item if isinstance(item, Sweep | Blind) else arrival_of(item)
    return timed.t if timed else None


def _blind_gap(blind: Blind) -> Gap:
    most = _LONGEST_RUN if blind.late_start else 1 + math.ceil(blind.seconds / QUICKEST_PLAY_SECONDS)
    return Gap((odds.MISSED_WHILE_BLIND,) * min(most, _LONGEST_RUN), struggling=1)


def _run(first: float, room: float) -> tuple[float, ...]:
    """The odds of each miss in a row, in a gap that had time for `room` plays."""
    if room < _PAUSE_IN_PLAYS:
        return first, *(max(first, again) for again in odds.MISSED_AGAIN)
    longest = min(max(math.ceil(min(room, _LONGEST_RUN) * 1.3), len(odds.MISSED_AGAIN) + 1), _LONGEST_RUN)
    return first, *(odds.MISSED_AGAIN_IN_PAUSE,) * (longest - 1)


def gaps_before(query: Query, items: Sequence[PlayItem]) -> list[Gap]:
    """One for each of `items`, which are the query's without its struggles, and a last one for the time since."""
    struggles = [item for item in query.items if isinstance(item, Blind) and is_struggle(item)]
    seconds, gaps, ended = pace(items), [], query.ending is not Ending.PLAYING
    for before, item, struggling in zip((None, *items), (*items, None), chances_of_struggling(items), strict=True):
        since, until = _time(before), _time(item)
        first = odds.MISSED_PLAY + struggling * (odds.MISSED_PLAY_STRUGGLING - odds.MISSED_PLAY)
        for spell in struggles:
            if (since is None or since < spell.t) and (until is None or until > spell.t - spell.seconds):
                struggling, first = 1, max(first, spell.hidden * odds.MISSED_WHILE_BLIND)
        unswept = odds.MISSED_SWEEP + struggling * (odds.MISSED_SWEEP_STRUGGLING - odds.MISSED_SWEEP)
        if isinstance(before, Entered | Blind) or isinstance(item, Blind):
            unswept = 1
        if (item is None and not (ended and query.filmed)) or (isinstance(item, Entered) and not item.seen):
            gaps.append(Gap())
        elif (before.id if before else None) in query.nothing_after:
            gaps.append(Gap(unswept=unswept))
        elif isinstance(item, Blind):
            gaps.append(_blind_gap(item))
        elif before is None and ended and not start_was_seen(items):
            gaps.append(Gap(_run(odds.MISSED_START, math.inf), max(unswept, odds.MISSED_SWEEP_STRUGGLING), struggling))
        else:
            room = math.inf if item is None else 0 if since is None or until is None else (until - since) / seconds
            # During play, a run that left no pause is too unlikely to show, and looking for it is slow.
            run = _run(first, room) if ended or room >= _PAUSE_IN_PLAYS else _run(first, room)[:_RUN_IN_PLAY]
            gaps.append(Gap(run, unswept, struggling))
    return gaps
