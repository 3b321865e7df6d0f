"""Teach a trained finder the indices that it misses, and keep its answers everywhere else."""

from __future__ import annotations

import numpy as np
import onnxruntime
import torch
from torch import Tensor, nn

from datasets.drawing import Array, Rng
from datasets.material import Material
from datasets.scenes import SceneMaker
from models.inputs import FINDER_STRIDE
from models.training.finder import Finder, Scenes, generated
from models.training.loop import Plan, as_input, fit
from models.training.unpacking import load_convolutions

_FROZEN_LAYERS = 3
_BESIDE_SHARE = 0.4
_FOUND_SCORE, _TAUGHT_SCORE = 0.35, 0.75


def _correct(maps: Array, points: Array) -> None:
    """Write the truth into the old finder's `maps`, around each of `points` that it missed or pointed at wrongly."""
    rows, columns = np.indices(maps.shape[1:]) * FINDER_STRIDE
    for rank, sign in points[~np.isnan(points[:, 0, 0])]:
        (x, y), size = (rank + sign) / 2, np.linalg.norm(rank - sign)
        distance = np.hypot(columns + FINDER_STRIDE / 2 - x, rows + FINDER_STRIDE / 2 - y)
        truth = np.stack([rank[0] - columns, rank[1] - rows, sign[0] - columns, sign[1] - rows])
        near, around = distance < max(7, 0.5 * size), distance < max(13, size)
        right = np.abs(maps[1:5] - truth).max(0) < 0.35 * size
        if not (near & right & (maps[0] > _FOUND_SCORE)).any():
            maps[0, around], maps[0, near] = 0, _TAUGHT_SCORE
            maps[1:5, around] = truth[:, around]


def _loss(network: Finder, old: onnxruntime.InferenceSession, scenes: Scenes) -> Tensor:
    (answers,) = old.run(None, {"pictures": scenes.pictures.numpy()})
    for maps, points in zip(answers, scenes.points.numpy(), strict=True):
        _correct(maps, points)
    wanted, given = torch.from_numpy(answers), network(as_input(scenes.pictures))
    scores = nn.functional.binary_cross_entropy(given[:, 0], wanted[:, 0].clamp(0, 1), reduction="sum")
    pointing = ((given[:, 1:5] - wanted[:, 1:5]).abs().mean(1) * wanted[:, 0]).sum()
    surfaces = -(wanted[:, 5:] * (given[:, 5:] + 1e-6).log()).sum()
    total: Tensor = (scores + 0.4 * pointing + 0.3 * surfaces) / len(answers)
    return total


def train(plan: Plan, material: Material, held_out: Material) -> tuple[nn.Module, Array]:
    """The finder of `plan.start` with its last layers trained further, and some validation pictures."""
    assert plan.start
    scenes, unseen = generated(plan, material, held_out, SceneMaker.scene, _BESIDE_SHARE)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    torch.manual_seed(plan.seed)
    network, old = Finder(), onnxruntime.InferenceSession(plan.start, options)
    load_convolutions(network, plan.start, as_input(scenes.pictures[:64]))
    norms = [layer for layer in network.modules() if isinstance(layer, nn.BatchNorm2d)]
    for layer in (*network.yolo.model[:_FROZEN_LAYERS], *norms):
        layer.requires_grad_(False)

    def loss(rng: Rng) -> Tensor:
        return _loss(network, old, scenes.batch(rng, plan.batch))

    fit(network, plan, loss, lambda: -float(_loss(network, old, unseen)))
    return network, scenes.pictures[:160].numpy()
