"""Read the cards in a picture, with the shipped models or with somebody else's."""

from __future__ import annotations

from pathlib import Path

from vision.reading.index_reader import IndexReader
from vision.reading.types import CardReader, Look, ModelError, Reading

__all__ = ["CardReader", "Look", "ModelError", "Reading", "load_reader"]


def load_reader(model: Path | None = None) -> CardReader:
    """`model` is a 52-class ultralytics detector, as `.onnx` or `.pt`. Raises ModelError for anything else."""
    if model is None:
        return IndexReader()
    from vision.reading.own_model import OwnModelReader

    return OwnModelReader(model)
