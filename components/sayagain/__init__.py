"""Notice when a misheard caller says it again, and repair the call."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sayagain.detector import Detector
    from sayagain.errors import InputError
    from sayagain.turn import Hypothesis, Prompt, Turn
    from sayagain.verdict import Verdict

__all__ = ["Detector", "Hypothesis", "InputError", "Prompt", "Turn", "Verdict"]

# Imported on first use, so that `sayagain --help` and the pytest plugin do not load numba.
_HOMES = {"Detector": "detector", "InputError": "errors", "Verdict": "verdict"}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'sayagain' has no attribute {name!r}")
    return getattr(import_module(f"sayagain.{_HOMES.get(name, 'turn')}"), name)
