"""Finding a bot's known slot values in an N-best list, word for word and by sound."""

from collections.abc import Collection, Iterable, Mapping

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from sayagain.align.strings import SEPARATOR, Scores, align, joined, next_string, scratch
from sayagain.errors import InputError
from sayagain.jit import kernel
from sayagain.text.phrase import Phrase, phrase
from sayagain.text.pronounce import FAMILY
from sayagain.text.reading import Reading
from sayagain.text.tokens import base_language

# The index is over families of phones, so that it finds a value that was misheard.
_FAMILY = np.array(FAMILY)
_FAMILIES = max(FAMILY) + 1
_SHORTLIST, _SOUNDED = 8, 6
_LEAST_LIKENESS = 0.3


class Spot(Struct, gc=False):
    """How well one known value fits one turn. All figures run from 0 to 1."""

    # The weighted share of hypotheses that hold it word for word, and the first one's 1 / rank.
    mass: float = 0.0
    rank: float = 0.0
    # How much of its sound the closest hypothesis covers, and the weighted mean over them all.
    sound: float = 0.0
    mean_sound: float = 0.0


class Spotted(Struct, gc=False):
    """The known values that a turn may hold, by their number in `KnownValues`."""

    spots: dict[int, Spot]
    # For each slot, the value with most mass among those heard word for word.
    leaders: dict[str, int]
    # The leaders' phones, as one list.
    sounds: bytes

    def mass(self, slot: str | None) -> float:
        return self.spots[self.leaders[slot]].mass if slot in self.leaders else 0.0


class KnownValues:
    """The values of each slot. A value that several slots share is held once."""

    def __init__(self, values: Mapping[str, Iterable[str]], language: str, scores: Scores) -> None:
        self._scores = scores
        self._ids: dict[tuple[str, ...], int] = {}
        self.spellings: list[dict[str, str]] = []
        self.phones: list[bytes] = []
        self._lengths: dict[str, list[int]] = {}
        for slot, texts in values.items():
            for text in texts:
                found = phrase(text, language)
                if found.texts:
                    self.spellings[self._add(found.texts, found.phones)].setdefault(slot, text)
        self.slots = frozenset(slot for spellings in self.spellings for slot in spellings)
        self._all_phones = b"".join(joined([phones]) for phones in self.phones)
        self._starts = np.cumsum([0, *(len(phones) + 1 for phones in self.phones)])
        self._index = _index(self._all_phones, self._starts)

    def _add(self, words: tuple[str, ...], phones: bytes) -> int:
        if words not in self._ids:
            self._ids[words] = len(self.phones)
            self.phones.append(phones)
            self.spellings.append({})
            lengths = {len(words), *self._lengths.get(words[0], ())}
            self._lengths[words[0]] = sorted(lengths, reverse=True)
        return self._ids[words]

    def within(self, words: tuple[str, ...]) -> list[int]:
        """The values in these words. Longest first: "north american" does not also give "north"."""
        found: list[int] = []
        end = 0
        for start, word in enumerate(words):
            if word in self._lengths and start >= end:
                for length in self._lengths[word]:
                    value = self._ids.get(words[start : start + length])
                    if value is not None:
                        if value not in found:
                            found.append(value)
                        end = start + length
                        break
        return found

    def value_in(self, heard: Phrase, slot: str, rather_not: Collection[str] = ()) -> str | None:
        """The slot's first value in a phrase. "Not Boston, Austin" can be made to give Austin."""
        spellings = [self.spellings[value] for value in self.within(heard.texts)]
        found = [spelling[slot] for spelling in spellings if slot in spelling]
        return min(found, key=rather_not.__contains__, default=None)

    def spot(self, reading: Reading) -> Spotted:
        """The values that the caller may have said."""
        spots: dict[int, Spot] = {}
        for rank, (found, weight) in enumerate(zip(reading.phrases, reading.weights, strict=True)):
            for value in self.within(found.texts):
                if value in spots:
                    spots[value].mass += weight
                else:
                    spots[value] = Spot(weight, 1 / (rank + 1), 1.0, 1.0)
        leaders: dict[str, int] = {}
        for value in sorted(spots, key=lambda value: spots[value].mass):
            leaders.update(dict.fromkeys(self.spellings[value], value))
        heard = joined([found.phones for found in reading.phrases[:_SOUNDED]])
        table = _by_sound(
            heard,
            np.array(reading.weights),
            self._all_phones,
            self._starts,
            *self._index,
            self._scores,
        )
        for number, sound, mean_sound in table.tolist():
            if int(number) not in spots and sound >= _LEAST_LIKENESS:
                spots[int(number)] = Spot(0.0, 0.0, sound, mean_sound)
        return Spotted(spots, leaders, joined([self.phones[value] for value in leaders.values()]))


class Vocabulary:
    """A bot's known values, indexed for each language that it is called in."""

    def __init__(self, values: Mapping[str, Iterable[str]], scores: Scores) -> None:
        lists = {slot: list(texts) for slot, texts in values.items() if not isinstance(texts, str)}
        for slot in values:
            if slot not in lists or not all(isinstance(text, str) for text in lists[slot]):
                raise InputError(f"the known values of slot {slot!r} must be a list of strings")
        self._values = {slot: texts for slot, texts in lists.items() if texts}
        self._scores = scores
        self._known: dict[str, KnownValues] = {}

    def known(self, language: str) -> KnownValues | None:
        if not self._values:
            return None
        language = base_language(language)
        if language not in self._known:
            self._known[language] = KnownValues(self._values, language, self._scores)
        return self._known[language]


@kernel
def _pairs(phones: bytes, start: int, end: int) -> NDArray[np.bool_]:
    """Which pairs of phone families follow one another."""
    present = np.zeros(_FAMILIES * _FAMILIES, np.bool_)
    for i in range(start + 1, end):
        if phones[i - 1] != SEPARATOR and phones[i] != SEPARATOR:
            present[_FAMILY[phones[i - 1]] * _FAMILIES + _FAMILY[phones[i]]] = True
    return present


@kernel
def _index(
    phones: bytes, starts: NDArray[np.int64]
) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
    """Which values hold each pair of families, and what one shared pair is worth to each."""
    holders = np.zeros((_FAMILIES * _FAMILIES, len(starts) - 1), np.uint8)
    worth = np.empty(len(starts) - 1, np.float32)
    for value in range(len(worth)):
        present = _pairs(phones, starts[value], starts[value + 1])
        for pair in range(len(present)):
            holders[pair, value] = present[pair]
        worth[value] = 1 / (present.sum() + 1)
    return holders, worth


@kernel
def _by_sound(
    heard: bytes,
    weights: NDArray[np.float64],
    phones: bytes,
    starts: NDArray[np.int64],
    holders: NDArray[np.uint8],
    worth: NDArray[np.float32],
    scores: Scores,
) -> NDArray[np.float64]:
    """Shortlist values by shared family pairs, then align those: rows of value, best, mean."""
    present = _pairs(heard, 0, len(heard))
    shared = np.zeros(len(worth), np.uint8)
    for pair in range(len(present)):
        if present[pair]:
            for value in range(len(shared)):
                shared[value] += holders[pair, value]
    promise = shared * worth
    table = np.zeros((min(_SHORTLIST, len(worth)), 3))
    rows = scratch(len(heard))
    for row in table:
        value = promise.argmax()
        promise[value] = -1
        end, perfect = next_string(phones, starts[value], scores)
        row[0] = value
        start = 0
        for weight in weights:
            if start < len(heard):
                stop = next_string(heard, start, scores)[0]
                cover = (
                    align(phones, starts[value], end, heard, start, stop, scores, rows)[0] / perfect
                )
                row[1] = max(row[1], cover)
                row[2] += weight * cover
                start = stop + 1
    return table
