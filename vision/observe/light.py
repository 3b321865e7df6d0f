"""Tell a change of light from a change on the table."""

from __future__ import annotations

import cv2
import numpy as np

from vision.geometry import Array

_SAMPLES = np.s_[2::6, 2::6]
_DEGREE = 4


def _ratios(target: Array, picture: Array) -> Array:
    return np.asarray((target[_SAMPLES] + np.float32(2)) / (picture[_SAMPLES] + np.float32(2)))


def gains(target: Array, picture: Array) -> Array:
    """The factor for each colour that makes most of `picture` as bright as `target`."""
    ratios = _ratios(target, picture).reshape(-1, 3)
    return np.asarray(np.partition(ratios, len(ratios) // 2, axis=0)[len(ratios) // 2])


def gain_field(target: Array, picture: Array) -> Array:
    """Factors that vary smoothly over the picture, for a lamp that was moved. Arms and cards are outliers to it."""
    logs = np.log(_ratios(target, picture))
    down, across = np.meshgrid(*(np.linspace(-1, 1, side) for side in logs.shape[:2]), indexing="ij")
    powers = [(first, second) for first in range(_DEGREE + 1) for second in range(_DEGREE + 1 - first)]
    terms = np.stack([across.ravel() ** first * down.ravel() ** second for first, second in powers], 1)
    wanted, fitted = logs.reshape(-1, 3), np.zeros((len(terms), 3))
    for tolerance in (0.3, 0.1, 0.04):
        weights = 1 / (1 + (np.abs(wanted - fitted).max(1, keepdims=True) / tolerance) ** 2)
        fitted = terms @ np.linalg.lstsq(terms * weights, wanted * weights)[0]
    field = np.exp(fitted.clip(-2, 2)).reshape(logs.shape).astype(np.float32)
    return np.asarray(cv2.resize(field, picture.shape[1::-1]))
