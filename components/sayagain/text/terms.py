"""A text as words and separate numbers, with the signs between them, for reading values."""

from functools import lru_cache

from msgspec import Struct
from rapidfuzz.distance import Levenshtein

from sayagain.text.caches import word_cache
from sayagain.text.language import cues
from sayagain.text.numbers import numerals
from sayagain.text.pronounce import pronounce
from sayagain.text.tokens import located

_SHORTEST_COMPOUND, _SHORTEST_YEAR = 7, 10
# Numbers with a name of their own, rather than one made of two others.
_SIMPLE_NUMBERS = [str(number) for number in (*range(20), *range(20, 100, 10))]
_SOUND_ALIKE = 0.55


class Term(Struct, frozen=True, gc=False):
    """`text` is a lower-case word, or a number's digits. `gap` is what stands before it."""

    text: str
    written: str
    gap: str
    start: int
    end: int

    @property
    def is_number(self) -> bool:
        return self.text.isdecimal()


@word_cache(4096)
def terms(text: str, language: str) -> list[Term]:
    """ "Forty eight fifteen" gives 48 and 15."""
    found = located(text)
    words = [token.text for token in found]
    result: list[Term] = []
    position = done = 0
    while position < len(found):
        term, following = _number(words, position, language) or (words[position], position + 1)
        start, end = found[position].start, found[following - 1].end
        result.append(Term(term, text[start:end], text[done:start], start, end))
        position, done = following, end
    return result


def _number(words: list[str], start: int, language: str) -> tuple[str, int] | None:
    word = words[start]
    if word.isdecimal():
        return word if word.isascii() else "".join([str(int(digit)) for digit in word]), start + 1
    known = numerals(language)
    if word in known.first_words and (number := known.number_at(words, start)):
        return str(number[0]), number[1]
    if len(word) >= _SHORTEST_COMPOUND and (parts := known.parts(word)):
        return "".join(known.as_digits(parts)), start + 1
    if len(word) >= _SHORTEST_YEAR and word in known.years:
        return known.years[word], start + 1
    names, end = cues(language, "numbers").at(words, start)
    return (min(names), end) if names else None


def sounding_like(number: str, language: str) -> list[str]:
    """The numbers that a recogniser takes this one for, as "fifty" for "fifteen"."""
    return _sound_alikes(language).get(number, [])


@lru_cache(maxsize=16)
def _sound_alikes(language: str) -> dict[str, list[str]]:
    sounds = {number: pronounce(number, language) for number in _SIMPLE_NUMBERS}
    alikes = {}
    for number, sound in sounds.items():
        others = [other for other in sounds if other != number]
        likeness = {
            other: Levenshtein.normalized_similarity(sound, sounds[other]) for other in others
        }
        # A number is seldom taken for a much shorter one, however well that matches a part of it.
        fitting = [other for other in others if len(other) == len(number)]
        nearest = sorted(fitting, key=likeness.__getitem__, reverse=True)[:2]
        alikes[number] = [other for other in nearest if likeness[other] >= _SOUND_ALIKE]
    return alikes
