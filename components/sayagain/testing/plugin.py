"""The pytest plugin. It loads with every pytest run, so the rest is imported only when needed."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from sayagain.testing import SUFFIXES

if TYPE_CHECKING:
    from sayagain.testing.call import ScriptedCall

_OPTIONS = {
    "bot": "The bot's folder. Default: the one that the test lies in.",
    "model": "A trained model, or a folder of them. Default: train the bot.",
    "actions": "An action server's URL. Default: run the bot's `actions` package in process.",
    "server": "A running Rasa server's URL.",
}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("sayagain", "conversation tests")
    for name, meaning in _OPTIONS.items():
        group.addoption(f"--sayagain-{name}", help=meaning)
        parser.addini(f"sayagain_{name}", meaning)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.File | None:
    if not file_path.name.endswith(SUFFIXES):
        return None
    from sayagain.testing.collection import CallsFile

    return CallsFile.from_parent(parent, path=file_path)


@pytest.fixture
def voice_call(request: pytest.FixtureRequest) -> ScriptedCall:
    """A new call to the bot: `await voice_call.say("eleven", "seven", intent="inform")`."""
    from sayagain.testing.call import ScriptedCall
    from sayagain.testing.collection import chosen_target

    return ScriptedCall(chosen_target(request.config).connect(request.path), request.path.parent)
