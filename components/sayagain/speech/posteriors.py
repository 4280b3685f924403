"""Any recogniser's posteriors, brought to one form: speech alone, at one frame rate."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sayagain.errors import InputError
from sayagain.limits import MAX_AUDIO_SECONDS
from sayagain.speech.spectra import Floats

FRAME_RATE = 50
MAX_PHONES = 1024
# As Kaldi, Sphinx, HTK, TIMIT and CTC vocabularies write silence, noise and the blank.
_SILENCE_NAMES = {
    *("sil", "silence", "sp", "spn", "nsn", "noise", "pau", "h#", "epi", "int", "spk"),
    *("blank", "blk", "pad", "eps", "/s", "unk", "|", ""),
}
# In frames. A shorter gap is a stop's closure or a CTC blank, and belongs to the word.
_SHORTEST_PAUSE = 7
# A phone that is held longer says no more. Cutting it evens out slow speech, and keeps a hum or
# an unnamed silence from making a long match.
_LONGEST_PHONE = 5
_SHORTEST_SPEECH = 8
# Breaths and background talk leave a model in doubt, so a doubtful frame is left out.
_MOST_SILENCE = 0.2


class Speech(NamedTuple):
    """`posteriors` has a row for each frame that is `kept`. The rest count frames."""

    posteriors: Floats
    kept: NDArray[np.bool_]
    spoken: int
    paused: int


def speech_frames(
    frames: ArrayLike,
    frame_rate: float,
    phones: Sequence[str] | None,
    silence: Collection[str | int] | None,
) -> Speech:
    posteriors = _at_common_rate(_probabilities(frames, phones), frame_rate)
    silent = _silent_columns(posteriors, phones, silence)
    spoken = posteriors[:, silent].sum(axis=1) < _MOST_SILENCE
    posteriors[:, silent] = 0
    spoken &= posteriors.any(axis=1)
    found = np.flatnonzero(spoken)
    # Each speech frame is held across the short gap that may follow it.
    gaps = np.diff(found, append=found[-1:] + 1)
    held = np.where(gaps <= _SHORTEST_PAUSE, gaps, 1)
    posteriors = posteriors[found.repeat(held)]
    times = found.repeat(held) + _place_in_run(held)

    likeliest = posteriors.argmax(axis=1)
    runs = np.diff(np.flatnonzero(np.diff(likeliest, prepend=-1, append=-1)))
    kept = np.zeros(len(spoken), bool)
    if len(times) < _SHORTEST_SPEECH or len(runs) < 2:
        return Speech(posteriors[:0], kept, 0, 0)
    # Of a long run, frames at even steps are kept.
    lengths = runs.repeat(runs)
    chosen = _place_in_run(runs) * _LONGEST_PHONE % lengths < _LONGEST_PHONE
    kept[times[chosen]] = True
    return Speech(posteriors[chosen], kept, len(times), times[-1] + 1 - times[0] - len(times))


def _place_in_run(runs: NDArray[np.intp]) -> NDArray[np.intp]:
    return np.arange(runs.sum()) - (runs.cumsum() - runs).repeat(runs)


def _probabilities(frames: ArrayLike, phones: Sequence[str] | None) -> Floats:
    try:
        with np.errstate(over="ignore"):
            matrix = np.array(frames, np.float32)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError("posteriors must be rows of numbers, all of one length") from error
    if matrix.shape == (0,):
        matrix = matrix.reshape(0, len(phones) if phones else 2)
    if matrix.ndim != 2 or not 2 <= matrix.shape[1] <= MAX_PHONES:
        raise InputError(f"posteriors need a row for each frame, of 2 to {MAX_PHONES:,} numbers")
    if phones is not None and len(phones) != matrix.shape[1]:
        raise InputError(f"posteriors have {matrix.shape[1]} columns but {len(phones)} phone names")
    peaks = matrix.max(axis=1, keepdims=True)
    if not np.isfinite(peaks).all():
        raise InputError("posteriors hold values that are not finite numbers")
    if matrix.min(initial=0) < 0:
        matrix = np.exp(matrix - peaks)
    return matrix / (matrix.sum(axis=1, keepdims=True) + np.float32(1e-30))


def _at_common_rate(matrix: Floats, frame_rate: float) -> Floats:
    if not 5 <= frame_rate <= 1000:
        raise InputError(f"the posteriors' frame rate is {frame_rate}; give 5 to 1,000 a second")
    if len(matrix) / frame_rate > MAX_AUDIO_SECONDS + 0.2:
        raise InputError(
            f"{len(matrix) / frame_rate:,.0f} s of posteriors; the limit is {MAX_AUDIO_SECONDS} s"
        )
    count = min(int(len(matrix) * FRAME_RATE / frame_rate), MAX_AUDIO_SECONDS * FRAME_RATE)
    if frame_rate == FRAME_RATE or not count:
        return matrix[:count]
    edges = (np.arange(count + 1) * frame_rate / FRAME_RATE).astype(int)
    # Where two edges coincide, reduceat repeats the frame.
    sums = np.add.reduceat(matrix[: max(edges[-1], edges[-2] + 1)], edges[:-1])
    return sums / np.maximum(np.diff(edges), 1).astype(np.float32)[:, None]


def _silent_columns(
    posteriors: Floats, phones: Sequence[str] | None, silence: Collection[str | int] | None
) -> list[int]:
    names = list(phones or ())
    if silence is None:
        named = [
            i for i, name in enumerate(names) if name.strip("<>[]+_ ").lower() in _SILENCE_NAMES
        ]
        return named or _edge_column(posteriors)
    columns = {names.index(entry) if entry in names else entry for entry in silence}
    if unknown := columns - set(range(posteriors.shape[1])):
        raise InputError(f"the posteriors have no column {str(unknown.pop())[:40]!r} for silence")
    return [int(column) for column in columns]


def _edge_column(posteriors: Floats) -> list[int]:
    """With nothing to name silence, it is a column that both opens and closes the turn."""
    edges = np.concatenate([posteriors[:3], posteriors[-3:]]).argmax(axis=1)
    return [int(edges[0])] if len(set(edges)) == 1 else []
