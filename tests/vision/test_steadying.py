"""A drifting camera over a cloth whose fine pattern repeats."""

import cv2
import numpy as np
import pytest

from benchmarks.recordings import observations_of
from vision.observation import UNREAD, Shift
from vision.observe.steadying import Steadier, warped


def cloth(seed, motif_pixels):
    motif = np.random.default_rng(seed).integers(0, 256, (motif_pixels // 3, motif_pixels // 3, 3), np.uint8)
    motif = cv2.resize(motif, (motif_pixels, motif_pixels), interpolation=cv2.INTER_NEAREST)
    return np.tile(motif, (720 // motif_pixels + 1, 1280 // motif_pixels + 1, 1))[:720, :1280].copy()


@pytest.mark.parametrize("seed", range(6))
def test_a_drift_is_followed_while_an_arm_comes_in(seed):
    table, steadier = cv2.resize(cloth(seed, 36), (320, 180), interpolation=cv2.INTER_AREA), Steadier()
    for frame in range(20):
        picture = warped(table, Shift(1, 0.3 * frame))
        picture[60:110, : 12 * frame] = 10
        steadier.steadied(frame / 15, picture)
        assert steadier.pose.of(160 + 90j) == pytest.approx(160 + 90j - 0.3 * frame, abs=1)


def test_the_pattern_does_not_flicker_under_a_camera_in_a_hand(reader):
    table = cloth(0, 45)
    frames = ((n / 15, warped(table, Shift(1, 9 * np.sin(n / 8) + 7j * np.sin(n / 5)))) for n in range(100))
    late = [seen for seen in observations_of(reader, frames) if seen.t > 5]
    assert late and max(np.mean(seen.surfaces[3:-3, 3:-3] == UNREAD) for seen in late) < 0.05
