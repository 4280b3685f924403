"""From audio to a Sound, through the phone net in the wheel or a model of the user's choice."""

import math
import threading
from pathlib import Path

import numpy as np

from sayagain.speech.audio import read_audio, resample
from sayagain.speech.models import PhoneNet, WaveformModel
from sayagain.speech.sound import Sound
from sayagain.speech.spectra import Floats

# In dB of full scale. The smallest step of µ-law is at -72.
_INAUDIBLE = -70


class FrontEnd:
    """`model` is an ONNX file, a folder or a hub name. One front end can serve many threads."""

    def __init__(self, model: str | Path | None = None) -> None:
        self._name = model
        self._loaded: PhoneNet | WaveformModel | None = None
        self._loading = threading.Lock()

    def __reduce__(self) -> tuple[type["FrontEnd"], tuple[str | Path | None]]:
        return FrontEnd, (self._name,)

    def listen(self, audio: bytes | Path, encoding: str | None = None) -> Sound:
        """The sound of an audio file or its bytes. Raw audio needs its `encoding`."""
        rate = self._model.rate
        return self.hear(read_audio(audio, rate, encoding), rate)

    def hear(self, samples: Floats, rate: int) -> Sound:
        """The sound of mono samples between -1 and 1."""
        model = self._model
        samples = resample(np.asarray(samples, np.float32), rate, model.rate)
        level = _level(samples, model.rate)
        if level <= _INAUDIBLE:
            silence = np.zeros((len(samples) * 100 // model.rate, len(model.phones)))
            return Sound.from_posteriors(silence, 100, model.phones)
        # Floating-point files are saved on all sorts of scales.
        posteriors, frame_rate = model.posteriors(samples / np.abs(samples).max())
        return Sound.from_posteriors(posteriors, frame_rate, model.phones, level=level)

    def warm_up(self) -> None:
        """Load the model and run it once. Raises InputError if it cannot be used."""
        self.hear(np.random.default_rng(0).uniform(-0.1, 0.1, 8000).astype(np.float32), 8000)

    @property
    def _model(self) -> PhoneNet | WaveformModel:
        with self._loading:
            if self._loaded is None:
                self._loaded = PhoneNet() if self._name is None else WaveformModel(self._name)
            return self._loaded


def _level(samples: Floats, rate: int) -> float:
    """The loudness of the loudest fifth of a second, or -inf if no three frames make a sound."""
    width = rate // 50
    frames = samples[: len(samples) // width * width].reshape(-1, width)
    loudest = np.sort(frames.var(axis=1, dtype=np.float64))[-10:]
    if len(loudest) < 3 or loudest[-3] == 0:
        return -math.inf
    return 10 * math.log10(loudest.mean())
