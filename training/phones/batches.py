"""Training batches: the same stretches of speech, rendered twice in different ways."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sayagain.speech.spectra import HOP, Floats
from training.phones.augment import Augmenter
from training.phones.inventory import Clip

# Output frames in each of the two renderings.
_FRAMES = 1024
_LONGEST_STRETCH = 140
# Real callers count for most.
_WEIGHTS = {"synthetic": 0.4, "an4": 0.6, "commands": 0.8, "getgoing": 1.3, "wuw2": 1.7}
_PROMPT_WEIGHT = 0.8
_NO_SPEECH_SHARE = 0.08


class Batch(NamedTuple):
    """Each row of `twins` is a frame, its twin in the other rendering, and when it was said."""

    features: Floats
    labels: NDArray[np.int64]
    twins: NDArray[np.int64]


def batches(clips: list[Clip], noises: Path, rng: np.random.Generator) -> Iterator[Batch]:
    augmenter = Augmenter(noises, clips, rng)
    odds = np.cumsum(
        [
            max(len(clip.labels), _LONGEST_STRETCH) * _WEIGHTS.get(clip.source, _PROMPT_WEIGHT)
            for clip in clips
        ]
    )
    while True:
        features: list[list[Floats]] = [[], []]
        labels: list[list[int]] = [[], []]
        twins: list[NDArray[np.intp]] = []
        while min(map(len, labels)) < _FRAMES:
            if rng.random() < _NO_SPEECH_SHARE:
                for side in (0, 1):
                    features[side].append(augmenter.no_speech())
                    labels[side] += [0] * (len(features[side][-1]) // 2)
            clip = _stretch(clips[np.searchsorted(odds, rng.uniform(0, odds[-1]))], rng)
            a, b = augmenter.view(clip), augmenter.view(clip)
            frames = np.flatnonzero(clip.labels[a.origins] > 0)[::2]
            nearest = np.abs(a.origins[frames, None] - b.origins).argmin(axis=1)
            said = a.origins[frames] + 2 * _LONGEST_STRETCH * len(twins)
            twins.append(np.stack([frames + len(labels[0]), nearest + len(labels[1]), said], 1))
            for side, view in enumerate((a, b)):
                features[side].append(view.features)
                labels[side] += clip.labels[view.origins].tolist()
        pairs = np.concatenate(twins)
        yield Batch(
            np.concatenate([np.concatenate(side)[: 2 * _FRAMES] for side in features]),
            np.array(labels[0][:_FRAMES] + labels[1][:_FRAMES]),
            pairs[(pairs[:, :2] < _FRAMES).all(axis=1)] + np.array([0, _FRAMES, 0]),
        )


def _stretch(clip: Clip, rng: np.random.Generator) -> Clip:
    start = rng.integers(max(len(clip.labels) - _LONGEST_STRETCH, 0) + 1)
    end = start + _LONGEST_STRETCH
    voices = [voice[start * HOP : end * HOP] for voice in clip.voices]
    return Clip(clip.source, voices, clip.labels[start:end])
