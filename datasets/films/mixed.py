"""Plans with a family's habits drawn at random, for fitting the tracker's weights and for measuring it."""

from __future__ import annotations

import numpy as np

from datasets.drawing import pick
from datasets.films.plan import WAYS_TO_LAY, Effect, FilmPlan, Habit, Level, Mishap

# After these the camera can still see every play, and the rules are kept.
HARMLESS = (
    Mishap.TAKEN_BACK, Mishap.MARKER_NEAR, Mishap.PEEK, Mishap.PALMED, Mishap.FADE, Mishap.HELD_UP, Mishap.RIFFLE,
)  # fmt: skip
_SHORT_OF_ROOM = ({Habit.FAR, Habit.LAPTOP}, {Habit.FAR, Habit.DIM}, {Habit.STOCK_NEAR, Habit.SPRAWL},
                  {Habit.STOCK_NEAR, Habit.FANNED})  # fmt: skip


def mixed_plan(seed: int) -> FilmPlan:
    """A lively round at 720p with one to four habits. Half have a harmless mishap, and a third a camera effect."""
    rng = np.random.default_rng([seed, *b"mixed"])
    habits, wanted = set[Habit](), int(rng.integers(1, 5))
    while len(habits) < wanted:
        more = habits | {pick(rng, list(Habit))}
        if len(more & WAYS_TO_LAY) < 2 and not any(pair <= more for pair in _SHORT_OF_ROOM):
            habits = more
    mishaps = {pick(rng, HARMLESS)} if rng.random() < 1 / 2 else set()
    effects = {pick(rng, list(Effect))} if rng.random() < 1 / 3 else set()
    return FilmPlan(seed=seed, level=Level.LIVELY, size=(1280, 720), habits=habits, mishaps=mishaps, effects=effects)
