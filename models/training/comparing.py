"""Compare sets of weights on generated pictures, with art and seeds that training never sees."""

from __future__ import annotations

import argparse
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
from onnxruntime import InferenceSession

from datasets.drawing import Array
from datasets.material import Material
from datasets.packages import packaged_material
from datasets.scenes import Scene, SceneMaker, surface_shares
from engine.lettering import GLYPHS
from models.inputs import FINDER_FILE, FINDER_STRIDE, GLYPHS_AND_STRANGE, READER_FILE, SUITS
from models.training.reader import labelled_crop

_SEED = 987_654
_FOUND_SCORE, _SURE = 0.4, 0.9
# Pixels from a rank to its sign, as on a card about 45 pixels wide.
_TINY_SPACING = 6.5
_CLOSE_UPS_A_SCENE = 12


def _finding(finder: InferenceSession, scenes: list[Scene]) -> str:
    counts = Counter[str]()
    for scene in scenes:
        maps = finder.run(None, {"pictures": scene.picture[None]})[0][0]
        rows, columns = np.nonzero(maps[0] > _FOUND_SCORE)
        pointed = maps[1:5, rows, columns].T.reshape(-1, 2, 2) + FINDER_STRIDE * np.stack([columns, rows], 1)[:, None]
        for index in (index for index in scene.indices if index.visible.min() > 0.9):
            slack = 0.35 * np.linalg.norm(index.points[0] - index.points[1])
            errors = np.linalg.norm(pointed - index.points, axis=2).max(1)
            counts.update(indices=1, found=int((errors < slack).any()))
        truth = surface_shares(scene.surfaces, FINDER_STRIDE).argmax(0)
        counts.update(cells=truth.size, mistaken=int((maps[5:].argmax(0) != truth).sum()))
    found, mistaken = counts["found"] / counts["indices"], counts["mistaken"] / counts["cells"]
    return f"{found:.1%} of {counts['indices']} indices found, {mistaken:.2%} of surfaces mistaken"


def _reading(reader: InferenceSession, crops: Array, labels: Array) -> str:
    (answers,) = reader.run(None, {"pictures": crops})
    glyphs, suits = answers[:, GLYPHS_AND_STRANGE], answers[:, SUITS]
    right = (glyphs.argmax(1) == labels[:, 0]) & (suits.argmax(1) == labels[:, 1])
    sure = (glyphs.max(1) * suits.max(1) > _SURE) & (glyphs.argmax(1) < len(GLYPHS))
    sure_figures = f"{(sure & right).mean():.1%} right and sure, {(sure & ~right).mean():.2%} wrong and sure"
    return f"{right.mean():.1%} of {len(crops)} right, {sure_figures}"


def _compare(folders: list[Path], material: Material, count: int, view: str) -> None:
    rng = np.random.default_rng(_SEED)
    maker = SceneMaker(rng, material, low_share=view == "low")
    scenes = [maker.pile_scene() for _ in range(count)]
    for folder in folders:
        print(f"{view}, piles, {folder}: {_finding(InferenceSession(folder / FINDER_FILE), scenes)}")
    close_ups = [maker.close_up() for _ in range(count * _CLOSE_UPS_A_SCENE)]
    labelled = [labelled_crop(rng, picture, index, {}) for picture, index in close_ups]
    crops, labels = (np.array(column) for column in zip(*labelled, strict=True))
    cards = (labels[:, :2] >= 0).all(1) & (labels[:, 0] < len(GLYPHS)) & (labels[:, 1] < 4)
    tiny = np.array([np.linalg.norm(index.points[0] - index.points[1]) < _TINY_SPACING for _, index in close_ups])
    alike = np.isin(labels[:, 0], [GLYPHS.index("B"), GLYPHS.index("8")])
    for name, chosen in {"indices": cards & ~tiny, "tiny": cards & tiny, "B and 8": cards & alike & ~tiny}.items():
        for folder in folders:
            figures = _reading(InferenceSession(folder / READER_FILE), crops[chosen], labels[chosen])
            print(f"{view}, {name}, {folder}: {figures}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m models.training.comparing", description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="each with a finder.onnx and a reader.onnx")
    parser.add_argument("--scenes", type=int, default=1000)
    parser.add_argument("--material", type=Path, default=Path("runs/material"), help="the training material's folder")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    material = packaged_material(options.material, held_out=True)
    for view in ("high", "low"):
        _compare(options.folders, material, options.scenes, view)


if __name__ == "__main__":
    main()
