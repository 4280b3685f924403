"""Additions to a YAML file that leave every existing line, and so every comment, as it is."""

import json
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.nodes import Node, ScalarNode

from sayagain.errors import InputError


class YamlFile:
    """A file with a mapping at its top, which need not exist yet."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            raw = path.read_bytes() if path.exists() else b""
            self.original = raw.decode("utf-8-sig").replace("\r\n", "\n")
        except (OSError, UnicodeDecodeError) as error:
            raise InputError(f"{path}: {error}") from None
        self._encoding = "utf-8-sig" if raw.startswith(b"\xef\xbb\xbf") else "utf-8"
        self._newline = "\r\n" if b"\r\n" in raw else "\n"
        self.text = self.original
        self.data = self._parse(self.text)

    @property
    def content(self) -> bytes:
        """The text, with the file's own line ends and byte order mark."""
        return self.text.replace("\n", self._newline).encode(self._encoding)

    def add(self, key: str, entries: str = "", first: bool = False) -> None:
        """Adds `entries`, a list or mapping in block style, under a top-level key."""
        new, old = _load(entries), self.data.get(key)
        if old and not isinstance(old, type(new)):
            raise InputError(f"{self.path}: `{key}` should be a {type(new).__name__}")
        if old and isinstance(new, list):
            new = new + old if first else old + new
        elif old:
            new = old | new
        text = self._edited(key, entries, first)
        # The check that makes editing text safe: the result must mean just what was intended.
        try:
            intact = _load(text) == {**self.data, key: new}
        except YAMLError:
            intact = False
        if not intact:
            raise InputError(f"{self.path}: cannot edit `{key}`. Please add this to it:\n{entries}")
        self.text, self.data = text, self._parse(text)

    def _edited(self, key: str, entries: str, first: bool) -> str:
        text = self.text if self.text.endswith("\n") or not self.text else self.text + "\n"
        root = YAML(typ="safe", pure=True).compose(text)
        pairs = root.value if root and not isinstance(root, ScalarNode) else []
        position = next((n for n, (name, _) in enumerate(pairs) if name.value == key), None)
        if position is None:
            gap = "\n" if text and not text.endswith("\n\n") else ""
            return f"{text}{gap}{key}:\n{_indented(entries, 2)}"
        name, value = pairs[position]
        start, end = value.start_mark.index, value.end_mark.index
        if isinstance(value, ScalarNode) or not value.value:  # Nothing, `null`, `[]` or `{}`.
            colon = text.index(":", name.end_mark.index) + 1
            text = text[:colon] + text[max(end, colon) :] if end > start else text
            line_end = text.index("\n", colon) + 1
            return text[:line_end] + _indented(entries, 2) + text[line_end:]
        if value.flow_style:
            return _with_flow_entries(text, value, entries, first)
        lines = text.splitlines(keepends=True)
        # An anchor makes the value start on its key's line.
        after_key = enumerate(lines[name.end_mark.line + 1 :], name.end_mark.line + 1)
        line, own_line = next((n, s) for n, s in after_key if s.strip()[:1] not in ("", "#"))
        if first:
            while lines[line - 1].lstrip().startswith("#"):
                line -= 1
        else:
            line = pairs[position + 1][0].start_mark.line if pairs[position + 1 :] else len(lines)
            while not lines[line - 1].strip() or lines[line - 1].startswith("#"):
                line -= 1
        lines.insert(line, _indented(entries, len(own_line) - len(own_line.lstrip())))
        return "".join(lines)

    def _parse(self, text: str) -> dict[str, Any]:
        try:
            data = _load(text) or {}
        except YAMLError as error:
            raise InputError(f"{self.path} is not valid YAML: {error}") from None
        if not isinstance(data, dict):
            raise InputError(f"{self.path} should hold a mapping of keys to values")
        return data


def _load(text: str) -> Any:
    return YAML(typ="safe", pure=True).load(text)


def _indented(entries: str, columns: int) -> str:
    return "".join(" " * columns + line + "\n" for line in entries.splitlines())


def _with_flow_entries(text: str, value: Node, entries: str, first: bool) -> str:
    added = json.dumps(_load(entries), ensure_ascii=False)[1:-1]
    if first:
        at = value.start_mark.index + 1
        return f"{text[:at]}{added}, {text[at:]}"
    last = value.value[-1]
    at = (last[1] if isinstance(last, tuple) else last).end_mark.index
    return f"{text[:at]}, {added}{text[at:]}"
