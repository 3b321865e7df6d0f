"""Train the reader: it names the rank and the suit in an upright crop of one index, or says that it is none."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn

from datasets.camera import smear
from datasets.drawing import Array, Rng, pick
from datasets.material import Material
from datasets.scenes import Index, SceneMaker
from models.inputs import upright_crop
from models.training.loop import Plan, as_input, fast_arithmetic, fit
from models.training.shards import generate

_BATCH = 128
# The second stage's steps as a share of the first's, and the share of its crops that are smeared.
_SMEAR_STEPS, _SMEARED = 0.3, 0.12
_NO_RANK, _NO_SUIT, _EITHER = 13, 4, -100
_Batch = tuple[list[Array], Tensor]


def _conv(inputs: int, outputs: int, stride: int = 1) -> nn.Module:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(True))


class Reader(nn.Module):
    """Gives 19 probabilities: 13 ranks and "no rank", then 4 suits and "no suit"."""

    temperatures: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            _conv(3, 16), _conv(16, 32, 2), _conv(32, 48), _conv(48, 64, 2), _conv(64, 80), _conv(80, 112, 2),
            _conv(112, 96), nn.Flatten(), nn.Linear(96 * 25, 160, bias=False), nn.BatchNorm1d(160), nn.ReLU(),
            nn.Linear(160, 19),
        )  # fmt: skip
        self.register_buffer("temperatures", torch.ones(2))

    def logits(self, crops: Tensor) -> tuple[Tensor, Tensor]:
        centred = crops - crops.mean((2, 3), keepdim=True)
        logits = self.layers(centred / (centred.square().mean((1, 2, 3), keepdim=True).sqrt() + 2)).float()
        return logits[:, : _NO_RANK + 1], logits[:, _NO_RANK + 1 :]

    def forward(self, crops: Tensor) -> Tensor:
        ranks, suits = self.logits(crops)
        return torch.cat([(ranks / self.temperatures[0]).softmax(1), (suits / self.temperatures[1]).softmax(1)], 1)


def _labelled_crop(rng: Rng, picture: Array, index: Index) -> tuple[Array, tuple[int, int]]:
    """Cropped as loosely as the finder points. A half-covered part counts neither way."""
    spacing = np.linalg.norm(index.points[0] - index.points[1])
    points = index.points + rng.normal(0, spacing * rng.uniform(0.02, 0.11), (2, 2))
    rank_shown, sign_shown = index.visible
    if rank_shown > 0.7 and rng.random() < 0.05:
        # Upside down, a 6 is a 9: the reader must refuse it.
        return upright_crop(picture, pick(rng, (points[::-1], 2 * points[0] - points))), (_NO_RANK, _NO_SUIT)
    rank = index.card.rank if rank_shown > 0.7 else _NO_RANK if rank_shown < 0.6 else _EITHER
    suit = index.card.suit if sign_shown > 0.45 else _NO_SUIT if sign_shown < 0.3 else _EITHER
    return upright_crop(picture, points), (rank, suit)


def _in_flight(rng: Rng, sample: tuple[Array, Index]) -> tuple[Array, Index]:
    picture, index = sample
    if rng.random() >= _SMEARED:
        return sample
    length = float(np.linalg.norm(index.points[0] - index.points[1])) * rng.uniform(0.4, 1.5)
    return smear(picture, length, rng.uniform(0, math.pi)), index


def _batch(rng: Rng, samples: list[tuple[Array, Index]]) -> _Batch:
    crops, labels = zip(*(_labelled_crop(rng, *sample) for sample in samples), strict=True)
    return list(crops), torch.tensor(labels)


def _logits(network: Reader, crops: list[Array]) -> list[Tensor]:
    with fast_arithmetic():
        parts = [network.logits(as_input(crops[start : start + _BATCH])) for start in range(0, len(crops), _BATCH)]
    return [torch.cat(head) for head in zip(*parts, strict=True)]


def _loss(network: Reader, batch: _Batch) -> Tensor:
    ranks, suits = _logits(network, batch[0])
    return nn.functional.cross_entropy(ranks, batch[1][:, 0]) + nn.functional.cross_entropy(suits, batch[1][:, 1])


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
        print(f"reader: held-out {('ranks', 'suits')[head]} {figures}", flush=True)


def train(plan: Plan, material: Material, held_out: Material) -> tuple[nn.Module, list[Array]]:
    """The trained network, and some validation crops.

    A second stage adds cards in flight, smeared past reading, so that it learns to be unsure of them.
    """
    samples = generate(plan.folder / "close-ups", plan.samples, plan.seed, material, SceneMaker.close_up)
    unseen = generate(plan.folder / "held-out", plan.validation_samples, plan.seed + 1, held_out, SceneMaker.close_up)
    validation = _batch(np.random.default_rng(plan.seed), unseen)
    torch.manual_seed(plan.seed)
    network = Reader()

    def loss(rng: Rng) -> Tensor:
        return _loss(network, _batch(rng, [pick(rng, samples) for _ in range(_BATCH)]))

    fit(network, plan, loss, lambda: -float(_loss(network, validation)))

    def second_loss(rng: Rng) -> Tensor:
        return _loss(network, _batch(rng, [_in_flight(rng, pick(rng, samples)) for _ in range(_BATCH)]))

    rng = np.random.default_rng(plan.seed)
    with_smears = _batch(rng, [_in_flight(rng, sample) for sample in unseen])
    steps = max(2, round(plan.steps * _SMEAR_STEPS))
    second = replace(plan, folder=plan.folder / "smears", seed=plan.seed + 2, steps=steps)
    fit(network, second, second_loss, lambda: -float(_loss(network, with_smears)))
    _calibrate(network, validation)
    return network, validation[0][:1000]
