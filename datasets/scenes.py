"""Labelled training pictures: small table scenes for the finder, and close-ups of one index for the reader."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from datasets.camera import overexposed, photograph, smear
from datasets.cloths import patterned_cloth
from datasets.drawing import Array, Rng, Sprite, blend, log_uniform, pick, placement, project, resized
from datasets.faces import WIDTH, Deck, Face
from datasets.material import Material
from datasets.printing import GERMAN_SHARE, any_card
from datasets.tables import ARM_LENGTH, arm, carpet, clutter, saucer, table, wood_stained
from datasets.wear import rubbed
from engine.cards import Card
from engine.evidence import Surface

SCENE_SIZE = 192
PILE_SCENE_SIZE = 288
CLOSE_UP_SIZE = 64
# Of cards, those with the suit sign beside the rank.
BESIDE_SHARE = 0.09
# Of views, those from a phone that stands on the table. Its angle from overhead, and its distance in card widths.
LOW_SHARE = 0.08
_LOW_DEGREES, _LOW_DISTANCES = (54, 72), (4.5, 7)
_PATTERNED, _RUBBED, _OVEREXPOSED, _ENLARGED = 0.25, 0.15, 0.06, 0.15
# Pixels from a rank to its sign. The smallest are past reading, so that the reader learns to be unsure of them.
_SPACINGS, _TINY_SPACINGS, _TINY_SHARE = (7, 17), (5, 7), 0.14
_NO_LAYER = 255
_BOX_GRID = np.array([(x, y) for x in (-0.4, -0.13, 0.13, 0.4) for y in (-0.4, -0.13, 0.13, 0.4)])


@dataclass(frozen=True)
class Index:
    """A corner index: where the finder should point (`Face.pointers`), and the share of rank and sign that shows."""

    card: Card
    glyph: str
    points: Array
    visible: Array


@dataclass(frozen=True)
class Scene:
    picture: Array
    surfaces: Array
    indices: list[Index]


class _Canvas:
    """A tilted patch of table that remembers what lies on top at each pixel."""

    def __init__(self, rng: Rng, cloth: Callable[[int, int], Array], size: int, scale: float, low: bool) -> None:
        self._rng, self._low = rng, low
        self._top_layer = np.zeros((size, size), np.uint8)
        self._surfaces = [Surface.TABLE]
        self._indices: list[tuple[int, Card, str, Array, Array]] = []
        angle = math.radians(rng.uniform(*_LOW_DEGREES) if low else rng.uniform(0, 62 if rng.random() < 0.35 else 25))
        across, down = math.cos(angle) ** -0.4, math.cos(angle) ** 0.6
        roll = rng.normal(0, 0.1) if low else rng.uniform(0, math.tau)
        self._upright_view = placement(size / 2, size / 2, roll, scale)
        nearness = math.sin(angle) / (WIDTH * rng.uniform(*_LOW_DISTANCES)) if low else 0
        self.view = self._upright_view @ np.array([[across, 0, 0], [0, down, 0], [0, -nearness, 1]])
        flat = cloth(round(size / across), round(size / down)) if low else cloth(size, size)
        self.picture = cv2.resize(flat, (size, size))

    def add(self, sprite: Sprite, surface: Surface, pose: Array) -> None:
        shadow, lift = (0.4, 5) if surface is Surface.HAND else (log_uniform(self._rng, 0.02, 0.5), 1)
        self._surfaces.append(surface)
        view = self.view
        if self._low and surface is Surface.HAND:
            # An arm is round and above the table, so a low camera does not see it flattened.
            view = self._upright_view @ np.diag([1.4, self._rng.uniform(0.7, 1.4), 1])
        if footprint := sprite.paste(self.picture, view @ pose, shadow, lift):
            self._top_layer[footprint.region][footprint.opacity > 128] = len(self._surfaces) - 1

    def add_face(self, face: Face, pose: Array) -> None:
        self.add(face.sprite, Surface.FACE, pose)
        centres = project(self.view @ pose, face.pointers)
        samples = project(self.view @ pose, face.indices[..., None, :2] + _BOX_GRID * face.indices[..., None, 2:])
        for corner, index in enumerate(zip(centres, samples, strict=True)):
            layer = _NO_LAYER if corner in face.erased else len(self._surfaces) - 1
            self._indices.append((layer, face.card, face.glyph, *index))

    def add_arm(self, sprite: Sprite, x: float, y: float) -> None:
        rng = self._rng
        fingertips = placement(x, y, rng.uniform(0, math.tau), rng.uniform(1.5, 2.3))
        self.add(sprite, Surface.HAND, fingertips @ placement(20 - ARM_LENGTH / 2, 0))

    def indices(self) -> list[Index]:
        found = []
        for layer, card, glyph, centres, samples in self._indices:
            pixels = samples.round().astype(int)
            inside = ((pixels >= 0) & (pixels < len(self.picture))).all(-1)
            on_top = self._top_layer[pixels[..., 1] * inside, pixels[..., 0] * inside] == layer
            found.append(Index(card, glyph, centres, (inside & on_top).mean(-1)))
        return found

    def surfaces(self) -> Array:
        return np.asarray(np.array(self._surfaces, np.uint8)[self._top_layer])


def _pixel(index: Index, size: int) -> tuple[int, int]:
    x, y = np.clip(index.points.mean(0), 0, size - 1).astype(int).tolist()
    return y, x


class SceneMaker:
    """Draws from small pools of sprites that are renewed as it goes, since sprites are the slow part."""

    def __init__(
        self,
        rng: Rng,
        material: Material,
        *,
        beside_share: float = BESIDE_SHARE,
        low_share: float = LOW_SHARE,
        german_share: float = GERMAN_SHARE,
    ) -> None:
        self._rng, self._material = rng, material
        self._beside_share = beside_share
        self._low_share = low_share
        self._german_share = german_share
        self._deck = Deck(rng, material)
        self._faces = [self._new_face() for _ in range(40)]
        self._backs = [self._deck.back() for _ in range(12)]
        self._jokers = [self._deck.joker() for _ in range(4)]
        self._clutter = [clutter(rng, material) for _ in range(8)]
        self._arms = [arm(rng, material) for _ in range(12)]

    def _new_face(self) -> Face:
        rank, suit, printing = any_card(self._rng, self._material, self._beside_share, self._german_share)
        self._deck = Deck(self._rng, self._material, printing=printing)
        face = self._deck.face(Card.of(rank, suit))
        if self._rng.random() < _RUBBED:
            return rubbed(self._rng, face, int(self._rng.integers(len(face.indices))), self._rng.uniform(0.2, 1))
        return face

    def _cloth(self, width: int, height: int) -> Array:
        rng = self._rng
        if rng.random() < _PATTERNED:
            return patterned_cloth(rng, width, height)
        return table(rng, self._material, width, height)

    def _pile_cloth(self, width: int, height: int) -> Array:
        rng = self._rng
        if rng.random() < 0.12:
            return carpet(rng, width, height)
        if rng.random() < 0.25:
            return wood_stained(rng, table(rng, self._material, width, height))
        return self._cloth(width, height)

    def _canvas(self, cloth: Callable[[int, int], Array], size: int, scale: float) -> _Canvas:
        return _Canvas(self._rng, cloth, size, scale, low=self._rng.random() < self._low_share)

    def _photographed(self, picture: Array, detail: float) -> Array:
        """Some are taken with fewer pixels and enlarged, as the tracker does with small cards."""
        rng, size = self._rng, len(picture)
        picture = overexposed(rng, picture) if rng.random() < _OVEREXPOSED else picture
        shrinking = rng.uniform(1.2, 1.7) if rng.random() < _ENLARGED else 1
        small = resized(picture, size / shrinking, size / shrinking)
        return resized(photograph(rng, small, detail / shrinking), size, size)

    def _renew(self, chance: float) -> None:
        rng = self._rng
        if rng.random() < chance:
            self._faces = [*self._faces[1:], self._new_face()]
        if rng.random() < chance / 20:
            self._backs = [*self._backs[1:], self._deck.back()]
            self._jokers = [*self._jokers[1:], self._deck.joker()]
            self._clutter = [*self._clutter[1:], clutter(rng, self._material)]
            self._arms = [*self._arms[1:], arm(rng, self._material)]

    def _anywhere(self, reach: float) -> Array:
        x, y = self._rng.uniform(-reach, reach, 2)
        return placement(x, y, self._rng.uniform(0, math.tau))

    def _add_non_card(self, canvas: _Canvas, reach: float) -> None:
        pools = (self._backs, Surface.BACK), (self._backs, Surface.BACK), (self._clutter, Surface.TABLE)
        pool, surface = (self._jokers, Surface.FACE) if self._rng.random() < 0.15 else pick(self._rng, pools)
        canvas.add(pick(self._rng, pool), surface, self._anywhere(reach))

    def scene(self) -> Scene:
        rng = self._rng
        self._renew(1)
        scale = log_uniform(rng, 56, 150) / WIDTH
        canvas, reach = self._canvas(self._cloth, SCENE_SIZE, scale), SCENE_SIZE / 2 / scale
        for _ in range(pick(rng, (0, 0, 0, 1, 1, 2, 3))):
            self._add_non_card(canvas, reach)
        for _ in range(pick(rng, (0, 1, 1, 2, 3, 3, 4, 5, 7))):
            canvas.add_face(pick(rng, self._faces), self._anywhere(reach * 0.8))
        if rng.random() < 0.08:
            self._add_non_card(canvas, reach)
        if rng.random() < 0.35:
            canvas.add_arm(pick(rng, self._arms), *rng.uniform(-reach, reach, 2))
        if rng.random() < 0.04:
            # Too fast to read, but still a card or a hand.
            blurred = smear(canvas.picture, rng.uniform(16, 30), rng.uniform(0, math.pi))
            return Scene(photograph(rng, blurred, 10), canvas.surfaces(), [])
        return Scene(self._photographed(canvas.picture, 30 * scale), canvas.surfaces(), canvas.indices())

    def pile_scene(self) -> Scene:
        """The tracker's view: mostly table, with a pile, face-down cards or nothing in the middle."""
        rng, size = self._rng, PILE_SCENE_SIZE
        self._renew(1)
        scale = log_uniform(rng, 58, 115) / WIDTH
        canvas, back, bare = self._canvas(self._pile_cloth, size, scale), pick(rng, self._backs), rng.random() < 0.3
        for _ in range(0 if bare else pick(rng, (0, 0, 3, 4))):
            canvas.add(back, Surface.BACK, self._anywhere(35))
        for _ in range(0 if bare else pick(rng, (0, 1, 1, 2, 3, 5, 8))):
            canvas.add_face(pick(rng, self._faces), self._anywhere(75))
        if rng.random() < 0.25:
            self._add_non_card(canvas, 350)
        # What moves is smeared, while the table under it stays sharp.
        resting, indices = canvas.picture.copy(), len(canvas.indices())
        if rng.random() < 0.15:
            canvas.add_face(pick(rng, self._faces), self._anywhere(280))
        if rng.random() < 0.06:
            canvas.add(saucer(rng), Surface.TABLE, self._anywhere(120))
        for _ in range(pick(rng, (0, 0, 1, 1, 2))):
            canvas.add_arm(pick(rng, self._arms), *rng.uniform(-220, 220, 2))
        if rng.random() < 0.4:
            blur, angle = rng.uniform(9, 30), rng.uniform(0, math.pi)
            moved = smear((canvas.picture != resting).any(2).astype(np.uint8) * 255, blur, angle)
            blend(resting, smear(canvas.picture, blur, angle), moved)
            sharp = [i for i in canvas.indices()[:indices] if i.visible.min() and moved[_pixel(i, size)] < 128]
            return Scene(self._photographed(resting, 24 * scale), canvas.surfaces(), sharp)
        return Scene(self._photographed(canvas.picture, 24 * scale), canvas.surfaces(), canvas.indices())

    def close_up(self) -> tuple[Array, Index]:
        """One index at the centre of a small picture, or a look-alike of which nothing is `visible`.

        It is sharp and evenly lit, so that each use can `photograph` it afresh.
        """
        rng = self._rng
        self._renew(0.35)
        face = pick(rng, self._faces[-6:])
        spacing = log_uniform(rng, *(_TINY_SPACINGS if rng.random() < _TINY_SHARE else _SPACINGS))
        corner = int(rng.integers(len(face.indices)))
        points = face.pointers[corner]
        scale = spacing / float(np.linalg.norm(points[0] - points[1]))
        canvas = self._canvas(self._cloth, CLOSE_UP_SIZE, scale)
        if rng.random() < 0.16:
            return self._look_alike(canvas, face, spacing)
        if rng.random() < 0.5:
            canvas.add_face(pick(rng, self._faces), self._anywhere(130))
        pose, fanned = placement(0, 0, rng.uniform(0, math.tau)) @ placement(*-points.mean(0)), rng.random() < 0.12
        if fanned:
            canvas.add_face(pick(rng, self._faces), pose @ self._next_in_fan(face, corner, -1))
        first = len(canvas.indices())
        canvas.add_face(face, pose)
        if fanned:
            canvas.add_face(pick(rng, self._faces), pose @ self._next_in_fan(face, corner, 1))
        elif rng.random() < 0.22:
            beside = placement(0, 0, rng.uniform(0, math.tau)) @ placement(
                rng.uniform(100, 160), rng.uniform(-120, 120)
            )
            canvas.add_face(pick(rng, self._faces), beside)
        elif rng.random() < 0.12:
            canvas.add_arm(pick(rng, self._arms), *rng.uniform(-70, 70, 2))
        picture = overexposed(rng, canvas.picture) if rng.random() < _OVEREXPOSED else canvas.picture
        return picture, canvas.indices()[first + corner]

    def _next_in_fan(self, face: Face, corner: int, side: int) -> Array:
        """Where the card above (`side` 1) or below (-1) lies, when little more than this index shows."""
        rng, (x, y) = self._rng, face.indices[corner, 0, :2]
        shown = (WIDTH / 2 - np.abs(face.indices[corner, :, 0]) + face.indices[corner, :, 2] / 2).max()
        shift = placement(-np.sign(x) * side * (shown + rng.uniform(0, 14)), rng.uniform(-14, 14))
        return np.asarray(shift @ placement(x, y, rng.normal(0, 0.12)) @ placement(-x, -y))

    def _look_alike(self, canvas: _Canvas, face: Face, spacing: float) -> tuple[Array, Index]:
        rng, kind, turn = self._rng, self._rng.random(), placement(0, 0, self._rng.uniform(0, math.tau))
        if kind < 0.55:
            # Pips and court pictures, also at the sizes at which two pips pass for a rank and a sign.
            x, y = rng.uniform(-1, 1, 2) * (45, 110)
            zoom = placement(0, 0, pick(rng, (0, 1, 2, 3)) * math.pi / 2, log_uniform(rng, 0.3, 1.6))
            canvas.add(face.sprite, Surface.FACE, turn @ zoom @ placement(x, y))
        elif kind < 0.63:
            joker = pick(rng, self._jokers)
            canvas.add(joker, Surface.FACE, turn @ placement(WIDTH / 2 - 16, joker.height / 2 - rng.uniform(28, 90)))
        elif kind < 0.85:
            self._add_non_card(canvas, 110)
        # Turned with the look-alike, or a low view would only ever show it flattened one way.
        down = project(canvas.view @ turn, np.array([[0, -1.0], [0, 1.0]])) - CLOSE_UP_SIZE / 2
        points = CLOSE_UP_SIZE / 2 + down * spacing / 2 / np.linalg.norm(down[0])
        return canvas.picture, Index(face.card, face.glyph, points, np.zeros(2))


def surface_shares(surfaces: Array, stride: int) -> Array:
    """The share (0 to 255) of each kind of surface in every `stride`-pixel cell, as (kinds, rows, columns)."""
    masks = ((surfaces == surface).astype(np.uint8) * 255 for surface in Surface)
    return np.stack(
        [cv2.resize(mask, None, fx=1 / stride, fy=1 / stride, interpolation=cv2.INTER_AREA) for mask in masks]
    )
