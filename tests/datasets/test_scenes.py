import numpy as np

from datasets.material import builtin_material
from datasets.scenes import SceneMaker
from engine.cards import RANKS, Card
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
        if index.visible.min() == 1 and index.glyph in RANKS
    ]
    answers = reader._reader(np.stack([upright_crop(picture, index.points) for picture, index in labelled]))
    read = [Card.of(answer[:13].argmax(), answer[14:18].argmax()) for answer in answers]
    assert np.mean([card == index.card for card, (_, index) in zip(read, labelled, strict=True)]) > 0.85
