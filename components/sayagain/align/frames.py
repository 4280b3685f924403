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

_OFF_PATH, _DIAGONAL, _TWO_COLUMNS, _TWO_ROWS = range(4)
# Rows are padded on the left, for the steps that reach back, by a whole vector to stay aligned.
_PAD = 8
_BLOCK = 3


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
    width = len(b) // 16 * 16 + 16
    features = np.zeros((b.shape[1], width), np.float32)
    for j in range(len(b)):
        for feature in range(b.shape[1]):
            features[feature, j] = b[j, feature]
    tolls = np.full(width, np.float32(1e9))
    tolls[: len(b)] = toll
    # The gains of one block of rows, after those of the last row of the block before.
    gains = np.full((1 + _BLOCK, _PAD + width), np.float32(-1e9))
    scores = np.zeros((3, _PAD + width), np.float32)
    steps = np.empty((len(a), width), np.uint8)
    used = np.zeros(a.shape[1] + 4, np.uint64)
    weights = np.zeros((a.shape[1] + 4, _BLOCK), np.float32)

    best, row, best_row = np.float32(0), -1, np.zeros(width, np.float32)
    for i in range(len(a)):
        if i % _BLOCK == 0:
            count = _gather(a, i, used, weights)
            _fill_gains(count, used, weights, features, tolls, gains)
        peak = _advance(i, gains, bend, scores, steps)
        if peak > best:
            best, row = peak, i
            for j in range(width):
                best_row[j] = scores[i % 3, _PAD + j]
    rows, columns = _trace(steps, row, int(np.argmax(best_row)))
    similarity = np.zeros(len(rows), np.float32)
    for k in range(len(rows)):
        for feature in range(a.shape[1]):
            similarity[k] += a[rows[k], feature] * b[columns[k], feature]
    return float(best), rows, columns, similarity


@kernel
def _gather(a: Floats, first: int, used: NDArray[np.uint64], weights: Floats) -> int:
    """List the features that a block of rows uses: stored posteriors are sparse."""
    count = 0
    for feature in range(a.shape[1]):
        used[count], needed = feature, False
        for row in range(_BLOCK):
            weights[count, row] = a[min(first + row, len(a) - 1), feature]
            needed |= weights[count, row] != 0
        count += needed
    for spare in range(count, count + 3):
        for row in range(_BLOCK):
            weights[spare, row] = 0
    return count


@kernel
def _fill_gains(
    count: int,
    used: NDArray[np.uint64],
    weights: Floats,
    features: Floats,
    tolls: Floats,
    gains: Floats,
) -> None:
    for j in range(len(tolls)):
        gains[0, _PAD + j] = gains[3, _PAD + j]
        gains[1, _PAD + j] = gains[2, _PAD + j] = gains[3, _PAD + j] = -tolls[j]
    # Three rows by four features: twelve weights and four loads fill the vector registers.
    for k in range(0, count, 4):
        f0, f1, f2, f3 = used[k], used[k + 1], used[k + 2], used[k + 3]
        u0, u1, u2, u3 = weights[k, 0], weights[k + 1, 0], weights[k + 2, 0], weights[k + 3, 0]
        v0, v1, v2, v3 = weights[k, 1], weights[k + 1, 1], weights[k + 2, 1], weights[k + 3, 1]
        w0, w1, w2, w3 = weights[k, 2], weights[k + 1, 2], weights[k + 2, 2], weights[k + 3, 2]
        for j in range(len(tolls)):
            x0, x1, x2, x3 = features[f0, j], features[f1, j], features[f2, j], features[f3, j]
            gains[1, _PAD + j] += u0 * x0 + u1 * x1 + u2 * x2 + u3 * x3
            gains[2, _PAD + j] += v0 * x0 + v1 * x1 + v2 * x2 + v3 * x3
            gains[3, _PAD + j] += w0 * x0 + w1 * x1 + w2 * x2 + w3 * x3


@kernel
def _advance(
    i: int,
    gains: Floats,
    bend: np.float32,
    scores: Floats,
    steps: NDArray[np.uint8],
) -> np.float32:
    """Score row `i`, and give its best score."""
    zero, half = np.float32(0), np.float32(0.5)
    here, now, above, two_above = i % _BLOCK + 1, i % 3, (i + 2) % 3, (i + 1) % 3
    peak = np.int32(0)
    for j in range(steps.shape[1]):
        gain = gains[here, _PAD + j]
        score, step = scores[above, j + (_PAD - 1)] + gain, np.int32(_DIAGONAL)
        wide = scores[above, j + (_PAD - 2)] + half * (gains[here, j + (_PAD - 1)] + gain) - bend
        if wide > score:
            score, step = wide, np.int32(_TWO_COLUMNS)
        tall = scores[two_above, j + (_PAD - 1)] + gains[here - 1, _PAD + j] + gain - bend
        if tall > score:
            score, step = tall, np.int32(_TWO_ROWS)
        if not score > zero:
            score, step = zero, np.int32(_OFF_PATH)
        scores[now, _PAD + j], steps[i, j] = score, step
        # Scores are never negative, so their bits order as integers, whose maximum vectorises.
        peak = max(peak, np.float32(score).view(np.int32))
    return np.int32(peak).view(np.float32)


@kernel
def _trace(
    steps: NDArray[np.uint8], row: int, column: int
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    columns = np.empty(row + 1, np.int64)
    end = row + 1
    while row >= 0 and column >= 0 and steps[row, column] != _OFF_PATH:
        step = steps[row, column]
        columns[row] = column
        row -= 1
        if step == _TWO_ROWS:
            columns[row] = column
            row -= 1
        column -= 2 if step == _TWO_COLUMNS else 1
    return np.arange(row + 1, end), columns[row + 1 :]
