"""Save a film as a video, with its truth beside it."""

from __future__ import annotations

import json
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import cv2

from datasets.drawing import Array
from datasets.films.film import Film

DEFAULT_CRF = 23


def _steady_frames(film: Film) -> Iterator[Array]:
    """A video has a fixed rate, so the frames thinned out of a pause are filled in again."""
    written, previous = 0, None
    for seconds, frame in film.frames():
        number = round(seconds * film.plan.fps)
        if previous is not None:
            yield from [previous] * (number - written)
        yield frame
        written, previous = number + 1, frame


def _encode_with_ffmpeg(film: Film, path: Path, crf: int, preset: str) -> None:
    width, height = film.plan.size
    source = f"-f rawvideo -pix_fmt yuv420p -s {width}x{height} -r {film.plan.fps} -i -"
    codec = f"-c:v libx264 -preset {preset} -crf {crf} -threads 1 -movflags +faststart"
    command = ["ffmpeg", "-y", "-loglevel", "error", *source.split(), *codec.split(), str(path.resolve())]
    # A broken pipe means that ffmpeg has failed, which its exit status reports.
    with suppress(BrokenPipeError), subprocess.Popen(command, stdin=subprocess.PIPE) as ffmpeg:
        assert ffmpeg.stdin is not None
        for frame in _steady_frames(film):
            ffmpeg.stdin.write(cv2.cvtColor(frame, cv2.COLOR_BGR2YUV_I420).data)
    if ffmpeg.wait():
        raise OSError(f"ffmpeg could not write {path}")


def _encode_with_opencv(film: Film, path: Path) -> None:
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), film.plan.fps, film.plan.size)
    if not writer.isOpened():
        raise OSError(f"OpenCV could not write {path}")
    try:
        for frame in _steady_frames(film):
            writer.write(frame)
    finally:
        writer.release()


def write_film(film: Film, path: Path, crf: int = DEFAULT_CRF, preset: str = "ultrafast") -> None:
    """H.264 with x264's `crf` and `preset` where ffmpeg is installed, else MPEG-4. The truth goes in NAME.json."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if shutil.which("ffmpeg"):
        _encode_with_ffmpeg(film, path, crf, preset)
    else:
        _encode_with_opencv(film, path)
    path.with_suffix(".json").write_text(json.dumps(film.truth) + "\n", encoding="utf-8")
