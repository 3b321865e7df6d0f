"""Score generated films through the real pipeline: every mishap, camera effect, view, frame rate and player count."""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import cv2

from datasets.films.film import Film
from datasets.films.plan import Effect, FilmPlan, Level, Mishap, View
from datasets.material import builtin_material
from datasets.packages import packaged_material
from engine.game import Game, Setup
from engine.log.scorer import Scorer
from engine.rules import Rules
from vision.geometry import Array
from vision.reading import CardReader, load_reader
from vision.sources import Frame
from vision.tracker import Tracker


def score_frames(reader: CardReader, frames: Iterable[tuple[float, Array]], rules: Rules) -> Game:
    scorer = Scorer(Setup(rules=rules))
    tracker = Tracker(reader, scorer.new_id)
    for t, picture in frames:
        for sighting in tracker.see(Frame(t, picture)):
            scorer.observe(sighting.evidence)
    for sighting in tracker.finish():
        scorer.observe(sighting.evidence)
    return scorer.standing().game


def grade(game: Game, truth: dict[str, Any]) -> Counter[str]:
    """A round that is missing, invented, or wrong with no question is `silent`."""
    rounds = truth["rounds"]
    counts = Counter(rounds=len(rounds), silent=max(0, len(rounds) - len(game.rounds)))
    for place, verdict in enumerate(game.rounds):
        exact = place < len(rounds) and verdict.complete and list(verdict.points) == rounds[place]["points"]
        counts.update(exact=exact, silent=not exact and not verdict.questions, questions=len(verdict.questions))
    return counts


def plans(seed: int) -> Iterator[tuple[str, FilmPlan]]:
    cases: dict[str, dict[str, Any]] = {
        **{level.value: {"level": level} for level in Level},
        **{effect.value: {"effects": {effect}} for effect in Effect},
        "low view": {"view": View.LOW},
        "5 fps": {"fps": 5},
        "60 fps": {"fps": 60},
        "two players": {"rules": Rules(players=2)},
        "three players": {"rules": Rules(players=3, clockwise=True)},
        "four alone": {"rules": Rules(teams=False)},
    }
    for mishap in Mishap:
        spoils_next = mishap in (Mishap.COUNTING, Mishap.WRONG_DEALER, Mishap.MID_ROUND)
        cases[mishap.value] = {"mishaps": {mishap}, "rounds": 1 + spoils_next}
    for number, (name, changes) in enumerate(cases.items()):
        yield name, replace(FilmPlan(seed=100 * seed + number, level=Level.LIVELY, size=(1280, 720)), **changes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=9)
    parser.add_argument("--material", type=Path, help="the training material's folder, to use its held-out art")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    material = packaged_material(options.material, held_out=True) if options.material else builtin_material()
    reader, total = load_reader(), Counter[str]()
    for name, plan in plans(options.seed):
        film = Film(plan, material)
        counts = grade(score_frames(reader, film.frames(), plan.rules), film.truth)
        total.update(counts)
        print(f"{name}:", *(f"{figure}={count}" for figure, count in counts.items()), flush=True)
    print("all:", *(f"{figure}={count}" for figure, count in total.items()))


if __name__ == "__main__":
    main()
