"""An ordinary 52-class ultralytics detector behind the same interface. Our finder still maps the surfaces."""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path

import cv2
import numpy as np

from engine.cards import DECK, Card
from vision.geometry import Array, Box
from vision.reading.finder import Finder
from vision.reading.runtime import Network
from vision.reading.types import Look, ModelError, Reading

_LEAST_SCORE = 0.25
_USUAL_SIDE = 640
_WORDS = {
    "ace": "A", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6", "seven": "7", "eight": "8",
    "nine": "9", "ten": "10", "jack": "J", "queen": "Q", "king": "K", "of": "",
    "spade": "S", "heart": "H", "diamond": "D", "club": "C",
}  # fmt: skip
_Detector = Callable[[Array], Array]


def cards_of_classes(names: Mapping[int, str], path: Path) -> list[Card]:
    """Understands `10c`, `10C`, `Td` and `ten of clubs`."""
    cards = []
    for _, name in sorted(names.items()):
        words = re.split(r"[\s_-]+", str(name).lower())
        try:
            cards.append(Card.parse("".join(_WORDS.get(word.removesuffix("s"), word) for word in words)))
        except ValueError:
            raise ModelError(f'{path} is not a playing-card model: its class "{name}" is not a card') from None
    if sorted(cards) != list(DECK):
        raise ModelError(
            f"{path} has {len(cards)} classes for {len(set(cards))} cards; it needs one for each of the 52"
        )
    return cards


def _check_task(task: object, path: Path) -> None:
    if task != "detect":
        raise ModelError(f"{path} is not an ultralytics detection model" + f" (its task is {task})" * bool(task))


def _load_onnx(path: Path) -> tuple[_Detector, Mapping[int, str], tuple[int, int]]:
    network = Network(path)
    notes, (entrance, *_) = network.session.get_modelmeta().custom_metadata_map, network.session.get_inputs()
    if "task" not in notes and network.session.get_outputs()[0].shape[-1:] == [5 + len(DECK)]:
        raise ModelError(
            f"{path} is a YOLOv5-style model, which gives an objectness score with each box; "
            "train or export it as YOLOv8 or later with the ultralytics package"
        )
    _check_task(notes.get("task"), path)
    try:
        names = dict(ast.literal_eval(notes["names"]))
    except (KeyError, ValueError, SyntaxError, TypeError):
        raise ModelError(f"{path} does not name its classes; export it again with ultralytics") from None
    height, width = (side if isinstance(side, int) else _USUAL_SIDE for side in entrance.shape[-2:])
    kind = np.float16 if "float16" in entrance.type else np.float32
    return lambda batch: network(batch.astype(kind)), names, (width, height)


def _load_torch(path: Path) -> tuple[_Detector, Mapping[int, str], tuple[int, int]]:
    os.environ["YOLO_VERBOSE"] = "false"
    try:
        import torch
        from ultralytics import YOLO
    except ImportError:
        raise ModelError(f'{path} needs the "train" extra; install that, or export the model as .onnx') from None
    try:
        model = YOLO(path.resolve())
    except Exception:
        raise ModelError(f"{path} is not an ultralytics model, or it is damaged") from None
    _check_task(model.task, path)
    network = model.model.float().eval()

    def detect(batch: Array) -> Array:
        with torch.no_grad():
            return np.asarray(network(torch.from_numpy(batch))[0])

    return detect, model.names, (_USUAL_SIDE, _USUAL_SIDE)


class OwnModelReader:
    def __init__(self, path: Path) -> None:
        load = {".onnx": _load_onnx, ".pt": _load_torch}.get(path.suffix.lower())
        if not path.is_file() or not load:
            raise ModelError(
                f"the model {path} " + ("must be an .onnx or a .pt file" if path.exists() else "was not found")
            )
        self._detect, names, self._size = load(path)
        self._order = np.argsort(cards_of_classes(names, path))
        try:
            self._rows(np.zeros((32, 32, 3), np.uint8))
        except Exception:
            raise ModelError(
                f"{path} does not give boxes and 52 scores for one picture; export it with batch=1"
            ) from None
        self._finder = Finder()

    def _rows(self, picture: Array) -> Array:
        """One row for each box: centre x and y, width, height in the picture's pixels, then the 52 scores."""
        scale = min(self._size[0] / picture.shape[1], self._size[1] / picture.shape[0])
        fitted = cv2.warpAffine(picture, np.array([[scale, 0, 0], [0, scale, 0]]), self._size, borderValue=(114,) * 3)
        rows = self._detect(cv2.dnn.blobFromImage(fitted, 1 / 255, swapRB=True))[0].astype(np.float32)
        if rows.shape[1] == 6 and rows.shape[0] != 4 + len(DECK):
            # Exported with its own suppression: two corners, a score and a class.
            scores = np.eye(len(DECK))[rows[:, 5].astype(int)] * rows[:, 4:5]
            rows = np.hstack([(rows[:, :2] + rows[:, 2:4]) / 2, rows[:, 2:4] - rows[:, :2], scores]).T
        return np.vstack([rows[:4] / scale, rows[4:].reshape(len(DECK), rows.shape[1])[self._order]]).T

    def apart(self) -> OwnModelReader:
        return self

    def reconsidered(self, reading: Reading) -> Reading:
        return reading

    def with_faces(self, picture: Array, readings: list[Reading]) -> list[Reading]:
        return readings

    def look(self, picture: Array, box: Box, scale: float, previous: Look | None = None) -> Look:
        box = box.within(Box.whole(picture))
        rows, readings = self._rows(box.cut(picture)), list[Reading]()
        rows = rows[rows[:, 4:].max(1) > _LEAST_SCORE]
        for x, y, width, height, *scores in sorted(rows.tolist(), key=lambda row: -max(row[4:])):
            likelihoods = np.array(scores) + 1e-4
            centre, down = complex(box.x + x, box.y + y), 0.5j * max(width, height)
            reading = Reading(centre, down, max(scores) ** 0.5, likelihoods / likelihoods.sum(), oriented=False)
            if not any(reading.same_place(better, slack=0.7) for better in readings):
                readings.append(reading)
        return Look(box, readings, self._finder.find(picture, box, scale)[1])
