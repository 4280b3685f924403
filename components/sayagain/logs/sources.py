"""Opens whatever the user names, recognises its kind from its content, and finds the calls."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TextIO

import msgspec
from msgspec import UNSET, Raw, Struct, UnsetType

from sayagain.errors import InputError
from sayagain.logs.call_log import explain
from sayagain.logs.gather import Gatherer
from sayagain.logs.json_records import split_json
from sayagain.logs.records import OnError, RawCall, Record

_HEAD_CHARACTERS = 1 << 16
_URL = re.compile(r"[a-z][a-z0-9+]+://")
_JSON = re.compile(r"\s*\[\s*[{\]]|(\s*\S.*\n){0,3}?\s*\{")
_ENDPOINTS = re.compile(r"^tracker_store\s*:", re.MULTILINE)
_LOG_KEY = re.compile(r'"(turns|events?|sender_id)"\s*:')
_LOG_SUFFIXES = {".jsonl", ".ndjson", ".csv", ".tsv"}


class _Shape(Struct, gc=False):
    """The keys that tell a call, a tracker and an event apart."""

    turns: Raw = Raw()
    events: Raw = Raw()
    event: str | None = None
    sender_id: str | int | UnsetType = UNSET


_decode_shape = msgspec.json.Decoder(_Shape).decode


def find_calls(sources: Iterable[str | Path], on_error: OnError) -> Iterator[RawCall]:
    """Whole calls come as they are read. Calls logged event by event come after all of those,
    since such a call may go on in a later file."""
    names = [str(source) for source in sources]
    for name in names:
        if name != "-" and not _URL.match(name) and not Path(name).exists():
            raise InputError(f"{name}: no such file or folder")
    finder = _Finder(on_error)
    for name in names:
        if _URL.match(name):
            yield from finder.in_store(name)
        elif Path(name).is_dir():
            for path in _files_under(Path(name)):
                yield from finder.in_file(str(path), named=False)
        else:
            yield from finder.in_file(name, named=True)
    yield from finder.events.calls()


def _files_under(folder: Path) -> list[Path]:
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file() and not any(part[0] == "." for part in path.relative_to(folder).parts)
    )


class _Finder:
    def __init__(self, on_error: OnError) -> None:
        self.on_error = on_error
        self.events = Gatherer("events")

    def in_store(self, url: str) -> Iterator[RawCall]:
        from sayagain.logs.stores import read_store

        return read_store(url)

    def in_file(self, name: str, *, named: bool) -> Iterator[RawCall]:
        """A file that was `named` must be a log. A folder may hold other things too."""
        try:
            with ExitStack() as stack:
                yield from self._in_text(_open_text(name, stack), name, named)
        except (OSError, EOFError, zlib.error) as error:
            self.on_error(InputError(f"{name}: {getattr(error, 'strerror', None) or error}"))
        except InputError as error:
            self.on_error(error)

    def _in_text(self, text: TextIO, path: str, named: bool) -> Iterator[RawCall]:
        name = "<stdin>" if path == "-" else path
        folder = str(Path(path).absolute().parent)
        must_be_log = named or not _LOG_SUFFIXES.isdisjoint(Path(path.lower()).suffixes)
        head = text.read(_HEAD_CHARACTERS)
        if head.startswith("SQLite format 3\0"):
            yield from self.in_store(f"sqlite:///{path}")
        elif "\0" in head:
            if must_be_log:
                raise InputError(f"{name}: this is not UTF-8 text; save it as UTF-8")
        elif _JSON.match(head):
            if must_be_log or _LOG_KEY.search(head):
                yield from self._in_json(split_json(head, text, name), name, folder)
        elif named and _ENDPOINTS.search(head):
            from sayagain.logs.endpoints import store_in_endpoints

            yield from store_in_endpoints(head + text.read(), name)
        elif must_be_log and head.strip():
            from sayagain.logs.table import find_rows

            yield from find_rows(head, text, name, folder, self.on_error)

    def _in_json(
        self, objects: Iterator[tuple[int, str]], name: str, folder: str
    ) -> Iterator[RawCall]:
        for line, json in objects:
            place = f"{name}:{line}"
            try:
                shape = _decode_shape(json)
            except UnicodeError:
                problem = "the text is not UTF-8; save it as UTF-8"
            except (msgspec.DecodeError, RecursionError) as error:
                problem = explain(error)
            else:
                if shape.event and shape.sender_id is not UNSET:
                    self.events.add(str(shape.sender_id), place, json)
                    continue
                if shape.turns or shape.events:
                    yield RawCall(
                        "call" if shape.turns else "tracker", [Record(place, json)], folder
                    )
                    continue
                problem = (
                    "expected `turns` (a call), `events` (a tracker), or `event` and `sender_id`"
                )
            self.on_error(InputError(f"{place}: {problem}"))


def _open_text(name: str, stack: ExitStack) -> TextIO:
    """Bytes that are not UTF-8 are let through, so that only the record holding them fails."""
    binary = stack.enter_context(
        open(sys.stdin.fileno(), "rb", closefd=False) if name == "-" else Path(name).open("rb")
    )
    unzipped = gzip.GzipFile(fileobj=binary) if binary.peek(1).startswith(b"\x1f") else binary
    return io.TextIOWrapper(unzipped, encoding="utf-8-sig", errors="surrogateescape")
