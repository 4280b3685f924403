"""What was fitted on real attempts at values: how symbols are misheard, and each kind's weights.

`python -m training.kinds` writes the file. All its counts are of English speech.
"""

from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from sayagain.text.tokens import base_language

SHIPPED = Path(__file__).with_name("fitted.json")

# How often what was said (the outer key) was heard as something. "" stands for nothing, "+a" for
# an A heard after it, and "a+" for one heard before it.
Counts = dict[str, dict[str, float]]


class Fitted(Struct, frozen=True):
    # Symbols that were named, and letters within a written name.
    named: Counts = {}
    written: Counts = {}
    # The other way round: for a word that was heard among symbols, the symbols that were said.
    words: Counts = {}
    # For each model, the weights of its features and then of `weighing.NOTHING_FEATURES`.
    weights: dict[str, list[float]] = {}
    # For each model, a slope and a shift for the log odds of its best candidate.
    calibration: dict[str, list[float]] = {}


_UNCOUNTED = Fitted()


@cache
def fitted() -> Fitted:
    return msgspec.json.decode(SHIPPED.read_bytes(), type=Fitted)


def counted_in(language: str) -> Fitted:
    """Letters and numbers have other names in other languages, so English counts do not hold."""
    return fitted() if base_language(language) == "en" else _UNCOUNTED
