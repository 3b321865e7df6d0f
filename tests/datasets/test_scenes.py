import numpy as np

from datasets.faces import Deck
from datasets.material import builtin_material
from datasets.scenes import SceneMaker
from datasets.wear import rubbed
from engine.cards import Card
from engine.lettering import GLYPHS
from models.inputs import upright_crop


def maker(seed, **options):
    return SceneMaker(np.random.default_rng(seed), builtin_material(), **options)


def past_reading(index):
    return np.linalg.norm(index.points[0] - index.points[1]) < 5


def test_a_seed_decides_the_scene():
    assert np.array_equal(maker(1).scene().picture, maker(1).scene().picture)
    assert not np.array_equal(maker(1).pile_scene().picture, maker(2).pile_scene().picture)


def test_a_low_view_squeezes_some_indices_and_stretches_others():
    def flatness(low_share):
        making = maker(4, low_share=low_share)
        downs = np.abs([np.diff(making.close_up()[1].points, axis=0)[0] for _ in range(120)])
        return np.median(downs[:, 1]) / np.median(downs[:, 0])

    assert flatness(1) < 0.6 < flatness(0)


def test_rubbing_takes_the_ink_from_one_corner_alone():
    rng = np.random.default_rng(0)
    face = Deck(rng, builtin_material(), plain=True).face(Card.parse("2S"))
    worn = rubbed(rng, face, 0, depth=1)
    (before, _), (after, _) = face.sprite.layers(), worn.sprite.layers()
    assert before[:70, :30].min() < 70 and after[:70, :30].min() > 130
    assert np.array_equal(before[100:], after[100:])
    assert worn.erased == {0} and not rubbed(rng, face, 0, depth=0.5).erased


def test_labels_say_what_the_picture_shows(reader):
    """The shipped reader is the witness: it would disagree with labels that had slipped."""
    making = maker(3)
    labelled = [
        (picture, index)
        for picture, index in (making.close_up() for _ in range(200))
        if index.visible.min() == 1 and index.glyph in GLYPHS and not past_reading(index)
    ]
    named = reader.namer([upright_crop(picture, index.points) for picture, index in labelled])
    read = [(GLYPHS[shapes.glyphs[:-1].argmax()], shapes.suits.argmax()) for shapes in named]
    assert (
        np.mean([seen == (index.glyph, index.card.suit) for seen, (_, index) in zip(read, labelled, strict=True)]) > 0.9
    )
