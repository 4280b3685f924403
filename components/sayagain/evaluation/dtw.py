"""Classic dynamic time warping over a ready cost matrix, as both papers use it."""

import numpy as np
from numpy.typing import NDArray

from sayagain.jit import kernel

_DIAGONAL, _DOWN, _RIGHT = range(3)


@kernel
def warp(costs: NDArray[np.float32], diagonal: float, subsequence: bool) -> NDArray[np.int64]:
    """The cheapest path through `costs`, as (row, column) pairs from the first row to the last.

    A diagonal step counts its cell `diagonal` times. The path joins the two corners, unless it
    is a `subsequence`, which may start and end in any column.
    """
    rows, columns = costs.shape
    steps = np.empty((rows, columns), np.uint8)
    above = np.full(columns + 1, 0.0 if subsequence else np.inf)
    above[0] = 0
    now = np.empty(columns + 1)
    for i in range(rows):
        now[0] = np.inf
        for j in range(columns):
            total, step = above[j] + diagonal * costs[i, j], _DIAGONAL
            if above[j + 1] + costs[i, j] < total:
                total, step = above[j + 1] + costs[i, j], _DOWN
            if now[j] + costs[i, j] < total:
                total, step = now[j] + costs[i, j], _RIGHT
            now[j + 1], steps[i, j] = total, step
        above, now = now, above

    path = np.empty((rows + columns, 2), np.int64)
    first = len(path)
    i, j = rows - 1, int(np.argmin(above[1:])) if subsequence else columns - 1
    while i >= 0:
        first -= 1
        path[first, 0], path[first, 1] = i, j
        step = steps[i, j]
        i, j = i - (step != _RIGHT), j - (step != _DOWN)
    return path[first:]
