"""Pronunciations and synthetic speech with exact phone times, from the espeak-ng library."""

import ctypes
from typing import Any

import numpy as np
import soxr
from numpy.typing import NDArray

from sayagain.speech.spectra import HOP, RATE
from training.phones.inventory import PHONES, STATES, UNLABELLED, nearest_phones

LANGUAGES = "en-us en-gb de nl sv pl cs fi hu tr pt ro el hi id sw es fr ru".split()  # noqa: SIM905
VOICES = "m1 m2 m3 m4 m7 f1 f2 f3 f4 f5 klatt klatt2 klatt3 klatt4".split()  # noqa: SIM905
_SYNCHRONOUS, _IPA_PHONEME_EVENTS, _PHONEME_EVENT, _UTF8 = 2, 3, 7, 1
_SPEED, _PITCH, _PITCH_RANGE = 1, 3, 4
_IPA_WITH_SPACES = 2 | ord(" ") << 8


class _Event(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_int) for name in ("type", "message", "position", "length", "ms", "at")),
        ("user", ctypes.c_void_p),
        ("name", ctypes.c_char * 8),
    )


_Callback = ctypes.CFUNCTYPE(
    ctypes.c_int, ctypes.POINTER(ctypes.c_short), ctypes.c_int, ctypes.POINTER(_Event)
)


class Espeak:
    """The library keeps global state, so make one of these."""

    def __init__(self) -> None:
        self._library = ctypes.CDLL("libespeak-ng.so.1")
        self._library.espeak_TextToPhonemes.restype = ctypes.c_char_p
        self._rate = self._library.espeak_Initialize(_SYNCHRONOUS, 0, None, _IPA_PHONEME_EVENTS)
        self._callback = _Callback(self._collect)
        self._library.espeak_SetSynthCallback(self._callback)
        self._chunks: list[NDArray[np.int16]] = []
        self._onsets: list[tuple[int, str]] = []

    def use(self, voice: str) -> None:
        self._library.espeak_SetVoiceByName(voice.encode())

    def pronounce(self, word: str) -> list[str]:
        text = ctypes.c_char_p(word.encode())
        ipa = self._library.espeak_TextToPhonemes(ctypes.byref(text), _UTF8, _IPA_WITH_SPACES)
        # A bracketed segment announces a change of language.
        segments = [segment for segment in ipa.decode().split() if "(" not in segment]
        return [phone for segment in segments for phone in nearest_phones(segment)]

    def say(
        self, text: str, *, speed: int = 160, pitch: int = 50, pitch_range: int = 50
    ) -> tuple[NDArray[np.int16], NDArray[np.int16]]:
        """Telephone-rate samples, and a label for each 10 ms."""
        for parameter, value in ((_SPEED, speed), (_PITCH, pitch), (_PITCH_RANGE, pitch_range)):
            self._library.espeak_SetParameter(parameter, value, 0)
        self._chunks, self._onsets = [], []
        data = text.encode()
        self._library.espeak_Synth(data, len(data) + 1, 0, 1, 0, _UTF8, None, None)
        samples = soxr.resample(np.concatenate(self._chunks), self._rate, RATE)
        labels = np.zeros(len(samples) // HOP, np.int16)
        edges = [min(round(ms / 10), len(labels)) for ms, _ in self._onsets] + [len(labels)]
        for (_, ipa), start, end in zip(self._onsets, edges, edges[1:], strict=False):
            phones = [] if "(" in ipa else nearest_phones(ipa)
            states = [STATES * PHONES.index(p) + s for p in phones for s in range(STATES)]
            if states:
                thirds = (np.arange(end - start) + 0.5) * len(states) / max(end - start, 1)
                labels[start:end] = np.array(states)[thirds.astype(int)]
            elif end < len(labels):
                labels[start:end] = UNLABELLED
        return samples, labels

    def _collect(self, samples: Any, count: int, events: Any) -> int:
        if count > 0:
            self._chunks.append(np.ctypeslib.as_array(samples, (count,)).copy())
        for event in events:
            if not event.type:
                break
            if event.type == _PHONEME_EVENT:
                self._onsets.append((event.ms, event.name.decode(errors="ignore")))
        return 0
