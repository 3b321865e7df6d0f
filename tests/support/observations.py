"""Observations written by hand, for the follower."""

import numpy as np

from engine.cards import Card
from engine.evidence import Surface
from vision.observation import MOVING, UNREAD, Index, Observation, Region

AROUND_THE_PILE = (Region(20, 5, 60, 40),)


def laid_in_turn(*lays):
    """Observations of cards that come from the left, two seconds apart: a name, a place, and the indices then read."""
    cells = np.zeros((45, 80), np.uint8)
    pile = cells.copy()
    pile[14:30, 32:48] = Surface.FACE
    arm = pile.copy()
    arm[14:30, 22:48] = UNREAD | MOVING
    observations = [Observation(0, 0, cells)]
    for number, indices in enumerate(lays, 1):
        t = 2 * number
        observations += [Observation(t - 0.1, 0.2, arm), Observation(t, 0.1, pile, AROUND_THE_PILE, indices)]
        observations += [Observation(t + n / 10, 0.1, pile) for n in range(1, 18)]
    return observations


def card_at(name, middle=40 + 22j, turn=1, corners=(-3 - 4j, 3 + 4j)):
    candidates = ((Card.parse(name), 0.999),)
    return tuple(Index(middle + turn * at, turn * 1.2j * (1 if at.imag < 0 else -1), 1, candidates) for at in corners)


def lasting(seconds, before, cells, indices=()):
    """`before`, then one look at these cells, which stay as they are."""
    t = before[-1].t + 0.1
    later = [Observation(t + n / 10, 0.1, cells) for n in range(1, round(10 * seconds))]
    return [*before, Observation(t, 0.1, cells, AROUND_THE_PILE, indices), *later]


def reached_over(before):
    """`before`, then an arm across the pile."""
    cells = before[-1].cells.copy()
    cells[10:34, 10:52] = UNREAD | MOVING
    return [*before, Observation(before[-1].t + 0.1, 0.1, cells)]
