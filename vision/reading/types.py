"""What any model's view of a picture comes down to."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from engine.cards import Card
from models.inputs import STRANGE
from vision.geometry import Array, Box, Point


class ModelError(Exception):
    """A model file that cannot be used; the message says why."""


class Shapes(NamedTuple):
    """`glyphs` and `suits` are probabilities, if it is an index at all, which has the probability `presence`."""

    presence: float
    glyphs: Array
    suits: Array
    features: Array


@dataclass(eq=False)
class Reading:
    """One corner index. `down` runs from its rank to where a sign below it would be, and its length is the `size`.

    `presence` is the probability that it is an index at all, and `likelihoods` that of each of the 52 cards if so.
    A model that only gives boxes knows the size but not the direction, and its readings are not `oriented`.
    """

    centre: Point
    down: Point
    presence: float
    likelihoods: Array
    oriented: bool = True
    # The pixels that were read, and where, so that an index that has not changed is not read again.
    crop: tuple[Array, Array] | None = None
    # What the network saw, before the deck's lettering made a card of it.
    shapes: Shapes | None = None
    card: Card = field(init=False)
    confidence: float = field(init=False)

    def __post_init__(self) -> None:
        self.card = Card(self.likelihoods.argmax())
        self.confidence = self.presence * float(self.likelihoods[self.card])

    @property
    def size(self) -> float:
        return abs(self.down)

    @property
    def clarity(self) -> float:
        """How good a view it is. A clear view of a strange glyph is no less clear for naming no card."""
        return max(self.confidence, self.presence * float(self.shapes.glyphs[STRANGE]) if self.shapes else 0)

    @property
    def box(self) -> Box:
        return Box.around(self.centre, self.size * 1.1)

    def same_place(self, other: Reading, slack: float = 0.4) -> bool:
        reach = slack * max(self.size, other.size)
        return abs(self.centre - other.centre) < reach and abs(self.down - other.down) < max(reach, 0.4 * self.size)

    def faces(self, other: Reading) -> bool:
        """Whether the two lie as the diagonally opposite corners of one card would."""
        across = (other.centre - self.centre) / ((self.down - other.down) / 2 or 1)
        if not self.oriented:
            return 3 < abs(other.centre - self.centre) / self.size < 15
        opposed = abs(self.down + other.down) < 0.5 * max(self.size, other.size)
        return opposed and 2.5 < across.real < 14 and 0.15 < abs(across.imag) / across.real < 1.6


@dataclass(frozen=True, eq=False)
class Look:
    """`surfaces` is the share of each `Surface` in a grid of cells over `box`: (kinds, rows, columns)."""

    box: Box
    readings: list[Reading]
    surfaces: Array


class CardReader(Protocol):
    def look(self, picture: Array, box: Box, scale: float, previous: Look | None = None) -> Look:
        """Read `box`, resized by `scale`. The best scale makes an index about `BEST_SIZE` pixels."""

    def apart(self) -> CardReader:
        """A reader that knows as much of the deck as this one, and whose looks leave this one as it is."""

    def reconsidered(self, reading: Reading) -> Reading:
        """An earlier reading, in the light of all the cards seen by now."""

    def with_faces(self, picture: Array, readings: list[Reading]) -> list[Reading]:
        """The readings, in the light of the pip or the portrait in the middle of their cards."""


BEST_SIZE = 11.5
