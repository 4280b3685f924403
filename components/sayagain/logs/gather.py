"""Brings the interleaved records of many calls together, in little memory."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator

import msgspec

from sayagain.logs.records import Format, RawCall, Record

_CALLS_PER_BUCKET = 256
_HELD_CHARACTERS = 12_000_000
_OVERHEAD_PER_RECORD = 250

_Entry = tuple[str, Record]
_decode_entries = msgspec.msgpack.Decoder(list[_Entry]).decode


class Gatherer:
    """Takes records in any order and gives back whole calls, in order of first appearance.

    Neighbouring calls share a bucket. Buckets spill to a nameless temporary file, and are read
    back one at a time, so only the calls' ids stay in memory.
    """

    def __init__(self, format: Format, folder: str = "") -> None:
        self._format = format
        self._folder = folder
        self._numbers: dict[str, int] = {}
        self._held: defaultdict[int, list[_Entry]] = defaultdict(list)
        self._held_characters = 0
        self._spilled: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        self._spill_file = tempfile.SpooledTemporaryFile(max_size=1)  # noqa: SIM115

    def add(self, call_id: str, record: Record) -> None:
        number = self._numbers.setdefault(call_id, len(self._numbers))
        self._held[number // _CALLS_PER_BUCKET].append((call_id, record))
        self._held_characters += len(record.json) + _OVERHEAD_PER_RECORD
        if self._held_characters > _HELD_CHARACTERS:
            self._spill()

    def _spill(self) -> None:
        for bucket, entries in self._held.items():
            offset = self._spill_file.tell()
            size = self._spill_file.write(msgspec.msgpack.encode(entries))
            self._spilled[bucket].append((offset, size))
        self._held.clear()
        self._held_characters = 0

    def calls(self) -> Iterator[RawCall]:
        self._numbers.clear()
        with self._spill_file:
            for bucket in sorted({*self._spilled, *self._held}):
                calls = defaultdict(list)
                for call_id, record in self._entries(bucket):
                    calls[call_id].append(record)
                for call_id, records in calls.items():
                    yield RawCall(self._format, records, call_id, self._folder)

    def _entries(self, bucket: int) -> Iterator[_Entry]:
        for offset, size in self._spilled.pop(bucket, ()):
            self._spill_file.seek(offset)
            yield from _decode_entries(self._spill_file.read(size))
        yield from self._held.pop(bucket, ())
