import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from engine.cards import DECK
from tests.support.pictures import table_with
from vision.reading import ModelError, load_reader
from vision.reading.photo import read_photo

NAMES = sorted(str(card) for card in DECK)


def detector(path, names=NAMES, task="detect", suppressed=False):
    """Laid out as ultralytics exports one. It always sees its first class in a box at (320, 180) of its input."""
    rows = np.zeros((1, 300, 6) if suppressed else (1, 4 + len(names), 100), np.float32)
    if suppressed:
        rows[0, 0] = 310, 160, 330, 200, 0.9, 0
    else:
        rows[0, :5, :2] = np.array([[320, 180, 20, 40, 0.9], [321, 181, 20, 40, 0.8]]).T
    node = helper.make_node("Constant", [], ["output0"], value=numpy_helper.from_array(rows))
    images = helper.make_tensor_value_info("images", TensorProto.FLOAT, [1, 3, 640, 640])
    output = helper.make_tensor_value_info("output0", TensorProto.FLOAT, rows.shape)
    graph = helper.make_graph([node], "detector", [images], [output])
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    helper.set_model_props(model, {"task": task, "names": str(dict(enumerate(names)))})
    onnx.save(model, path)
    return path


@pytest.mark.parametrize("suppressed", [False, True])
@pytest.mark.parametrize("first", ["10C", "10c", "Tc", "ten of clubs", "10_of_Clubs"])
def test_the_usual_class_names_and_layouts(tmp_path, first, suppressed):
    reader = load_reader(detector(tmp_path / "cards.onnx", [first, *NAMES[1:]], suppressed=suppressed))
    (reading,) = read_photo(reader, table_with(""))
    assert (str(reading.card), reading.centre) == ("10C", 480 + 270j)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"names": ["person", "bicycle"]}, '"person" is not a card'),
        ({"names": NAMES[:36]}, "36 classes"),
        ({"names": [*NAMES[:51], "10c"]}, "51 cards"),
        ({"task": "classify"}, "classify"),
    ],
)
def test_other_models_are_refused_with_the_reason(tmp_path, changes, cause):
    with pytest.raises(ModelError, match=cause):
        load_reader(detector(tmp_path / "other.onnx", **changes))


def test_a_yolov5_model_is_called_that(tmp_path):
    model, rows = onnx.load(detector(tmp_path / "v5.onnx")), np.zeros((1, 100, 57), np.float32)
    model.graph.node[0].attribute[0].t.CopyFrom(numpy_helper.from_array(rows))
    model.graph.output[0].CopyFrom(helper.make_tensor_value_info("output0", TensorProto.FLOAT, rows.shape))
    helper.set_model_props(model, {"stride": "32", "names": str(dict(enumerate(NAMES)))})
    onnx.save(model, tmp_path / "v5.onnx")
    with pytest.raises(ModelError, match=r"YOLOv5-style.*YOLOv8"):
        load_reader(tmp_path / "v5.onnx")


def test_missing_and_damaged_files(tmp_path):
    with pytest.raises(ModelError, match="not found"):
        load_reader(tmp_path / "cards.onnx")
    (tmp_path / "cards.onnx").write_text("not a model")
    with pytest.raises(ModelError, match="not an ONNX model"):
        load_reader(tmp_path / "cards.onnx")
