"""What the card makers of different countries print for the ace, the jack, the queen and the king."""

from __future__ import annotations

from typing import NamedTuple

from engine.cards import RANKS


class Lettering(NamedTuple):
    ace: str
    jack: str
    queen: str
    king: str

    @property
    def glyphs(self) -> tuple[str, ...]:
        """One for each rank, from the ace to the king."""
        return self.ace, *RANKS[1:10], self.jack, self.queen, self.king


ENGLISH = Lettering("A", "J", "Q", "K")
FRENCH = Lettering("1", "V", "D", "R")
GERMAN = Lettering("A", "B", "D", "K")
POLISH = Lettering("A", "W", "D", "K")
DUTCH = Lettering("A", "B", "V", "H")
# Т, В and К have the shapes of the Latin letters, and a shape is all that a camera sees.
RUSSIAN = Lettering("T", "B", "Д", "K")

# The reader's classes, in the order of its output.
GLYPHS = (*RANKS, "1", "T", "V", "B", "W", "D", "Д", "R", "H")
