"""What a cheap camera in poor light does to a picture."""

from __future__ import annotations

import math

import cv2
import numpy as np

from datasets.drawing import Array, Rng, clouds, log_uniform

_LOW_VIEW_SQUASH = 1.4, 2.6


def glare(width: int, height: int, x: float, y: float, radius: float) -> Array:
    """A lamp's reflection: 1 at its centre, falling to 0."""
    across, down = (
        np.exp(-(((np.arange(n, dtype=np.float32) - c) / radius) ** 2)) for n, c in ((width, x), (height, y))
    )
    return np.outer(down, across)


def smear(picture: Array, length: float, angle: float) -> Array:
    size = int(length) | 1
    kernel, reach = np.zeros((size + 2, size + 2), np.uint8), np.array([math.cos(angle), math.sin(angle)]) * length / 2
    start, end = ((16 * (size // 2 + 1 + side * reach)).astype(int).tolist() for side in (-1, 1))
    cv2.line(kernel, start, end, (255,), 1, cv2.LINE_AA, 4)
    return cv2.filter2D(picture, -1, kernel.astype(np.float32) / kernel.sum())


def _light(rng: Rng, picture: Array) -> Array:
    height, width = picture.shape[:2]
    light = 1 + rng.uniform(0, 0.25) * clouds(rng, width, height, 3)
    if rng.random() < 0.25:
        edge = np.clip(clouds(rng, width, height, 3) * log_uniform(rng, 2, 25), 0, 1)
        light *= 1 - rng.uniform(0.2, 0.6) * edge
    exposure = rng.uniform(0.7, 1.2) if rng.random() < 0.7 else log_uniform(rng, 0.18, 0.8)
    cast = np.exp(rng.normal(0, 0.25 if rng.random() < 0.2 else 0.07, 3))
    saturation = 0 if rng.random() < 0.02 else rng.uniform(0.55, 1.2)
    mixing = np.diag(exposure * cast / cast.max()) @ (saturation * np.eye(3) + (1 - saturation) / 3)
    lit: Array = cv2.transform(picture.astype(np.float32), mixing) * light[..., None]
    if rng.random() < 0.18:
        x, y = rng.uniform(0, (width, height))
        spot = glare(width, height, x, y, rng.uniform(12, 70))[..., None] * np.float32(rng.uniform(0.3, 0.85))
        lit += spot * (255 * min(1, exposure + 0.2) - lit)
    return lit + np.float32(rng.uniform(0, 25) * exposure)


def _soft_webcam(rng: Rng, picture: Array, detail: float) -> Array:
    """A lens spreads light, not grey levels, so thin dark strokes fade. A cheap sensor's colour is coarser still."""
    radius, light = max(0.8, detail * rng.uniform(0.06, 0.2)), picture * picture
    if rng.random() < 0.5:
        offsets = np.arange(-math.ceil(radius), math.ceil(radius) + 1)
        disc = np.clip(radius + 0.5 - np.hypot(offsets[:, None], offsets), 0, 1).astype(np.float32)
        light = cv2.filter2D(light, -1, disc / disc.sum())
    else:
        light = cv2.GaussianBlur(light, (0, 0), radius * 0.6)
    soft = np.sqrt(np.abs(light))
    smudged = cv2.GaussianBlur(soft, (0, 0), detail * rng.uniform(0.05, 0.2))
    return np.asarray(smudged + cv2.transform(soft - smudged, np.full((3, 3), 1 / 3)))


def overexposed(rng: Rng, picture: Array) -> Array:
    """A camera set for a dark table burns a white card out, and the light eats into thin strokes."""
    glow = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.7, 2.5))
    gain, spill = rng.uniform(1.1, 1.7), rng.uniform(0.1, 0.5)
    return cv2.addWeighted(picture, gain * (1 - spill), glow, gain * spill, 0)


def photograph(rng: Rng, picture: Array, detail: float, poor_light: bool = True) -> Array:
    """Light, blur, noise and JPEG. Blur stops about where an index `detail` pixels tall stops being readable."""
    picture = _light(rng, picture) if poor_light else picture.astype(np.float32)
    if rng.random() < 0.35:
        picture = _soft_webcam(rng, picture, detail)
    elif rng.random() < 0.85:
        picture = cv2.GaussianBlur(picture, (0, 0), max(0.35, detail * rng.uniform(0.02, 0.125)))
    if rng.random() < 0.2:
        picture = smear(picture, max(2, detail * rng.uniform(0.15, 0.5)), rng.uniform(0, math.pi))
    if rng.random() < 0.4:
        amount = rng.uniform(0.3, 1.6)
        picture = cv2.addWeighted(
            picture, 1 + amount, cv2.GaussianBlur(picture, (0, 0), rng.uniform(1, 2.2)), -amount, 0
        )
    noise = (rng.random(picture.shape, np.float32) - 0.5) * np.float32(log_uniform(rng, 2, 26))
    picture = np.clip(picture + noise, 0, 255).astype(np.uint8)
    if rng.random() < 0.8:
        _, data = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(35, 96))])
        return np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR))
    return picture


def photograph_flattened(rng: Rng, picture: Array, detail: float) -> Array:
    """As the tracker sees it from a low camera: taken with fewer rows, and stretched back into shape."""
    height, width = picture.shape[:2]
    squash = rng.uniform(*_LOW_VIEW_SQUASH)
    taken = cv2.resize(picture, (width, round(height / squash)), interpolation=cv2.INTER_AREA)
    return cv2.resize(photograph(rng, taken, detail / math.sqrt(squash)), (width, height))
