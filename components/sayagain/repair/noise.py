"""How symbols are misheard: by the likeness of their names, and by counts where there are any."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from sayagain.repair.channel import Noise
from sayagain.repair.fitted import Counts, counted_in, fitted
from sayagain.repair.symbol_sounds import sound_likeness, symbol_sounds
from sayagain.repair.symbols import Manner

Reals = NDArray[np.float64]

# For each manner: the chance that a symbol is heard as another, and that it was never said.
_WRONG = {Manner.NAMED: 0.05, Manner.WRITTEN: 0.1, Manner.SURE: 0.02}
_ADDED = {Manner.NAMED: 0.03, Manner.WRITTEN: 0.06, Manner.SURE: 0.005}
_DROPPED, _CLIPPED = 0.03, 0.02
# Nobody spells the space in a name, and a recogniser often stops at it or starts there.
_SPACE_DROPPED, _SPACE_CLIPPED = 0.5, 0.25
# How many counted symbols those chances are worth.
_PRIOR_COUNT = 40.0
_SHARPNESS = 6.0


@lru_cache(maxsize=64)
def noise(alphabet: str, language: str) -> Noise:
    sounds = [symbol_sounds(language).get(symbol, b"") for symbol in alphabet]
    size, same = len(alphabet), np.eye(len(alphabet))
    likeness = np.array([[sound_likeness(a, b) for b in sounds] for a in sounds])
    mistaken = _shares(np.exp(_SHARPNESS * likeness) * (1 - same))
    counts = {Manner.NAMED: counted_in(language).named, Manner.WRITTEN: fitted().written}
    swaps, added, led = [], [], []
    for manner in Manner:
        heard, after, before = (
            _table(counts.get(manner, {}), alphabet, form) for form in ("{}", "+{}", "{}+")
        )
        prior = _WRONG[manner] * mistaken + (1 - _WRONG[manner]) * same
        swaps.append(size * _shares(heard + _PRIOR_COUNT * prior))
        said, stray = heard.sum(axis=1, keepdims=True), _ADDED[manner] / size
        anywhere = _rate(after.sum(axis=0), said.sum(), stray, size)
        added.append(size * np.vstack([_rate(after, said, anywhere, 3), anywhere]))
        led.append(size * _rate(before, said, stray / 4, 3))
    named = counts[Manner.NAMED]
    lost = np.array([named.get(symbol, {}).get("", 0.0) for symbol in alphabet])
    dropped = _rate(lost, lost + _table(named, alphabet, "{}").sum(axis=1), _DROPPED, 3)
    is_space = np.array([symbol == " " for symbol in alphabet])
    return Noise(
        alphabet,
        np.hstack(swaps),
        np.hstack(added),
        np.hstack(led),
        np.where(is_space, _SPACE_DROPPED, dropped),
        np.where(is_space, _SPACE_CLIPPED, _CLIPPED),
    )


def _table(counts: Counts, alphabet: str, form: str) -> Reals:
    """(said, heard)."""
    keys = [form.format(symbol) for symbol in alphabet]
    return np.array([[counts.get(said, {}).get(key, 0.0) for key in keys] for said in alphabet])


def _rate(events: Reals, chances: Reals, prior: Reals | float, firmness: float) -> Reals:
    return (events + firmness * _PRIOR_COUNT * prior) / (chances + firmness * _PRIOR_COUNT)


def _shares(table: Reals) -> Reals:
    return table / table.sum(axis=1, keepdims=True)
