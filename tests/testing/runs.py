"""Test files, and `sayagain test` run in this process so that Rasa loads only once."""

import sys
from contextlib import contextmanager
from functools import cache
from textwrap import dedent, indent
from unittest.mock import patch

import pytest

from sayagain.cli import main
from sayagain.testing.bot import EXAMPLE

CONVERSATIONS = EXAMPLE / "tests" / "conversations"
TILL = EXAMPLE / "tests" / "testing" / "till" / "pay.yml"
TO_THE_READ_BACK = """
    - heard: I need a bus
    - heard: Downtown
    - heard: Airport
    - heard: [eleven p m, seven p m]
"""


def write_call(folder, *turns, name="a call"):
    """A file of one call, whose first turn is on line 4."""
    body = "".join(indent(dedent(part).strip("\n"), " " * 6) + "\n" for part in turns)
    path = folder / "one.calls.yml"
    path.write_text(f"calls:\n  - name: {name}\n    turns:\n{body}", "utf-8")
    return path


def sayagain(capsys, *arguments):
    """The exit code, and all that was printed."""
    with (
        patch.object(sys, "argv", ["sayagain", *map(str, arguments)]),
        pytest.raises(SystemExit) as stop,
    ):
        main()
    return stop.value.code, "".join(capsys.readouterr())


@contextmanager
def without_rasas_rework():
    """Rasa spends most of a turn checking its own fixed schema and listing its event classes."""
    from rasa.shared.utils import common

    with (
        patch("jsonschema.Draft202012Validator.check_schema", lambda *_, **__: None),
        patch.object(common, "all_subclasses", cache(common.all_subclasses)),
    ):
        yield
