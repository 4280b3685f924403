"""Audio as people have it, as mono samples."""

import io
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
import soxr

from sayagain.errors import InputError
from sayagain.limits import MAX_AUDIO_SECONDS
from sayagain.speech.spectra import RATE, Floats

# Raw telephone audio has no header, so its encoding is named, or given by the file's suffix.
_RAW_ENCODINGS = {"mulaw": "ULAW", "alaw": "ALAW"}
RAW_SUFFIXES = {
    **dict.fromkeys((".ulaw", ".mulaw", ".ul", ".mu", ".pcmu"), "mulaw"),
    **dict.fromkeys((".alaw", ".al", ".pcma"), "alaw"),
}
_RATES = range(4_000, 384_001)
_BLOCK = 32_768


def read_audio(audio: bytes | Path, rate: int = RATE, encoding: str | None = None) -> Floats:
    """WAV, FLAC, Ogg or MP3, or 8 kHz raw `mulaw` or `alaw`, as mono samples at `rate`."""
    name = str(audio) if isinstance(audio, Path) else "the audio"
    if isinstance(audio, Path):
        encoding = encoding or RAW_SUFFIXES.get(audio.suffix.lower())
    try:
        with audio.open("rb") if isinstance(audio, Path) else io.BytesIO(audio) as stream:
            if not stream.read(1):
                return np.zeros(0, np.float32)
            stream.seek(0)
            with soundfile.SoundFile(stream, **_raw_format(encoding)) as file:
                return _mono(file, rate, name)
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from error
    except (soundfile.LibsndfileError, TypeError) as error:
        # soundfile raises TypeError for a file that is named .raw.
        raise InputError(
            f"{name} is damaged, or is not WAV, FLAC, Ogg or MP3. "
            "Raw µ-law needs the suffix .ulaw, the encoding 'mulaw' or the type audio/basic"
        ) from error


def resample(samples: Floats, rate: int, new_rate: int) -> Floats:
    """Mono samples at another rate, refused if they break a limit."""
    _check(len(samples), rate, "the audio")
    if not np.isfinite(samples).all():
        raise InputError("the audio holds samples that are not numbers")
    return samples if rate == new_rate else soxr.resample(samples, rate, new_rate)


def _raw_format(encoding: str | None) -> dict[str, Any]:
    if encoding is None:
        return {}
    if encoding not in _RAW_ENCODINGS:
        raise InputError(f"unknown audio encoding {encoding[:40]!r}; use 'mulaw' or 'alaw'")
    return {"format": "RAW", "subtype": _RAW_ENCODINGS[encoding], "samplerate": RATE, "channels": 1}


def _mono(file: soundfile.SoundFile, rate: int, name: str) -> Floats:
    # A header can misstate the length, so it is the blocks that are counted.
    blocks = [np.zeros(0, np.float32)]
    mix = np.full(file.channels, 1 / file.channels, np.float32)
    while len(block := file.read(_BLOCK, "float32", always_2d=True)):
        blocks.append(np.einsum("fc,c->f", block, mix))
        _check(sum(map(len, blocks)), file.samplerate, name)
    return resample(np.concatenate(blocks), file.samplerate, rate)


def _check(length: int, rate: int, name: str) -> None:
    if rate not in _RATES:
        raise InputError(f"{name} is sampled at {rate:,} Hz; 4,000 to 384,000 Hz can be read")
    # Codecs pad the end of a clip.
    if length / rate > MAX_AUDIO_SECONDS + 0.2:
        raise InputError(f"{name} is longer than the limit of {MAX_AUDIO_SECONDS} s")
