"""Decks in fonts and letters that training never saw: how they read before and after one teaching."""

from __future__ import annotations

import argparse
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from benchmarks.films import grade
from datasets import layouts
from datasets.drawing import Array, Rng
from datasets.faces import Deck, Face
from datasets.films.film import Film
from datasets.films.plan import FilmPlan, Level
from datasets.material import Material
from datasets.packages import HELD_OUT_LETTERS, packaged_material
from datasets.printing import FOUR_COLOURS, Printing, lettered
from engine import lettering
from engine.cards import Card
from engine.game import Game, Setup
from engine.log.scorer import Scorer
from vision.reading import CardReader
from vision.reading.index_reader import IndexReader
from vision.reading.photo import read_photo
from vision.reading.taught_deck import TaughtDeck
from vision.reading.teaching import IN_ORDER, examples_in
from vision.sources import Frame
from vision.tracker import Tracker

_SURE = 0.9
_Shot = tuple[Card, Array]


def _faces(plan: FilmPlan, material: Material, printing: Printing) -> list[Face]:
    """The deck of that film."""
    deck = Deck(plan.look_rng("deck"), material, plain=True, printing=printing)
    return sorted((deck.face(card) for card in sorted(IN_ORDER)), key=lambda face: IN_ORDER.index(face.card))


def _shots(rng: Rng, material: Material, faces: Sequence[Face]) -> list[_Shot]:
    return [(faces[n].card, layouts.alone(rng, material, faces[n])) for n in rng.permutation(len(faces))]


def _read(reader: CardReader, shots: Sequence[_Shot], name: str) -> Counter[str]:
    """Each picture by itself, so nothing is known of the deck but what it shows."""
    counts = Counter[str]()
    for card, picture in shots:
        best = next(iter(read_photo(reader, picture, least_confidence=0)), None)
        wrong_and_sure = bool(best and best.card != card and best.confidence > _SURE)
        counts.update({f"{name}: cards": 1, f"{name}: right": bool(best and best.card == card)})
        counts[f"{name}: wrong and sure"] += wrong_and_sure
    return counts


def _score(reader: CardReader, film: Film) -> Game:
    scorer = Scorer(Setup())
    tracker = Tracker(reader, scorer.new_id)
    sightings = [sighting for t, picture in film.frames() for sighting in tracker.see(Frame(t, picture))]
    for sighting in (*sightings, *tracker.finish()):
        scorer.observe(sighting.evidence)
    return scorer.standing().game


def _known_kinds(rng: Rng, material: Material) -> Iterator[tuple[str, Printing]]:
    for name in ("FRENCH", "GERMAN", "POLISH", "RUSSIAN"):
        yield name.lower(), lettered(rng, material, getattr(lettering, name).glyphs)
    yield "suit beside", Printing(sign_beside=True)
    yield "four colours", Printing(inks=FOUR_COLOURS[int(rng.integers(len(FOUR_COLOURS)))])


def _strange_deck(seed: int, material: Material, filmed: bool) -> Counter[str]:
    rng, plan, reader = np.random.default_rng(seed), FilmPlan(seed=seed, level=Level.LIVELY), IndexReader()
    printing = lettered(rng, material, lettering.Lettering(*rng.permutation(HELD_OUT_LETTERS)[:4].tolist()).glyphs)
    faces = _faces(plan, material, printing)
    counts = Counter[str]()
    for rank, letter in printing.letters.items():
        counts += _read(reader, _shots(rng, material, faces[rank::13] * 2), f"untaught {letter.name}")
    pictures = [layouts.in_rows(rng, material, faces[13 * suit :][:13], 7, rng.uniform(95, 140)) for suit in range(4)]
    started = time.process_time()
    examples = [e for n, p in enumerate(pictures) for e in examples_in(reader, p, IN_ORDER[13 * n :][:13])]
    taught = TaughtDeck("strange", examples, reader.namer)
    counts["teaching: CPU seconds"] += round(time.process_time() - started)
    usual = _shots(rng, material, _faces(replace(plan, look=seed + 1), material, Printing()))
    counts += _read(reader, usual, "ordinary, no deck saved")
    reader.use_decks([taught], chosen=False)
    counts += _read(reader, usual, "ordinary, a deck saved")
    if filmed:
        film = Film(replace(plan, size=(1280, 720)), material, printing)
        graded = grade(_score(reader.apart(), film), film.truth)
        counts.update({f"filmed: {figure}": count for figure, count in graded.items()})
    reader.use_decks([taught], chosen=True)
    return counts + _read(reader, _shots(rng, material, faces * 2), "taught")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--material", type=Path, default=Path("runs/material"), help="the training material's folder")
    parser.add_argument("--decks", type=int, default=10)
    parser.add_argument("--films", type=int, default=6, help="how many of the taught decks also play a filmed round")
    parser.add_argument("--seed", type=int, default=200)
    options = parser.parse_args()
    cv2.setNumThreads(1)
    material, total = packaged_material(options.material, held_out=True), Counter[str]()
    for number, seed in enumerate(range(options.seed, options.seed + options.decks)):
        total.update(_strange_deck(seed, material, filmed=number < options.films))
        rng = np.random.default_rng([seed, 1])
        for name, printing in _known_kinds(rng, material):
            faces = [face for face in _faces(FilmPlan(seed=seed), material, printing) if face.card.suit == number % 4]
            total.update(_read(IndexReader(), _shots(rng, material, faces), name))
    print(*(f"{figure} = {count}" for figure, count in sorted(total.items())), sep="\n")


if __name__ == "__main__":
    main()
