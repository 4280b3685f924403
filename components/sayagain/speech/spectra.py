"""Short-time spectra of telephone speech: what the phone net hears, in training and in use."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

RATE = 8000
HOP = 80
BANDS = 40
_WINDOW = np.hanning(202)[1:-1].astype(np.float32)
FREQUENCIES = np.fft.rfftfreq(256, 1 / RATE)
# 55 dB below the loudest part of the turn, everything looks alike.
_FLOOR = 10**-5.5


def windows(samples: Floats, hop: int = HOP) -> Floats:
    """One 25 ms window centred on each hop: (frames, 200)."""
    before = (len(_WINDOW) - hop) // 2
    padded = np.zeros(len(samples) + len(_WINDOW), np.float32)
    padded[before : before + len(samples)] = samples
    every = np.lib.stride_tricks.sliding_window_view(padded, len(_WINDOW))
    return every[::hop][: len(samples) // hop]


def tapered(frames: Floats) -> Floats:
    """Pre-emphasised and tapered windows."""
    emphasised = frames.copy()
    emphasised[:, 1:] -= np.float32(0.9) * frames[:, :-1]
    return emphasised * _WINDOW


def power_spectra(frames: Floats) -> Floats:
    spectra = np.fft.rfft(tapered(frames), 256)
    return (spectra.real**2 + spectra.imag**2).astype(np.float32)


def mel_bank(frequencies: NDArray[np.float64] = FREQUENCIES) -> Floats:
    """Triangular filters from 100 to 3,800 Hz: (bins, BANDS)."""
    low, high = np.log1p(np.array([100, 3800]) / 700)
    position = (np.log1p(frequencies / 700) - low) / (high - low) * (BANDS + 1)
    return np.maximum(1 - np.abs(position[:, None] - np.arange(1, BANDS + 1)), 0).astype(np.float32)


def log_mel(power: Floats, bank: Floats) -> Floats:
    """Band levels relative to the turn's loudest 100 ms, so gain is irrelevant: (frames, BANDS).

    No mean is subtracted: it would depend on the other words of the turn, and a word must look
    the same alone as in a sentence.
    """
    bands = power @ bank
    loudest = np.convolve(bands.mean(axis=1), np.full(10, 0.1)).max() + 1e-10
    return np.log1p(bands * np.float32(1 / (loudest * _FLOOR))) * np.float32(0.125)
