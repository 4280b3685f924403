"""Synthetic sound for calls that have only words.

Few real calls come with audio, too few to learn how sound, words and context bear on each other.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from sayagain.call import Call
from sayagain.speech.audio import read_audio
from sayagain.speech.frontend import FrontEnd
from sayagain.speech.sound import Sound
from sayagain.speech.spectra import RATE, Floats
from training.phones.augment import Augmenter
from training.phones.espeak import LANGUAGES, VOICES, Espeak
from training.phones.inventory import Clip

_CHATTER = ("we could take the early one", "nobody told me about that", "put it down over there")


class Voices:
    """Reads each turn's true words aloud, with one voice for a call."""

    def __init__(self, noises: Path) -> None:
        self._rng = np.random.default_rng(0)
        self._espeak = Espeak()
        self._front_end = FrontEnd()
        self._espeak.use("en-us")
        said = map(self._espeak.say, _CHATTER)
        chatter = [Clip("synthetic", [samples], labels) for samples, labels in said]
        self._augmenter = Augmenter(noises, chatter, self._rng)

    def voiced(self, calls: Sequence[Call]) -> list[Call]:
        return [self._voiced(call) for call in calls]

    def relayed(self, calls: Sequence[Call]) -> list[Call]:
        """Real calls over a worse line. The phone net knows the originals too well."""
        return [self._relayed(call) for call in calls]

    def _relayed(self, call: Call) -> Call:
        turns = [
            replace(turn, sound=self._hear(read_audio(path))) if path else turn
            for turn, path in zip(call.turns, call.audio, strict=True)
        ]
        return replace(call, turns=turns)

    def _voiced(self, call: Call) -> Call:
        rng = self._rng
        # Another language's spelling rules give a heavy accent.
        accent = rng.choice(LANGUAGES if rng.random() < 0.3 else LANGUAGES[:2])
        self._espeak.use(f"{accent}+{rng.choice(VOICES)}")
        turns = [
            replace(turn, sound=self._say(truth.text)) if truth and truth.text else turn
            for turn, truth in zip(call.turns, call.truth, strict=True)
        ]
        return replace(call, turns=turns)

    def _say(self, text: str) -> Sound:
        # A synthesiser says a word the same way twice, so the line changes more than a real one.
        rng = self._rng
        speed, pitch, pitch_range = map(int, rng.integers([120, 25, 30], [200, 90, 99]))
        voice, _ = self._espeak.say(text, speed=speed, pitch=pitch, pitch_range=pitch_range)
        return self._hear(np.pad(voice, RATE // 8), speed=round(rng.uniform(0.92, 1.08), 2))

    def _hear(self, voice: NDArray[np.int16] | Floats, speed: float = 1.0) -> Sound:
        samples = self._augmenter.over_the_line(voice, speed, shouted=self._rng.random() < 0.2)
        gain = self._rng.uniform(0.3, 0.9) / (np.abs(samples).max() + 1e-9)
        return self._front_end.hear(samples * gain, RATE)
