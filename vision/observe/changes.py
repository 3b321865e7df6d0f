"""Which parts of the table have changed since they were last looked at. It works on spots, four to a cell."""

from __future__ import annotations

import cv2
import numpy as np

from engine.evidence import Surface
from vision.geometry import Array
from vision.observation import MOVING, UNREAD, Shift
from vision.observe import light
from vision.observe.grid import Window
from vision.observe.steadying import warped

_LEAST_CHANGE, _CHANGE_SHARE = 7, 0.08
# Beyond these the picture is no longer of the table as it was. A sudden change of less may be the light.
_MOST_GAIN, _MOST_CHANGED, _SUDDEN_SHARE = 2.2, 0.6, 0.07
_PAPER_SHADE, _CLOTH_SHADE, _PAPER_TINT, _INK = 0.55, 0.72, 0.13, 0.17
# Shares of the brightness of paper.
_LIGHTER, _WHITE = 0.2, 0.8
# How long a change must rest, or last, before it is worth a look. Paper that rests is looked at without waiting.
_RESTING_SECONDS, _ARM_SECONDS, _PATIENT_SECONDS = 0.35, 2, 0.25
_PASSING_SECONDS, _BARE_SECONDS = 0.3, 3
_LEAST_MOVING_SPOTS = 100
_REPEAT_SHARE = 0.03


def _square(side: int) -> Array:
    return np.ones((side, side), np.uint8)


def grown(mask: Array, side: int) -> Array:
    return cv2.dilate(mask.view(np.uint8), _square(side)).view(bool)


def _shrunken(mask: Array, side: int) -> Array:
    return cv2.erode(mask.view(np.uint8), _square(side)).view(bool)


def _reaching_in(mask: Array) -> Array:
    """The parts of `mask` that are joined to the picture's edge, as arms are."""
    framed = cv2.copyMakeBorder(mask.view(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=(1,))
    cv2.floodFill(framed, np.zeros(np.add(framed.shape, 2), np.uint8), (0, 0), (2,))
    return np.asarray(framed[1:-1, 1:-1] == 2)


def _brightest(picture: Array) -> Array:
    blue, green, red = cv2.split(picture)
    return cv2.max(cv2.max(blue, green), red)


def _is_repeat(moved_before: Array, moving: Array) -> bool:
    """A camera in a dark room sends each picture twice, and so all movement seems to stop at once."""
    before = np.count_nonzero(moved_before)
    return bool(before > _LEAST_MOVING_SPOTS and np.count_nonzero(moving) < _REPEAT_SHARE * before)


class Changes:
    """Keeps three small pictures: the frame before, the table as last looked at, and the table with nothing on it."""

    def __init__(self, t: float, first: Array) -> None:
        self.now, self._looked, self._bare = first, first.copy(), first.copy()
        shape = first.shape[:2]
        self.surfaces = np.full(shape, UNREAD, np.uint8)
        self.moving, self.changed = np.zeros(shape, bool), np.ones(shape, bool)
        # If this picture only repeats the last, what was moving in that one. It looks at rest, but may be smeared.
        self.repeated: Array | None = None
        self._bare_known, self._bare_like_paper = np.zeros(shape, bool), np.zeros(shape, bool)
        self._sure_table, self._bare_now = np.zeros(shape, bool), np.zeros(shape, bool)
        self._moved_since_look = np.ones(shape, bool)
        self._patient_t = self._learned_t = t - 1.0
        self._moved_t, self._same_t = np.full(shape, t - 1.0), np.full(shape, t, float)
        self._paper = np.full(3, np.percentile(first, 99.5))
        self._gain, self._light_changed = 1.0, False

    def update(self, t: float, spots: Array, card_spots: float) -> bool:
        """Compare a frame with the pictures kept. False, with nothing learned, if it is not the same view at all."""
        gains = light.gains(self._looked, spots)
        self._light_changed = abs(gains[1] / self._gain - 1) > _CHANGE_SHARE
        self._gain = float(gains[1])
        if not 1 / _MOST_GAIN < self._gain < _MOST_GAIN:
            return False
        now = spots if abs(gains - 1).max() < 0.01 else cv2.transform(spots, np.diag(gains))
        limit = cv2.convertScaleAbs(_brightest(now), alpha=_CHANGE_SHARE, beta=_LEAST_CHANGE * max(1, self._gain))
        changed = self._differs(self._looked, now, limit)
        count, before = np.count_nonzero(changed), np.count_nonzero(self.changed)
        if count - before > _SUDDEN_SHARE * changed.size or count > _MOST_CHANGED * changed.size:
            changed = self._relit(now, limit, changed)
            if np.count_nonzero(changed) > _MOST_CHANGED * changed.size:
                return False
        moving = self._differs(self.now, now, limit)
        self.repeated = self.moving if _is_repeat(self.moving, moving) else None
        self.moving = moving
        self.now = now
        self._bare_now = self._shows_bare(cv2.convertScaleAbs(limit, alpha=1.3), card_spots)
        self.changed = changed | (self.surfaces == UNREAD)
        cleared = self.changed & self._bare_now
        cv2.copyTo(now, cleared.view(np.uint8), self._looked)
        self._sure_table |= cleared
        self.changed &= ~cleared
        self.surfaces *= ~self._bare_now
        self._moved_since_look |= self.moving
        np.copyto(self._moved_t, t, where=self.moving)
        np.copyto(self._same_t, t, where=~self.changed)
        if t - self._learned_t > 1:
            self._learn_bare(t)
        return True

    def _relit(self, now: Array, limit: Array, changed: Array) -> Array:
        """What has still changed after the pictures kept are put in the new light, if that explains most of it."""
        field = light.gain_field(now, self._looked)
        looked, bare, before = (
            cv2.multiply(old, field, dtype=cv2.CV_8U) for old in (self._looked, self._bare, self.now)
        )
        still_changed = self._differs(looked, now, limit)
        if np.count_nonzero(still_changed) > 0.55 * np.count_nonzero(changed):
            return changed
        self._looked, self._bare, self.now = looked, bare, before
        self._light_changed = True
        return still_changed

    @staticmethod
    def _differs(before: Array, now: Array, limit: Array) -> Array:
        return np.asarray(_brightest(cv2.absdiff(before, now)) > limit)

    def _shows_bare(self, limit: Array, card_spots: float) -> Array:
        """The white of a card can pass for a white cloth, so that counts only well away from any ink."""
        same = self._bare_known & ~self._differs(self._bare, self.now, limit)
        bare = grown(_shrunken(same, 3), 3)
        if np.count_nonzero(self._bare_like_paper) > card_spots**2 / 2:
            unlike = grown(_shrunken(~same & self._bare_known, 2), round(card_spots) | 1)
            bare &= ~(grown(_shrunken(self._bare_like_paper, 3), 3) & unlike)
        return bare

    def _like_paper(self, picture: Array) -> Array:
        blue, green, red = cv2.split(cv2.transform(picture, np.diag(180 / np.maximum(self._paper, 1))))
        tint = cv2.max(cv2.absdiff(blue, red), cv2.absdiff(green, red))
        return np.asarray((green > int(180 * _PAPER_SHADE)) & (tint < cv2.convertScaleAbs(green, alpha=_PAPER_TINT)))

    def new_paper(self, window: Window) -> Array:
        """The window's spots that are as light as a card and lighter than the table, whatever the camera's tint."""
        green, white = self.now[window][..., 1], float(self._paper[1])
        return np.asarray((green > _WHITE * white) & (green > self._bare[window][..., 1] + _LIGHTER * white))

    def may_be_smeared(self, window: Window, spots: Array) -> bool:
        """Whether these spots of the window were on the move in the picture that this one repeats."""
        return self.repeated is not None and bool(grown(self.repeated[window].copy(), 3)[spots].mean() > 0.5)

    def due(self, t: float) -> tuple[Array, Array]:
        """The spots where a card may just have come to rest, and the other spots that need a look."""
        green, white = cv2.extractChannel(self.now, 1), float(self._paper[1])
        lighter = (cv2.subtract(green, cv2.extractChannel(self._bare, 1)) > _LIGHTER * white) | (green > _WHITE * white)
        inked = cv2.morphologyEx(green, cv2.MORPH_GRADIENT, _square(3)) > _INK * white
        paper = self.changed & inked & grown(self._like_paper(self.now) & lighter, 3)
        landed = paper & self._moved_since_look & ~grown(self.moving, 3)
        if t - self._patient_t < _PATIENT_SECONDS:
            return landed, landed
        self._patient_t = t
        rested = self.changed & ~grown(self._moved_t > t - _RESTING_SECONDS, 5)
        if rested.any():
            rested &= ~_reaching_in(self.changed) | (self._moved_t < t - _ARM_SECONDS)
        return landed, _shrunken(rested, 2) | (paper & self._moved_since_look & (self._same_t < t - _RESTING_SECONDS))

    def accept(self, t: float, window: Window, shares: Array, near_index: Array, moving_too: bool) -> None:
        """Note what a look found in `window`. `shares` are those of each surface, for each of its spots."""
        surfaces = np.where(shares[Surface.TABLE] > 0.5, Surface.TABLE, 1 + shares[1:].argmax(0)).astype(np.uint8)
        now, before, moving = self.now[window], self.surfaces[window], self.moving[window]
        on_card = (surfaces == Surface.FACE) & near_index
        # An arm or a shadow that is only passing must not replace what is known of the table under it.
        lasting = (self._moved_t[window] < t - _PASSING_SECONDS) | (near_index & ~moving & self._like_paper(now))
        rests = lasting | (on_card & ~moving) | moving_too
        # A face that has not changed is still a face, whatever a look with little around it says.
        sure = _shrunken(shares[Surface.TABLE] > 0.8, 3)
        rests &= self.changed[window] | (before != Surface.FACE) | sure
        # Some cloths pass for cards or fingers. What lay there from the start, with no index near, is the table.
        first = (before == UNREAD) & (sure | (~near_index & (surfaces != Surface.BACK)))
        np.copyto(self._bare[window], now, where=first[..., None])
        self._bare_known[window] |= first
        surfaces[first | self._bare_now[window]] = Surface.TABLE
        if len(faces := now[on_card & rests]) > 20:
            self._paper += 0.3 * (faces[faces[:, 1].argsort()[-len(faces) // 3 :]].mean(0) - self._paper)
        np.copyto(self._looked[window], now, where=rests[..., None])
        np.copyto(before, surfaces, where=rests)
        np.copyto(self._sure_table[window], sure, where=rests)
        self.changed[window] &= ~rests
        self._same_t[window], self._moved_since_look[window] = t, grown(moving.copy(), 3)

    def _learn_bare(self, t: float) -> None:
        """What has long been taken for the table is the table: the light changes, and things are moved."""
        table = self._sure_table & ~self.changed & (self._moved_t < t - _BARE_SECONDS)
        cv2.copyTo(self.now, table.view(np.uint8), self._bare)
        self._bare_known |= table
        self._bare_like_paper = self._bare_known & (self._bare[..., 1] > _CLOTH_SHADE * self._paper[1])
        self._learned_t = t

    def shift(self, shift: Shift) -> None:
        self.now, self._looked, self._bare = (warped(each, shift) for each in (self.now, self._looked, self._bare))
        self.surfaces = warped(self.surfaces, shift, cv2.INTER_NEAREST)
        self._bare_known, self._bare_like_paper, self._sure_table = (
            warped(mask.view(np.uint8), shift, cv2.INTER_NEAREST).view(bool)
            for mask in (self._bare_known, self._bare_like_paper, self._sure_table)
        )

    def cells(self) -> Array:
        """The grid of an observation. A cell has changed, or moves, if half of its spots do and the light is steady."""
        changed, moving = (
            cv2.resize(mask.view(np.uint8) * np.uint8(4), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) >= 2
            for mask in (self.changed, self.moving)
        )
        cells = self.surfaces[::2, ::2].copy()
        cells[changed] = UNREAD
        cells[moving & (not self._light_changed)] += MOVING
        return cells
