"""Generated samples kept on disk in shards, each made from its own seed, so that an interrupted run loses little."""

from __future__ import annotations

import pickle
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np

from datasets.material import Material
from datasets.scenes import BESIDE_SHARE, SceneMaker

_SHARD_SIZE = 5000
Sample = TypeVar("Sample")


def generate(
    folder: Path,
    count: int,
    seed: int,
    material: Material,
    make: Callable[[SceneMaker], Sample],
    beside_share: float = BESIDE_SHARE,
) -> list[Sample]:
    folder.mkdir(parents=True, exist_ok=True)
    samples: list[Sample] = []
    for start in range(0, count, _SHARD_SIZE):
        size = min(_SHARD_SIZE, count - start)
        path = folder / f"{seed}-{start}-{size}.pickle"
        if not path.exists():
            maker = SceneMaker(np.random.default_rng([seed, start]), material, beside_share)
            partial = path.with_suffix(".partial")
            partial.write_bytes(pickle.dumps([make(maker) for _ in range(size)]))
            partial.replace(path)
            print(f"{folder.name}: generated {start + size} of {count}", flush=True)
        samples += pickle.loads(path.read_bytes())
    return samples
