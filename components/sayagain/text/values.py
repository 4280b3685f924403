"""Finding a bot's known slot values in an N-best list, word for word and by sound."""

from collections.abc import Iterable, Mapping

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from sayagain.align.strings import Scores, joined
from sayagain.text.phrase import Phrase, phrase
from sayagain.text.reading import Reading
from sayagain.text.sound_index import MASS, RANK, SOUND, UNSCORED, SoundIndex
from sayagain.text.tokens import base_language, tokens

_SOUNDED = 8
# A slot with no more values than this has them all tried when it is asked for.
_FEW = 8


class Spotted(Struct, gc=False):
    """The known values that a turn may hold, by their number in `KnownValues`."""

    known: "KnownValues"
    # A row for every value, with the columns named in `sound_index`. Most are never scored.
    fits: NDArray[np.float32]
    # The values worth considering, likeliest first.
    shortlist: NDArray[np.int64]
    # For each slot, the value with most mass among those heard word for word.
    leaders: dict[str, int]
    masses: dict[int, float]
    # The leaders' phones, and the hypotheses' with their weights.
    sounds: bytes
    heard: bytes
    weights: NDArray[np.float64]

    def mass(self, slot: str | None) -> float:
        return self.masses[self.leaders[slot]] if slot in self.leaders else 0.0

    def heard_values(self, slot: str) -> list[tuple[str, float]]:
        """The slot's values that stand in a hypothesis word for word, and the weight of those."""
        spellings = ((self.known.spellings[value], mass) for value, mass in self.masses.items())
        return [(spelling[slot], mass) for spelling, mass in spellings if slot in spelling]


class KnownValues:
    """The values of each slot. A value that several slots share is held once."""

    def __init__(self, values: Mapping[str, Iterable[str]], language: str, scores: Scores) -> None:
        self.slots = {slot: column for column, slot in enumerate(values)}
        self.spellings: list[dict[str, str]] = []
        self._phones: list[bytes] = []
        self._numbers: dict[tuple[str, ...], int] = {}
        self._lengths: dict[str, list[int]] = {}
        for slot, texts in values.items():
            for text in texts:
                found = phrase(text, language)
                if found.texts:
                    self.spellings[self._add(found)].setdefault(slot, text)
        self.fills = np.array(
            [[slot in spellings for slot in self.slots] for spellings in self.spellings], np.bool_
        ).reshape(len(self.spellings), len(self.slots))
        members = {slot: np.flatnonzero(self.fills[:, n]) for slot, n in self.slots.items()}
        self._few = {slot: found.tolist() for slot, found in members.items() if len(found) <= _FEW}
        self.index = SoundIndex(self._phones, scores)

    def _add(self, value: Phrase) -> int:
        words = value.texts
        if words not in self._numbers:
            self._numbers[words] = len(self._phones)
            self._phones.append(value.phones)
            self.spellings.append({})
            lengths = {len(words), *self._lengths.get(words[0], ())}
            self._lengths[words[0]] = sorted(lengths, reverse=True)
        return self._numbers[words]

    def within(self, words: tuple[str, ...]) -> list[int]:
        """The values in these words. Longest first: "north american" does not also give "north"."""
        if self._lengths.keys().isdisjoint(words):
            return []
        found: dict[int, None] = {}
        end = 0
        for start, word in enumerate(words):
            if word in self._lengths and start >= end:
                for length in self._lengths[word]:
                    value = self._numbers.get(words[start : start + length])
                    if value is not None:
                        found[value], end = None, start + length
                        break
        return list(found)

    def values_in(self, heard: Phrase, slot: str) -> list[str]:
        spellings = [self.spellings[value] for value in self.within(heard.texts)]
        return [spelling[slot] for spelling in spellings if slot in spelling]

    def slots_in(self, heard: Phrase) -> set[str]:
        return {slot for value in self.within(heard.texts) for slot in self.spellings[value]}

    def spot(self, reading: Reading, asked: str | None) -> Spotted:
        """The values that the caller may have said."""
        fits = np.zeros((len(self._phones), 4), np.float32)
        fits[:, SOUND] = UNSCORED
        masses: dict[int, float] = {}
        for rank, (found, weight) in enumerate(zip(reading.phrases, reading.weights, strict=False)):
            for value in self.within(found.texts):
                if value not in masses:
                    masses[value] = 0.0
                    fits[value, RANK] = 1 / (rank + 1)
                masses[value] += weight
        leaders: dict[str, int] = {}
        for value in sorted(masses, key=masses.__getitem__):
            fits[value, MASS] = masses[value]
            leaders.update(dict.fromkeys(self.spellings[value], value))
        heard = joined([found.phones for found in reading.phrases[:_SOUNDED]])
        weights = np.array(reading.weights)
        included = np.array([*masses, *self._few.get(asked or "", ())], np.int64)
        shortlist = self.index.shortlist(heard, weights, fits, included)
        sounds = joined([self._phones[value] for value in leaders.values()])
        return Spotted(self, fits, shortlist, leaders, masses, sounds, heard, weights)


class ValueIndex:
    """A bot's known values, indexed for each language that it is called in."""

    def __init__(self, values: Mapping[str, Iterable[str]], scores: Scores) -> None:
        lists = {slot: list(texts) for slot, texts in values.items()}
        self.values = {slot: texts for slot, texts in lists.items() if any(map(tokens, texts))}
        self._scores = scores
        self._known: dict[str, KnownValues] = {}

    def known(self, language: str) -> KnownValues | None:
        if not self.values:
            return None
        language = base_language(language)
        if language not in self._known:
            self._known[language] = KnownValues(self.values, language, self._scores)
        return self._known[language]
