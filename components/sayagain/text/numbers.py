"""Numbers in words as digits, and back, for every language that Unicode CLDR can count in."""

from contextlib import suppress
from functools import lru_cache

from unicode_rbnf import FormatPurpose, RbnfEngine
from unicode_rbnf.engine import RbnfError

from sayagain.text.tokens import base_language, tokens

_CARDINALS = [*range(100), *range(100, 1001, 100)]
_DAYS = range(1, 32)
_TIMES = {"double": 2, "triple": 3}
_ZEROS = ("oh", "o")


class Numerals:
    """One language's number words."""

    def __init__(self, language: str) -> None:
        self._values: dict[tuple[str, ...], int] = {}
        self._names: dict[int, str] = {}
        if language in RbnfEngine.get_supported_languages():
            self._learn(RbnfEngine.for_language(language))
        for scale in (100, 1000):
            # "One hundred" also teaches the bare "hundred" of "two hundred".
            if name := tokens(self._names.get(scale, "")):
                self._values.setdefault((name[-1],), scale)
        self.first_words = frozenset(phrase[0] for phrase in self._values)
        self._longest = max(map(len, self._values), default=0)

    def _learn(self, engine: RbnfEngine) -> None:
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
            elif word in self.first_words and (number := self._number(words, position)):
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

    def _is_number(self, words: list[str], position: int) -> bool:
        following = words[position] if position < len(words) else "0"
        return following.isdecimal() or following in self.first_words or following in _ZEROS

    def _phrase(self, words: list[str], start: int) -> tuple[int, int] | None:
        for end in range(min(len(words), start + self._longest), start, -1):
            value = self._values.get(tuple(words[start:end]))
            if value is not None:
                return value, end
        return None

    def _number(self, words: list[str], start: int) -> tuple[int, int] | None:
        """The number that begins at `start`, such as "two hundred and five", and where it ends."""
        first = self._phrase(words, start)
        if first is None:
            return None
        total, end = first
        while end < len(words):
            room = 1000 if total % 1000 == 0 else 100 if total % 100 == 0 else 0
            following = self._phrase(words, end + (room > 0 and words[end] == "and"))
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
