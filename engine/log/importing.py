"""Go on from a typed or exported record."""

from __future__ import annotations

from dataclasses import replace

from engine.log import entries as log
from engine.log.scorer import Scorer
from engine.record.reading import Record
from engine.round_facts import Entered


def scorer_for_record(record: Record) -> Scorer:
    """A game that goes on from a record, with every card entered."""
    scorer, changes = Scorer(record.game.setup), list[log.Change]()
    for number, (verdict, facts) in enumerate(zip(record.game.rounds, record.testimonies, strict=True)):
        round_id, after = scorer.new_id() if number else 0, None
        changes += [log.NewRound(id=round_id)] * (number > 0)
        if verdict.leader != (record.game.rounds[number - 1].leader + 1 if number else 0) % scorer.setup.rules.players:
            changes.append(log.Lead(round=round_id, player=verdict.leader))
        for item in facts.items:
            entered = replace(item, id=scorer.new_id())
            assert isinstance(entered, Entered)
            changes.append(log.Insert(round=round_id, after=after, entered=entered))
            after = entered.id
        changes += [log.Reply(round=round_id, claim=claim) for claim in facts.claims]
        if facts.unsure is not None:
            changes.append(log.Unsure(round=round_id, rivals=facts.unsure))
    if record.game.rounds and record.game.rounds[-1].by_hand:
        changes.append(log.NewRound(id=scorer.new_id()))
    scorer.ledger.append(log.Edit(id=scorer.new_id(), changes=tuple(changes), undoable=False))
    return scorer
