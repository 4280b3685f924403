"""Conversation files as pytest's nodes."""

import asyncio
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import pytest

from sayagain.errors import InputError
from sayagain.testing.call import Mismatch, play
from sayagain.testing.files import read_scripts
from sayagain.testing.script import Script
from sayagain.testing.target import Target


class CallsFile(pytest.File):
    def collect(self) -> Iterator["CallItem"]:
        try:
            scripts = read_scripts(self.path)
        except InputError as error:
            raise self.CollectError(str(error)) from None
        for script in scripts:
            yield CallItem.from_parent(self, name=script.name, script=script)


class CallItem(pytest.Item):
    def __init__(self, *, script: Script, **node: Any) -> None:
        super().__init__(**node)
        self._script = script

    def runtest(self) -> None:
        bot = chosen_target(self.config).connect(self.path)
        # `asyncio.run` would unset a loop that pytest-asyncio shares between other tests.
        with closing(asyncio.new_event_loop()) as loop:
            loop.run_until_complete(play(self._script, self.path, bot))

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, Mismatch | InputError):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self._script.line - 1, self.name


def chosen_target(config: pytest.Config) -> Target:
    """The command line's options if it has any, since they may clash with the ini file's."""
    names = ("bot", "model", "actions", "server")
    chosen = {name: config.getoption(f"sayagain_{name}") for name in names}
    base = config.invocation_params.dir
    if not any(chosen.values()):
        chosen = {name: config.getini(f"sayagain_{name}") or None for name in names}
        base = config.inipath.parent if config.inipath else base
    return Target(
        bot=chosen["bot"] and base / chosen["bot"],
        model=chosen["model"] and base / chosen["model"],
        actions=chosen["actions"],
        server=chosen["server"],
    )
