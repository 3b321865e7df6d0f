"""Write a trained network as ONNX that takes BGR bytes laid out as OpenCV has them."""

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


class _FromBytes(nn.Module):
    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, pictures: Tensor) -> Tensor:
        result: Tensor = self.network(pictures.permute(0, 3, 1, 2).float())
        return result


def export(network: nn.Module, pictures: list[Array], path: Path, any_size: bool) -> None:
    """Fails, leaving `path` as it was, unless ONNX Runtime agrees with torch on `pictures`."""
    batch, wrapped = np.stack(pictures[:4]), _FromBytes(network).eval()
    partial = path.with_suffix(".partial")
    path.parent.mkdir(parents=True, exist_ok=True)
    axes = {"pictures": {0: "count", 1: "height", 2: "width"} if any_size else {0: "count"}}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            wrapped, (torch.from_numpy(batch),), partial, input_names=["pictures"], output_names=["result"],
            dynamic_axes=axes, opset_version=17, dynamo=False,
        )  # fmt: skip
    onnx.save(onnxslim.slim(onnx.load(partial, format="protobuf")), partial, format="protobuf")
    (result,) = onnxruntime.InferenceSession(partial).run(None, {"pictures": batch})
    np.testing.assert_allclose(result, wrapped(torch.from_numpy(batch)).detach().numpy(), atol=0.01)
    partial.replace(path)
