"""Train the reader: it names the glyph and the suit in an upright crop of one index, or says that it is none."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from datasets.camera import photograph, smear
from datasets.drawing import Array, Rng, pick
from datasets.material import Material
from datasets.packages import STRANGE_GLYPHS
from datasets.scenes import Index, SceneMaker
from engine.lettering import GLYPHS
from models.inputs import upright_crop
from models.training.loop import Plan, as_input, fast_arithmetic, fit
from models.training.shards import generate
from models.training.unpacking import load_convolutions, weights_of

_BATCH, _FEATURES, _HEAD_EXAMPLES = 128, 160, 8000
_SMEARED, _MIRRORED = 0.08, 0.04
# Each strange glyph is a class of its own, so that the features also tell apart glyphs that they have never met.
_CLASSES = {name: number for number, name in enumerate((*GLYPHS, "none", "mirrored", *STRANGE_GLYPHS))}
_NO_GLYPH, _NO_SUIT, _EITHER = _CLASSES["none"], 4, -100
_ASYMMETRIC = ("2", "3", "4", "5", "6", "7", "9", "10", "J", "K", "B", "D", "R")
_Batch = tuple[list[Array], Tensor]


def _conv(inputs: int, outputs: int, stride: int = 1) -> nn.Module:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(True))


class Reader(nn.Module):
    """Gives the probabilities of `GLYPHS`, "strange" and "none", then of 4 suits and "none", then the features."""

    temperatures: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            _conv(3, 16), _conv(16, 32, 2), _conv(32, 48), _conv(48, 64, 2), _conv(64, 80), _conv(80, 112, 2),
            _conv(112, 96), nn.Flatten(), nn.Linear(96 * 25, _FEATURES, bias=False), nn.BatchNorm1d(_FEATURES),
        )  # fmt: skip
        self.classes = nn.Linear(_FEATURES, len(_CLASSES) + _NO_SUIT + 1)
        self.register_buffer("temperatures", torch.ones(2))

    def features(self, crops: Tensor) -> Tensor:
        centred = crops - crops.mean((2, 3), keepdim=True)
        features: Tensor = self.layers(centred / (centred.square().mean((1, 2, 3), keepdim=True).sqrt() + 2))
        return features

    def logits(self, features: Tensor) -> tuple[Tensor, Tensor]:
        logits = self.classes(features.relu()).float()
        return logits[:, : len(_CLASSES)], logits[:, len(_CLASSES) :]

    def forward(self, crops: Tensor) -> Tensor:
        features = self.features(crops)
        glyphs, suits = ((head / self.temperatures[n]).softmax(1) for n, head in enumerate(self.logits(features)))
        strange = glyphs[:, _NO_GLYPH + 1 :].sum(1, keepdim=True)
        return torch.cat([glyphs[:, :_NO_GLYPH], strange, glyphs[:, _NO_GLYPH : _NO_GLYPH + 1], suits, features], 1)


def _labelled_crop(rng: Rng, picture: Array, index: Index) -> tuple[Array, tuple[int, int]]:
    """Photographed afresh, and cropped as loosely as the finder points. A half-covered part counts neither way."""
    spacing = float(np.linalg.norm(index.points[0] - index.points[1]))
    if rng.random() < _SMEARED:
        # In flight and often past reading, so that it learns to be unsure.
        picture = smear(picture, spacing * rng.uniform(0.4, 1.4), rng.uniform(0, math.pi))
    picture = photograph(rng, picture, spacing)
    points = index.points + rng.normal(0, spacing * rng.uniform(0.02, 0.11), (2, 2))
    rank_shown, sign_shown = index.visible
    if rank_shown > 0.7 and rng.random() < 0.04:
        # Upside down, a 6 is a 9: the reader must refuse it.
        return upright_crop(picture, pick(rng, (points[::-1], 2 * points[0] - points))), (_NO_GLYPH, _NO_SUIT)
    if index.glyph in _ASYMMETRIC and rng.random() < _MIRRORED:
        picture, index = picture[:, ::-1].copy(), replace(index, glyph="mirrored")
        points[:, 0] = len(picture) - 1 - points[:, 0]
    glyph = _CLASSES.get(index.glyph, _EITHER) if rank_shown > 0.7 else _NO_GLYPH if rank_shown < 0.6 else _EITHER
    suit = index.card.suit if sign_shown > 0.45 else _NO_SUIT if sign_shown < 0.3 else _EITHER
    return upright_crop(picture, points), (glyph, suit)


def _batch(rng: Rng, samples: list[tuple[Array, Index]]) -> _Batch:
    crops, labels = zip(*(_labelled_crop(rng, *sample) for sample in samples), strict=True)
    return list(crops), torch.tensor(labels)


def _logits(network: Reader, crops: list[Array]) -> list[Tensor]:
    with fast_arithmetic():
        batches = (as_input(crops[start : start + _BATCH]) for start in range(0, len(crops), _BATCH))
        parts = [network.logits(network.features(batch)) for batch in batches]
    return [torch.cat(head) for head in zip(*parts, strict=True)]


def _errors(logits: Sequence[Tensor], labels: Tensor) -> Tensor:
    return nn.functional.cross_entropy(logits[0], labels[:, 0]) + nn.functional.cross_entropy(logits[1], labels[:, 1])


def _loss(network: Reader, batch: _Batch) -> Tensor:
    return _errors(_logits(network, batch[0]), batch[1])


@torch.no_grad()
def _calibrate(network: Reader, validation: _Batch) -> None:
    """Temperature scaling on held-out fonts and art, since the referee takes the probabilities at their word."""
    for head, logits in enumerate(_logits(network, validation[0])):
        labels, choices = validation[1][:, head], torch.linspace(0.6, 2.5, 39)
        losses = torch.stack([nn.functional.cross_entropy(logits / choice, labels) for choice in choices])
        network.temperatures[head] = choices[losses.argmin()]
        sureness, answers = (logits / network.temperatures[head]).softmax(1)[labels != _EITHER].max(1)
        right = (answers == labels[labels != _EITHER]).float()
        bins = (sureness * 10).long().clamp(max=9)
        gap = torch.zeros(10).index_add(0, bins, sureness - right).abs().sum() / len(right)
        figures = f"{right.mean():.2%} right, temperature {network.temperatures[head]:.2f}, calibration error {gap:.2%}"
        print(f"reader: held-out {('glyphs', 'suits')[head]} {figures}", flush=True)


def _start_from(network: Reader, path: Path, examples: _Batch) -> None:
    """Take the features from the file. The classes may have changed, so the last layer is fitted to `examples`."""
    (crops, labels), weights, (hidden, norm) = examples, weights_of(path), network.layers[-2:]
    hidden.load_state_dict({"weight": next(w for w in weights.values() if w.shape == (96 * 25, _FEATURES)).T})
    norm.load_state_dict(
        {name: weights.get(f"network.layers.9.{name}", old) for name, old in norm.state_dict().items()}
    )
    load_convolutions(network, path, as_input(crops[: 4 * _BATCH]))
    with torch.no_grad():
        features = torch.cat([network.features(batch) for batch in torch.split(as_input(crops), _BATCH)])
    optimiser = torch.optim.AdamW(network.classes.parameters(), 0.02, weight_decay=0.1)
    for _ in range(200):
        optimiser.zero_grad()
        _errors(network.logits(features), labels).backward()  # type: ignore[no-untyped-call]
        optimiser.step()


def train(plan: Plan, material: Material, held_out: Material) -> tuple[nn.Module, list[Array]]:
    """The trained network, and some validation crops."""
    samples = generate(plan.folder / "close-ups", plan.samples, plan.seed, material, SceneMaker.close_up)
    unseen = generate(plan.folder / "held-out", plan.validation_samples, plan.seed + 1, held_out, SceneMaker.close_up)
    rng = np.random.default_rng(plan.seed)
    validation = _batch(rng, unseen)
    torch.manual_seed(plan.seed)
    network = Reader()
    if plan.start and not (plan.folder / "last.pt").exists():
        _start_from(network, plan.start, _batch(rng, samples[-_HEAD_EXAMPLES:]))

    def loss(rng: Rng) -> Tensor:
        return _loss(network, _batch(rng, [pick(rng, samples) for _ in range(_BATCH)]))

    fit(network, plan, loss, lambda: -float(_loss(network, validation)))
    _calibrate(network, validation)
    return network, validation[0][:1000]
