"""Finds a recogniser's result in a message's metadata, whichever vendor made it.

A result is known by its shape, so it may sit under any key. Keys are compared without case or
underscores, because gateways rename them: jambonz turns Azure's `NBest` into `n_best`.
"""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from statistics import fmean
from typing import Annotated, Any

import msgspec

from sayagain.errors import InputError
from sayagain.limits import MAX_CHARACTERS, MAX_HYPOTHESES
from sayagain.turn import Hypothesis
from sayagain.vendors import mrcp

Fields = dict[str, Any]
NBest = list[Hypothesis]

MAX_DEPTH = 6
# Azure's `lexical` comes before its `display`: it is the words as spoken, in every entry.
TEXT_KEYS = ("text", "transcript", "transcription", "lexical", "display", "displaytext")
_DISPLAY_KEYS = ("display", "displaytext", "itn")
_INTERPRETATION = re.compile(r"[<:]interpretation[\s/>]")


def hypotheses(metadata: Mapping[str, Any] | None) -> tuple[Hypothesis, ...]:
    """The N-best list in the engine's own order, without empty entries; () if there is none."""
    try:
        return _own_form(metadata) or tuple(_find(metadata))
    except RecursionError:
        raise InputError("the recognition result is nested too deeply") from None


def is_keypad(metadata: Mapping[str, Any] | None) -> bool:
    """Whether the caller pressed keys instead of speaking."""
    return any(
        fields.get("keypad") is True  # sayagain's own channels
        or fields.get("reason") == "dtmfDetected"  # jambonz
        or ("callsid" in fields and bool(fields.get("digits")))  # Twilio
        or bool(_vonage_keys(fields.get("dtmf")))
        or "DTMF" in (fields.get("type"), fields.get("inputmode"))  # VIER, Lex
        or any(entry["mode"] == "dtmf" for entry in fields.get(_MRCP, ()))
        for fields in _objects(metadata)
    )


class _Entry(msgspec.Struct, forbid_unknown_fields=True):
    text: Annotated[str, msgspec.Meta(max_length=MAX_CHARACTERS)]
    score: Annotated[float, msgspec.Meta(gt=-1e300, lt=1e300)] | None = None
    display: Annotated[str, msgspec.Meta(max_length=MAX_CHARACTERS)] | None = None


_OwnForm = Annotated[list[_Entry], msgspec.Meta(max_length=MAX_HYPOTHESES)]


def _own_form(metadata: Any) -> tuple[Hypothesis, ...]:
    """A clean `nbest`, read many times faster than the general search would."""
    if not (isinstance(metadata, dict) and "nbest" in metadata):
        return ()
    try:
        entries = msgspec.convert(metadata["nbest"], _OwnForm)
    except msgspec.ValidationError:
        return ()
    return tuple(
        Hypothesis(text, entry.score, entry.display)
        for entry in entries
        if (text := entry.text.strip())
    )


def _find(node: Any) -> NBest:
    for fields in _objects(node):
        for key, read in _READERS.items():
            if fields.get(key) is not None and (found := read(fields[key], fields)):
                return found
    return []


def _objects(root: Any) -> Iterator[Fields]:
    """Every object in the metadata, outermost first, including results kept as XML or JSON text."""
    level = [root]
    for _ in range(MAX_DEPTH):
        objects = [fields for node in level if (fields := _parsed(node))]
        if not objects:
            return
        yield from objects
        level = [value for fields in objects for value in fields.values()]


def _parsed(node: Any) -> Fields:
    if isinstance(node, str):
        opening = node[:64].lstrip("\ufeff \t\r\n")[:1]
        if opening == "<" and _INTERPRETATION.search(node):
            return {_MRCP: mrcp.interpretations(node)}
        if opening == "{":
            with suppress(msgspec.DecodeError, RecursionError, UnicodeError):
                return _fields(msgspec.json.decode(node.removeprefix("\ufeff")))
    return _fields(node)


def _fields(node: Any) -> Fields:
    if not isinstance(node, Mapping):
        return {}
    return {str(key).replace("_", "").lower(): value for key, value in node.items()}


def _items(node: Any) -> Sequence[Any]:
    return node if isinstance(node, list | tuple) else ()


def _ranked(entries: Any, _: Fields | None = None) -> NBest:
    """A list of rivals, as objects or bare strings."""
    if not isinstance(entries, list | tuple):
        raise InputError(f"nbest must be a list, not {type(entries).__name__}")
    if len(entries) > MAX_HYPOTHESES:
        raise InputError(f"{len(entries):,} hypotheses; the limit is {MAX_HYPOTHESES}")
    return [found for found in map(_hypothesis, entries) if found.text]


def _hypothesis(entry: Any) -> Hypothesis:
    if not isinstance(entry, str | Mapping):
        raise InputError(f"a hypothesis must be text or an object, not {type(entry).__name__}")
    fields = {"text": entry} if isinstance(entry, str) else _fields(entry)
    text = next((fields[key] for key in TEXT_KEYS if fields.get(key) is not None), "")
    if not isinstance(text, str):
        raise InputError(f"a hypothesis's text must be a string, not {type(text).__name__}")
    _check_length(len(text))
    score = _score(fields)
    # Protocol buffers leave an empty transcript out, so a bare score is just an empty entry.
    if fields.keys().isdisjoint((*TEXT_KEYS, "score", "confidence", "words")) and fields:
        raise InputError(f"a hypothesis needs a `text` key; this one has {sorted(fields)[:5]}")
    return Hypothesis(text.strip(), score, _display(fields, text.strip()))


def _display(fields: Fields, text: str) -> str | None:
    """How the vendor would write the words, where that differs: "$15" for "fifteen dollars"."""
    written = next((fields[key] for key in _DISPLAY_KEYS if fields.get(key)), None)
    # Deepgram gives it word by word.
    words = [_fields(word).get("punctuatedword") for word in _items(fields.get("words"))]
    if written is None and words and all(isinstance(word, str) for word in words):
        written = " ".join(map(str, words))
    if not isinstance(written, str):
        return None
    _check_length(len(written))
    return written.strip() if written.strip() not in ("", text) else None


def _score(fields: Fields) -> float | None:
    if "score" in fields:
        return _number(fields["score"])
    if "transcriptionconfidence" in fields:  # Lex: a number, or {"score": number}
        confidence = fields["transcriptionconfidence"]
        return _number(_fields(confidence).get("score", confidence))
    if "confidence" in fields:
        return _number(fields["confidence"]) or None  # Google's 0.0 means "not set"
    return _mean_of(fields.get("items") or fields.get("words"), "confidence")


def _number(value: Any) -> float | None:
    try:
        number = math.nan if value in (None, "") else float(value)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"a score must be a number, not {value!r:.40}") from None
    return number if math.isfinite(number) else None


def _mean_of(parts: Any, key: str) -> float | None:
    # Amazon gives punctuation a confidence of zero.
    return _mean(_number(_fields(part).get(key)) or None for part in _items(parts))


def _mean(scores: Iterable[float | None]) -> float | None:
    known = [score for score in scores if score is not None]
    return fmean(known) if known else None


def _check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise InputError(f"{characters:,} characters of text; the limit is {MAX_CHARACTERS:,}")


def _consecutive(stretches: Any, _: Fields | None = None) -> NBest:
    """Stretches of one utterance. Rank n of the whole joins rank n of each, or else its best."""
    parts, length = [], 0
    for stretch in _items(stretches):
        if part := _find(stretch):
            parts.append(part)
            length += max(max(len(entry.text), len(entry.display or "")) for entry in part) + 1
            _check_length(length - 1)
    joined = []
    for rank in range(max(map(len, parts), default=0)):
        chosen = [part[rank if rank < len(part) else 0] for part in parts]
        scores = [entry.score for entry in chosen]
        text = " ".join(entry.text for entry in chosen)
        written = " ".join(entry.display or entry.text for entry in chosen)
        score = None if None in scores else _mean(scores)
        joined.append(Hypothesis(text, score, None if written == text else written))
    return joined


def _rivals(entries: Any, _: Fields | None = None) -> NBest:
    """A list under a key that a bot may also use for its own ends, such as `alternatives`."""
    for entry in _items(entries)[:MAX_HYPOTHESES]:
        keys = _fields(entry).keys()
        if keys & {"transcript", "transcription"} or keys >= {"text", "confidence"}:
            return _ranked(entries)
    return []


def _jambonz(vendor: Any, speech: Fields) -> NBest:
    """jambonz cuts its own list to one entry, and passes the engine's whole event beside it."""
    event = _fields(vendor).get("evt")
    whole = _consecutive(_items(event) or [event])
    return max(whole, _rivals(speech.get("alternatives")), key=len)


def _segments(segments: Any, fields: Fields) -> NBest:
    # A bot's own `text` may stand beside `segments` too, such as those of a customer or an SMS.
    if isinstance(fields.get("text"), str) and any(map(_fields, _items(segments))):
        return _single(fields["text"], _mean_of(segments, "avglogprob"))
    return _consecutive(segments)


def _vosk(words: Any, fields: Fields) -> NBest:
    confidence = _mean_of(words, "conf")
    return _single(fields.get("text"), confidence) if confidence else []


def _vier(body: Any, _: Fields) -> NBest:
    fields = _fields(body)
    confidence = _number(fields.get("confidence"))
    return _single(fields.get("text"), confidence and confidence / 100)


def _vonage(speech: Any, _: Fields | None = None) -> NBest:
    """Its `results` are rivals, where Google's are stretches of one utterance."""
    return _rivals(_fields(speech).get("results"))


def _vonage_keys(dtmf: Any, _: Fields | None = None) -> NBest:
    digits = _fields(dtmf).get("digits")
    return _single(digits) if isinstance(digits, str) else []


def _audiocodes(words: Any, fields: Fields) -> NBest:
    if "confidence" not in fields:
        return []
    spoken = " ".join(str(_fields(word).get("word", "")) for word in _items(words))
    return _single(spoken, fields["confidence"])


def _mrcp(entries: Any, _: Fields) -> NBest:
    found = _ranked(entries)
    # MRCP 1 scores from 0 to 100. Vosk writes its unbounded log score in the same place.
    if 1 < max((entry.score or 0 for entry in found), default=0) <= 100:
        return [Hypothesis(entry.text, entry.score and entry.score / 100) for entry in found]
    return found


def _single(text: Any, score: Any = None) -> NBest:
    return _ranked([{"text": text, "score": score}])


# No key of a message can pass for this one, since those lose their underscores.
_MRCP = "_mrcp"

# The key that marks a result, and its reader. Within one object, the first to find words wins.
_READERS: dict[str, Callable[[Any, Fields], NBest]] = {
    "nbest": _ranked,  # sayagain's own form, Azure
    "vendor": _jambonz,
    "alternatives": _rivals,  # jambonz, Google, Deepgram, Amazon Transcribe, Vosk
    "transcriptions": _rivals,  # Amazon Lex
    "recognitions": _consecutive,  # AudioCodes
    "recognitionoutput": lambda output, _: _find(output),  # AudioCodes
    "dtmf": _vonage_keys,
    "speech": _vonage,
    "timeoutreason": lambda _, speech: _vonage(speech),  # Vonage's `speech` under another key
    "results": _consecutive,  # Google, Amazon Transcribe streaming
    "channels": lambda channels, _: _consecutive(_items(channels)[:1]),  # Deepgram prerecorded
    "segments": _segments,  # Whisper, Amazon Transcribe batch
    "transcripts": _rivals,  # Amazon Transcribe batch without alternatives
    _MRCP: _mrcp,
    "cvgbody": _vier,
    "result": _vosk,  # without alternatives
    "speechresult": lambda text, fields: _single(text, fields.get("confidence")),  # Twilio
    "inputtranscript": lambda text, _: _single(text),  # Amazon Lex without scores
    "recognitionstatus": lambda _, fields: _single(fields.get("displaytext")),  # Azure simple
    "endofturnconfidence": lambda _, fields: _ranked([fields]),  # Deepgram Flux
    "words": _audiocodes,
}
