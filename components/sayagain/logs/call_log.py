"""The call log format: one call per line of JSON."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct

from sayagain.errors import InputError
from sayagain.logs.call import Call, Truth
from sayagain.turn import Hypothesis, Prompt, Turn

if TYPE_CHECKING:
    from sayagain.speech.sound import Sound

Listen = Callable[[Path], "Sound"]
FORMAT_VERSION = 1


class LoggedTurn(Struct, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    bot: Prompt | None = None
    text: str | None = None
    nbest: tuple[Hypothesis, ...] | None = None
    audio: str | None = None
    posteriors: Any = None
    start: float | None = None
    end: float | None = None
    refusal: bool | None = None
    spoken: bool = True
    language: str | None = None
    truth: Truth | None = None


class LoggedCall(Struct, omit_defaults=True, gc=False):
    id: str | int
    turns: list[LoggedTurn]
    caller: str | int | None = None
    language: str | None = None
    version: int | None = None


_decode_plain = msgspec.json.Decoder(LoggedCall).decode


def decode_call(json: str, folder: str, listen: Listen | None) -> Call:
    """One line of a call log. An error names the field; the caller adds the place."""
    try:
        logged = _decode_plain(json)
    except msgspec.ValidationError:
        logged = _decode_loosely(json)
    if logged.version not in (None, FORMAT_VERSION):
        raise InputError(f"version: format {logged.version} needs a newer sayagain")
    return build_call(logged, folder, listen)


def _decode_loosely(json: str) -> LoggedCall:
    """The slower way, for turns that hold a vendor's result or keys of the log owner's own."""
    data = msgspec.json.decode(json)
    if isinstance(data.get("turns"), list):
        data["turns"] = [_own_fields(turn, index) for index, turn in enumerate(data["turns"])]
    try:
        return msgspec.convert(data, LoggedCall, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(explain(error)) from None


def _own_fields(turn: Any, index: int) -> Any:
    if not isinstance(turn, dict):
        return turn
    own = {key: turn[key] for key in LoggedTurn.__struct_fields__ if turn.get(key) is not None}
    if isinstance(own.get("nbest"), list):
        own["nbest"] = [{"text": one} if isinstance(one, str) else one for one in own["nbest"]]
    elif "nbest" not in own and len(own) < len(turn):
        from sayagain.vendors.results import hypotheses

        try:
            own["nbest"] = hypotheses(turn) or None
        except InputError as error:
            raise InputError(f"turns[{index}]: {error}") from None
    return own


def explain(error: Exception) -> str:
    """A decoding error with its field first, as in `turns[2].start: Expected float, got str`."""
    return re.sub(r"(?s)(.*) - at `\$\.?(.*)`$", r"\2: \1", str(error))


def build_call(logged: LoggedCall, folder: str, listen: Listen | None) -> Call:
    audio = [Path(folder, turn.audio) if turn.audio else None for turn in logged.turns]
    language = logged.language or "en"
    turns = []
    for index, turn in enumerate(logged.turns):
        try:
            turns.append(_build_turn(turn, index, language, audio[index], listen))
        except InputError as error:
            raise InputError(f"turns[{index}]: {error}") from None
    return Call(
        id=str(logged.id),
        caller=str(logged.id if logged.caller is None else logged.caller),
        turns=turns,
        truth=[turn.truth for turn in logged.turns],
        audio=audio,
    )


def _build_turn(
    turn: LoggedTurn, index: int, language: str, audio: Path | None, listen: Listen | None
) -> Turn:
    nbest = turn.nbest or (() if turn.text is None else (Hypothesis(turn.text),))
    if not nbest and turn.nbest is None and audio is None and turn.posteriors is None:
        raise InputError("a turn needs one of text, nbest, audio or posteriors")
    for repeat in turn.truth.repeats if turn.truth else ():
        if not 0 <= repeat.turn < index:
            raise InputError(f"truth.repeats names turn {repeat.turn}, which is not an earlier one")
    seconds = None if turn.start is None or turn.end is None else turn.end - turn.start
    if seconds is not None and seconds < 0:
        raise InputError(f"end ({turn.end}) is before start ({turn.start})")
    sound = None
    if audio and listen:
        sound = listen(audio)
    elif turn.posteriors is not None:
        from sayagain.speech.sound import Sound

        sound = Sound.from_posteriors(turn.posteriors)
    return Turn(
        nbest=nbest,
        bot=turn.bot,
        sound=sound,
        seconds=seconds,
        refusal=turn.refusal,
        spoken=turn.spoken and not (nbest and nbest[0].text.startswith("/")),
        language=turn.language or language,
    )
