"""How symbols are misheard: by the likeness of their names, and by counts where there are any."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from sayagain.repair.channel import Noise
from sayagain.repair.fitted import Counts, counted_in, fitted
from sayagain.repair.symbols import Manner, sound_likeness, symbol_sounds

Reals = NDArray[np.float64]

# For each manner: the chance that a symbol is heard as another, and that it was never said.
_WRONG = {Manner.NAMED: 0.05, Manner.WRITTEN: 0.1, Manner.SURE: 0.02}
_ADDED = {Manner.NAMED: 0.03, Manner.WRITTEN: 0.06, Manner.SURE: 0.005}
_DROPPED, _CLIPPED = 0.03, 0.02
# How many counted symbols those chances are worth.
_PRIOR_COUNT = 60.0
_SHARPNESS = 6.0


@lru_cache(maxsize=64)
def noise(alphabet: str, language: str) -> Noise:
    sounds = [symbol_sounds(language).get(symbol, b"") for symbol in alphabet]
    same = np.eye(len(alphabet))
    likeness = np.array([[sound_likeness(a, b) for b in sounds] for a in sounds])
    mistaken = _shares(np.exp(_SHARPNESS * likeness) * (1 - same))
    counts = {Manner.NAMED: counted_in(language).named, Manner.WRITTEN: fitted().written}
    swaps, added = [], []
    for manner in Manner:
        table = _table(counts.get(manner, {}), alphabet)
        prior = _WRONG[manner] * mistaken + (1 - _WRONG[manner]) * same
        swaps.append(len(alphabet) * _shares(table[:-1, :-1] + _PRIOR_COUNT * prior))
        added.append(_rate(table[-1, :-1], table[:, :-1].sum(axis=0), _ADDED[manner]))
    named = _table(counts[Manner.NAMED], alphabet)
    dropped = _rate(named[:-1, -1], named[:-1].sum(axis=1), _DROPPED)
    return Noise(alphabet, np.hstack(swaps), np.hstack(added), dropped, _CLIPPED)


def _table(counts: Counts, alphabet: str) -> Reals:
    """(said, heard), each with a last entry for nothing."""
    symbols = [*alphabet, ""]
    return np.array([[counts.get(a, {}).get(b, 0.0) for b in symbols] for a in symbols])


def _rate(events: Reals, chances: Reals, prior: float) -> Reals:
    return (events + _PRIOR_COUNT * prior) / (chances + _PRIOR_COUNT)


def _shares(table: Reals) -> Reals:
    return table / table.sum(axis=1, keepdims=True)
