"""A spoken turn from audio bytes to verdict, beside wav2vec2-base's forward pass alone.

python -m benchmarks.audio_turn CORPORA WAV2VEC2_FOLDER

The folder is written by training.phones.wav2vec2.
"""

import argparse
import io
from functools import partial
from pathlib import Path

import numpy as np
import psutil
import soundfile

from benchmarks.alignment import cpu_seconds
from sayagain import Detector, Turn, Verdict
from sayagain.speech.audio import read_audio
from sayagain.speech.frontend import FrontEnd
from sayagain.speech.models import WaveformModel
from sayagain.speech.sound import Sound
from sayagain.speech.spectra import RATE, Floats


class SpokenCall:
    """Four turns of real speech, each `seconds` long. The first three are already stored."""

    def __init__(self, speech: Floats, seconds: float) -> None:
        self._front_end, self._detector = FrontEnd(), Detector()
        self._front_end.warm_up()
        self._detector.warm_up()
        *self._earlier, self.audio = map(wav, speech[: int(4 * seconds * RATE)].reshape(4, -1))
        self.stored: list[str] = []

    def store(self) -> None:
        self.stored = [self._front_end.listen(audio).pack() for audio in self._earlier]

    def verdict(self) -> Verdict:
        history = [Turn(sound=Sound.unpack(packed)) for packed in self.stored]
        return self._detector.detect(Turn(sound=self._front_end.listen(self.audio)), history)


def wav(samples: Floats) -> bytes:
    file = io.BytesIO()
    soundfile.write(file, samples.clip(-1, 1), RATE, format="WAV")
    return file.getvalue()


def extra_megabytes(call: SpokenCall) -> float:
    """The peak of resident memory over the call, above what the loaded detector holds."""
    # Writing 5 resets the kernel's record of the peak.
    Path("/proc/self/clear_refs").write_text("5")
    before = psutil.Process().memory_info().rss
    call.store()
    call.verdict()
    peak = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    return float(int(peak) * 1024 - before) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("wav2vec2", type=Path)
    arguments = parser.parse_args()
    clips = sorted((arguments.corpora / "getgoing/audio").iterdir())[:300]
    speech = np.concatenate([read_audio(clip) for clip in clips])
    print(f"Four turns of 60 s take {extra_megabytes(SpokenCall(speech, 60)):.0f} MB more.\n")

    peer = WaveformModel(arguments.wav2vec2)
    print(
        "| Turn, s | sayagain, ms | Against wav2vec2-base | Stored characters |\n|---|---|---|---|"
    )
    for seconds in (0.5, 3, 30):
        call = SpokenCall(speech, seconds)
        call.store()
        forward = partial(peer.posteriors, read_audio(call.audio, peer.rate))
        ours, theirs = cpu_seconds({"ours": call.verdict, "peer": forward}, rounds=3).values()
        stored = max(map(len, call.stored))
        print(f"| {seconds} | {ours * 1000:.1f} | {theirs / ours:.0f}× | {stored:,} |")


if __name__ == "__main__":
    main()
