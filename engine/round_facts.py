"""Everything known about one round: what the camera saw and what people said. This is the referee's input."""

from __future__ import annotations

from dataclasses import dataclass

from engine.cards import Card
from engine.evidence import Arrival, Evidence, Sweep
from engine.verdict import Answer, Topic


@dataclass(frozen=True, kw_only=True)
class Entered:
    """A card that a person vouches for, None if they do not know which. The camera never overrides it.

    `captures` is given where the cards cannot tell; for a turned centre card it says that it was a jack. `player` is
    given for a card played out of turn. `seen` is the evidence that it corrects.
    """

    id: int
    card: Card | None
    captures: bool | None = None
    player: int | None = None
    seen: Arrival | None = None


Item = Evidence | Entered


def arrival_of(item: Item | None) -> Arrival | None:
    return item.seen if isinstance(item, Entered) else item if isinstance(item, Arrival) else None


@dataclass(frozen=True, kw_only=True)
class Claim:
    """A reply to a question: it is one of `answers`, or (`denied`) none of them. "Don't know" denies nothing."""

    topic: Topic
    subject: int | None = None
    answers: tuple[Answer, ...] = ()
    denied: bool = False

    def allows(self, answer: Answer) -> bool:
        return (answer in self.answers) != self.denied


@dataclass(frozen=True, kw_only=True)
class RoundFacts:
    """`nothing_after` holds items that no unseen play follows. `over` says that the next round has begun.

    `unsure` holds the other scores that a record left open, and is empty if it could be any.
    """

    items: tuple[Item, ...] = ()
    claims: tuple[Claim, ...] = ()
    nothing_after: tuple[int | None, ...] = ()
    over: bool = False
    unsure: tuple[Answer, ...] | None = None

    @property
    def hand_score(self) -> Answer | None:
        return next((c.answers[0] for c in self.claims if c.topic is Topic.SCORE and not c.denied), None)

    @property
    def last_pictured(self) -> int | None:
        return next((item.id for item in reversed(self.items) if isinstance(item, Arrival | Sweep)), None)

    @property
    def filmed(self) -> bool:
        return any(not isinstance(item, Entered) or item.seen for item in self.items)
