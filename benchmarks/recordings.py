"""Observe generated films once, and replay them as often as needed."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from datasets.films.film import Film
from datasets.films.plan import FilmPlan
from datasets.material import builtin_material
from datasets.packages import packaged_material
from vision.geometry import Array
from vision.observation import Observation
from vision.observe import Observer
from vision.reading import CardReader, load_reader
from vision.recording import recorder
from vision.sources import Frame

Truth = dict[str, Any]


class Recorded(NamedTuple):
    path: Path
    truth: Truth


def observations_of(reader: CardReader, frames: Iterable[tuple[float, Array]]) -> Iterator[Observation]:
    observer = Observer(reader)
    return (seen for t, picture in frames if (seen := observer.observe(Frame(t, picture))))


_reader, _packaged = cache(load_reader), cache(packaged_material)


def recorded(path: Path, plan: FilmPlan, material: Path | None = None, held_out: bool = False) -> Recorded:
    """The recording at `path`, which is made first unless it is there. With no `material` the art is the plain one."""
    truth = path.with_suffix(".json")
    if not (path.exists() and truth.exists()):
        path.parent.mkdir(parents=True, exist_ok=True)
        film = Film(plan, _packaged(material, held_out) if material else builtin_material())
        with recorder(path) as keep:
            for seen in observations_of(_reader(), film.frames()):
                keep(seen)
        truth.write_text(json.dumps(film.truth) + "\n", encoding="utf-8")
    return Recorded(path, json.loads(truth.read_text(encoding="utf-8")))
