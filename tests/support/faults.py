"""A disk that cannot be written, and a referee with a bug."""

import sys

from engine.cards import Card
from engine.referee import judge

FATAL_CARD = Card.parse("KS")


def fail_writes(table, failing):
    table.store._mirror.database.connection.execute(f"PRAGMA query_only = {failing:d}")


def break_the_referee(monkeypatch):
    """It raises on any round that has the `FATAL_CARD`."""

    def judge_or_raise(rules, facts, *arguments, **named):
        if any(getattr(item, "card", None) == FATAL_CARD for item in facts.items):
            raise ZeroDivisionError("a bug in the referee")
        return judge(rules, facts, *arguments, **named)

    for name, module in list(sys.modules.items()):
        if name.startswith("engine.log.") and hasattr(module, "judge"):
            monkeypatch.setattr(module, "judge", judge_or_raise)
