import io
from pathlib import Path

import numpy as np
import soundfile

from sayagain.speech.evidence import SOUND_FEATURES, compare

CLIPS = Path(__file__).with_name("clips")
PHONES = ["sil", *"abcdefghijklmnopqrstuvwxyz"]


def spelled(text, frames_each=8):
    """Posteriors in which each letter is a phone and each space is silence."""
    columns = [PHONES.index(letter) if letter != " " else 0 for letter in text]
    return (np.eye(len(PHONES))[columns] * 0.98 + 0.02 / len(PHONES)).repeat(frames_each, axis=0)


def encoded(samples, rate=8000, format="WAV", subtype=None):
    file = io.BytesIO()
    soundfile.write(file, samples, rate, subtype, format=format)
    return file.getvalue()


def features(earlier, later):
    return dict(zip(SOUND_FEATURES, compare(earlier, later).features, strict=True))
