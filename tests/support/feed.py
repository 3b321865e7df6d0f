"""A source whose pictures a test hands over."""

import queue

from vision.sources import Frame, Source


class Feed(Source):
    """Its clock moves only with `show`, at 10 frames a second. `finish` ends it once all have been read."""

    label, problem, backlog, ended = "feed", None, 0, False

    def __init__(self, live=True):
        self.live, self.t, self._frames = live, 0, queue.SimpleQueue()

    def show(self, picture, seconds):
        for _ in range(round(10 * seconds)):
            self.t = round(self.t + 0.1, 1)
            self._frames.put(Frame(self.t, picture))

    def finish(self):
        self._frames.put(None)

    def read(self, timeout=0.5):
        try:
            frame = self._frames.get(timeout=timeout)
        except queue.Empty:
            return None
        self.ended |= frame is None
        return frame

    def close(self):
        self.ended = True
        self.finish()
