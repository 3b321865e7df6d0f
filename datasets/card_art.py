"""Cut rank glyphs, suit signs and court pictures out of an Aisleriot card sheet (13 columns, 5 rows)."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from datasets.drawing import Array, resized, trimmed
from engine.cards import DECK, JACK, Card

_ROW_OF_SUIT = (3, 2, 1, 0)
_DIAMONDS = 2


@dataclass(frozen=True)
class CardArt:
    ranks: list[Array]
    signs: list[Array]
    courts: dict[Card, Array]


def _cell(sheet: Array, card: Card) -> Array:
    """One card with its drawn outline painted out."""
    height, width = sheet.shape[0] / 5, sheet.shape[1] / 13
    top, left = round(_ROW_OF_SUIT[card.suit] * height), round(card.rank * width)
    cell = sheet[top : top + int(height), left : left + int(width)].copy()
    edge = int(width * 0.017)
    cell[:edge] = cell[-edge:] = cell[:, :edge] = cell[:, -edge:] = 255
    return cell


def _blobs(ink: Array) -> tuple[Array, list[tuple[int, list[int]]]]:
    _, labels, stats, _ = cv2.connectedComponentsWithStats((ink > 110).astype(np.uint8))
    return labels, [(label, row[:4].tolist()) for label, row in enumerate(stats) if label and row[4] > 60]


def _rank_glyph(cell: Array) -> Array:
    """Taken from a diamond, whose red ink tells the glyph from black outlines."""
    height, width = cell.shape[:2]
    red = cv2.convertScaleAbs(cv2.subtract(cell[..., 2], cell[..., 1]), alpha=1.6)
    labels, blobs = _blobs(red)
    corner = [label for label, (x, y, w, h) in blobs if x + w / 2 < width * 0.2 and y + h / 2 < height * 0.125]
    return trimmed(red * np.isin(labels, corner))


def _suit_sign(two: Array) -> Array:
    ink = cv2.convertScaleAbs(255 - two[10 : two.shape[0] // 2, two.shape[1] // 4 : -two.shape[1] // 4, 1], alpha=1.35)
    _, blobs = _blobs(ink)
    x, y, width, height = max((box for _, box in blobs), key=lambda box: min(box[2:]))
    return resized(ink[y : y + height, x : x + width], 80, 80)


def _court(cell: Array) -> Array:
    """The picture between the index columns."""
    height, width = cell.shape[:2]
    return resized(cell[int(height * 0.04) : int(height * 0.96), int(width * 0.165) : int(width * 0.835)], 150, 250)


def cut_sheet(sheet: Array) -> CardArt:
    return CardArt(
        ranks=[_rank_glyph(_cell(sheet, Card.of(rank, _DIAMONDS))) for rank in range(13)],
        signs=[_suit_sign(_cell(sheet, Card.of(1, suit))) for suit in range(4)],
        courts={card: _court(_cell(sheet, card)) for card in DECK if card.rank >= JACK},
    )
