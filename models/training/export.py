"""Write a trained network as INT8 ONNX that takes BGR bytes laid out as OpenCV has them."""

from __future__ import annotations

import warnings
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import onnxslim
import torch
from torch import Tensor, nn

from datasets.drawing import Array
from models.training.quantise import quantise

_MOST_ERROR = 0.1


class _FromBytes(nn.Module):
    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, pictures: Tensor) -> Tensor:
        result: Tensor = self.network(pictures.permute(0, 3, 1, 2).float())
        return result


def export(network: nn.Module, pictures: Array, path: Path, any_size: bool) -> None:
    """Fails, leaving `path` as it was, unless ONNX Runtime agrees with torch on `pictures`."""
    batch, wrapped = pictures[-16:], _FromBytes(network).eval()
    partial = path.with_suffix(".partial.onnx")
    path.parent.mkdir(parents=True, exist_ok=True)
    axes = {"pictures": {0: "count", 1: "height", 2: "width"} if any_size else {0: "count"}}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            wrapped, (torch.from_numpy(batch),), partial, input_names=["pictures"], output_names=["result"],
            dynamic_axes=axes, opset_version=17, dynamo=False,
        )  # fmt: skip
    quantise(onnxslim.slim(onnx.load(partial)), pictures, partial)
    (result,) = onnxruntime.InferenceSession(partial).run(None, {"pictures": batch})
    expected = wrapped(torch.from_numpy(batch)).detach().numpy()
    error = np.abs(result - expected).mean() / np.abs(expected).mean()
    if not error < _MOST_ERROR:
        raise RuntimeError(f"{path.name} differs from the trained network by {error:.0%}")
    partial.replace(path)
