"""All that is known of the table, shared by the parts that report on it."""

from __future__ import annotations

from dataclasses import dataclass

from vision.events.blindness import Blindness
from vision.events.outbox import Outbox
from vision.events.pile import Pile
from vision.events.reaches import Reaches
from vision.events.table import TableMap
from vision.events.tracks import Tracks
from vision.events.weights import Weights

# A doubtful thing is still reported from this probability up, and a thing is taken as certain from this one.
WORTH_SAYING, CERTAIN = 0.15, 0.9


@dataclass(frozen=True)
class Scene:
    table: TableMap
    tracks: Tracks
    pile: Pile
    reaches: Reaches
    blindness: Blindness
    weights: Weights
    outbox: Outbox
