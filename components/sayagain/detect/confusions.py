"""Fitting the phone confusion scores on turns of equal content (Lopes et al. 2015, section 4.1)."""

from collections.abc import Iterable, Iterator
from itertools import product

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from sayagain.align.strings import Scores
from sayagain.call import Call
from sayagain.text.phrase import phrase
from sayagain.text.pronounce import FAMILY, PHONES

_GAP = len(PHONES)
_RIVALS = 3
# Further apart than this, the caller more likely chose other words.
_FURTHEST = 0.8
_ROUNDS = 2
_SMOOTHING = 200.0
_RUN_PENALTY = -0.5


def fit_confusions(calls: Iterable[Call]) -> Scores:
    """The table that `align.strings` reads, from how the same words were heard twice."""
    # Each distinct mishearing counts once, so that one bot's favourite words do not dominate.
    pairs = sorted(set(_mishearings(calls)))
    family = np.array([*FAMILY, -1])
    scores = np.where(family[:, None] == family, 0.5, -1.5) + 2.5 * np.eye(_GAP + 1)
    # Aligning with the last round's scores pairs like with like more and more.
    for _ in range(_ROUNDS):
        counts = np.zeros((_GAP + 1, _GAP + 1))
        table = scores.tolist()
        for a, b in pairs:
            for p, q in _paired_phones(a, b, table):
                counts[p, q] += 1
        scores = _log_odds(counts)
    return scores.astype(np.float32)


def _paired_phones(a: bytes, b: bytes, scores: list[list[float]]) -> Iterator[tuple[int, int]]:
    """The best alignment of two whole strings, from the end."""
    best = {(0, 0): (0.0, 0, 0)}
    for i, j in list(product(range(len(a) + 1), range(len(b) + 1)))[1:]:
        best[i, j] = max(
            (
                best[i - di, j - dj][0]
                + scores[a[i - 1] if di else _GAP][b[j - 1] if dj else _GAP],
                di,
                dj,
            )
            for di, dj in ((1, 1), (1, 0), (0, 1))
            if i >= di and j >= dj
        )
    i, j = len(a), len(b)
    while i or j:
        _, di, dj = best[i, j]
        yield a[i - 1] if di else _GAP, b[j - 1] if dj else _GAP
        i, j = i - di, j - dj


def _log_odds(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    counts = counts + counts.T
    frequency = (counts.sum(axis=1) + 1) / (counts.sum() + len(counts))
    # How a phone is heard the second time, drawn towards "as any other" where data is scarce.
    heard_as = (counts + _SMOOTHING * frequency) / (counts.sum(axis=1, keepdims=True) + _SMOOTHING)
    scores: NDArray[np.float64] = np.log(heard_as / frequency)
    scores = (scores + scores.T) / 2
    scores[:, _GAP] = scores[_GAP, :] = np.log(heard_as[:, _GAP] + 1e-9)
    scores[_GAP, _GAP] = _RUN_PENALTY
    # A phone matches nothing better than itself, so no match scores above a perfect one.
    perfect = np.maximum(scores.diagonal()[:_GAP], 2.0)
    scores[:_GAP, :_GAP] = np.minimum(
        scores[:_GAP, :_GAP], 0.8 * np.minimum.outer(perfect, perfect)
    )
    np.fill_diagonal(scores[:_GAP, :_GAP], perfect)
    return scores


def _mishearings(calls: Iterable[Call]) -> Iterator[tuple[bytes, bytes]]:
    """The differing stretches of hypotheses for two turns in which the same thing was said."""
    for call in calls:
        for turn, truth in zip(call.turns, call.truth, strict=True):
            for repeat in truth.repeats if truth else ():
                earlier = call.truth[repeat.turn]
                if repeat.kind != "total" or not (truth and earlier) or earlier.text != truth.text:
                    continue
                for rivals in product(
                    call.turns[repeat.turn].nbest[:_RIVALS], turn.nbest[:_RIVALS]
                ):
                    x, y = (phrase(rival.text, turn.language).words for rival in rivals)
                    for edit in Levenshtein.opcodes(x, y):
                        a = b"".join(word.phones for word in x[edit.src_start : edit.src_end])
                        b = b"".join(word.phones for word in y[edit.dest_start : edit.dest_end])
                        if (
                            a
                            and b
                            and a != b
                            and Levenshtein.normalized_distance(a, b) <= _FURTHEST
                        ):
                            yield a, b
