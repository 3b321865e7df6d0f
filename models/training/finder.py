"""Train the finder: an ultralytics YOLO pose model for corner indices, plus a coarse map of faces, backs and hands."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from ultralytics.nn.tasks import PoseModel

from datasets.drawing import Array, Rng, pick
from datasets.material import Material
from datasets.scenes import SCENE_SIZE, SceneMaker, surface_shares
from engine.evidence import Surface
from models.inputs import FINDER_STRIDE
from models.training.loop import Plan, as_input, fast_arithmetic, fit
from models.training.shards import generate

_BATCH = 24
_SURFACE_WEIGHT = 4


@dataclass(frozen=True)
class _Sample:
    picture: Array
    surfaces: Array
    points: Array

    def turned(self, quarters: int) -> _Sample:
        points = self.points
        for _ in range(quarters):
            points = np.stack([points[..., 1], SCENE_SIZE - 1 - points[..., 0]], -1)
        return _Sample(np.rot90(self.picture, quarters), np.rot90(self.surfaces, quarters, (1, 2)), points)


def _sample(maker: SceneMaker) -> _Sample:
    scene = maker.scene()
    points = [index.points for index in scene.indices if index.visible[0] > 0.7 and index.visible[1] > 0.45]
    return _Sample(scene.picture, surface_shares(scene.surfaces, FINDER_STRIDE), np.array(points).reshape(-1, 2, 2))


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


def _loss(network: Finder, samples: list[_Sample]) -> Tensor:
    points = torch.from_numpy(np.concatenate([sample.points for sample in samples])).float() / SCENE_SIZE
    # A square box that does not change with the index's angle, and always holds a few cells.
    side = ((points[:, 0] - points[:, 1]).norm(dim=1, keepdim=True) * 1.6).clamp(min=18 / SCENE_SIZE)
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
    return total + _SURFACE_WEIGHT * nn.functional.cross_entropy(surfaces.float(), shares)


def train(plan: Plan, material: Material, held_out: Material) -> tuple[nn.Module, list[Array]]:
    """The trained network, and some validation pictures."""
    samples = generate(plan.folder / "scenes", plan.samples, plan.seed, material, _sample)
    validation = generate(plan.folder / "held-out", plan.validation_samples, plan.seed + 1, held_out, _sample)
    torch.manual_seed(plan.seed)
    network = Finder()

    def loss(rng: Rng) -> Tensor:
        return _loss(network, [pick(rng, samples).turned(int(rng.integers(4))) for _ in range(_BATCH)])

    def validate() -> float:
        return -float(np.mean([_loss(network, validation[n : n + _BATCH]) for n in range(0, len(validation), _BATCH)]))

    fit(network, plan, loss, validate)
    return network, [sample.picture for sample in validation[:300]]
