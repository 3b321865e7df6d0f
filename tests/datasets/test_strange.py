from itertools import islice

import numpy as np

from datasets.material import builtin_material
from datasets.strange import Shapes, invented, redrawn

RANKS = builtin_material().rank_sets[0]


def test_a_redrawn_rank_is_still_most_like_itself():
    rng, shapes = np.random.default_rng(0), [Shapes([mask]) for mask in RANKS]
    for rank, mask in enumerate(RANKS):
        changed = redrawn(rng, mask)
        assert not np.array_equal(changed, mask)
        assert np.argmax([shape.likeness(changed) for shape in shapes]) == rank


def test_most_invented_glyphs_are_like_no_rank_and_none_is_blank():
    ranks, inventions = Shapes(RANKS), list(islice(invented(np.random.default_rng(0), RANKS), 200))
    assert all(mask.any() for mask in inventions)
    assert np.median(list(map(ranks.likeness, inventions))) < 0.8 < 0.99 < min(map(ranks.likeness, RANKS))
