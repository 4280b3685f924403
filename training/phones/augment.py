"""Other ways in which a clip might have been said and carried."""

import io
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray
from scipy import fft

from sayagain.speech.spectra import (
    FREQUENCIES,
    HOP,
    RATE,
    Floats,
    log_mel,
    mel_bank,
    power_spectra,
    windows,
)
from training.phones.inventory import Clip

_KNOTS = np.array([0, 300, 600, 1000, 1500, 2200, 3000, 4000])


class View(NamedTuple):
    """One rendering of a clip. `origins` gives the clip's frame for each pair of frames here."""

    features: Floats
    origins: NDArray[np.intp]


class Augmenter:
    def __init__(self, noises: Path, clips: list[Clip], rng: np.random.Generator) -> None:
        self._rng = rng
        self._clips = clips
        self._noises = [soundfile.read(path, dtype="float32")[0] for path in noises.glob("*.ogg")]
        self._banks = [self._warped_bank() for _ in range(200)]

    def view(self, clip: Clip) -> View:
        rng = self._rng
        voice = rng.choice([0, 0, 1, 2]) % len(clip.voices)
        speed = round(rng.uniform(0.88, 1.14), 2)
        samples = self.over_the_line(clip.voices[voice], speed, shouted=voice == 1)
        starts = self._uneven_pace(len(samples))
        features = self._features(windows(samples, 2)[starts // 2])
        origins = ((starts[::2] + starts[1::2]) / 2 * speed / HOP + rng.uniform(-0.5, 0.5)).round()
        return View(features, origins.astype(np.intp).clip(0, len(clip.labels) - 1))

    def over_the_line(
        self, voice: NDArray[np.int16] | Floats, speed: float, shouted: bool
    ) -> Floats:
        """The samples as some handset and line deliver them. `speed` also moves the formants."""
        samples = soxr.resample(voice.astype(np.float32), RATE * speed, RATE, "LQ")
        return self._carried(self._coloured(samples, shouted))

    def no_speech(self) -> Floats:
        """Features of what else a line carries: noise, tones, buzzes and clicks."""
        rng = self._rng
        times = np.arange(60 * HOP) / RATE
        tones = np.sin(2 * np.pi * np.exp(rng.uniform(4, 8, (2, 1))) * times)
        clicks = (rng.random(len(times)) < 10 ** rng.uniform(-3.5, -2)) * 1.0
        sounds = [tones[0], tones.sum(axis=0), np.sign(tones[0]), clicks]
        sound = sounds[rng.integers(4)] if rng.random() < 0.4 else self._noise(len(times))
        sound = sound * ((times > rng.uniform(-0.2, 0.25)) & (times < rng.uniform(0.3, 0.8)))
        sound = sound + rng.normal(0, sound.std() * 10 ** rng.uniform(-4, -1), len(times))
        return self._features(windows(sound.astype(np.float32)))

    def _coloured(self, samples: Floats, shouted: bool) -> Floats:
        """A handset's response, a room, and the flatter spectrum of a raised voice."""
        rng = self._rng
        size = fft.next_fast_len(len(samples) + 2000, real=True)
        hertz = fft.rfftfreq(size, 1 / RATE)
        tilt = rng.normal(8 if shouted else 0, 5) * np.minimum(_KNOTS / 1500, 1)
        gains = 10 ** ((rng.normal(0, 3, len(_KNOTS)) + tilt) / 20)
        response = np.interp(hertz, _KNOTS, gains)
        if rng.random() < 0.5:
            low, high = rng.uniform(100, 400), rng.uniform(3000, 3800)
            response *= np.interp(hertz, [low / 2, low, high, high + 300], [0.02, 1, 1, 0.02])
        spectrum = fft.rfft(samples, size) * response.astype(np.float32)
        if rng.random() < 0.2:
            echo = rng.normal(size=2000) * np.exp(-np.arange(2000) / rng.uniform(100, 500))
            echo[0] = np.linalg.norm(echo) * rng.uniform(1, 4)
            spectrum *= fft.rfft(echo.astype(np.float32), size)
        coloured = fft.irfft(spectrum, size)[: len(samples)]
        return coloured / (np.abs(coloured).max() + 1e-9)

    def _carried(self, samples: Floats) -> Floats:
        """Swells in loudness, overload, noise and a codec."""
        rng = self._rng
        swell = np.exp(rng.normal(0, 0.3, len(samples) // 2400 + 2))
        samples = samples * np.interp(np.arange(len(samples)) / 2400, np.arange(len(swell)), swell)
        if rng.random() < 0.15:
            samples = np.clip(samples * rng.uniform(1, 6), -1, 1)
        if rng.random() < 0.65:
            noise = self._babble(len(samples)) if rng.random() < 0.1 else self._noise(len(samples))
            samples = samples + noise * samples.std() * 10 ** (-rng.uniform(4, 35) / 20)
        if rng.random() < 0.2:
            gain = 10 ** rng.uniform(-1.3, -0.05) / (np.abs(samples).max() + 1e-9)
            coded = io.BytesIO()
            codec = rng.choice(["ULAW", "GSM610", "G721_32"], p=[0.5, 0.4, 0.1])
            soundfile.write(coded, samples * gain, RATE, codec, format="WAV")
            coded.seek(0)
            samples = soundfile.read(coded, len(samples))[0]
        return samples.astype(np.float32)

    def _noise(self, length: int) -> Floats:
        rng = self._rng
        if rng.random() < 0.4:
            noise = np.convolve(rng.normal(size=length), rng.random() ** np.arange(12), "same")
        else:
            recording = self._noises[rng.integers(len(self._noises))]
            noise = recording.take(np.arange(length) + rng.integers(len(recording)), mode="wrap")
        return (noise / (noise.std() + 1e-9)).astype(np.float32)

    def _babble(self, length: int) -> Floats:
        talkers = [self._clips[i].voices[0] for i in self._rng.integers(len(self._clips), size=4)]
        return np.mean([np.resize(voice / (voice.std() + 1), length) for voice in talkers], axis=0)

    def _uneven_pace(self, length: int) -> NDArray[np.intp]:
        """Where each frame starts when the clip is said faster or, more often, drawn out."""
        rng = self._rng
        pace = rng.uniform(0.55, 0.85) if rng.random() < 0.25 else rng.uniform(0.85, 1.3)
        steps = pace * np.exp(rng.normal(0, 0.15, length // (2 * HOP) + 1)).repeat(12)
        starts = np.cumsum(steps * HOP).astype(np.intp)
        starts = starts[starts < length - HOP]
        return starts[: len(starts) // 2 * 2] + HOP // 2

    def _warped_bank(self) -> Floats:
        """Filters that move each formant on its own, as vocal effort does."""
        shifts = np.exp(self._rng.normal(0, [0, 0.08, 0.06, 0.04, 0.03, 0.03, 0.02, 0]))
        return mel_bank(np.interp(FREQUENCIES, _KNOTS, _KNOTS * shifts))

    def _features(self, frames: Floats) -> Floats:
        rng = self._rng
        features = log_mel(power_spectra(frames), self._banks[rng.integers(len(self._banks))])
        # A word inside a sentence may be much quieter than the loudest part.
        features = np.maximum(features - np.float32(rng.uniform(-0.1, 0.3)), 0)
        if rng.random() < 0.3:
            band = slice(low := rng.integers(38), low + rng.integers(2, 7))
            features[:, band] = features[:, band].mean()
        return features
