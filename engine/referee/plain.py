"""The verdict on a round that needs no search, because a person has named every card."""

from __future__ import annotations

from engine.cards import JACK, Card
from engine.heap import mask_of
from engine.round import Round
from engine.round_facts import Entered, RoundFacts
from engine.rules import PLAYS_IN_ROUND, Rules
from engine.verdict import Origin, Turn, Verdict


def _is_bare(item: Entered) -> bool:
    return item.captures is None and item.player is None and not item.seen and not item.bluff


def plain_verdict(rules: Rules, facts: RoundFacts, leader: int) -> Verdict | None:
    """What `judge` gives, but faster, for a whole legal round of entered cards and nothing else. None for any other."""
    named = [(item.id, item.card) for item in facts.items if isinstance(item, Entered) and item.card and _is_bare(item)]
    turned = len(named) - PLAYS_IN_ROUND
    if turned < 1 or len(named) < len(facts.items) or facts != RoundFacts(items=facts.items):
        return None
    cards = [card for _, card in named]
    if [card.rank == JACK for card in cards[:turned]] != [True] * (turned - 1) + [False]:
        return None
    played, used, turns = Round(rules, cards[:turned], leader), mask_of(cards), list[Turn]()
    for place, (number, card) in enumerate(named):
        player, capture = (None, None) if place < turned else (played.player, played.play(card))
        siblings = sorted((Card(card ^ flip) for flip in (3, 1, 2)), key=lambda other: used >> other & 1)
        turns.append(
            Turn(
                card=card,
                player=player,
                origin=Origin.ENTERED,
                item=number,
                after=turns[-1].item if turns else None,
                taker=capture.side if capture else None,
                pisti_points=capture.pisti_points if capture else 0,
                guess=card,
                suggestions=tuple(siblings),
            )
        )
    heaps = played.heaps
    return Verdict(leader=leader, turns=tuple(turns), heaps=heaps, points=tuple(h.points for h in heaps), complete=True)
