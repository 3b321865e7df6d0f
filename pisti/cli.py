"""The `pisti` command. Each subcommand imports what it needs, so that scoring a record starts at once."""

from __future__ import annotations

import argparse
import io
import json
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from engine.game import Game

_BAD_INPUT = 2


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        _fail(f"{message} (see {self.prog} --help)")


def _fail(message: object) -> NoReturn:
    from vision.sources import redact

    print(f"pisti: {redact(str(message))}", file=sys.stderr)
    sys.exit(_BAD_INPUT)


def _port(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 65535:
        raise argparse.ArgumentTypeError(f'a port is a number from 1 to 65535, not "{text}"')
    return int(text)


def _parser() -> argparse.ArgumentParser:
    # Suppressed defaults let an option stand before or after the subcommand.
    model, dashboard, printing, filming = (
        _Parser(add_help=False, argument_default=argparse.SUPPRESS) for _ in range(4)
    )
    model.add_argument("--model", type=Path, metavar="FILE", help="a 52-class ultralytics model, .onnx or .pt")
    dashboard.add_argument("--port", type=_port, metavar="N", help="the dashboard's port")
    dashboard.add_argument("--lan", action="store_true", help="let phones on this network join with a secret link")
    dashboard.add_argument("--no-browser", action="store_true", help="print the address without opening it")
    printing.add_argument("--json", action="store_true", help="print JSON")
    filming.add_argument("source", help="a camera number, a stream URL or a video file")
    filming.add_argument(
        "--zone", metavar="Z", help="where the pile is: auto (the default), full, or x,y,w,h in pixels"
    )

    parser = _Parser(prog="pisti", description="Keep the score of Pişti with a camera.", parents=[model, dashboard])
    parser.add_argument("--source", metavar="S", help="a camera number, a stream URL or a video file")
    parser.add_argument("--version", action="version", version=f"pisti {version('pisti-scorekeeper')}")
    add = parser.add_subparsers(
        dest="command", metavar="COMMAND", title="with no command, it opens the dashboard"
    ).add_parser
    add("demo", parents=[model, dashboard], help="the dashboard, scoring the bundled film")
    add("score", parents=[printing], help="score a game record").add_argument("file", type=Path)
    watch = add("watch", parents=[filming, model, printing], help="score a video or a camera with no dashboard")
    watch.add_argument("--rules", type=Path, metavar="FILE", help="take the players and house rules from this record")
    add("track", parents=[filming, model, printing], help="what the camera saw, before any rule is applied")
    add("read", parents=[model, printing], help="the cards in photos").add_argument(
        "images", nargs="+", metavar="IMAGE"
    )
    add("doctor", parents=[model], help="check the cameras, the models, the data folder and the speed")
    return parser


def _read_game(path: Path) -> Game:
    from engine.record import RecordError, read_record
    from engine.record.syntax import MAX_RECORD_BYTES

    try:
        with path.open("rb") as file:
            return read_record(file.read(MAX_RECORD_BYTES + 1)).game
    except OSError as error:
        _fail(f"cannot read {path}: {'it is a folder' if path.is_dir() else error.strerror}")
    except RecordError as error:
        _fail(f"{path}: {error}")


def _print_game(game: Game, as_json: bool) -> None:
    from pisti import export

    print(json.dumps(export.as_json(game)) if as_json else export.as_text(game))


def _watch(options: argparse.Namespace) -> None:
    from engine.game import Setup
    from pisti import headless
    from vision.reading import load_reader
    from vision.sources import open_source

    zone, reader = headless.parse_zone(options.zone), load_reader(options.model)
    setup = _read_game(options.rules).setup if options.rules else Setup()
    with open_source(options.source) as source:
        game = headless.watch(source, reader, zone, setup, lambda game: print("Total:", *game.totals, file=sys.stderr))
    if not game.rounds:
        print("pisti: no round of Pişti was seen", file=sys.stderr)
    _print_game(game, options.json)


def _track(options: argparse.Namespace) -> None:
    from engine.evidence import Arrival
    from pisti import headless
    from vision.reading import load_reader
    from vision.sources import open_source

    zone, reader = headless.parse_zone(options.zone), load_reader(options.model)
    with open_source(options.source) as source:
        events = [
            {"type": "card", "t": e.t, "card": str(e.card), "confidence": round(e.trust * e.candidates[0][1], 3)}
            if isinstance(e, Arrival)
            else {"type": "sweep", "t": e.t}
            for e in headless.track(source, reader, zone)
        ]
    lines = [f"{event['t']:7.1f} s  {event.get('card', 'the pile left')}" for event in events]
    print(json.dumps({"events": events}) if options.json else "\n".join(lines) or "No cards were seen.")


def _read(options: argparse.Namespace) -> None:
    from vision.geometry import Box
    from vision.reading import load_reader
    from vision.reading.photo import read_photo
    from vision.sources import load_photo

    reader = load_reader(options.model)
    for name in options.images:
        picture = load_photo(Path(name))
        cards = [
            {"card": str(r.card), "confidence": round(r.confidence, 3), "box": r.box.within(Box.whole(picture))}
            for r in read_photo(reader, picture)
        ]
        plain = " ".join(str(card["card"]) for card in cards) or "no cards"
        print(json.dumps({"file": name, "cards": cards}) if options.json else f"{name}: {plain}", flush=True)


def _doctor(options: argparse.Namespace) -> None:
    from pisti.doctor import examine

    findings = examine(options.model)
    print("\n".join(f"{'ok ' if finding.fine else '!! '} {finding.text}" for finding in findings))
    sys.exit(not all(finding.fine or not finding.essential for finding in findings))


def _dashboard(options: argparse.Namespace) -> None:
    from pisti.launcher import launch

    demo, browser = options.command == "demo", not options.no_browser
    launch(
        source=options.source, port=options.port, lan=options.lan, demo=demo, model=options.model, open_browser=browser
    )


def _run_with_pictures(options: argparse.Namespace) -> None:
    import cv2

    from pisti.headless import ZoneError
    from pisti.store import NewerDatabase
    from vision.reading import ModelError
    from vision.sources import SourceError

    cv2.setNumThreads(1)
    try:
        {"watch": _watch, "track": _track, "read": _read, "doctor": _doctor}.get(options.command, _dashboard)(options)
    except BrokenPipeError:
        raise
    except (SourceError, ModelError, ZoneError, NewerDatabase, OSError) as error:
        _fail(error)


def main(arguments: Sequence[str] | None = None) -> None:
    # The matrices are tiny, and idle BLAS threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    defaults = argparse.Namespace(model=None, port=None, lan=False, no_browser=False, json=False, zone="auto")
    options = _parser().parse_args(arguments, defaults)
    try:
        if options.command == "score":
            _print_game(_read_game(options.file), options.json)
        else:
            _run_with_pictures(options)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
