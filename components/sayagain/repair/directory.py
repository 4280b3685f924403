"""A field's known values, and the search for those most like a text."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from sayagain.jit import kernel
from sayagain.repair.kinds.kind import Kind
from sayagain.repair.symbols import DIGITS, LETTERS, letters_and_digits

_NEAREST = 5
# In percent of likeness, below that of the nearest known value.
_NEARLY_AS_LIKE = 30
# Only so many symbols of a value are compared: one for each bit of a machine word.
_BITS = 64
_SYMBOLS = (LETTERS + DIGITS).encode()
_CODES = bytes.maketrans(_SYMBOLS, bytes(range(len(_SYMBOLS))))


class Directory:
    """Known values by their canonical forms."""

    def __init__(self, kind: Kind, values: Iterable[str]) -> None:
        self.values = {kind.read(value) or "": value for value in reversed(list(values))}
        self.values.pop("", None)
        self._canonicals = list(self.values)
        strings = [_encoded(canonical) for canonical in self._canonicals]
        self._lengths = np.array([len(each) for each in strings], np.int32)
        self._places = _places(b"".join(strings), self._lengths, len(_SYMBOLS))

    def near(self, texts: Iterable[str], cutoff: float = 40) -> list[str]:
        return list(dict.fromkeys(each for text in texts for each in self.nearest(text, cutoff)))

    def nearest(self, text: str, cutoff: float) -> list[str]:
        """The values most like a text, best first. `cutoff` is in percent of likeness."""
        found = _nearest(_encoded(text), self._places, self._lengths, float(cutoff))
        return [self._canonicals[n] for n in found.tolist()]


def warm_up() -> None:
    """Compile the kernels, or load them from disk."""
    lengths = np.ones(1, np.int32)
    _nearest(bytes(1), _places(bytes(1), lengths, 1), lengths, 0.0)


def _encoded(text: str) -> bytes:
    return letters_and_digits(text)[:_BITS].encode().translate(_CODES)


@kernel
def _places(strings: bytes, lengths: NDArray[np.int32], size: int) -> NDArray[np.uint64]:
    """(symbol, string): a bit for each place where the string has the symbol."""
    places, start = np.zeros((size, len(lengths)), np.uint64), 0
    for n, length in enumerate(lengths):
        for place in range(length):
            places[strings[start + place], n] |= np.uint64(1) << np.uint64(place)
        start += length
    return places


@kernel
def _count_bits(bits: np.uint64) -> int:
    """The compiler makes one instruction of this loop."""
    count = 0
    while bits:
        bits &= bits - np.uint64(1)
        count += 1
    return count


@kernel
def _nearest(
    query: bytes, places: NDArray[np.uint64], lengths: NDArray[np.int32], cutoff: float
) -> NDArray[np.int64]:
    """Likeness is the share of two strings that their longest common subsequence covers.

    That is found for all strings at once with bit vectors (Crochemore et al. 2001): it has a symbol
    for each bit that is cleared.
    """
    unmatched = np.full(len(lengths), ~np.uint64(0))
    for symbol in query:
        own = places[symbol]
        for n in range(len(lengths)):
            before = unmatched[n]
            unmatched[n] = (before + (before & own[n])) | (before & ~own[n])
    # The last place is room for the one that a better string pushes out.
    best, scores = np.zeros(_NEAREST + 1, np.int64), np.full(_NEAREST + 1, -1.0)
    least = cutoff
    for n in range(len(lengths)):
        common, both = _count_bits(~unmatched[n]), max(1, lengths[n] + len(query))
        if 200 * common >= least * both - 1e-9:
            score, rank = 200 * common / both, _NEAREST
            while rank and score > scores[rank - 1] + 1e-9:
                best[rank], scores[rank] = best[rank - 1], scores[rank - 1]
                rank -= 1
            best[rank], scores[rank] = n, score
            least = max(least, scores[_NEAREST - 1], scores[0] - _NEARLY_AS_LIKE)
    return best[: (scores[:_NEAREST] >= least - 1e-9).sum()]
