"""From glyphs to ranks: which lettering the deck has, going by the glyphs seen so far."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from engine import lettering as known
from engine.cards import RANKS
from engine.lettering import GLYPHS, Lettering
from models.inputs import STRANGE
from vision.geometry import Array

# Many makers print an A where their country's lettering has a 1, or the other way round.
_PRIORS: dict[Lettering, float] = {
    known.ENGLISH: 0.78, known.ENGLISH._replace(ace="1"): 0.01,
    known.FRENCH: 0.06, known.FRENCH._replace(ace="A"): 0.015,
    known.DUTCH: 0.012, known.DUTCH._replace(ace="1"): 0.003,
    known.GERMAN: 0.05, known.POLISH: 0.02, known.RUSSIAN: 0.03,
}  # fmt: skip
_UNKNOWN_PRIOR = 0.02
# That a glyph from outside the deck's lettering is read all the same, and that it is a strange one.
_MISFIT, _STRANGE_MISFIT = 0.02, 0.25
# In an unknown lettering: that a letter is one that we know, and that it then has its usual rank.
_KNOWN_IN_UNKNOWN, _USUAL_IN_UNKNOWN = 0.25, 0.6
_LETTERED = [0, 10, 11, 12]


def _ranks_in(lettering: Lettering | None) -> Array:
    """How much each glyph, and last a strange one, speaks for each rank. None is a lettering that we do not know."""
    table = np.zeros((len(GLYPHS) + 1, len(RANKS)))
    for other in _PRIORS:
        table[[GLYPHS.index(glyph) for glyph in other.glyphs], range(len(RANKS))] = 1
    table[:STRANGE] /= table[:STRANGE].sum(1, keepdims=True)
    if lettering is None:
        letters = np.flatnonzero(table[:, _LETTERED].any(1)).tolist()
        table[letters] *= _KNOWN_IN_UNKNOWN * _USUAL_IN_UNKNOWN
        table[np.ix_(letters, _LETTERED)] += _KNOWN_IN_UNKNOWN * (1 - _USUAL_IN_UNKNOWN) / len(_LETTERED)
        table[STRANGE] = 1 / len(RANKS)
        return table
    table *= _MISFIT
    table[STRANGE] = _STRANGE_MISFIT / len(RANKS)
    table[[GLYPHS.index(glyph) for glyph in lettering.glyphs]] = np.eye(len(RANKS))
    return table


_TABLES = np.stack([_ranks_in(lettering) for lettering in (*_PRIORS, None)])
_FITS = _TABLES.sum(2)
_FITS[:-1, STRANGE] = _MISFIT


class LetteringGuess:
    """`seen` holds the probabilities of `GLYPHS` and of a strange glyph, once for each card seen."""

    def __init__(self, seen: Iterable[Array] = ()) -> None:
        logs = sum((np.log(_FITS @ glyphs) for glyphs in seen), np.log([*_PRIORS.values(), _UNKNOWN_PRIOR]))
        shares = np.exp(logs - logs.max())
        shares /= shares.sum()
        self.unknown = float(shares[-1])
        self._table = np.tensordot(shares, _TABLES, 1)

    def ranks(self, glyphs: Array) -> Array:
        """The probability of each rank, for an index with these glyph probabilities."""
        ranks = glyphs @ self._table
        return np.asarray(ranks / ranks.sum())
