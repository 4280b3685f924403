"""Label the training speech phone by phone, and add copies of it at other pitches.

python -m training.phones.prepare CORPORA CLIPS.pickle [--share /usr/share]
"""

import argparse
import pickle
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray
from pocketsphinx import Decoder

from sayagain.speech.spectra import HOP, RATE
from training.phones.espeak import LANGUAGES, VOICES, Espeak
from training.phones.inventory import PHONES, STATES, Clip
from training.phones.pitch import periods, repitched
from training.phones.sources import (
    PROMPT_LANGUAGES,
    Recording,
    corpus_recordings,
    prompt_recordings,
)

# Cut from all training speech, so that wuw2 measures words that the net has never heard.
KEYWORDS = {"onword", "onward", "thinkengine", "voyager", "operator", "wildfire"}
SYNTHETIC_CLIPS = 1500
_MARGIN = 15


class Aligner:
    """Forced alignment with pocketsphinx's English model, for any language that espeak reads."""

    def __init__(self, espeak: Espeak) -> None:
        self._espeak = espeak
        self._decoder = Decoder(
            lm=None, ds=2, bestpath=False, loglevel="FATAL", beam=1e-70, wbeam=1e-60
        )

    def vocabulary(self) -> list[str]:
        lines = Path(self._decoder.config["dict"]).read_text().splitlines()
        return [word for line in lines if (word := line.split()[0]).isalpha()]

    def label(self, samples: NDArray[np.int16], recording: Recording) -> NDArray[np.int16] | None:
        """A label for each 10 ms, -1 inside a keyword; None if the words cannot be aligned."""
        # Folding the spectrum upward fills the band that the wideband model expects.
        wide = soxr.resample(samples.astype(np.float32), RATE, 2 * RATE)
        wide[::2] += 0.15 * samples
        audio = np.clip(wide, -32768, 32767).astype(np.int16).tobytes()
        entries = [self._entry(word, recording.voice) for word in recording.words]
        try:
            self._decoder.set_align_text(" ".join(filter(None, entries)))
            self._decode(audio)
            self._decoder.set_alignment()
            self._decode(audio)
        except RuntimeError:
            return None
        labels = np.zeros(len(samples) // HOP, np.int16)
        spoken = 0
        for word in self._decoder.get_alignment():
            spoken += word.name[0] not in "<["
            for phone in word:
                if phone.name in PHONES[1:]:
                    for third, state in enumerate(phone):
                        # pocketsphinx dates a frame by the start of its window.
                        frames = slice(state.start + 1, state.start + 1 + state.duration)
                        labels[frames] = STATES * PHONES.index(phone.name) + third
            if any(keyword in word.name for keyword in KEYWORDS):
                labels[word.start : word.start + word.duration + 2] = -1
        return labels if spoken == sum(map(bool, entries)) else None

    def _entry(self, word: str, voice: str) -> str:
        entry = word if voice == "en-us" else f"{voice}:{word}"
        if self._decoder.lookup_word(entry) is None:
            self._espeak.use(voice)
            if not (phones := self._espeak.pronounce(word)):
                return ""
            self._decoder.add_word(entry, " ".join(phones), False)
        return entry

    def _decode(self, audio: bytes) -> None:
        self._decoder.start_utt()
        self._decoder.process_raw(audio, full_utt=True)
        self._decoder.end_utt()


def voices_of(samples: NDArray[np.int16], rng: np.random.Generator) -> list[NDArray[np.int16]]:
    """The clip as it is, raised as in a shout, and at any pitch."""
    floats = samples.astype(np.float32)
    track = periods(floats)
    if np.count_nonzero(track) < 6:
        return [samples]
    pitches = rng.uniform(220, 380), np.exp(rng.uniform(np.log(85), np.log(260)))
    moved = [repitched(floats, track, hertz) for hertz in pitches]
    return [samples, *((voice * 32000 / np.abs(voice).max()).astype(np.int16) for voice in moved)]


def recorded_clips(
    recordings: Iterator[Recording], aligner: Aligner, rng: np.random.Generator
) -> Iterator[Clip]:
    for recording in recordings:
        if KEYWORDS.issuperset(recording.words):
            continue
        samples, rate = soundfile.read(recording.path, dtype="int16")
        samples = soxr.resample(samples, rate, RATE)
        if len(samples) > 20 * RATE or (labels := aligner.label(samples, recording)) is None:
            continue
        for frames in np.split(np.arange(len(labels)), np.flatnonzero(np.diff(labels < 0)) + 1):
            speech = frames[labels[frames] > 0]
            if len(speech) >= 15:
                start = max(frames[0], speech[0] - _MARGIN)
                end = min(frames[-1], speech[-1] + _MARGIN) + 1
                voices = voices_of(samples[start * HOP : end * HOP], rng)
                yield Clip(recording.source, voices, labels[start:end])


def synthetic_clips(espeak: Espeak, words: list[str], rng: np.random.Generator) -> Iterator[Clip]:
    """Dictionary words, most of them names, read by the spelling rules of many languages."""
    words = [word for word in words if not any(keyword in word for keyword in KEYWORDS)]
    for _ in range(SYNTHETIC_CLIPS):
        espeak.use(f"{rng.choice(LANGUAGES)}+{rng.choice(VOICES)}")
        samples, labels = espeak.say(
            " ".join(words[index] for index in rng.integers(len(words), size=rng.integers(2, 6))),
            speed=int(rng.integers(110, 200)),
            pitch=int(rng.integers(25, 99)),
            pitch_range=int(rng.integers(30, 99)),
        )
        yield Clip("synthetic", [samples[: len(labels) * HOP]], labels)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("clips", type=Path)
    parser.add_argument("--share", type=Path, default=Path("/usr/share"))
    arguments = parser.parse_args()
    rng = np.random.default_rng(0)
    espeak = Espeak()
    aligner = Aligner(espeak)
    recordings = chain(
        corpus_recordings(arguments.corpora),
        *(prompt_recordings(arguments.share, language) for language in PROMPT_LANGUAGES),
    )
    clips = list(synthetic_clips(espeak, aligner.vocabulary(), rng))
    clips += recorded_clips(recordings, aligner, rng)
    arguments.clips.write_bytes(pickle.dumps(clips))
    for source in sorted({clip.source for clip in clips}):
        lengths = [len(clip.labels) for clip in clips if clip.source == source]
        print(f"{source}: {len(lengths)} clips, {sum(lengths) / 6000:.0f} minutes")


if __name__ == "__main__":
    main()
