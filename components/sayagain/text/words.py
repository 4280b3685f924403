"""Text as words that compare equal however a recogniser chose to write them."""

from itertools import groupby

from sayagain.text.caches import word_cache
from sayagain.text.lexicon import Role, lexicon
from sayagain.text.numbers import numerals
from sayagain.text.tokens import tokens

_FIRST_IDEOGRAPH = "\u3040"


@word_cache(4096)
def words(text: str, language: str = "en") -> tuple[str, ...]:
    """Normalised words: "Seven P.M.", "7 p m" and "07:00pm" all give ("7", "pm")."""
    found = numerals(language).as_digits(tokens(text))
    result: list[str] = []
    for spelled, group in groupby(found, is_letter):
        run = list(group)
        # A stutter such as "i i" is not spelling.
        if spelled and len(run) > 1 and not _all_function_words(run, language):
            result.append("".join(run))
        else:
            result += run
    return tuple(result)


def mentions(text: str, value: str, language: str = "en") -> bool:
    """Whether the value occurs in the text as whole words, in any spelling."""
    wanted = " ".join(words(value, language))
    return bool(wanted) and f" {wanted} " in f" {' '.join(words(text, language))} "


def is_letter(word: str) -> bool:
    return len(word) == 1 and word < _FIRST_IDEOGRAPH and word.isalpha()


def _all_function_words(run: list[str], language: str) -> bool:
    role = lexicon(language).role
    return all(role(letter) is Role.FUNCTION for letter in run)
