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
_ESSENTIAL_HYPOTHESES = 3
_ESSENTIAL_PROMPT = 60

Move = Literal["confirm", "confirm_change", "replace", "resume", "reask", "escalate", "late"]
Stored = TypeVar("Stored", "StoredTurn", "Step")


class StoredTurn(Struct, omit_defaults=True, kw_only=True):
    """A caller turn, in the `parse_data` of its user event.

    `nbest` is left out when it is only the event's text.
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
    move: Move
    slot: str | None = None
    # The value for the slot, and the words in which the caller would say it.
    value: Any = None
    words: str = ""
    # The actions of this move that are still to run.
    then: tuple[str, ...] = ()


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


def shrink(record: StoredTurn, room: int) -> None:
    """Drops the least useful evidence until the record fits in `room` bytes."""
    while stored_bytes(dump(record)) > room:
        if len(record.nbest) > _ESSENTIAL_HYPOTHESES:
            record.nbest = record.nbest[:-1]
        elif record.bot and len(record.bot.text) > _ESSENTIAL_PROMPT:
            text = record.bot.text[-_ESSENTIAL_PROMPT:]
            record.bot = msgspec.structs.replace(record.bot, text=text)
        elif record.nbest:
            record.nbest = record.nbest[:-1]
        elif record.sound:
            record.sound = None
        else:
            record.bot = None
            return
