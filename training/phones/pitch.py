"""The same speech at another pitch, with its formants and timing kept (TD-PSOLA)."""

import numpy as np
from numpy.typing import NDArray

from sayagain.jit import kernel
from sayagain.speech.spectra import HOP, RATE, Floats

_SHORTEST_PERIOD, _LONGEST_PERIOD = RATE // 400, RATE // 70
_VOICED = 0.27


def periods(samples: Floats) -> NDArray[np.intp]:
    """The pitch period in samples for each 10 ms, or 0 where there is no voice."""
    padded = np.pad(samples, 2 * HOP)
    frames = np.lib.stride_tricks.sliding_window_view(padded, 4 * HOP)[::HOP]
    # The magnitude, not the power, so that a strong first formant is not taken for the pitch.
    correlation = np.fft.irfft(np.abs(np.fft.rfft(frames * np.hanning(4 * HOP), 512)) ** 1.4)
    lags = correlation[:, _SHORTEST_PERIOD:_LONGEST_PERIOD] / (correlation[:, :1] + 1e-9)
    found = np.where(lags.max(axis=1) > _VOICED, lags.argmax(axis=1) + _SHORTEST_PERIOD, 0)
    neighbours = np.lib.stride_tricks.sliding_window_view(np.pad(found, 2), 5)
    return np.median(neighbours, axis=1).astype(np.intp)


def repitched(samples: Floats, periods: NDArray[np.intp], hertz: float) -> Floats:
    """With its median pitch moved to about `hertz`."""
    factor = np.clip(hertz * np.median(periods[periods > 0]) / RATE, 0.65, 2.4)
    margin = 2 * _LONGEST_PERIOD
    return _overlap_add(np.pad(samples, margin), margin, periods, factor)[margin:-margin]


@kernel
def _overlap_add(samples: Floats, margin: int, periods: NDArray[np.intp], factor: float) -> Floats:
    """Lay the nearest pitch pulse down at every new period."""
    out = np.zeros_like(samples)
    time = float(margin)
    while time < len(samples) - margin:
        now = int(time)
        period = periods[(now - margin) // HOP]
        if period:
            first = now - period // 2
            pulse = first + np.argmax(samples[first : first + period])
            reach, step = min(period, int(1.5 * period / factor)), period / factor
        else:
            pulse, reach, step = now, HOP // 2, HOP / 2
        for offset in range(-reach, reach):
            out[now + offset] += samples[pulse + offset] * np.cos(np.pi * offset / reach / 2) ** 2
        time += step
    return out
