"""One look at the pile, measured: how much of it is card, hand and bare table."""

from __future__ import annotations

import numpy as np

from engine.evidence import Surface
from vision.geometry import Array, Box, cell_centres
from vision.overlay import jpeg
from vision.reading import Look, Reading
from vision.tracker.motion import thumbnail
from vision.tracker.site import Site

# Radii in card widths: the middle that any pile covers, and the reach of its cards.
_MIDDLE, _PILE = 0.55, 1.05
_PICTURE_REACH = 1.1


class View:
    def __init__(self, t: float, picture: Array, look: Look, site: Site) -> None:
        self.t, self.look, self._picture = t, look, picture
        self._picture_box = Box.around(site.centre, _PICTURE_REACH * site.width)
        self.offsets = (cell_centres(look.box, *look.surfaces.shape[1:]) - site.centre) / site.width
        self.thumbnail = thumbnail(picture, look.box, *self.offsets.shape[::-1])
        distance = np.abs(self.offsets)
        # Only what the finder is fairly sure of: some tables look faintly like everything.
        surfaces = np.clip(look.surfaces * 2.5 - 1, 0, 1)
        middle, pile = (surfaces[:, distance <= max(r, distance.min())].mean(1).tolist() for r in (_MIDDLE, _PILE))
        self.faces: float = middle[Surface.FACE]
        self.backs: float = middle[Surface.BACK] - self._around(surfaces[Surface.BACK], distance)
        self.hand_on_middle: float = middle[Surface.HAND]
        self.hand_near: float = pile[Surface.HAND]
        pictured = np.maximum(np.abs(self.offsets.real), np.abs(self.offsets.imag)) <= _PICTURE_REACH
        self.shows_no_hand = bool((surfaces[Surface.HAND] * pictured).sum() < 0.01 * pictured.size)

    @staticmethod
    def _around(surface: Array, distance: Array) -> float:
        """A carpet that passes for the back of a card does so all over."""
        return float(surface[distance >= min(_PICTURE_REACH, distance.max())].mean())

    @property
    def clear(self) -> bool:
        """No hand is over the pile."""
        return self.hand_near < 0.04

    @property
    def bare(self) -> bool:
        """The middle shows, and no face lies there."""
        return self.faces < 0.1 and self.hand_on_middle < 0.3

    def picture(self, side: int = 200, readings: list[Reading] | None = None) -> bytes:
        return jpeg(self._picture, self._picture_box, side, readings or ())
