"""Train the reader: it names the glyph and the suit in an upright crop of one index, or says that it is none."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn

from datasets.camera import photograph, photograph_flattened, smear
from datasets.drawing import Array, Rng, pick
from datasets.material import INVENTED, Material
from datasets.scenes import Index, SceneMaker
from engine.lettering import GLYPHS
from models.inputs import STRANGE, upright_crop
from models.training.loop import Plan, as_input, draw, fast_arithmetic, fit
from models.training.shards import Samples

_FEATURES, _PHOTOGRAPHS = 160, 4
_SMEARED, _MIRRORED, _FLATTENED = 0.08, 0.04, 0.4
_LEAST_FLATTENED_SPACING = 9
# In pixels. A lens's blur and the finder's error do not shrink with an index that is smaller than this.
_LEAST_DETAIL, _LEAST_POINTING = 7, 6
_NO_GLYPH, _NO_SUIT, _EITHER = STRANGE + 1, 4, -100
# Strange glyphs are of many kinds, which one output could not cover.
_STRANGE_KINDS, _NAMING_WEIGHT = 24, 0.1
_ASYMMETRIC = ("2", "3", "4", "5", "6", "7", "9", "10", "J", "K", "B", "D", "R")


def _conv(inputs: int, outputs: int, stride: int = 1) -> nn.Module:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(True))


class Reader(nn.Module):
    """Gives the probabilities of `GLYPHS`, "strange" and "none", then of 4 suits and "none", then the features.

    In training it also tells `names` strange letters apart, so that its features serve for glyphs that it never met.
    """

    temperatures: Tensor

    def __init__(self, names: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            _conv(3, 16), _conv(16, 32, 2), _conv(32, 48), _conv(48, 64, 2), _conv(64, 80), _conv(80, 112, 2),
            _conv(112, 96), nn.Flatten(), nn.Linear(96 * 25, _FEATURES, bias=False), nn.BatchNorm1d(_FEATURES),
        )  # fmt: skip
        self.classes = nn.Linear(_FEATURES, STRANGE + _STRANGE_KINDS + 1 + _NO_SUIT + 1)
        self.names = nn.Linear(_FEATURES, names)
        self.register_buffer("temperatures", torch.ones(2))

    def features(self, crops: Tensor) -> Tensor:
        centred = crops - crops.mean((2, 3), keepdim=True)
        features: Tensor = self.layers(centred / (centred.square().mean((1, 2, 3), keepdim=True).sqrt() + 2))
        return features

    def logits(self, features: Tensor) -> list[Tensor]:
        known, kinds, none, suits = self.classes(features.relu()).float().split([STRANGE, _STRANGE_KINDS, 1, 5], 1)
        return [torch.cat([known, kinds.logsumexp(1, keepdim=True), none], 1), suits]

    def forward(self, crops: Tensor) -> Tensor:
        features = self.features(crops)
        glyphs, suits = ((head / self.temperatures[n]).softmax(1) for n, head in enumerate(self.logits(features)))
        return torch.cat([glyphs, suits, features], 1)


def labelled_crop(rng: Rng, picture: Array, index: Index, names: Mapping[str, int]) -> tuple[Array, tuple[int, ...]]:
    """Cropped as loosely as the finder points, with its glyph, suit and name. A half-covered part is left unjudged."""
    spacing, name = float(np.linalg.norm(index.points[0] - index.points[1])), index.glyph
    if rng.random() < _SMEARED:
        # In flight and often past reading, so that it learns to be unsure.
        picture = smear(picture, spacing * rng.uniform(0.4, 1.4), rng.uniform(0, math.pi))
    if spacing > _LEAST_FLATTENED_SPACING and rng.random() < _FLATTENED:
        picture = photograph_flattened(rng, picture, spacing)
    else:
        picture = photograph(rng, picture, max(spacing, _LEAST_DETAIL))
    points = index.points + rng.normal(0, max(spacing, _LEAST_POINTING) * rng.uniform(0.02, 0.11), (2, 2))
    rank_shown, sign_shown = index.visible
    if rank_shown > 0.7 and rng.random() < 0.04:
        # Upside down, a 6 is a 9: the reader must refuse it.
        return upright_crop(picture, pick(rng, (points[::-1], 2 * points[0] - points))), (_NO_GLYPH, _NO_SUIT, _EITHER)
    if name in _ASYMMETRIC and rng.random() < _MIRRORED:
        picture, name = picture[:, ::-1].copy(), INVENTED
        points[:, 0] = len(picture) - 1 - points[:, 0]
    suit = index.card.suit if sign_shown > 0.45 else _NO_SUIT if sign_shown < 0.3 else _EITHER
    if rank_shown <= 0.7:
        return upright_crop(picture, points), (_NO_GLYPH if rank_shown < 0.6 else _EITHER, suit, _EITHER)
    glyph = GLYPHS.index(name) if name in GLYPHS else STRANGE
    return upright_crop(picture, points), (glyph, suit, names.get(name, _EITHER))


def photographs(names: Mapping[str, int], maker: SceneMaker, rng: Rng) -> tuple[Array, Array]:
    """Several of one close-up, since drawing it is the slow part."""
    picture, index = maker.close_up()
    crops, labels = zip(*(labelled_crop(rng, picture, index, names) for _ in range(_PHOTOGRAPHS)), strict=True)
    return np.stack(crops), np.array(labels)


def _errors(network: Reader, features: Tensor, labels: Tensor) -> Tensor:
    heads = zip((*network.logits(features), network.names(features).float()), (1, 1, _NAMING_WEIGHT), strict=True)
    errors = [
        weight * nn.functional.cross_entropy(logits, labels[:, head], reduction="sum")
        for head, (logits, weight) in enumerate(heads)
    ]
    return torch.stack(errors).sum() / len(labels)


def features_of(network: Reader, crops: Tensor) -> Tensor:
    with fast_arithmetic():
        return torch.cat([network.features(as_input(batch)) for batch in torch.split(crops, 2048)]).float()


@torch.no_grad()
def calibrate(network: Reader, crops: Tensor, all_labels: Tensor) -> None:
    """Temperature scaling on held-out fonts and art, since the referee takes the probabilities at their word."""
    for head, logits in enumerate(network.logits(features_of(network, crops))):
        labels, choices = all_labels[:, head], torch.linspace(0.6, 2.5, 39)
        losses = torch.stack([nn.functional.cross_entropy(logits / choice, labels) for choice in choices])
        network.temperatures[head] = temperature = choices[losses.argmin()]
        sureness, answers = (logits / temperature).softmax(1)[labels != _EITHER].max(1)
        right = (answers == labels[labels != _EITHER]).float()
        bins = (sureness * 10).long().clamp(max=9)
        gap = torch.zeros(10).index_add(0, bins, sureness - right).abs().sum() / len(right)
        figures = f"{right.mean():.2%} right, temperature {temperature:.2f}, calibration error {gap:.2%}"
        print(f"reader: held-out {('glyphs', 'suits')[head]} {figures}", flush=True)


def train(plan: Plan, material: Material, held_out: Material) -> tuple[nn.Module, Array]:
    """The trained network, and some validation crops."""
    names = {name: number for number, name in enumerate(sorted({*GLYPHS, *material.glyphs} - {INVENTED}))}
    samples, (unseen, unseen_labels) = (
        [column.flatten(0, 1) for column in Samples(*which, partial(photographs, names)).load()]
        for which in (
            (plan.folder / "close-ups", plan.samples, plan.seed, material),
            (plan.folder / "held-out", plan.validation_samples, plan.seed + 1, held_out),
        )
    )
    torch.manual_seed(plan.seed)
    network = Reader(len(names))

    def loss(crops: Tensor, labels: Tensor) -> Tensor:
        return _errors(network, features_of(network, crops), labels)

    fit(network, plan, lambda rng: loss(*draw(rng, samples, plan.batch)), lambda: -float(loss(unseen, unseen_labels)))
    calibrate(network, unseen, unseen_labels)
    return network, unseen[:1000].numpy()
