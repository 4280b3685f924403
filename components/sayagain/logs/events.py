"""Rasa's events, from a whole tracker or one by one, in the order in which they happened."""

import heapq
from itertools import groupby
from typing import Any

import msgspec
from msgspec import Struct

from sayagain.errors import InputError
from sayagain.logs.records import OnError, RawCall, Record, parse

Event = dict[str, Any]


class _Tracker(Struct):
    events: list[Event]
    sender_id: str | int | None = None
    # Redis stores the sender under this key.
    name: str | int | None = None


_TRACKER = msgspec.json.Decoder(_Tracker)
_EVENT = msgspec.json.Decoder(Event)


def tracker_events(record: Record) -> tuple[str, list[Event]]:
    """The sender's id and the events."""
    tracker = parse(record.json, _TRACKER)
    names = (tracker.sender_id, tracker.name, record.place)
    return str(next(name for name in names if name is not None)), tracker.events


def gathered_events(raw: RawCall, on_error: OnError) -> list[Event]:
    """Each file's order is kept. Several files, rotated or from replicas, merge by time."""
    runs = []
    for _, records in groupby(raw.records, key=lambda record: record.source):
        run = []
        for record in records:
            try:
                run.append(parse(record.json, _EVENT))
            except InputError as error:
                on_error(InputError(f"{record.place}: {error}"))
        runs.append(run)
    return _delivered_once(runs[0] if len(runs) == 1 else list(heapq.merge(*runs, key=_time)))


def _time(event: Event) -> float:
    timestamp = event.get("timestamp")
    return timestamp if isinstance(timestamp, int | float) else 0.0


def _delivered_once(events: list[Event]) -> list[Event]:
    """A broker may deliver twice and exports may overlap. A copy would pass for a repeat."""
    messages = [(str(one["message_id"]), _time(one)) for one in events if one.get("message_id")]
    if len(set(messages)) == len(messages):
        return events
    return list({msgspec.json.encode(event): event for event in events}.values())
