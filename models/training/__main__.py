"""Train the finder and the reader from nothing or from shipped weights, and export them. Run it again to resume."""

from __future__ import annotations

import argparse
from dataclasses import replace
from pathlib import Path

import cv2
import torch

from datasets.material import builtin_material
from datasets.packages import MaterialError, packaged_material
from models.inputs import FINDER_FILE, READER_FILE
from models.training import finder, reader, refine_finder, refine_reader
from models.training.export import export
from models.training.loop import Plan

# Training samples, validation samples, steps, and the size of a batch.
_FULL = {"finder": (40_000, 480, 20_000, 24), "reader": (400_000, 4000, 28_000, 128)}
_REFINING = {"finder": (4000, 96, 1200, 16), "reader": (70_000, 1500, 11_000, 64)}
_REFINING_RATES = {"finder": 0.0004, "reader": 0.0005}
_TINY = {"finder": (48, 24, 4, 24), "reader": (96, 48, 4, 128)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m models.training", description=__doc__)
    parser.add_argument("--only", choices=_FULL, help="train one network, to give each a core of its own")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=2, help="cores for generating samples and for training")
    parser.add_argument("--work", type=Path, default=Path("runs"), help="for material, checkpoints and results")
    parser.add_argument("--tiny", action="store_true", help="a few steps with no downloads, to check the machinery")
    parser.add_argument("--refine", type=Path, metavar="FOLDER", help="go on from the ONNX files in this folder")
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    cv2.setNumThreads(1)
    try:
        material, held_out = (
            builtin_material() if options.tiny else packaged_material(options.work / "material", part)
            for part in (False, True)
        )
    except MaterialError as error:
        parser.error(str(error))
    folder = options.work / f"{'tiny' if options.tiny else 'refined' if options.refine else 'seed'}-{options.seed}"
    sizes = _TINY if options.tiny else _REFINING if options.refine else _FULL
    train_finder = refine_finder.train if options.refine else finder.train
    train_reader = refine_reader.train if options.refine else reader.train
    for name, train, file in (("finder", train_finder, FINDER_FILE), ("reader", train_reader, READER_FILE)):
        if options.only in (None, name):
            plan = Plan(folder / name, options.seed, *sizes[name])
            if options.refine:
                plan = replace(plan, start=options.refine / file, peak_rate=_REFINING_RATES[name])
            network, pictures = train(plan, material, held_out)
            export(network, pictures, folder / file, any_size=name == "finder")
            print(f"{name}: wrote {folder / file}")


if __name__ == "__main__":
    main()
