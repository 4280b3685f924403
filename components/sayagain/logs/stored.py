"""What sayagain leaves in a Rasa tracker, under the key `sayagain`."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct

from sayagain.errors import InputError
from sayagain.turn import Hypothesis, Prompt

KEY = "sayagain"
VERSION = 1

Stored = TypeVar("Stored", "StoredTurn", "Step")


class StoredTurn(Struct, omit_defaults=True, kw_only=True):
    """A caller turn, in the `parse_data` of its user event.

    It repeats nothing that the event holds already: `nbest` is left out when it is only the
    event's text, and `sound` when the channel put it in the event's metadata.
    """

    version: int
    turn: int = 0
    nbest: tuple[Hypothesis, ...] = ()
    bot: Prompt | None = None
    sound: str | None = None
    refusal: bool | None = None
    spoken: bool = True
    language: str = "en"
    # An answer about a sensitive slot, of which nothing is kept.
    private: bool = False
    # A message that the policy put in the caller's mouth. It is no turn of the call.
    injected: bool = False


class Step(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """One move of the repair policy, in the `metadata` of its action event."""

    version: int
    move: Literal["confirm", "confirm_change", "replace", "resume", "reask", "escalate", "late"]
    slot: str | None = None
    value: Any = None
    # The move's next action is still to come.
    unfinished: bool = False


def dump(record: StoredTurn | Step) -> dict[str, Any]:
    data: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(record))
    return data


def load(holder: Mapping[str, Any] | None, kind: type[Stored]) -> Stored | None:
    """The record in an event's `parse_data` or `metadata`, if it has one."""
    data = holder.get(KEY) if holder else None
    if data is None:
        return None
    if (version := data.get("version")) != VERSION:
        raise InputError(f"stored in format {version!r:.20}; this sayagain reads format {VERSION}")
    return msgspec.convert(data, kind)


def stored_bytes(data: Any) -> int:
    """The size of JSON data as Rasa's stores write it, with non-ASCII text escaped."""
    return len(json.dumps(data))
