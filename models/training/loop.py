"""The optimiser loop that both networks share: seeded, resumable, and in bfloat16 where that is fast."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from datasets.drawing import Rng

_CHECKPOINTS = 20


@dataclass(frozen=True)
class Plan:
    folder: Path
    seed: int
    samples: int
    validation_samples: int
    steps: int
    batch: int
    # Weights to go on from, in place of random ones.
    start: Path | None = None
    peak_rate: float = 0.004


def as_input(pictures: Tensor) -> Tensor:
    """BGR pictures as one float batch, 0 to 255, laid out channels-last."""
    return pictures.contiguous().permute(0, 3, 1, 2).float()


def draw(rng: Rng, columns: list[Tensor], count: int) -> list[Tensor]:
    """The same random rows of each column."""
    rows = torch.from_numpy(rng.integers(len(columns[0]), size=count))
    return [column[rows] for column in columns]


def fast_arithmetic() -> torch.autocast:
    """bfloat16 is several times faster on a CPU that has it, and far slower on one that does not."""
    return torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported())


def fit(network: nn.Module, plan: Plan, loss: Callable[[Rng], Tensor], validate: Callable[[], float]) -> None:
    """Train to `plan.steps`, and leave in `network` the weights that validated best (higher is better)."""
    network.to(memory_format=torch.channels_last)
    trained = [parameter for parameter in network.parameters() if parameter.requires_grad]
    decayed, others = ([p for p in trained if (p.ndim > 1) == kind] for kind in (True, False))
    groups: list[dict[str, Any]] = [{"params": decayed}, {"params": others, "weight_decay": 0}]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.03, fused=True)
    plan.folder.mkdir(parents=True, exist_ok=True)
    last, best = plan.folder / "last.pt", plan.folder / "best.pt"
    done, best_score = 0, -math.inf
    if last.exists():
        saved = torch.load(last)
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
        done, best_score = saved["step"], saved["best"]
        print(f"{plan.folder.name}: resuming at step {done}", flush=True)
    # A frozen layer keeps its statistics too.
    learning = [layer for layer in network.eval().modules() if all(p.requires_grad for p in layer.parameters(False))]
    started = time.monotonic()
    for step in range(done + 1, plan.steps + 1):
        for group in optimiser.param_groups:
            group["lr"] = plan.peak_rate * min(step / 200, 1, 0.005 + (1 - step / plan.steps) / 0.7)
        optimiser.zero_grad()
        for layer in learning:
            layer.training = True
        error = loss(np.random.default_rng([plan.seed, step]))
        error.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(trained, 10)
        optimiser.step()
        if step % max(2, plan.steps // _CHECKPOINTS) == 0 or step == plan.steps:
            network.eval()
            with torch.no_grad():
                score = validate()
            if score > best_score:
                best_score = score
                _save(network.state_dict(), best)
            state = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
            _save({**state, "step": step, "best": best_score}, last)
            left = (time.monotonic() - started) / (step - done) * (plan.steps - step) / 60
            progress = f"step {step} of {plan.steps}, loss {error.item():.3f}, validation {score:.4f}"
            print(f"{plan.folder.name}: {progress}, {left:.0f} min left", flush=True)
    network.load_state_dict(torch.load(best))
    network.eval()


def _save(state: object, path: Path) -> None:
    partial = path.with_suffix(".partial")
    torch.save(state, partial)
    partial.replace(path)
