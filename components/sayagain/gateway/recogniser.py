"""What the gateway needs from a recogniser."""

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
    try:
        make = resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"cannot load the recogniser {name}: {error}") from None
    recogniser: Recogniser = make()
    return recogniser
