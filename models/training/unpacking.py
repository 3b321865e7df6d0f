"""Read an exported network's weights back into torch, so that training can go on from them."""

from __future__ import annotations

from pathlib import Path

import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor, nn


def weights_of(path: Path) -> dict[str, Tensor]:
    """As floats, under the names by which the graph's layers use them."""
    graph = onnx.load(path).graph
    weights = {tensor.name: torch.tensor(to_array(tensor)).float() for tensor in graph.initializer}
    for node in graph.node:
        if node.op_type == "DequantizeLinear" and node.input[0] in weights:
            whole, scale = weights[node.input[0]], weights[node.input[1]]
            weights[node.output[0]] = whole * scale.reshape(-1, *[1] * (whole.ndim - 1))
    return weights


@torch.no_grad()
def load_convolutions(network: nn.Module, path: Path, pictures: Tensor) -> None:
    """Each convolution that `pictures` pass through takes the file's next one of its shape.

    Export folded each batch norm away. Here it takes the statistics of `pictures`, and a scale that undoes them.
    """
    weights = weights_of(path)
    layers = (node.input for node in onnx.load(path).graph.node if node.op_type == "Conv")
    stored, biases = [(weights[weight], weights[bias]) for _, weight, bias in layers], list[Tensor]()

    def load(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        if isinstance(layer, nn.Conv2d):
            weight, bias = stored.pop(next(n for n, (w, _) in enumerate(stored) if w.shape == layer.weight.shape))
            layer.weight.copy_(weight)
            biases.append(bias if layer.bias is None else layer.bias.copy_(bias))
        elif isinstance(layer, nn.BatchNorm2d):
            variance, mean = torch.var_mean(inputs[0], (0, 2, 3))
            scaling = {"weight": (variance + layer.eps).sqrt(), "bias": mean + biases[-1]}
            layer.load_state_dict({"running_mean": mean, "running_var": variance, **scaling}, strict=False)

    hooks = [layer.register_forward_pre_hook(load) for layer in network.modules()]
    network.eval()(pictures)
    for hook in hooks:
        hook.remove()
