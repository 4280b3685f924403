"""The acoustic detector of Kitaoka, Kakutani and Nakagawa (2003), section 2.1."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sayagain.evaluation.dtw import warp
from sayagain.speech.spectra import RATE, Floats, power_spectra, windows

_HOP = RATE * 8 // 1000
_COEFFICIENTS = 10
_LPC_ORDER = 10
# The all-pass constant that approximates the mel scale at 8 kHz.
_MEL_WARP = 0.31
_DIAGONAL_WEIGHT = 1.9
# The paper gives no values for these. They were chosen on wuw2 train.
_SHORTEST_SEGMENT = 30
_LONGEST_STALL = 8
_WORST_LOCAL_DISTANCE = 3.0
_QUIETEST_DB = -30
NO_SEGMENT = 10.0


class Cepstra(NamedTuple):
    """LPC mel-cepstra every 8 ms, and each frame's power in dB below the loudest."""

    coefficients: Floats
    power: Floats


def cepstra(samples: Floats) -> Cepstra:
    """Leading and trailing silence is left out."""
    spectra = power_spectra(windows(samples, _HOP))
    power = 10 * np.log10(spectra.sum(axis=1) + 1e-12)
    power -= power.max(initial=-60)
    loud = np.flatnonzero(power > _QUIETEST_DB)
    spoken = slice(loud[0], loud[-1] + 1) if len(loud) else slice(0)
    correlation = np.fft.irfft(spectra[spoken])[:, : _LPC_ORDER + 1]
    correlation[:, 0] = correlation[:, 0] * (1 + 1e-6) + 1e-12
    lags = np.arange(_LPC_ORDER)
    toeplitz = correlation[:, np.abs(lags[:, None] - lags)]
    predictor = np.linalg.solve(toeplitz, correlation[:, 1:, None])[:, :, 0]
    delays, cosines = _warped_axis()
    log_envelope = -np.log(np.abs(1 - predictor @ delays))
    return Cepstra((log_envelope @ cosines).astype(np.float32), power[spoken])


@cache
def _warped_axis() -> tuple[NDArray[np.complex128], NDArray[np.float64]]:
    """The predictor's delays at frequencies evenly spaced in mels, and the cosines over those."""
    mels = (np.arange(48) + 0.5) * np.pi / 48
    radians = mels - 2 * np.arctan2(_MEL_WARP * np.sin(mels), 1 + _MEL_WARP * np.cos(mels))
    delays = np.exp(-1j * np.outer(np.arange(1, _LPC_ORDER + 1), radians))
    orders = np.arange(1, _COEFFICIENTS + 1)
    # Liftered, or the first coefficients alone would decide the distance.
    return delays, np.cos(np.outer(mels, orders)) * np.sqrt(orders) * 2 / len(mels)


def segment_distance(earlier: Cepstra, later: Cepstra) -> float:
    """The mean distance along the best near-linear segment of the warping path.

    Segments that are short, quiet, or far apart at any one point are rejected. If none is left,
    the distance is NO_SEGMENT.
    """
    shorter, longer = sorted((earlier, later), key=lambda turn: len(turn.power))
    a, b = shorter.coefficients, longer.coefficients
    if len(a) < _SHORTEST_SEGMENT:
        return NO_SEGMENT
    squares = (a * a).sum(axis=1)[:, None] + (b * b).sum(axis=1) - 2 * a @ b.T
    distances = np.sqrt(np.maximum(squares, 0, out=squares), out=squares)
    # The shorter turn is spotted first. Warped corner to corner, a word smears over a sentence.
    first, last = warp(distances, 1.0, True)[[0, -1], 1]
    spotted = np.ascontiguousarray(distances[:, first : last + 1])
    rows, columns = (warp(spotted, _DIAGONAL_WEIGHT, False) + np.array([0, first])).T
    local = distances[rows, columns]
    power = np.minimum(shorter.power[rows], longer.power[columns])
    stalled = np.zeros(len(local), bool)
    for axis in (rows, columns):
        stalled |= np.bincount(axis)[axis] > _LONGEST_STALL
    edges = np.flatnonzero(np.diff(~stalled, prepend=False, append=False))
    best = NO_SEGMENT
    for start, end in edges.reshape(-1, 2):
        kept = local[start:end][power[start:end] > _QUIETEST_DB]
        if len(kept) >= _SHORTEST_SEGMENT and kept.max() <= _WORST_LOCAL_DISTANCE:
            best = min(best, float(kept.mean()))
    return best


def fit_combination(
    distances: NDArray[np.float64], overlaps: NDArray[np.float64], repeats: NDArray[np.bool_]
) -> NDArray[np.float64]:
    """The a, b and c of `combination` that give the least squared error: equation 5."""
    from scipy.optimize import least_squares

    fitted = least_squares(lambda abc: combination(distances, overlaps, abc) - repeats, np.zeros(3))
    return np.asarray(fitted.x)


def combination(
    distances: NDArray[np.float64], overlaps: NDArray[np.float64], abc: NDArray[np.float64]
) -> NDArray[np.float64]:
    """The repetition probability from the DTW score and the N-best overlap: equation 4."""
    return np.exp(-np.logaddexp(0, abc[0] * distances + abc[1] * overlaps + abc[2]))
