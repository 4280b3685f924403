"""Numbers in words as digits, and back, for every language that Unicode CLDR can count in."""

import re
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import chain, product

from unicode_rbnf import FormatPurpose, RbnfEngine
from unicode_rbnf.engine import RbnfError

from sayagain.text.tokens import base_language, tokens

_CARDINALS = [*range(100), *range(100, 1001, 100)]
_DAYS = range(1, 32)
# The name of this number shows what joins hundreds to tens: "cento e vinte".
_WITH_AND = 120
_YEARS = range(1900, 2050)
_TIMES = {"double": 2, "triple": 3}
_ZEROS = ("oh", "o")


class Numerals:
    """One language's number words."""

    def __init__(self, language: str) -> None:
        self._values: dict[tuple[str, ...], int] = {}
        self._names: dict[int, str] = {}
        self.millions: set[str] = set()
        self._language = language
        if language in RbnfEngine.get_supported_languages():
            self._learn(RbnfEngine.for_language(language))
        for scale in (100, 1000):
            # "One hundred" also teaches the bare "hundred" of "two hundred".
            if name := tokens(self._names.get(scale, "")):
                self._values.setdefault((name[-1],), scale)
        self._and = {"and", *tokens(self._names.get(_WITH_AND, ""))[1:-1]} - {*chain(*self._values)}
        self.first_words = frozenset(phrase[0] for phrase in self._values)
        self._longest = max(map(len, self._values), default=0)
        single = sorted((phrase[0] for phrase in self._values if len(phrase) == 1), key=len)
        self._compound = re.compile("|".join(reversed(single)) or "(?!)")

    def _learn(self, engine: RbnfEngine) -> None:
        with suppress(ValueError, RbnfError):
            self.millions = {tokens(engine.format_number(n * 10**6).text)[-1] for n in (1, 2, 5)}
            self._names[_WITH_AND] = engine.format_number(_WITH_AND).text
            if len(name := tokens(self._names[_WITH_AND])) == 3 and len(name[1]) == 1:
                self._values[(name[0],)] = 100
            # Polish has other words for a thousand after two and after five.
            for name in (tokens(engine.format_number(n).text) for n in (2000, 5000)):
                self._values.update({(word,): 1000 for word in name[1:2]})
            # German and Italian write a thousand in one word with its count: "zweitausend".
            two, name = (tokens(engine.format_number(n).text) for n in (2, 2000))
            if len(name) == len(two) == 1 and name[0].startswith(two[0]) and name != two:
                self._values[(name[0].removeprefix(two[0]),)] = 1000
        for purpose, numbers in (
            (FormatPurpose.ORDINAL, _DAYS),
            (FormatPurpose.CARDINAL, _CARDINALS),
        ):
            # Some languages have no ordinals in CLDR, and Tamil's stop at twenty.
            with suppress(ValueError, RbnfError):
                for number in numbers:
                    spelt = engine.format_number(number, purpose)
                    self._names[number] = spelt.text
                    for form in spelt.text_by_ruleset.values():
                        if phrase := tuple(tokens(form.replace("\xad", ""))):
                            self._values[phrase] = number

    def spelt(self, digits: str) -> str:
        """How a number is said: by its name below 100, otherwise digit by digit."""
        parts = [digits] if len(digits) == 2 and digits[0] != "0" else digits
        return " ".join([self._names.get(int(part), "") for part in parts])

    def names(self, digits: str) -> list[str]:
        """The same as normalised words."""
        return tokens(self.spelt(digits))

    def as_digits(self, words: list[str]) -> list[str]:
        """Replace each run of numbers with one string of digits.

        "four five three two", "forty five thirty two" and "45 32" all give "4532".
        """
        result: list[str] = []
        position = 0
        while position < len(words):
            word = words[position]
            follows_number = bool(result) and result[-1].isdecimal()
            if word.isdecimal():
                digits, position = word, position + 1
            elif word in self.first_words and (number := self.number_at(words, position)):
                digits, position = str(number[0]), number[1]
            elif word in _ZEROS and follows_number and self._is_number(words, position + 1):
                digits, position = "0", position + 1
            else:
                result.append(word)
                position += 1
                continue
            if result and result[-1] in _TIMES and len(digits) == 1:
                digits *= _TIMES[result.pop()]
            if result and result[-1].isdecimal():
                digits = result.pop() + digits
            result.append(digits)
        return result

    def parts(self, word: str) -> list[str]:
        """The number words in a compound such as "dreihundertachtzehn"; none if it is no number."""
        found = self._compound.findall(word) if self._compound.match(word) else []
        return found if "".join(found) == word else []

    @cached_property
    def years(self) -> dict[str, str]:
        """The digits of the years that are one word, such as "duemilacinque"."""
        years = {}
        with suppress(ValueError, RbnfError):
            engine = RbnfEngine.for_language(self._language)
            for year, purpose in product(_YEARS, (FormatPurpose.CARDINAL, FormatPurpose.YEAR)):
                years["".join(tokens(engine.format_number(year, purpose).text))] = str(year)
        return years

    def _is_number(self, words: list[str], position: int) -> bool:
        following = words[position] if position < len(words) else "0"
        return following.isdecimal() or following in self.first_words or following in _ZEROS

    def _phrase(self, words: list[str], start: int) -> tuple[int, int] | None:
        for end in range(min(len(words), start + self._longest), start, -1):
            value = self._values.get(tuple(words[start:end]))
            if value is not None:
                return value, end
        return None

    def number_at(self, words: list[str], start: int) -> tuple[int, int] | None:
        """The number that begins at `start`, such as "two hundred and five", and where it ends."""
        first = self._phrase(words, start)
        if first is None:
            return None
        total, end = first
        while end < len(words):
            room = 1000 if total % 1000 == 0 else 100 if total % 100 == 0 else 0
            following = self._phrase(words, end + (room > 0 and words[end] in self._and))
            if following is None or total == 0:
                break
            value = following[0]
            if value in (100, 1000) and 0 < total % 1000 < value:
                total += total % 1000 * (value - 1)
            elif 0 < value < room:
                total += value
            else:
                break
            end = following[1]
        return total, end


@lru_cache(maxsize=64)
def numerals(language: str) -> Numerals:
    return Numerals(base_language(language))
