"""What several attempts at a name show about each word that it may have."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from sayagain.repair.name_prior import NamePrior
from sayagain.text.lexicon import Role, lexicon
from sayagain.text.word import sound_of

_MOST_PER_PLACE = 5
_IF_SAID = -8.0


class HeardWords:
    """Words are plain lower-case letters. All are added before any is weighed."""

    def __init__(self, prior: NamePrior, language: str) -> None:
        self._prior, self._language = prior, language
        self._weights: dict[str, float] = {}
        self._capitals: set[str] = set()
        self._spellings: list[str] = []
        self._names: list[tuple[Sequence[str], float]] = []
        self._rows: dict[str, tuple[float, ...]] = {}

    def add_said(self, words: Sequence[str], capitals: Sequence[bool], weight: float) -> None:
        for word, is_capital in zip(words, capitals, strict=True):
            self._weights[word] = self._weights.get(word, 0.0) + weight
            if is_capital:
                self._capitals.add(word)
        self._names.append((words, weight))

    def add_spelled(self, letters: str) -> None:
        self._spellings.append(letters)

    def crossed(self, others: Iterable[tuple[Sequence[str], float]]) -> list[str]:
        """The likeliest first words, each with the likeliest last ones, of these names too."""
        places: tuple[dict[str, float], ...] = {}, {}
        for words, weight in (*self._names, *others):
            for place, word in zip(places, (words[0], words[-1]), strict=True):
                # A word alone may be either end of the name.
                place[word] = place.get(word, 0.0) + weight / (2 if len(words) == 1 else 1)
        firsts, lasts = map(self._likeliest, places)
        return [f"{first} {last}" for first in firsts for last in lasts if first != last]

    def _likeliest(self, place: dict[str, float]) -> list[str]:
        def merit(word: str) -> float:
            is_known = word in self._prior.listed, word in self._capitals
            return math.log(place[word]) + 2 * is_known[0] + is_known[1]

        return sorted(place, key=merit, reverse=True)[:_MOST_PER_PLACE]

    def log_prior(self, name: str) -> float:
        """A word that was said is as likely as a common name, whatever its letters."""
        total = 0.0
        for word in name.split():
            log = self._prior.log_chance(word)
            total += max(log, _IF_SAID) if word in self._weights else log
        return total

    def features(self, name: str) -> list[float]:
        """The sums of its words' features, and the words of grammar at its ends: "de" is in
        "Anne de la Tour", but "and" is not in "and Smith"."""
        words, role = name.split(), lexicon(self._language).role
        talk = sum(
            role(word) is not Role.CONTENT or len(word) < 2 for word in {words[0], words[-1]}
        )
        return [*map(sum, zip(*map(self._word_features, words), strict=True)), talk]

    def _word_features(self, word: str) -> tuple[float, ...]:
        """Its prior; whether it was never said, and if so how like a said word it sounds; how
        surely it was said, and whether only as a common word; whether no list has it either;
        and whether a spelling starts or ends with it."""
        if word not in self._rows:
            weight, is_listed = self._weights.get(word, 0.0), word in self._prior.listed
            is_spelled = len(word) > 2 and any(
                each.startswith(word) or each.endswith(word) for each in self._spellings
            )
            self._rows[word] = (
                self._prior.log_chance(word),
                is_listed,
                not weight,
                0.0 if weight else self._sound_likeness(word),
                math.log(0.01 + weight) if weight else 0.0,
                bool(weight and self._capitals and word[2:]) and word not in self._capitals,
                not (weight or is_listed),
                is_spelled,
                is_spelled and not weight,
            )
        return self._rows[word]

    def _sound_likeness(self, word: str) -> float:
        own = sound_of(word, self._language)
        nearest = process.extractOne(own, self._sounds, scorer=Levenshtein.normalized_similarity)
        return nearest[1] if nearest else 0.0

    @cached_property
    def _sounds(self) -> list[bytes]:
        return [sound_of(word, self._language) for word in self._weights]
