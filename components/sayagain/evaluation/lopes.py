"""The phonetic distances of Lopes et al. (2015), section 4. Each runs from 0 (alike) to 1.

They read the stored form of a turn, from which silence has been removed. A confusion matrix here
holds costs from 0 to 1; its last row and column are those of dropping a phone.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from sayagain.align import strings
from sayagain.evaluation.dtw import warp
from sayagain.speech.posteriors import FRAME_RATE
from sayagain.speech.sound import Sound
from sayagain.speech.spectra import Floats

PAPER_SHORTEST_SECONDS = 0.75
_DROP_COST = 0.5
_RUN_PENALTY = 0.25


def posterior_distance(earlier: Sound, later: Sound, shortest: float) -> float:
    """PP: cosine distance under subsequence DTW. A match under `shortest` seconds is discarded."""
    query, searched = sorted((earlier, later), key=lambda sound: len(sound.frames))
    if (query.frames[-1] + 1 - query.frames[0]) / FRAME_RATE < shortest:
        return 1.0
    a, b = (sound.dense() ** 2 for sound in (query, searched))
    a, b = (x / (np.linalg.norm(x, axis=1, keepdims=True) + np.float32(1e-9)) for x in (a, b))
    return _mean_along_path(1 - a @ b.T)


def phone_sequence(sound: Sound, per_frame: bool) -> NDArray[np.intp]:
    """The likeliest phone of each frame, or of each run of frames."""
    phones = sound.dense().argmax(axis=1)
    return phones if per_frame else phones[np.diff(phones, prepend=-1) != 0]


def warped_distance(a: NDArray[np.intp], b: NDArray[np.intp], confusion: Floats) -> float:
    """PS under subsequence DTW."""
    query, searched = sorted((a, b), key=len)
    return _mean_along_path(confusion[query][:, searched])


def edit_distance(a: NDArray[np.intp], b: NDArray[np.intp], confusion: Floats) -> float:
    """PS under the modified edit distance, part to part, over the shorter sequence's length."""
    # The string kernel takes a byte for each phone, so only the phones that occur are numbered.
    present, numbered = np.unique(np.concatenate([a, b]), return_inverse=True)
    if len(present) >= strings.SEPARATOR:
        return np.nan
    costs = confusion[np.ix_([*present, -1], [*present, -1])]
    scores = 1 - np.float32(1.5) * costs
    scores[-1], scores[:, -1], scores[-1, -1] = -costs[-1], -costs[:, -1], -_RUN_PENALTY
    both = numbered.astype(np.uint8).tobytes()
    rows = strings.scratch(len(b))
    score = strings.align(both, 0, len(a), both, len(a), len(both), scores, rows)[0]
    return 1 - score / min(len(a), len(b))


def confusion_from_correlation(sounds: Iterable[Sound], phones: int) -> Floats:
    """Phones whose posteriors rise together are hard to tell apart."""
    products = np.eye(phones) * 1e-9
    for sound in sounds:
        roots = sound.dense()
        products += roots.T @ roots
    lengths = np.sqrt(products.diagonal())
    costs = 1 - products / np.outer(lengths, lengths)
    return np.pad(costs, (0, 1), constant_values=_DROP_COST).astype(np.float32)


def confusion_from_repeats(pairs: Iterable[tuple[Sound, Sound]], phones: int) -> Floats:
    """Counted from how the two turns of total repeats were heard."""
    counts = np.eye(phones + 1)
    for pair in pairs:
        a, b = (phone_sequence(sound, per_frame=False).tolist() for sound in pair)
        for tag, a_start, a_end, b_start, b_end in Levenshtein.opcodes(a, b):
            first = phones if tag == "insert" else a[a_start:a_end]
            second = phones if tag == "delete" else b[b_start:b_end]
            np.add.at(counts, (first, second), 1)
    counts += counts.T
    same = counts.diagonal()[:phones]
    costs = np.zeros_like(counts)
    costs[:-1, :-1] = 1 - np.sqrt(np.minimum(counts[:-1, :-1] / np.sqrt(np.outer(same, same)), 1))
    costs[-1] = costs[:, -1] = 1 - counts[-1] / counts.sum(axis=0)
    return costs.astype(np.float32)


def _mean_along_path(costs: Floats) -> float:
    rows, columns = warp(np.ascontiguousarray(costs), 1.0, True).T
    return float(costs[rows, columns].mean())
