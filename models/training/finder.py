"""Train the finder: an ultralytics YOLO pose model for corner indices, plus a coarse map of faces, backs and hands."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from ultralytics.nn.tasks import PoseModel

from datasets.drawing import Array, Rng, pick
from datasets.material import Material
from datasets.scenes import Scene, SceneMaker, surface_shares
from engine.evidence import Surface
from models.inputs import FINDER_STRIDE
from models.training.loop import Plan, as_input, fast_arithmetic, fit
from models.training.shards import generate

_BATCH, _PILE_BATCH = 24, 12
_SURFACE_WEIGHT, _PILE_SURFACE_WEIGHT = 4, 16
# The second stage, as a share of the first one's scenes and steps.
_PILE_SHARE = 0.4


@dataclass(frozen=True)
class Sample:
    picture: Array
    surfaces: Array
    points: Array

    def turned(self, quarters: int) -> Sample:
        points = self.points
        for _ in range(quarters):
            points = np.stack([points[..., 1], len(self.picture) - 1 - points[..., 0]], -1)
        return Sample(np.rot90(self.picture, quarters), np.rot90(self.surfaces, quarters, (1, 2)), points)


def labelled(scene: Scene) -> Sample:
    points = [index.points for index in scene.indices if index.visible[0] > 0.7 and index.visible[1] > 0.45]
    return Sample(scene.picture, surface_shares(scene.surfaces, FINDER_STRIDE), np.array(points).reshape(-1, 2, 2))


class Finder(nn.Module):
    """Gives 9 maps at stride 8: index score, rank x and y, sign x and y (pixels from the cell's corner), surfaces."""

    def __init__(self) -> None:
        super().__init__()
        self.yolo: Any = PoseModel(str(Path(__file__).with_suffix(".yaml")), verbose=False)
        self.yolo.args = SimpleNamespace(box=3.0, cls=1.0, dfl=0.5, pose=12.0, kobj=0.0)
        self.yolo.kpt_oks_sigmas = [0.12, 0.12]
        for layer in self.yolo.modules():
            if isinstance(layer, nn.BatchNorm2d):
                layer.momentum = 0.05
        self.surfaces = nn.Conv2d(32, len(Surface), 3, padding=1)

    def features(self, pictures: Tensor) -> Tensor:
        outputs = [pictures / 128 - 1]
        for layer in self.yolo.model[:-1]:
            outputs.append(layer(outputs[-1] if layer.f == -1 else [outputs[-1], outputs[layer.f[1] + 1]]))
        return outputs[-1]

    def forward(self, pictures: Tensor) -> Tensor:
        features, head = self.features(pictures), self.yolo.model[-1]
        maps = head.cv3[0](features).sigmoid(), head.cv4[0](features) * 2 * FINDER_STRIDE
        return torch.cat([*maps, self.surfaces(features).softmax(1)], 1)


def _loss(network: Finder, samples: list[Sample], surface_weight: float) -> Tensor:
    size = len(samples[0].picture)
    points = torch.from_numpy(np.concatenate([sample.points for sample in samples])).float() / size
    # A square box that does not change with the index's angle, and always holds a few cells.
    side = ((points[:, 0] - points[:, 1]).norm(dim=1, keepdim=True) * 1.6).clamp(min=18 / size)
    targets = {
        "batch_idx": torch.tensor([n for n, sample in enumerate(samples) for _ in sample.points], dtype=torch.float),
        "cls": torch.zeros(len(points), 1),
        "bboxes": torch.cat([points.mean(1), side, side], 1),
        "keypoints": points,
    }
    head = network.yolo.model[-1]
    with fast_arithmetic():
        features = network.features(as_input([sample.picture for sample in samples]))
        surfaces = network.surfaces(features)
        branches = {"boxes": head.cv2, "scores": head.cv3, "kpts": head.cv4}
        predictions = {name: branch[0](features).float().flatten(2) for name, branch in branches.items()}
    index_losses, _ = network.yolo.loss(targets, {**predictions, "feats": [features.float()]})
    shares = torch.from_numpy(np.stack([sample.surfaces for sample in samples])).float() / 255
    total: Tensor = index_losses.sum() / len(samples)
    return total + surface_weight * nn.functional.cross_entropy(surfaces.float(), shares)


def _scene(maker: SceneMaker) -> Sample:
    return labelled(maker.scene())


def _pile_scene(maker: SceneMaker) -> Sample:
    return labelled(maker.pile_scene())


def draw_batch(rng: Rng, samples: list[Sample], size: int) -> list[Sample]:
    return [pick(rng, samples).turned(int(rng.integers(4))) for _ in range(size)]


def _score(network: Finder, samples: list[Sample], surface_weight: float) -> float:
    starts = range(0, len(samples), _BATCH)
    return -float(np.mean([_loss(network, samples[start : start + _BATCH], surface_weight) for start in starts]))


def train(plan: Plan, material: Material, held_out: Material) -> tuple[nn.Module, list[Array]]:
    """The trained network, and some validation pictures.

    Small crowded scenes teach the indices quickly. A second stage mixes in the tracker's wider view, without which
    the middle of a bare table, far from any edge, is mistaken for cards and hands.
    """
    scenes = generate(plan.folder / "scenes", plan.samples, plan.seed, material, _scene)
    unseen = generate(plan.folder / "held-out", plan.validation_samples, plan.seed + 1, held_out, _scene)
    torch.manual_seed(plan.seed)
    network = Finder()

    def first_loss(rng: Rng) -> Tensor:
        return _loss(network, draw_batch(rng, scenes, _BATCH), _SURFACE_WEIGHT)

    fit(network, plan, first_loss, lambda: _score(network, unseen, _SURFACE_WEIGHT))

    second = replace(plan, folder=plan.folder / "piles", steps=max(2, round(plan.steps * _PILE_SHARE)))
    piles = generate(second.folder / "scenes", round(plan.samples * _PILE_SHARE), plan.seed + 2, material, _pile_scene)
    unseen_piles = generate(second.folder / "held-out", plan.validation_samples, plan.seed + 3, held_out, _pile_scene)

    def second_loss(rng: Rng) -> Tensor:
        batch = draw_batch(rng, piles, _PILE_BATCH) if rng.random() < 0.6 else draw_batch(rng, scenes, _BATCH)
        return _loss(network, batch, _PILE_SURFACE_WEIGHT)

    def second_score() -> float:
        return _score(network, unseen, _SURFACE_WEIGHT) + _score(network, unseen_piles, _PILE_SURFACE_WEIGHT)

    fit(network, second, second_loss, second_score)
    return network, [sample.picture for sample in unseen_piles[:300]]
