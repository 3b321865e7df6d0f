"""A video file as a source: every frame, as fast as it is read or in real time."""

import threading
import time
from pathlib import Path

from vision.sources.decoder import Decoder
from vision.sources.problems import Problem
from vision.sources.redaction import redact
from vision.sources.source import Frame, Source, scale_to_fit


class VideoFile(Source):
    live = False

    def __init__(self, path: Path, *, paced: bool = False, start: float = 0) -> None:
        self._decoder = Decoder(path)
        self.label = redact(path.name)
        self.duration = self._decoder.duration
        self._paced = paced
        self._start = start
        self._decoding = threading.Lock()
        self._ended = threading.Event()
        self._problem: Problem | None = None
        self._clock_at_zero: float | None = None
        self.scale = scale_to_fit(*self._decoder.size)
        self._decoder.jump_towards(start)
        self._waiting = self._present_frame()

    @property
    def problem(self) -> Problem | None:
        return self._problem

    @property
    def ended(self) -> bool:
        return self._ended.is_set()

    @property
    def backlog(self) -> int:
        if self._clock_at_zero is None or self.ended:
            return 0
        due = time.perf_counter() - self._clock_at_zero
        return max(0, int((min(due, self.duration or due) - self._decoder.t) * self._decoder.rate))

    def read(self, timeout: float = 0.5) -> Frame | None:
        deadline = time.perf_counter() + timeout
        while self._waiting is None and not self.ended:
            self._decode_next()
            if self._waiting is None and time.perf_counter() > deadline:
                return None
        frame = self._waiting
        if frame is None or self.ended or (self._paced and not self._wait_until_due(frame, deadline)):
            return None
        self._waiting = None
        return frame

    def close(self) -> None:
        self._ended.set()
        with self._decoding:
            self._decoder.close()

    def _decode_next(self) -> None:
        with self._decoding:
            if self.ended:
                return
            if self._decoder.advance():
                self._waiting = self._present_frame()
                return
            if self._decoder.ended_early:
                self._problem = Problem.CUT_OFF
        self.close()

    def _present_frame(self) -> Frame | None:
        return self._decoder.frame() if self._decoder.t >= self._start else None

    def _wait_until_due(self, frame: Frame, deadline: float) -> bool:
        now = time.perf_counter()
        if self._clock_at_zero is None:
            self._clock_at_zero = now - frame.t
        due = self._clock_at_zero + frame.t
        closed = self._ended.wait(max(0.0, min(due, deadline) - now))
        return not closed and due <= max(deadline, now)
