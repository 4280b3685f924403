"""Calls from any log, and the file of known slot values."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from sayagain.errors import InputError
from sayagain.logs.call import Call
from sayagain.logs.call_log import Listen, decode_call, explain
from sayagain.logs.records import OnError, RawCall, fail
from sayagain.logs.sources import find_calls

if TYPE_CHECKING:
    from sayagain.speech.sound import Sound


@cache
def listener(speech_model: str | None = None) -> Listen:
    """Turns audio files into sounds. The speech model loads when the first file is met."""

    @cache
    def front_end() -> Listen:
        from sayagain.speech.frontend import FrontEnd

        return FrontEnd(speech_model).listen

    @lru_cache(maxsize=4096)
    def listen(path: Path) -> "Sound":
        return front_end()(path)

    return listen


_DEFAULT_LISTENER = listener()


def read_calls(
    sources: Iterable[str | Path],
    *,
    listen: Listen | None = _DEFAULT_LISTENER,
    on_error: OnError = fail,
) -> Iterator[Call]:
    """The calls in files, folders, tracker stores or standard input (`-`).

    With `listen=None`, audio files are not opened. A bad record is passed to `on_error`, which
    raises by default; if it returns, the record is skipped.
    """
    for raw in find_calls(sources, on_error):
        yield from decode(raw, listen, on_error)


def decode(raw: RawCall, listen: Listen | None, on_error: OnError) -> list[Call]:
    record = raw.records[0]
    try:
        return [decode_call(record.json, raw.folder, listen)]
    except (InputError, msgspec.DecodeError) as error:
        on_error(InputError(f"{record.place}: {error}"))
        return []


def read_values(path: str | Path) -> dict[str, list[str]]:
    """A JSON object of slot name to known values."""
    try:
        text = Path(path).read_text(encoding="utf-8-sig")
        slots = msgspec.json.decode(text, type=dict[str, list[str | int | float]])
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UnicodeError:
        raise InputError(f"{path}: the text is not UTF-8; save it as UTF-8") from None
    except msgspec.DecodeError as error:
        example = '{"city": ["Austin", "Boston"]}'
        raise InputError(f"{path}: {explain(error)}; values look like {example}") from None
    return {slot: [str(value) for value in values] for slot, values in slots.items()}
