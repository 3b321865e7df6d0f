import numpy as np

from datasets.material import builtin_material
from datasets.scenes import SceneMaker
from engine.lettering import GLYPHS
from models.inputs import upright_crop


def maker(seed):
    return SceneMaker(np.random.default_rng(seed), builtin_material())


def test_a_seed_decides_the_scene():
    assert np.array_equal(maker(1).scene().picture, maker(1).scene().picture)
    assert not np.array_equal(maker(1).pile_scene().picture, maker(2).pile_scene().picture)


def test_labels_say_what_the_picture_shows(reader):
    """The shipped reader is the witness: it would disagree with labels that had slipped."""
    making = maker(3)
    labelled = [
        (picture, index)
        for picture, index in (making.close_up() for _ in range(200))
        if index.visible.min() == 1 and index.glyph in GLYPHS
    ]
    named = reader.namer([upright_crop(picture, index.points) for picture, index in labelled])
    read = [(GLYPHS[shapes.glyphs[:-1].argmax()], shapes.suits.argmax()) for shapes in named]
    assert (
        np.mean([seen == (index.glyph, index.card.suit) for seen, (_, index) in zip(read, labelled, strict=True)]) > 0.9
    )
