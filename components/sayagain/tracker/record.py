"""What sayagain leaves in a Rasa tracker, under the key `sayagain`."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from sayagain.errors import InputError
from sayagain.move import Move, MoveName, Offer, Tack
from sayagain.turn import Hypothesis, Parse, Prompt

KEY = "sayagain"
VERSION = 1
_ESSENTIAL_HYPOTHESES = 3
# An extractor may give numpy numbers, with which Rasa would fail to save the turn.
_ENCODER = msgspec.json.Encoder(enc_hook=lambda value: value.item())

Stored = TypeVar("Stored", "StoredTurn", "StoredMove")


class StoredTurn(Struct, omit_defaults=True, kw_only=True):
    """A caller turn, in the `parse_data` of its user event.

    `nbest` is left out when it is only the event's text.
    """

    version: int
    turn: int = 0
    nbest: tuple[Hypothesis, ...] = ()
    bot: Prompt | None = None
    awaits_yes: bool = False
    restates: tuple[str, ...] = ()
    sound: str | None = None
    refusal: bool | None = None
    spoken: bool = True
    language: str = "en"
    parse: Parse | None = None
    # The move for the policy to make, and the bot's own entities for the value in it.
    move: Move | None = None
    entities: list[dict[str, Any]] | None = None
    # A turn that may hold a secret, of which nothing is kept.
    private: bool = False
    # A message that the policy put in the caller's mouth. It is no turn of the call.
    injected: bool = False


class StoredMove(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """A move that the policy made, in the `metadata` of each of its action events."""

    version: int
    move: MoveName
    slot: str | None = None
    # The value for the slot, the words in which a caller would give it, and those for the bot.
    value: Any = None
    words: str = ""
    spoken: str | None = None
    rival: Offer | None = None
    tack: Tack | None = None
    announces: bool = False
    follows: bool = False
    # The actions of this move that are still to run.
    then: tuple[str, ...] = ()

    @classmethod
    def of(cls, move: Move, actions: tuple[str, ...]) -> StoredMove:
        offer = move.offer or Offer(None, "")
        return cls(
            version=VERSION,
            move=move.name,
            slot=move.slot,
            value=offer.value,
            words=offer.words,
            spoken=offer.spoken,
            rival=move.rival,
            tack=move.tack,
            announces=move.announces,
            follows=move.follows,
            then=actions,
        )

    def as_move(self) -> Move:
        offer = Offer(self.value, self.words, spoken=self.spoken) if self.words else None
        return Move(
            self.move, self.slot, offer, self.rival, self.tack, self.announces, follows=self.follows
        )


def dump(record: StoredTurn | StoredMove) -> dict[str, Any]:
    """As plain data. Of a secret turn, that is no more than its number and the move."""
    if isinstance(record, StoredTurn) and record.private:
        record = StoredTurn(version=VERSION, turn=record.turn, move=record.move, private=True)
    data: dict[str, Any] = msgspec.json.decode(_ENCODER.encode(record))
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
        elif record.parse and record.parse.rivals:
            record.parse = msgspec.structs.replace(record.parse, rivals={})
        elif record.nbest:
            record.nbest = record.nbest[:-1]
        elif record.sound:
            record.sound = None
        else:
            # Without these the turn cannot be repaired, so it counts as one that was not spoken.
            record.bot = record.parse = None
            record.restates, record.spoken = (), False
            return
