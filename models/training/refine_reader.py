"""Teach a trained reader the indices that it misreads, and hold it to its old answers where they were right."""

from __future__ import annotations

from functools import partial
from pathlib import Path

import torch
from onnxruntime import InferenceSession, SessionOptions
from torch import Tensor, nn

from datasets.drawing import Array
from datasets.material import Material
from datasets.scenes import SceneMaker
from models.inputs import FEATURES, STRANGE
from models.training.loop import Plan, as_input, draw, fit
from models.training.reader import Reader, calibrate, features_of, photographs
from models.training.shards import Samples
from models.training.unpacking import load_convolutions, weights_of

_MAKER = partial(SceneMaker, german_share=0.25)
_FROZEN_LAYERS, _STARTING_CROPS, _BATCH = 2, 512, 256
# Teaching a deck relies on these features, so they should move little.
_FEATURE_WEIGHT = 0.3
# Of the target, the share that is the old answer, where that was right.
_HELD_SHARE = 0.7
_GLYPH_CLASSES = STRANGE + 2


def _load(network: Reader, path: Path, crops: Tensor) -> None:
    weights = weights_of(path)
    hidden, norm = network.layers[-2:]
    (stored,) = (tensor for tensor in weights.values() if tensor.shape[::-1] == hidden.weight.shape)
    hidden.load_state_dict({"weight": stored.T})
    statistics = {name: weights.get(f"network.layers.9.{name}", old) for name, old in norm.state_dict().items()}
    norm.load_state_dict(statistics)
    load_convolutions(network, path, as_input(crops))
    classes = weights["network.classes.weight_DequantizeLinear_Output"]
    network.classes.load_state_dict({"weight": classes, "bias": weights["network.classes.bias"]})


def _old_answers(plan: Plan, crops: Tensor) -> Tensor:
    options = SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    old = InferenceSession(plan.start, options)
    answers = [old.run(None, {"pictures": batch.numpy()})[0] for batch in torch.split(crops, _BATCH)]
    return torch.cat([torch.from_numpy(batch) for batch in answers])


def held_targets(old: Tensor, labels: Tensor) -> Tensor:
    """The label where the old answer was wrong, mostly that answer where it was right, wholly if unjudged."""
    truth = nn.functional.one_hot(labels.clamp(min=0), old.shape[1])
    held = torch.where(labels < 0, 1, (old.argmax(1) == labels) * _HELD_SHARE)[:, None]
    return held * old + (1 - held) * truth


def _loss(network: Reader, crops: Tensor, labels: Tensor, old: Tensor) -> Tensor:
    features = features_of(network, crops)
    answers = old[:, :_GLYPH_CLASSES], old[:, _GLYPH_CLASSES : FEATURES.start]
    errors = [
        nn.functional.cross_entropy(logits, held_targets(answers[head], labels[:, head]))
        for head, logits in enumerate(network.logits(features))
    ]
    drift = nn.functional.mse_loss(features, old[:, FEATURES]) / old[:, FEATURES].var()
    return torch.stack(errors).sum() + _FEATURE_WEIGHT * drift


def train(plan: Plan, material: Material, held_out: Material) -> tuple[nn.Module, Array]:
    """The reader of `plan.start` trained a little further, and some validation crops."""
    assert plan.start
    samples, unseen = (
        [column.flatten(0, 1) for column in Samples(*which, partial(photographs, {}), _MAKER).load()]
        for which in (
            (plan.folder / "close-ups", plan.samples, plan.seed, material),
            (plan.folder / "held-out", plan.validation_samples, plan.seed + 1, held_out),
        )
    )
    for columns in (samples, unseen):
        columns.append(_old_answers(plan, columns[0]))
    torch.manual_seed(plan.seed)
    network = Reader(names=1)
    _load(network, plan.start, samples[0][:_STARTING_CROPS])
    norms = [layer for layer in network.modules() if isinstance(layer, nn.BatchNorm1d | nn.BatchNorm2d)]
    for layer in (*list(network.layers)[:_FROZEN_LAYERS], *norms, network.names):
        layer.requires_grad_(False)
    fit(
        network,
        plan,
        lambda rng: _loss(network, *draw(rng, samples, plan.batch)),
        lambda: -float(_loss(network, *unseen)),
    )
    calibrate(network, *unseen[:2])
    return network, unseen[0][:1000].numpy()
