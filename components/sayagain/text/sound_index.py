"""Searching thousands of values by sound: shortlist by pairs of phone families, then align."""

import numpy as np
from numpy.typing import NDArray

from sayagain.align.strings import SEPARATOR, Scores, align, joined, next_string, scratch
from sayagain.jit import kernel
from sayagain.text.pronounce import FAMILY

Fits = NDArray[np.float32]
Numbers = NDArray[np.int64]

# How well a value fits a turn, each from 0 to 1: the weight of the hypotheses that hold it word
# for word, and 1 / rank of the first; how much of its sound the closest hypothesis covers, and
# the weighted mean of that over them all.
MASS, RANK, SOUND, MEAN_SOUND = range(4)
UNSCORED = -1.0

_FAMILY = np.array(FAMILY)
_FAMILIES = max(FAMILY) + 1
_SHORTLIST = 8


class SoundIndex:
    def __init__(self, values: list[bytes], scores: Scores) -> None:
        self.lengths = np.array([len(phones) for phones in values], np.int64)
        starts = np.concatenate([[0], np.cumsum(self.lengths + 1)])
        phones = b"".join([joined([each]) for each in values])
        self._values = (phones, starts, scores)
        self._holders, self._worth = _index(phones, starts)

    def shortlist(
        self, heard: bytes, weights: NDArray[np.float64], fits: Fits, included: Numbers
    ) -> Numbers:
        """`included` and the values that sound most like the turn, best first, scored in `fits`."""
        return _shortlist(heard, weights, fits, included, self._holders, self._worth, *self._values)

    def fit(self, heard: bytes, weights: NDArray[np.float64], fits: Fits, values: Numbers) -> Fits:
        """The rows of `fits` for these values, scoring any that have not been."""
        return _fit(heard, weights, fits, values, *self._values)


@kernel
def _pairs(phones: bytes, start: int, end: int) -> NDArray[np.bool_]:
    """Which pairs of phone families follow one another."""
    present = np.zeros(_FAMILIES * _FAMILIES, np.bool_)
    for i in range(start + 1, end):
        if phones[i - 1] != SEPARATOR and phones[i] != SEPARATOR:
            present[_FAMILY[phones[i - 1]] * _FAMILIES + _FAMILY[phones[i]]] = True
    return present


@kernel
def _index(phones: bytes, starts: Numbers) -> tuple[NDArray[np.uint8], Fits]:
    """Which values hold each pair of families, and what one shared pair is worth to each."""
    holders = np.zeros((_FAMILIES * _FAMILIES, len(starts) - 1), np.uint8)
    worth = np.empty(len(starts) - 1, np.float32)
    for value in range(len(worth)):
        present = _pairs(phones, starts[value], starts[value + 1])
        count = 0
        for pair in range(len(present)):
            holders[pair, value] = present[pair]
            count += present[pair]
        worth[value] = 1 / (count + 1)
    return holders, worth


@kernel
def _shortlist(
    heard: bytes,
    weights: NDArray[np.float64],
    fits: Fits,
    included: Numbers,
    holders: NDArray[np.uint8],
    worth: Fits,
    phones: bytes,
    starts: Numbers,
    scores: Scores,
) -> Numbers:
    present = _pairs(heard, 0, len(heard))
    promise = np.zeros(len(worth), np.float32)
    for pair in range(len(present)):
        if present[pair]:
            for value in range(len(promise)):
                promise[value] += holders[pair, value] * worth[value]
    for value in included:
        promise[value] = 2
    chosen = np.empty(min(len(included) + _SHORTLIST, len(worth)), np.int64)
    for n in range(len(chosen)):
        chosen[n] = _take_largest(promise)
    found = _fit(heard, weights, fits, chosen, phones, starts, scores)
    merit = np.empty(len(chosen), np.float32)
    for n in range(len(chosen)):
        merit[n] = found[n, MASS] + found[n, SOUND]
    ranked = np.empty_like(chosen)
    for n in range(len(chosen)):
        ranked[n] = chosen[_take_largest(merit)]
    return ranked


@kernel
def _take_largest(figures: Fits) -> int:
    best = 0
    for n in range(len(figures)):
        if figures[n] > figures[best]:
            best = n
    figures[best] = -1
    return best


@kernel
def _fit(
    heard: bytes,
    weights: NDArray[np.float64],
    fits: Fits,
    values: Numbers,
    phones: bytes,
    starts: Numbers,
    scores: Scores,
) -> Fits:
    rows, found = scratch(len(heard)), np.empty((len(values), fits.shape[1]), np.float32)
    for n, value in enumerate(values):
        if fits[value, SOUND] == UNSCORED:
            end, perfect = next_string(phones, starts[value], scores)
            best = mean = total = 0.0
            start = 0
            for weight in weights:
                if start < len(heard):
                    stop = next_string(heard, start, scores)[0]
                    cover = align(phones, starts[value], end, heard, start, stop, scores, rows)[0]
                    best, mean, total = max(best, cover), mean + weight * cover, total + weight
                    start = stop + 1
            fits[value, SOUND], fits[value, MEAN_SOUND] = best / perfect, mean / total / perfect
        for column in range(fits.shape[1]):
            found[n, column] = fits[value, column]
    return found
