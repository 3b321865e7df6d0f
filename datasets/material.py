"""What scenes are drawn from: rank glyphs, suit signs, court pictures, table textures and hands."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache, cached_property

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from datasets.card_art import CardArt
from datasets.drawing import Array, trimmed
from datasets.shapes import cyrillic_de, hand_shape, suit_signs
from engine.cards import RANKS
from engine.lettering import GLYPHS

# The one name of all the glyphs that are no letter of any script.
INVENTED = "invented"


@dataclass(frozen=True)
class Material:
    """`glyphs` holds, by name and in several fonts, the letters of other letterings and letters that no deck has."""

    rank_sets: list[list[Array]]
    sign_sets: list[list[Array]]
    letters: list[Array]
    hands: list[Array]
    glyphs: dict[str, list[Array]]
    decks: list[CardArt] = field(default_factory=list)
    textures: list[Array] = field(default_factory=list)

    @cached_property
    def strange(self) -> list[tuple[str, Array]]:
        """Each drawing of each glyph that is in no lettering, with its name."""
        return [(name, mask) for name, masks in self.glyphs.items() if name not in GLYPHS for mask in masks]


def glyph(font: ImageFont.FreeTypeFont | ImageFont.ImageFont, text: str) -> Array:
    canvas = Image.new("L", (240, 200))
    ImageDraw.Draw(canvas).text((30, 30), text, fill=255, font=font)
    return trimmed(np.array(canvas))


@cache
def builtin_material() -> Material:
    """Plain material that needs no download: Pillow's own font and drawn shapes. The tests use it."""
    rng, font = np.random.default_rng(0), ImageFont.load_default(80)
    return Material(
        rank_sets=[[glyph(font, rank) for rank in RANKS]],
        sign_sets=[suit_signs(rng) for _ in range(12)],
        letters=[glyph(font, letter) for letter in "ABCDEFGHJKLMNOPQRSTUVWXYZ0123456789aeghkmnrs"],
        hands=[hand_shape(rng) for _ in range(8)],
        glyphs={name: [glyph(font, name)] for name in "1TVBWDRHEMNPXY"} | {"Д": [cyrillic_de()]},
    )
