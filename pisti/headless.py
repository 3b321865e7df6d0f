"""Follow a source with no dashboard and nothing stored."""

from __future__ import annotations

import itertools
import re
import sys
from collections.abc import Callable, Iterator

from engine.evidence import Arrival, Evidence, Sweep
from engine.game import Game, Setup
from engine.log.scorer import Scorer
from vision.geometry import Box
from vision.reading import CardReader
from vision.sources import Frame, Source, SourceError
from vision.tracker import SpreadTracker, Tracker


class ZoneError(ValueError):
    """A `--zone` that is badly written or lies outside the picture."""


def parse_zone(text: str) -> Box | str:
    if text.strip().lower() in ("auto", "full"):
        return text.strip().lower()
    numbers = re.split(r"[\s,;]+", text.strip())
    if len(numbers) != 4 or not all(re.fullmatch("[0-9]{1,6}", n) for n in numbers) or 0 in map(int, numbers[2:]):
        raise ZoneError(f'the zone must be auto, full or x,y,w,h in pixels, not "{text}"')
    return Box(*map(int, numbers))


def _frames(source: Source) -> Iterator[Frame]:
    """Until the source ends or Ctrl-C. A camera that never starts is an error; one that drops is waited for."""
    problem, started = None, False
    while not source.ended:
        if frame := source.read():
            started = True
            yield frame
        if source.problem and source.problem != problem:
            if not started and source.live:
                raise SourceError(source.problem, f"{source.label}: {source.problem.advice}")
            print(f"pisti: {source.label}: {source.problem.advice}", file=sys.stderr)
        problem = source.problem


def _tracker(
    reader: CardReader, new_id: Callable[[], int], zone: Box | str, frame: Frame, scale: float
) -> Tracker | SpreadTracker:
    if isinstance(zone, str):
        return SpreadTracker(reader, new_id) if zone == "full" else Tracker(reader, new_id)
    whole, box = Box.whole(frame.picture), Box(*(round(value * scale) for value in zone))
    if box.x >= whole.width or box.y >= whole.height:
        size = f"{round(whole.width / scale)}x{round(whole.height / scale)}"
        raise ZoneError(f"the zone lies outside the picture, which is {size}")
    return Tracker(reader, new_id, zone=box.within(whole).shares(whole))


def _evidence(source: Source, reader: CardReader, new_id: Callable[[], int], zone: Box | str) -> Iterator[Evidence]:
    tracker = None
    try:
        for frame in _frames(source):
            tracker = tracker or _tracker(reader, new_id, zone, frame, source.scale)
            yield from (sighting.evidence for sighting in tracker.see(frame))
    except KeyboardInterrupt:
        print("pisti: stopped; this is the result so far", file=sys.stderr)
    if tracker:
        yield from (sighting.evidence for sighting in tracker.finish())


def track(source: Source, reader: CardReader, zone: Box | str) -> list[Arrival | Sweep]:
    """The cards and sweeps that the camera believes in, after its second thoughts."""
    latest = {evidence.id: evidence for evidence in _evidence(source, reader, itertools.count(1).__next__, zone)}
    events = [evidence for evidence in latest.values() if isinstance(evidence, Arrival | Sweep)]
    return [event for event in events if event.trust > 0.5 and (isinstance(event, Sweep) or event.card)]


def watch(source: Source, reader: CardReader, zone: Box | str, setup: Setup, show: Callable[[Game], None]) -> Game:
    """A live source calls `show` whenever the totals change, and ends when the game is won."""
    scorer, totals = Scorer(setup), None
    for evidence in _evidence(source, reader, scorer.new_id, zone):
        scorer.observe(evidence)
        if source.live:
            game = scorer.standing().game
            if game.winner is not None:
                break
            if totals != (totals := game.totals):
                show(game)
    return scorer.standing().game
