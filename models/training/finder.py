"""Train the finder: an ultralytics YOLO pose model for corner indices, plus a coarse map of faces, backs and hands."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from ultralytics.nn.tasks import PoseModel

from datasets.drawing import Array, Rng
from datasets.material import Material
from datasets.scenes import BESIDE_SHARE, Scene, SceneMaker, surface_shares
from engine.evidence import Surface
from models.inputs import FINDER_STRIDE
from models.training.loop import Plan, as_input, draw, fast_arithmetic, fit
from models.training.shards import Samples

_MOST_INDICES = 36
_SURFACE_WEIGHT, _PILE_SURFACE_WEIGHT = 4, 16
# The second stage, as a share of the first one's scenes and steps.
_PILE_SHARE = 0.4


class Scenes(NamedTuple):
    """`points` is (scenes, `_MOST_INDICES`, 2, 2), and not a number past a scene's last index."""

    pictures: Tensor
    surfaces: Tensor
    points: Tensor

    def batch(self, rng: Rng, count: int) -> Scenes:
        """Some of them, turned by a random number of right angles."""
        (pictures, surfaces, points), quarters = draw(rng, list(self), count), int(rng.integers(4))
        for _ in range(quarters):
            points = torch.stack([points[..., 1], pictures.shape[1] - 1 - points[..., 0]], -1)
        return Scenes(pictures.rot90(quarters, (1, 2)), surfaces.rot90(quarters, (2, 3)), points)


def _labelled(scene: Scene) -> tuple[Array, Array, Array]:
    points = np.full((_MOST_INDICES, 2, 2), np.nan, np.float32)
    for place, index in enumerate(i for i in scene.indices if i.visible[0] > 0.7 and i.visible[1] > 0.45):
        points[place] = index.points
    return scene.picture, surface_shares(scene.surfaces, FINDER_STRIDE), points


def generated(
    plan: Plan,
    material: Material,
    held_out: Material,
    scene: Callable[[SceneMaker], Scene],
    beside_share: float = BESIDE_SHARE,
) -> list[Scenes]:
    """The scenes to train on, and those to validate on."""
    sets = (
        (plan.folder / "scenes", plan.samples, plan.seed, material),
        (plan.folder / "held-out", plan.validation_samples, plan.seed + 1, held_out),
    )
    new_maker = partial(SceneMaker, beside_share=beside_share)
    samples = (Samples(*which, lambda maker, _: _labelled(scene(maker)), new_maker) for which in sets)
    return [Scenes(*each.load()) for each in samples]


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


def _loss(network: Finder, scenes: Scenes, surface_weight: float) -> Tensor:
    count, size = scenes.pictures.shape[:2]
    scene_numbers, places = (~scenes.points[..., 0, 0].isnan()).nonzero(as_tuple=True)
    points = scenes.points[scene_numbers, places] / size
    # A square box that does not change with the index's angle, and always holds a few cells.
    side = ((points[:, 0] - points[:, 1]).norm(dim=1, keepdim=True) * 1.6).clamp(min=18 / size)
    targets = {
        "batch_idx": scene_numbers.float(),
        "cls": torch.zeros_like(side),
        "bboxes": torch.cat([points.mean(1), side, side], 1),
        "keypoints": points,
    }
    head = network.yolo.model[-1]
    with fast_arithmetic():
        features = network.features(as_input(scenes.pictures))
        surfaces = network.surfaces(features)
        branches = {"boxes": head.cv2, "scores": head.cv3, "kpts": head.cv4}
        predictions = {name: branch[0](features).float().flatten(2) for name, branch in branches.items()}
    index_losses, _ = network.yolo.loss(targets, {**predictions, "feats": [features.float()]})
    total: Tensor = index_losses.sum() / count
    return total + surface_weight * nn.functional.cross_entropy(surfaces.float(), scenes.surfaces.float() / 255)


def _score(network: Finder, scenes: Scenes, surface_weight: float, batch: int) -> float:
    batches = zip(*(torch.split(column, batch) for column in scenes), strict=True)
    return -float(torch.stack([_loss(network, Scenes(*columns), surface_weight) for columns in batches]).mean())


def train(plan: Plan, material: Material, held_out: Material) -> tuple[nn.Module, Array]:
    """The trained network, and some validation pictures.

    Small crowded scenes teach the indices quickly. A second stage mixes in the tracker's wider view, without which
    the middle of a bare table, far from any edge, is mistaken for cards and hands.
    """
    samples, steps = (max(2, round(first * _PILE_SHARE)) for first in (plan.samples, plan.steps))
    second = replace(plan, folder=plan.folder / "piles", seed=plan.seed + 2, samples=samples, steps=steps)
    scenes, unseen = generated(plan, material, held_out, SceneMaker.scene)
    piles, unseen_piles = generated(second, material, held_out, SceneMaker.pile_scene)
    torch.manual_seed(plan.seed)
    network = Finder()

    def first_loss(rng: Rng) -> Tensor:
        return _loss(network, scenes.batch(rng, plan.batch), _SURFACE_WEIGHT)

    def first_score() -> float:
        return _score(network, unseen, _SURFACE_WEIGHT, plan.batch)

    def second_loss(rng: Rng) -> Tensor:
        batch = piles.batch(rng, plan.batch // 2) if rng.random() < 0.6 else scenes.batch(rng, plan.batch)
        return _loss(network, batch, _PILE_SURFACE_WEIGHT)

    def second_score() -> float:
        return first_score() + _score(network, unseen_piles, _PILE_SURFACE_WEIGHT, plan.batch)

    fit(network, plan, first_loss, first_score)
    fit(network, second, second_loss, second_score)
    return network, unseen_piles.pictures[:320].numpy()
