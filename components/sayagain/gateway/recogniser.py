"""What the gateway needs from a recogniser."""

import sys
from collections.abc import Sequence
from pkgutil import resolve_name
from typing import Protocol

from sayagain.errors import InputError
from sayagain.repair.grammar import Grammar
from sayagain.speech.spectra import Floats
from sayagain.turn import Hypothesis

RATE = 16_000
EMBEDDED = "sayagain.gateway.sphinx:Sphinx"


class Recogniser(Protocol):
    """Each worker process makes one, with no arguments, and gives it one turn at a time."""

    def recognise(self, samples: Floats, grammar: Grammar) -> Sequence[Hypothesis]:
        """The N-best list for mono samples at RATE, between -1 and 1; empty if nothing was said."""


def load_recogniser(name: str) -> Recogniser:
    # As under `rasa run`, a module in the working folder can be named. A command's path lacks it.
    if "" not in sys.path:
        sys.path.append("")
    try:
        recogniser: Recogniser = resolve_name(name)()
    except Exception as error:  # The owner's own code runs here, and may raise anything.
        raise InputError(f"cannot load the recogniser {name}: {error}") from None
    return recogniser
