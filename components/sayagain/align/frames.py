"""Part-to-part alignment of two sequences of frames, in the manner of Smith and Waterman.

A pair of frames gains the product of their vectors, less a `toll`. A step takes one frame of each
sequence, or one of either against two of the other, so every path is near-linear, as Kitaoka asks
of a repeat. No step stays in its row, so a whole row is computed at once in vector instructions.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sayagain.jit import kernel

Floats = NDArray[np.float32]

_START, _DIAGONAL, _TWO_COLUMNS, _TWO_ROWS = range(4)
# Rows are padded on the left, for the steps that reach back.
_PAD = 2


class Alignment(NamedTuple):
    """Each row of the match, the column that it meets, and how alike the two are."""

    score: float
    rows: NDArray[np.int64]
    columns: NDArray[np.int64]
    similarity: Floats


def align(a: Floats, b: Floats, toll: float, bend: float = 0.0) -> Alignment:
    """The best match of a part of `a` (rows, features) with a part of `b` (columns, features).

    Each matched row of `a` counts once. A step off the diagonal costs `bend`. With no toll, it
    pays to match all of `a`, which makes this a subsequence search.
    """
    return Alignment(*_align(a, b, np.float32(toll), np.float32(bend)))


@kernel
def _align(
    a: Floats, b: Floats, toll: np.float32, bend: np.float32
) -> tuple[float, NDArray[np.int64], NDArray[np.int64], Floats]:
    # Whole vectors of columns, with no remainder to finish one by one.
    width = (len(b) + 31) // 32 * 32
    features = np.zeros((b.shape[1], width), np.float32)
    for j in range(len(b)):
        for feature in range(b.shape[1]):
            features[feature, j] = b[j, feature]
    tolls = np.full(width, np.float32(1e9))
    tolls[: len(b)] = toll
    gains = np.full((2, _PAD + width), np.float32(-1e9))
    scores = np.zeros((3, _PAD + width), np.float32)
    steps = np.empty((len(a), width), np.uint8)
    used = np.zeros(a.shape[1] + 3, np.int64)

    best, row, column = np.float32(0), -1, -1
    for i in range(len(a)):
        _gains(a[i], features, tolls, used, gains[i % 2, _PAD:])
        now = scores[i % 3]
        above, two_above = scores[(i + 2) % 3], scores[(i + 1) % 3]
        _advance(gains[i % 2], gains[1 - i % 2], above, two_above, bend, now, steps[i])
        if _count_above(now, best):
            column = _place_of_peak(now)
            best, row, column = now[column], i, column - _PAD
    rows, columns = _trace(steps, row, column)
    similarity = np.zeros(len(rows), np.float32)
    for k in range(len(rows)):
        for feature in range(a.shape[1]):
            similarity[k] += a[rows[k], feature] * b[columns[k], feature]
    return float(best), rows, columns, similarity


@kernel
def _gains(
    frame: Floats, features: Floats, tolls: Floats, used: NDArray[np.int64], out: Floats
) -> None:
    """One row of the gain matrix. Stored posteriors are sparse, so zeros are skipped."""
    count = 0
    for feature in range(len(frame)):
        used[count] = feature
        count += frame[feature] != 0
    for j in range(len(out)):
        out[j] = -tolls[j]
    for k in range(0, count - 3, 4):
        w0, w1, w2, w3 = frame[used[k]], frame[used[k + 1]], frame[used[k + 2]], frame[used[k + 3]]
        f0, f1 = features[used[k]], features[used[k + 1]]
        f2, f3 = features[used[k + 2]], features[used[k + 3]]
        for j in range(len(out)):
            out[j] += w0 * f0[j] + w1 * f1[j] + w2 * f2[j] + w3 * f3[j]
    for k in range(count // 4 * 4, count):
        w0, f0 = frame[used[k]], features[used[k]]
        for j in range(len(out)):
            out[j] += w0 * f0[j]


@kernel
def _advance(
    gains: Floats,
    gains_above: Floats,
    above: Floats,
    two_above: Floats,
    bend: np.float32,
    now: Floats,
    steps: NDArray[np.uint8],
) -> None:
    zero, half = np.float32(0), np.float32(0.5)
    for j in range(len(steps)):
        gain = gains[j + 2]
        score = above[j + 1] + gain
        step = np.int32(_DIAGONAL) if above[j + 1] > zero else np.int32(_START)
        wide = above[j] + half * (gains[j + 1] + gain) - bend
        if (wide > score) & (above[j] > zero):
            score, step = wide, np.int32(_TWO_COLUMNS)
        tall = two_above[j + 1] + gains_above[j + 2] + gain - bend
        if (tall > score) & (two_above[j + 1] > zero):
            score, step = tall, np.int32(_TWO_ROWS)
        now[j + 2] = score if score > zero else zero
        steps[j] = step


@kernel
def _count_above(scores: Floats, best: np.float32) -> int:
    count = np.int32(0)
    for j in range(len(scores)):
        count = np.int32(count + (scores[j] > best))
    return count


@kernel
def _place_of_peak(scores: Floats) -> int:
    # Scores are never negative, so their bits order as integers, whose maximum vectorises.
    bits = scores.view(np.int32)
    peak, place = np.int32(0), np.int32(len(bits))
    for j in range(len(bits)):
        peak = max(peak, bits[j])
    for j in range(len(bits)):
        place = min(place, np.int32(j) if bits[j] == peak else np.int32(len(bits)))
    return place


@kernel
def _trace(
    steps: NDArray[np.uint8], row: int, column: int
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    columns = np.empty(row + 1, np.int64)
    end = row + 1
    while row >= 0:
        step = steps[row, column]
        columns[row] = column
        row -= 1
        if step == _START:
            break
        if step == _TWO_ROWS:
            columns[row] = column
            row -= 1
        column -= 2 if step == _TWO_COLUMNS else 1
    return np.arange(row + 1, end), columns[row + 1 :]
