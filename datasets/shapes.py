"""Suit signs, rank strokes and hands drawn from geometry, so that the generators also work with no downloads."""

from __future__ import annotations

import math

import cv2
import numpy as np

from datasets.drawing import Array, Rng, pick, resized, trimmed

_SIZE = 200


def _polygon(mask: Array, points: Array) -> None:
    cv2.fillPoly(mask, [(points * _SIZE).astype(np.int32)], (255,), cv2.LINE_AA)


def _disc(mask: Array, x: float, y: float, radius: float) -> None:
    cv2.circle(mask, (int(x * _SIZE), int(y * _SIZE)), int(radius * _SIZE), (255,), -1, cv2.LINE_AA)


def _heart(rng: Rng, height: float) -> Array:
    mask = np.zeros((_SIZE, _SIZE), np.uint8)
    radius, along = rng.uniform(0.235, 0.26), np.linspace(0, 1, 20)
    _disc(mask, radius, radius, radius)
    half_width = 0.48 * (1 - along) ** rng.uniform(0.8, 1.25)
    edge = np.column_stack([0.5 - half_width, 1.35 * radius + along * (height - 1.35 * radius)])
    _polygon(mask, np.vstack([edge, [[0.5, radius]]]))
    return np.maximum(mask, mask[:, ::-1])


def _with_stem(rng: Rng, mask: Array) -> Array:
    along = np.linspace(0, 1, 12)
    half_width = 0.02 + rng.uniform(0.07, 0.18) * along ** rng.uniform(1.5, 4)
    _polygon(mask, np.vstack([np.column_stack([0.5 - half_width, 0.5 + along / 2]), [[0.5, 1], [0.5, 0.5]]]))
    return np.maximum(mask, mask[:, ::-1])


def suit_signs(rng: Rng) -> list[Array]:
    """A spade, a heart, a diamond and a club."""
    body = rng.uniform(0.78, 0.88)
    spade = np.roll(_heart(rng, body)[::-1], -int((1 - body) * _SIZE), axis=0)
    offset = np.abs(np.linspace(-1, 1, _SIZE)) ** rng.uniform(0.75, 1)
    diamond = (offset[:, None] + offset < 1).astype(np.uint8) * 255
    club, radius = np.zeros((_SIZE, _SIZE), np.uint8), rng.uniform(0.21, 0.25)
    _disc(club, 0.5, radius, radius)
    _disc(club, radius, rng.uniform(0.56, 0.62), radius)
    _disc(club, 0.5, 0.5, rng.uniform(0.07, 0.13))
    signs = _with_stem(rng, spade), _heart(rng, 1), diamond, _with_stem(rng, club)
    return [resized(trimmed(sign), 80, 80) for sign in signs]


def varied_signs(rng: Rng) -> list[Array]:
    """As `suit_signs`, with the spade anywhere from a plump leaf to a tall triangle on a long stem."""
    mask, along = np.zeros((_SIZE, _SIZE), np.uint8), np.linspace(0, 1, 20)
    radius, bottom = rng.uniform(0.15, 0.25), rng.uniform(0.72, 0.88)
    _disc(mask, radius, bottom - radius, radius)
    half_width = (0.5 - 0.18 * radius) * along ** rng.uniform(0.85, 1.45)
    edge = np.column_stack([0.5 - half_width, along * (bottom - 1.55 * radius)])
    _polygon(mask, np.vstack([edge, [[0.5, bottom - radius * rng.uniform(0.5, 1)]]]))
    return [resized(trimmed(_with_stem(rng, mask)), 80, 80), *suit_signs(rng)[1:]]


def _ring(rng: Rng, left: float, right: float, bottom: float) -> Array:
    turn, squareness = np.linspace(0, 2 * math.pi, 60), rng.uniform(0.45, 1)
    unit = np.column_stack([np.cos(turn), np.sin(turn)])
    unit = np.sign(unit) * np.abs(unit) ** squareness
    return np.asarray((unit + 1) / 2 * (right - left, bottom) + (left, 0))


def card_style_rank(rng: Rng, rank: str) -> Array:
    """A 10 or a Q as card makers draw them and fonts do not: a bare bar for the 1, a tail right across the Q."""
    if rank == "10":
        strokes = [np.array([[0, 0], [0, 1]]), _ring(rng, rng.uniform(0.24, 0.34), 0.72, 1)]
    else:
        start, along = pick(rng, (-0.1, -0.05, 0.1, 0.25)), np.linspace(0, 1, 14)
        tail_y = 0.68 + rng.uniform(0.2, 0.34) * (1 - np.cos(along * rng.uniform(2.5, 3.8))) / 2
        strokes = [_ring(rng, 0, 0.52, rng.uniform(0.88, 1)), np.column_stack([start + along * (0.66 - start), tail_y])]
    mask = np.zeros((_SIZE, _SIZE), np.uint8)
    lines = [(stroke * 130 + 35).astype(np.int32) for stroke in strokes]
    cv2.polylines(mask, lines, False, (255,), int(rng.integers(12, 25)), cv2.LINE_AA)
    return trimmed(mask)


def card_style_one(rng: Rng) -> Array:
    """The 1 of a French ace: a bar, with or without a flag and serifs."""
    half = rng.uniform(0.1, 0.2)
    top = pick(rng, ([[0, 0], [0, 0]], [[-half, 0], [half, 0]], [[-half, rng.uniform(0, 0.25)], [0, 0]]))
    foot = [[[-half, 1], [half, 1]]] if rng.random() < 0.6 else []
    mask = np.zeros((_SIZE, _SIZE), np.uint8)
    lines = [(np.array(stroke) * 130 + (100, 35)).astype(np.int32) for stroke in ([[0, 0], [0, 1]], top, *foot)]
    cv2.polylines(mask, lines, False, (255,), int(rng.integers(9, 16)), cv2.LINE_AA)
    cv2.polylines(mask, lines[:1], False, (255,), int(rng.integers(12, 26)), cv2.LINE_AA)
    return trimmed(mask)


def cyrillic_de() -> Array:
    """Д, which Pillow's own font lacks."""
    strokes = [[(50, 180), (50, 150), (150, 150), (150, 180)], [(62, 150), (78, 110), (82, 25), (135, 25), (135, 150)]]
    mask = np.zeros((_SIZE, _SIZE), np.uint8)
    return trimmed(cv2.polylines(mask, [np.array(stroke) for stroke in strokes], False, (255,), 14, cv2.LINE_AA))


def hand_shape(rng: Rng) -> Array:
    """A shaded hand as BGRA, with the wrist at the left edge and the fingers to the right."""
    outline, shade = np.zeros((200, 280), np.uint8), np.zeros((200, 280), np.float32)
    reach, spread = rng.uniform(0.35, 1), rng.uniform(0.02, 0.2)
    limbs = [((0, 100), (90, 100), 74), ((110, 100), (135, 100), 104), ((100, 70), (int(130 + 40 * reach), 18), 27)]
    for finger, length in enumerate((92, 102, 94, 72)):
        angle, root = (finger - 1.3) * spread, (160, 63 + 25 * finger)
        length = int(length * (1 if finger == 0 and rng.random() < 0.3 else reach))
        limbs.append((root, (int(root[0] + length * math.cos(angle)), int(root[1] + length * math.sin(angle))), 24))
    for start, end, width in limbs:
        limb = cv2.line(np.zeros_like(outline), start, end, (255,), width, cv2.LINE_AA)
        outline = np.maximum(outline, limb)
        shade = np.maximum(shade, np.minimum(cv2.distanceTransform(limb, cv2.DIST_L2, 3) / 14, 1))
    skin = (0.6 + 0.4 * cv2.blur(shade, (5, 5)))[..., None] * (135, 160, 205)
    return np.dstack([skin.astype(np.uint8), outline])
