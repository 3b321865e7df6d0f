import numpy as np
import pytest

from tests.vision.sources.helpers import grey
from vision.sources import Frame
from vision.sources.frame_queue import FrameQueue


def test_a_card_seen_for_two_frames_outlasts_the_still_ones():
    queue, noise = FrameQueue(), np.random.default_rng(0)
    for number in range(100):
        picture = grey(80, (320, 180)) + noise.integers(0, 6, (180, 320, 3), np.uint8)
        if number in (20, 21):
            picture[60:100, 100:128] = 250
        queue.put(Frame(number / 30, picture))
    frames = list(iter(queue.take, None))
    numbers = [round(frame.t * 30) for frame in frames]
    assert len(frames) == 15
    assert {20, 22, 99} <= set(numbers)
    assert [frame.skipped for frame in frames] == (np.diff([-1, *numbers]) - 1).tolist()


@pytest.mark.parametrize(("fps", "held"), [(1, 4), (14, 7), (60, 30), (1000, 30)])
def test_it_holds_about_half_a_second(fps, held):
    queue = FrameQueue()
    for number in range(100):
        queue.put(Frame(number / fps, grey(number)))
    assert len(queue) == held
