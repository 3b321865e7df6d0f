"""Turn an exported network into INT8, which takes about half the CPU."""

from __future__ import annotations

import logging
from pathlib import Path

import onnx
from onnxruntime.quantization import CalibrationDataReader, QuantFormat, QuantType, quantize_static

from datasets.drawing import Array

_CALIBRATION_BATCHES, _BATCH = 40, 8


class _Pictures(CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, pictures: Array) -> None:
        starts = range(0, len(pictures), _BATCH)[:_CALIBRATION_BATCHES]
        self._batches = ({"pictures": pictures[start : start + _BATCH]} for start in starts)

    def get_next(self) -> dict[str, Array] | None:
        return next(self._batches, None)


def _kept_as_floats(graph: onnx.GraphProto) -> list[str]:
    """The first layer is slower as INT8, having three channels. What follows the last layers needs the precision."""
    nodes = list(graph.node)
    first_layer_ends = 1 + next(place for place, node in enumerate(nodes) if node.op_type == "Relu")
    return [node.name for node in (*nodes[:first_layer_ends], nodes[-1])]


def quantise(model: onnx.ModelProto, pictures: Array, path: Path) -> None:
    logging.disable(logging.WARNING)
    try:
        quantize_static(
            model, path, _Pictures(pictures), quant_format=QuantFormat.QDQ, per_channel=True,
            activation_type=QuantType.QUInt8, weight_type=QuantType.QInt8,
            # Seven-bit weights, or sums overflow on processors without VNNI.
            reduce_range=True,
            op_types_to_quantize=["Conv", "Gemm", "Relu", "Add", "Concat", "Slice", "Resize"],
            nodes_to_exclude=_kept_as_floats(model.graph),
        )  # fmt: skip
    finally:
        logging.disable(logging.NOTSET)
