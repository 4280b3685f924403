"""Calls as they are found, before decoding: cheap to collect and to send to another process."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from sayagain.errors import InputError

Format = Literal["call", "tracker", "events", "rows"]
OnError = Callable[[InputError], None]


class Record(Struct, array_like=True, gc=False):
    """One JSON object and the place it came from, such as `calls.jsonl:12`."""

    place: str
    json: str


class RawCall(Struct, array_like=True, gc=False):
    """The records of one call: a call log line, a whole tracker, its events, or CSV rows.

    Audio paths in the records are relative to `folder`.
    """

    format: Format
    records: list[Record]
    folder: str = ""


def fail(error: InputError) -> None:
    """The default answer to a bad record."""
    raise error
