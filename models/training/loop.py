"""The optimiser loop that both networks share: seeded, resumable, and in bfloat16 where the CPU has it."""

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

from datasets.drawing import Array, Rng

_CHECKPOINT_EVERY = 500


@dataclass(frozen=True)
class Plan:
    folder: Path
    seed: int
    samples: int
    validation_samples: int
    steps: int
    # Weights to go on from, in place of random ones.
    start: Path | None = None
    peak_rate: float = 0.004


def as_input(pictures: list[Array]) -> Tensor:
    """BGR pictures as one float batch, 0 to 255, laid out channels-last."""
    return torch.from_numpy(np.stack(pictures)).permute(0, 3, 1, 2).float()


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
    started = time.monotonic()
    for step in range(done + 1, plan.steps + 1):
        for group in optimiser.param_groups:
            group["lr"] = plan.peak_rate * min(step / 200, 1, 0.005 + (1 - step / plan.steps) / 0.7)
        optimiser.zero_grad()
        for layer in network.modules():
            # A frozen layer keeps its statistics too.
            layer.training = all(parameter.requires_grad for parameter in layer.parameters(recurse=False))
        error = loss(np.random.default_rng([plan.seed, step]))
        error.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(network.parameters(), 10)
        optimiser.step()
        if step % _CHECKPOINT_EVERY == 0 or step == plan.steps:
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
