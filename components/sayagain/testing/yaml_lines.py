"""YAML as plain data that remembers its lines. `no`, `007` and `7:30` stay text."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.composer import Composer
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from sayagain.errors import InputError

Place = tuple[str | int, ...]

MAX_BYTES = 5_000_000
# A few aliases of aliases can stand for billions of values.
MAX_VALUES = 500_000
_NULLS = ("", "~", "null", "Null", "NULL")


class _TooManyValues(Exception):
    pass


class _CountingComposer(Composer):
    """Stops at the limit. Parsing all of a file of tiny values would take minutes."""

    _values = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        self._values += index is not None  # Keys and the root have no index.
        if self._values > MAX_VALUES:
            raise _TooManyValues
        return super().compose_node(parent, index)


class Document:
    """Knows the line of every key and entry. Under the key `typed`, JSON's types apply."""

    def __init__(self, path: Path, typed: str) -> None:
        self.path = path
        self._lines: dict[Place, int] = {(): 1}
        self._typed = typed
        try:
            if path.stat().st_size > MAX_BYTES:
                raise InputError(f"{path}: larger than the limit of {MAX_BYTES:,} bytes")
            yaml = YAML(typ="base", pure=True)
            yaml.Composer = _CountingComposer
            root = yaml.compose(path.read_bytes())
            self.data = None if root is None else self._plain(root, ())
        except OSError as error:
            raise InputError(f"{path}: cannot be read: {error.strerror}") from None
        except _TooManyValues:
            raise InputError(f"{path}: more than the limit of {MAX_VALUES:,} values") from None
        except RecursionError:
            raise InputError(f"{path}: nested too deeply") from None
        except YAMLError as error:
            raise InputError(_malformed(path, error)) from None

    def line(self, place: Place) -> int:
        return self._lines.get(place) or self.line(place[:-1])

    def error(self, place: Place, problem: str) -> InputError:
        return InputError(f"{self.path}:{self.line(place)}: {problem}")

    def _plain(self, node: Node, place: Place) -> Any:
        if len(self._lines) > MAX_VALUES:
            raise _TooManyValues
        if isinstance(node, MappingNode):
            return self._mapping(node, place)
        if isinstance(node, SequenceNode):
            return [self._entry(e, (*place, n), _line(e)) for n, e in enumerate(node.value)]
        if isinstance(node, ScalarNode) and not node.style:
            if node.value in _NULLS:
                return None
            if self._typed in place:
                with suppress(ValueError):
                    return json.loads(node.value)
        return node.value

    def _entry(self, node: Node, place: Place, line: int) -> Any:
        self._lines[place] = line
        return self._plain(node, place)

    def _mapping(self, node: MappingNode, place: Place) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key, value in node.value:
            name, line = key.value, _line(key)
            if not isinstance(name, str):
                raise InputError(f"{self.path}:{line}: a key must be plain text")
            if name in own:
                raise InputError(f"{self.path}:{line}: `{name}` is given twice")
            if name == "<<" and isinstance(value, MappingNode):
                merged |= self._mapping(value, place)
            else:
                own[name] = self._entry(value, (*place, name), line)
        return merged | own


def _line(node: Node) -> int:
    return int(node.start_mark.line) + 1


def _malformed(path: Path, error: YAMLError) -> str:
    if mark := getattr(error, "problem_mark", None):
        problem = " ".join(filter(None, (getattr(error, key) for key in ("context", "problem"))))
        # The parser's own words do not point to the usual causes, which are hard to see.
        advice = (
            "Use plain spaces, not tabs or no-break spaces, "
            "and quote text that has `: ` in it or begins with a sign such as * or {"
        )
        return f"{path}:{mark.line + 1}: malformed YAML: {problem}. {advice}"
    return f"{path}: this is not plain UTF-8 text: {str(error).splitlines()[0]}"
