"""Tables and cloths, and the things that lie or move on them which are not cards."""

from __future__ import annotations

import cv2
import numpy as np

from datasets.drawing import Array, Colour, Rng, Sprite, any_colour, clouds, filled, log_uniform, pick, resized, stamp
from datasets.material import Material

ARM_LENGTH = 900
HAND_LENGTH = 280


def repeating_pattern(
    rng: Rng, width: int, height: int, ground: Colour, ink: Colour | None = None, tile: int | None = None
) -> Array:
    """Mirrored doodles, as on a cloth, a carpet or the back of a card."""
    tile = tile or int(log_uniform(rng, 12, 110))
    picture = filled(tile, tile, ground)
    for _ in range(int(rng.integers(2, 5 if ink else 12))):
        colour = ink or pick(rng, (any_colour(rng), any_colour(rng), (40, 30, 200), (25, 25, 25), (240, 240, 240)))
        x, y, x2, y2 = rng.integers(0, tile, 4).tolist()
        if rng.random() < 0.5:
            cv2.line(picture, (x, y), (x2, y2), colour, 1 if ink else int(rng.integers(1, 6)), cv2.LINE_AA)
        else:
            cv2.ellipse(picture, (x, y), (x2 // 3, y2 // 3), x, 0, 360, colour, 1 if ink else -1, cv2.LINE_AA)
    return cv2.copyMakeBorder(picture, 0, max(0, height - tile), 0, max(0, width - tile), cv2.BORDER_REFLECT)[
        :height, :width
    ]


def print_text(rng: Rng, material: Material, picture: Array, ink: Colour, size: float) -> None:
    y = size
    while y < min(picture.shape[0], 7 * size):
        x = size * rng.uniform(0.5, 2)
        while x < min(picture.shape[1], 12 * size):
            letter = pick(rng, material.letters)
            stamp(picture, resized(letter, size * letter.shape[1] / letter.shape[0], size), x, y, ink)
            x += size * (2 if rng.random() < 0.2 else 0.95)
        y += size * rng.uniform(1.2, 2)


def table(rng: Rng, material: Material, width: int, height: int) -> Array:
    kind = rng.random()
    if kind < 0.6 and material.textures:
        texture, scale = pick(rng, material.textures), log_uniform(rng, 0.6, 3)
        turn = cv2.getRotationMatrix2D(rng.uniform(0, 384, 2).tolist(), rng.uniform(0, 360), scale)
        picture = cv2.warpAffine(texture, turn, (width, height), borderMode=cv2.BORDER_REFLECT)
        return np.ascontiguousarray(picture[..., rng.permutation(3)]) if rng.random() < 0.25 else picture
    ground = pick(
        rng, (any_colour(rng), any_colour(rng, 0, 70), any_colour(rng, 215, 255), (50, 100, 30), (60, 105, 160))
    )
    if kind < 0.8 and rng.random() < 0.7:
        return repeating_pattern(rng, width, height, ground)
    grain = cv2.resize(clouds(rng, 64, 64, int(rng.integers(3, 64))), (width, height))
    return np.asarray(np.clip(grain[..., None] * rng.uniform(0, 25) + np.array(ground, np.float32), 0, 255), np.uint8)


def carpet(rng: Rng, width: int, height: int) -> Array:
    """Fine ornament on a deep colour, which is easily taken for the back of a card."""
    ground = pick(rng, ((35, 30, 140), (90, 40, 25), (25, 25, 40), any_colour(rng, 10, 160)))
    tile = int(rng.uniform(60, 200))
    picture = filled(tile, tile, ground)
    inks = [(150, 190, 215), any_colour(rng, 10, 90), any_colour(rng)]
    for _ in range(int(tile * tile / rng.uniform(40, 250))):
        x, y, angle = rng.integers(0, tile, 3).tolist()
        axes = int(rng.integers(1, 12)), int(rng.integers(1, 5))
        cv2.ellipse(picture, (x, y), axes, 3 * angle, 0, 250, pick(rng, inks), pick(rng, (1, -1)), cv2.LINE_AA)
    turn = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 90), 1)
    return cv2.warpAffine(picture, turn, (width, height), borderMode=cv2.BORDER_REFLECT)


def wood_stained(rng: Rng, picture: Array) -> Array:
    """The same grain in the colour of wood, which is also the colour of skin."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY).astype(np.float32)
    grain = 1 + (grey - grey.mean()) / (grey.std() + 1) * rng.uniform(0.03, 0.22)
    colour = rng.uniform(45, 230) * np.array([0.55, 0.76, 1]) ** rng.uniform(0.3, 1.5)
    return np.asarray(np.clip(grain[..., None] * colour, 0, 255), np.uint8)


def clutter(rng: Rng, material: Material) -> Sprite:
    """A printed page, a banknote, a phone or a saucer, at the scale of a card 200 px wide."""
    kind = pick(rng, ("page", "page", "banknote", "phone", "saucer"))
    if kind == "saucer":
        return saucer(rng)
    if kind == "banknote":
        picture = repeating_pattern(rng, 420, 210, any_colour(rng, 140, 230), ink=any_colour(rng, 60, 200))
        print_text(rng, material, picture[:70], any_colour(rng, 0, 140), rng.uniform(25, 45))
    elif kind == "phone":
        picture = filled(230, 460, any_colour(rng, 5, 35))
        print_text(rng, material, picture[30:], any_colour(rng, 120, 255), rng.uniform(18, 50))
    else:
        picture = filled(380, 260, any_colour(rng, 220, 255))
        print_text(rng, material, picture, pick(rng, ((20, 20, 20), (30, 30, 190))), rng.uniform(18, 45))
    return Sprite(picture, np.full(picture.shape[:2], 255, np.uint8))


def saucer(rng: Rng) -> Sprite:
    """A tea glass on its painted saucer, from above."""
    picture, paint = filled(300, 300, any_colour(rng, 220, 250)), pick(rng, ((40, 40, 190), any_colour(rng)))
    for angle in np.linspace(0, 360, int(rng.integers(5, 11)), endpoint=False):
        cv2.ellipse(picture, (150, 150), (125, 125), angle, 0, 10, paint, 28, cv2.LINE_AA)
    cv2.circle(picture, (150, 150), 72, (150, 170, 190), -1, cv2.LINE_AA)
    cv2.circle(picture, (150, 150), 62, (15, 50, 140), -1, cv2.LINE_AA)
    return Sprite(picture, cv2.circle(np.zeros((300, 300), np.uint8), (150, 150), 148, (255,), -1, cv2.LINE_AA))


def arm(rng: Rng, material: Material) -> Sprite:
    """An arm `ARM_LENGTH` long that points right; its hand is the last `HAND_LENGTH`, about two card widths."""
    hand = resized(pick(rng, material.hands), HAND_LENGTH, 200)[:: pick(rng, (1, -1))]
    whole = cv2.copyMakeBorder(
        np.ascontiguousarray(hand[:, 6:]), 0, 0, ARM_LENGTH - HAND_LENGTH + 6, 0, cv2.BORDER_REPLICATE
    )
    depth = rng.uniform(0.3, 1.25)
    tone = np.array([depth**1.25, depth**1.12, depth]) * rng.uniform(0.93, 1.07, 3)
    picture, mask = cv2.transform(np.ascontiguousarray(whole[..., :3]), np.diag(tone)), whole[..., 3].copy()
    if rng.random() < 0.6:
        cuff, wrist = ARM_LENGTH - HAND_LENGTH + int(rng.uniform(-150, 25)), np.flatnonzero(mask[:, 0] > 128)
        top, bottom = max(0, wrist[0] - 12), min(200, wrist[-1] + 12)
        folds = 1 + 0.2 * clouds(rng, cuff, bottom - top, 9)[..., None]
        picture[top:bottom, :cuff] = np.clip(folds * any_colour(rng, 10, 220), 0, 255)
        mask[top:bottom, :cuff] = 255
    return Sprite(picture, mask)
