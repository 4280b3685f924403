"""Finding and reading conversation tests. Whatever is not understood is an error with its line."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta

from sayagain.errors import InputError
from sayagain.testing import SUFFIX, SUFFIXES
from sayagain.testing.script import (
    VERSION,
    ExpectedGrammar,
    ExpectedVerdict,
    Scored,
    Script,
    ScriptedTurn,
    Strict,
)
from sayagain.testing.yaml_lines import Document, Place
from sayagain.verdict import Advice, RepeatKind, Zone


class _Call(Strict, frozen=True):
    name: Annotated[str, Meta(min_length=1)]
    turns: Annotated[list[ScriptedTurn], Meta(min_length=1)]


class _File(Strict, frozen=True):
    calls: Annotated[list[_Call], Meta(min_length=1)]
    version: Literal["1"] = "1"


_RECORDS: dict[str, type[Strict]] = {
    "": _File,
    "calls": _Call,
    "turns": ScriptedTurn,
    "heard": Scored,
    "verdict": ExpectedVerdict,
    "grammar": ExpectedGrammar,
}
_CHOICES = {"verdict": Zone, "zone": Zone, "advice": Advice, "kind": RepeatKind}
_TYPE_NAMES = {
    "str": "text",
    "array": "a list",
    "object": "keys with values",
    "null": "nothing",
    "int": "a whole number",
    "float": "a number",
}


def find_files(paths: Iterable[Path]) -> list[Path]:
    """The files named, and the conversation tests in the folders named."""
    found: list[Path] = []
    for path in paths:
        if not path.exists():
            raise InputError(f"{path} does not exist")
        inside = [path] if not path.is_dir() else sorted(filter(_is_test, path.rglob("*.calls.*")))
        if not inside:
            raise InputError(f"{path} holds no conversation test. Their names end in {SUFFIX}")
        found += inside
    return list(dict.fromkeys(found))


def read_scripts(path: Path) -> list[Script]:
    document = Document(path, typed="metadata")
    if not isinstance(document.data, dict):
        raise document.error((), "a conversation test begins with `calls:`")
    if (version := document.data.get("version", str(VERSION))) != str(VERSION):
        raise document.error(("version",), f"format {version}; this sayagain reads {VERSION}")
    try:
        calls = msgspec.convert(document.data, _File, strict=False).calls
    except msgspec.ValidationError as error:
        raise document.error(*_explain(error, "")) from None
    scripts: dict[str, Script] = {}
    for number, call in enumerate(calls):
        place = ("calls", number)
        if call.name in scripts:
            raise document.error(place, f"another call is named `{call.name}`")
        lines = [document.line((*place, "turns", turn)) for turn in range(len(call.turns))]
        scripts[call.name] = Script(call.name, call.turns, document.line(place), lines)
    return list(scripts.values())


def as_step(keys: dict[str, Any]) -> ScriptedTurn:
    """A turn that is scripted in Python, checked as a file's would be."""
    try:
        return msgspec.convert(keys, ScriptedTurn)
    except msgspec.ValidationError as error:
        raise InputError(_explain(error, "turns")[1]) from None


def suggestion(name: str, known: Iterable[str]) -> str:
    known = list(known)
    if close := get_close_matches(name.lower(), known, n=1):
        return f"Did you mean `{close[0]}`?"
    return f"Choose from: {', '.join(known)}"


def _is_test(path: Path) -> bool:
    return path.name.endswith(SUFFIXES) and not path.name.startswith(".")


def _explain(error: msgspec.ValidationError, root: str) -> tuple[Place, str]:
    """msgspec's complaint in the terms of a YAML file, and the place that it is about."""
    problem, _, path = str(error).partition(" - at `$")
    parts = re.findall(r"\.(\w+)|\[(\d+)\]", path)
    place: Place = tuple(name or int(index) for name, index in parts)
    key = next((part for part in reversed(place) if isinstance(part, str)), root)
    if unknown := re.fullmatch("Object contains unknown field `(.*)`", problem, re.DOTALL):
        hint = suggestion(unknown[1], _RECORDS[key].__struct_fields__)
        return (*place, unknown[1]), f"unknown key `{unknown[1]}`. {hint}"
    if missing := re.fullmatch("Object missing required field (.*)", problem):
        return place, f"{missing[1]} is missing"
    if (value := re.fullmatch("Invalid enum value '(.*)'", problem)) and key in _CHOICES:
        hint = suggestion(value[1], get_args(_CHOICES[key]))
        return place, f"`{key}` cannot be `{value[1]}`. {hint}"
    if problem.endswith("of length >= 1"):
        return place, f"`{key}` is empty"
    if not problem.startswith("Expected "):
        return place, problem
    problem = re.sub(r"`([a-z |]+)`", lambda types: _in_words(types[1]), problem)
    return place, f"`{key}`: {problem[0].lower()}{problem[1:]}"


def _in_words(types: str) -> str:
    return " or ".join(_TYPE_NAMES.get(name, name) for name in types.split(" | "))
