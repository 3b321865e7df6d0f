"""Generated samples kept on disk in shards, each made from its own seed, so that an interrupted run loses little."""

from __future__ import annotations

import multiprocessing
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from datasets.drawing import Array, Rng
from datasets.material import Material
from datasets.scenes import SceneMaker

_SHARD_SIZE = 1000


@dataclass(frozen=True)
class Samples:
    """`make` gives one sample as arrays of fixed shapes."""

    folder: Path
    count: int
    seed: int
    material: Material
    make: Callable[[SceneMaker, Rng], tuple[Array, ...]]
    maker: Callable[[Rng, Material], SceneMaker] = SceneMaker

    def _path(self, start: int) -> Path:
        return self.folder / f"{self.seed}-{start}-{min(_SHARD_SIZE, self.count - start)}.npz"

    def _write(self, starts: list[int]) -> None:
        for start in starts:
            rng, partial = np.random.default_rng([self.seed, start]), self._path(start).with_suffix(".partial.npz")
            maker = self.maker(rng, self.material)
            made = [self.make(maker, rng) for _ in range(min(_SHARD_SIZE, self.count - start))]
            np.savez(partial, *map(np.stack, zip(*made, strict=True)))
            partial.replace(self._path(start))

    def load(self) -> list[Tensor]:
        """One tensor for each of a sample's arrays. Missing shards are made first, on as many cores as torch has."""
        self.folder.mkdir(parents=True, exist_ok=True)
        starts, cores = range(0, self.count, _SHARD_SIZE), torch.get_num_threads()
        if missing := [start for start in starts if not self._path(start).exists()]:
            print(f"{self.folder.name}: generating {len(missing)} of {len(starts)} shards", flush=True)
            # Forked, so that the workers share the material.
            start_worker = multiprocessing.get_context("fork").Process
            workers = [start_worker(target=self._write, args=(missing[n::cores],), daemon=True) for n in range(cores)]
            for worker in workers:
                worker.start()
            for worker in workers:
                worker.join()
        columns: list[Tensor] = []
        for start in starts:
            with np.load(self._path(start)) as shard:
                parts = [torch.from_numpy(part) for part in shard.values()]
            columns = columns or [part.new_empty((self.count, *part.shape[1:])) for part in parts]
            for column, part in zip(columns, parts, strict=True):
                column[start : start + len(part)] = part
        return columns
