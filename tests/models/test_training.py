"""These need the `train` extra."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from engine.cards import DECK
from models.inputs import FEATURES, FOLDER
from tests.support.pictures import table_with
from vision.geometry import Box
from vision.reading import load_reader
from vision.reading.photo import read_photo
from vision.reading.runtime import Network

os.environ.update(YOLO_AUTOINSTALL="false", YOLO_OFFLINE="true")
ultralytics = pytest.importorskip("ultralytics")


def train(folder, *more):
    command = [sys.executable, "-m", "models.training", "--tiny", "--threads", "1", "--work", folder, *more]
    return subprocess.run(command, check=True, capture_output=True, text=True, cwd=Path(__file__).parents[2]).stdout


def test_a_tiny_run_exports_both_networks_and_resumes_to_the_same_weights(tmp_path):
    assert "step 4 of 4" in train(tmp_path)
    finder, reader = (tmp_path / "tiny-0" / name for name in ("finder.onnx", "reader.onnx"))
    assert Network(finder)(np.zeros((1, 64, 96, 3), np.uint8)).shape == (1, 9, 8, 12)
    probabilities = Network(reader)(np.zeros((3, 40, 40, 3), np.uint8))[:, : FEATURES.start]
    assert probabilities.sum(1) == pytest.approx([2, 2, 2], abs=0.01)
    first = reader.read_bytes()
    assert "reader: resuming at step 4" in train(tmp_path, "--only", "reader")
    assert reader.read_bytes() == first


def test_a_tiny_refining_keeps_what_the_shipped_models_know(tmp_path):
    train(tmp_path, "--refine", FOLDER)
    picture = table_with("7H KS")[None, :512]
    old, new = (Network(folder / "finder.onnx")(picture)[0, 0] for folder in (FOLDER, tmp_path / "tiny-0"))
    assert old.max() > 0.5
    assert np.abs(new - old).max() < 0.25
    crops = np.stack([reading.crop[1] for reading in read_photo(load_reader(), picture[0])])
    old, new = (Network(folder / "reader.onnx")(crops)[:, FEATURES] for folder in (FOLDER, tmp_path / "tiny-0"))
    assert np.corrcoef(old.ravel(), new.ravel())[0, 1] > 0.9


def test_refining_corrects_wrong_answers_and_holds_the_rest():
    import torch

    from models.training.refine_reader import held_targets

    old = torch.tensor([[0.8, 0.2]] * 3)
    right, wrong, unjudged = held_targets(old, torch.tensor([0, 1, -100])).tolist()
    assert 0.8 < right[0] < 0.9
    assert wrong == [0, 1]
    assert unjudged == pytest.approx([0.8, 0.2])


def test_a_real_ultralytics_model_reads_the_same_as_pt_and_as_onnx(tmp_path):
    import torch
    from ultralytics.nn.tasks import DetectionModel

    torch.manual_seed(0)
    network = DetectionModel("yolo11n.yaml", nc=52, verbose=False)
    network.names, network.args = dict(enumerate(sorted(str(card).lower() for card in DECK))), {"task": "detect"}
    network.model[-1].cv3[2][-1].bias.data[1] = 3
    torch.save({"model": network, "train_args": {"task": "detect"}}, tmp_path / "cards.pt")
    exported = ultralytics.YOLO(tmp_path / "cards.pt").export(format="onnx", verbose=False)
    picture = table_with("")
    for path in (tmp_path / "cards.pt", Path(exported)):
        readings = load_reader(path).look(picture, Box.whole(picture), 1).readings
        assert {str(reading.card) for reading in readings} == {"10D"}
