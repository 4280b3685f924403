"""The fields in which a message's metadata or a logged turn carries its sound."""

from __future__ import annotations

import base64
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import msgspec

from sayagain.errors import InputError
from sayagain.speech.sound import Sound

if TYPE_CHECKING:
    from sayagain.speech.frontend import FrontEnd

SOUND_FIELDS = ("sound", "posteriors", "audio", "audio_encoding")


class _Posteriors(msgspec.Struct, forbid_unknown_fields=True):
    frames: list[Any]
    frame_rate: float = 100
    phones: list[str] | None = None
    silence: list[str | int] | None = None


def parse_posteriors(value: object) -> Sound:
    """A `posteriors` field: a bare matrix, an object with `frames`, or a packed Sound."""
    if isinstance(value, str):
        return Sound.unpack(value)
    try:
        given = msgspec.convert(
            {"frames": value} if isinstance(value, list) else value, _Posteriors
        )
    except (msgspec.ValidationError, UnicodeEncodeError) as error:
        raise InputError(f"posteriors: {error}") from error
    return Sound.from_posteriors(given.frames, given.frame_rate, given.phones, given.silence)


def sound_from(metadata: Mapping[str, Any], front_end: FrontEnd) -> Sound | None:
    """The sound in `sound`, `posteriors` or base64 `audio`, whichever is found first."""
    for field in ("sound", "posteriors"):
        if metadata.get(field) is not None:
            return parse_posteriors(metadata[field])
    if (audio := metadata.get("audio")) is None:
        return None
    encoding = metadata.get("audio_encoding")
    return front_end.listen(_decoded(audio), None if encoding is None else str(encoding))


def _decoded(audio: object) -> bytes:
    if not isinstance(audio, str):
        raise InputError("audio must be base64 text")
    try:
        # Browsers prefix a data URL's header, and the base64 command wraps lines.
        return base64.b64decode("".join(audio.rpartition(";base64,")[2].split()), validate=True)
    except ValueError as error:
        raise InputError("audio must be base64 text, never a path or a URL") from error
