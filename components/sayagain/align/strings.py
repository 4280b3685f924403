"""Part-to-part alignment of phone strings (Lopes et al. 2015, section 4.2).

A phone string is `bytes`. `scores` is a square table over the phones and, last, the gap:
`scores[p, q]` is the log odds that p and q stand for the same sound said twice, `scores[p, -1]`
that p was dropped, and `scores[-1, -1]` is Lopes's extra penalty on each further gap of a run.
"""

import numpy as np
from numpy.typing import NDArray

from sayagain.jit import kernel
from sayagain.limits import ALIGNED_PHONES

Scores = NDArray[np.float32]

# Separates the strings of a list, so that a whole list reaches a kernel as one argument.
SEPARATOR = 255
_NEVER = np.float32(-1e9)


def joined(strings: list[bytes]) -> bytes:
    """Strings as one list, each followed by the separator, cut off at the most that is aligned."""
    return b"\xff".join(strings)[:ALIGNED_PHONES] + b"\xff"


@kernel
def align(
    a: bytes,
    a_start: int,
    a_end: int,
    b: bytes,
    b_start: int,
    b_end: int,
    scores: Scores,
    rows: Scores,
) -> tuple[float, int, int]:
    """The best score of any part of a[a_start:a_end] with any part of b[b_start:b_end].

    Also gives where that match ends in each. `rows` is scratch space from `scratch`.
    """
    gap = scores.shape[0] - 1
    run, zero = scores[gap, gap], np.float32(0)
    # Per column: what a match may build on, and what a gap may, less the penalty on a run.
    for_match, for_gap = rows[0], rows[1]
    # Unsigned, so that indexing needs no test for a negative.
    first, width = np.uint64(b_start), np.uint64(b_end - b_start)
    for column in range(width):
        for_match[column], for_gap[column] = zero, _NEVER
    best, best_i, best_j = zero, a_start, b_start
    for i in range(a_start, a_end):
        row, diagonal, left = scores[a[i]], zero, _NEVER
        for column in range(width):
            phone = b[first + column]
            match = diagonal + row[phone]
            skip = max(for_gap[column] + row[gap], left + scores[gap, phone])
            diagonal, left = for_match[column], max(match, skip + run)
            for_match[column], for_gap[column] = max(match, skip, zero), left
            if match > best:
                best, best_i, best_j = match, i + 1, b_start + int(np.int64(column)) + 1
    return float(best), best_i, best_j


@kernel
def scratch(length: int) -> Scores:
    return np.empty((2, length), np.float32)


@kernel
def next_string(strings: bytes, start: int, scores: Scores) -> tuple[int, float]:
    """Where the string that begins at `start` ends, and its score against itself."""
    end, perfect = start, 1e-6
    while strings[end] != SEPARATOR:
        perfect += scores[strings[end], strings[end]]
        end += 1
    return end, perfect


@kernel
def likeness(a: bytes, b: bytes, scores: Scores) -> tuple[float, float, float, float, float]:
    """Compare every string of one list with every string of another.

    Gives the best score; the most that any string of `a`, any string of `b`, and any pair as a
    whole is covered by its match, from 0 to 1; and that last figure for the two first strings.
    """
    rows = scratch(len(b))
    best = of_a = of_b = of_both = of_first = 0.0
    a_start = 0
    while a_start < len(a):
        a_end, a_perfect = next_string(a, a_start, scores)
        b_start = 0
        while b_start < len(b):
            b_end, b_perfect = next_string(b, b_start, scores)
            score = align(a, a_start, a_end, b, b_start, b_end, scores, rows)[0]
            whole = score / max(a_perfect, b_perfect)
            best, of_both = max(best, score), max(of_both, whole)
            of_a, of_b = max(of_a, score / a_perfect), max(of_b, score / b_perfect)
            if a_start == 0 and b_start == 0:
                of_first = whole
            b_start = b_end + 1
        a_start = a_end + 1
    return best, of_a, of_b, of_both, of_first


def likeness_table(strings: list[bytes], scores: Scores) -> NDArray[np.float64]:
    """For each two strings, how much of the longer their best match covers."""
    share = ALIGNED_PHONES // len(strings) - 1
    return _table(joined([string[:share] for string in strings]), len(strings), scores)


@kernel
def _table(strings: bytes, count: int, scores: Scores) -> NDArray[np.float64]:
    table, rows = np.ones((count, count)), scratch(len(strings))
    a = 0
    for i in range(count):
        a_end, a_perfect = next_string(strings, a, scores)
        b = 0
        for j in range(i):
            b_end, b_perfect = next_string(strings, b, scores)
            score = align(strings, a, a_end, strings, b, b_end, scores, rows)[0]
            table[i, j] = table[j, i] = score / max(a_perfect, b_perfect)
            b = b_end + 1
        a = a_end + 1
    return table


def matching_parts(a: bytes, b: bytes, scores: Scores) -> tuple[range, range]:
    """The parts of two phone strings that match best."""
    rows = scratch(len(b))
    _, a_end, b_end = align(a, 0, len(a), b, 0, len(b), scores, rows)
    # Where the match ends when read backwards is where it starts.
    _, a_length, b_length = align(
        a[:a_end][::-1], 0, a_end, b[:b_end][::-1], 0, b_end, scores, rows
    )
    return range(a_end - a_length, a_end), range(b_end - b_length, b_end)


def warm_up(scores: Scores) -> None:
    """Compile the kernels, or load them from disk."""
    phones = bytes(3)
    likeness(joined([phones]), joined([phones]), scores)
    likeness_table([phones], scores)
    matching_parts(phones, phones, scores)
