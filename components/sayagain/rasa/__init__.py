"""The Rasa adapter. Importing Rasa takes seconds, so each name loads when it is first used."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from sayagain.errors import InputError

_MODULES = {
    "Alternatives": "alternatives",
    "RepetitionDetector": "component",
    "RepairPolicy": "policy",
    "HintedResponses": "channels.responses",
    "JambonzInput": "channels.jambonz",
    "TwilioInput": "channels.twilio",
    "VoiceInput": "channels.voice",
}

__all__ = ["require_rasa", *_MODULES]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def require_rasa(command: str) -> None:
    """Stops a command that cannot run without Rasa, saying how to get it."""
    if find_spec("rasa") is None:
        raise InputError(
            f"`sayagain {command}` needs Rasa 3.6, which runs on Python 3.10. In a Python 3.10 "
            'environment, run `pip install ".[rasa]"` from a checkout of sayagain.'
        )
