"""Whether two values are the same to a caller, and whether a bot's words hold one.

sayagain's kinds are left out on purpose: a fault in them must not also blind the judge.
"""

import re
from difflib import SequenceMatcher
from typing import Any

from sayagain.text.numbers import numerals
from sayagain.text.tokens import tokens

_DECIMAL = re.compile(r"(?<=\d)[.,](\d\d?)(?!\d)")
_CODE_WORD = re.compile(r"\b([^\W\d_]) (?:\w+ ){1,2}?(?i:\1)[^\W\d_][\w-]+")
_SPELLED_TOO = re.compile(r"\w+, ((?:[^\W\d_] )+[^\W\d_])\b")
_SAME_FRAME = 0.5
_SIGNS = {"dot": ".", "at": "@"}
_ADDRESS = re.compile(r"[^@]+@[^@]+\.\w+")


def plain_text(value: Any) -> str:
    if isinstance(value, list):
        return " ".join(map(plain_text, value))
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def symbols_of(value: Any, language: str) -> str:
    """Letters and digits, however they are spaced or spelt: "four 8, B" gives "48b"."""
    return "".join(numerals(language).as_digits(tokens(plain_text(value))))


def same_value(first: Any, second: Any, language: str) -> bool:
    if first is None or second is None or isinstance(first, bool) or isinstance(second, bool):
        return first is second
    texts = plain_text(first), plain_text(second)
    if any(addresses := [_address(text) for text in texts]):
        return addresses[0] == addresses[1]
    symbols = {symbols_of(text, language) for text in texts}
    decimals = {tuple(_DECIMAL.findall(text)) for text in texts}
    return first == second or (len(symbols) == len(decimals) == 1 and symbols != {""})


def without_spelling_aids(spoken: str) -> str:
    """Gives "B 4" for "B for bravo 4", and "M A Y" for "May, M A Y"."""
    return _CODE_WORD.sub(r"\1", _SPELLED_TOO.sub(r"\1", spoken))


def is_said(value: Any, text: str, language: str) -> bool:
    """Whether some run of the text's words is the value."""
    if value is None or isinstance(value, bool):
        return False
    written = "".join(tokens(plain_text(value)))
    forms = {written, symbols_of(value, language)} - {""}
    found = tokens(text)
    return any(_has_run(words, forms) for words in (found, numerals(language).as_digits(found)))


def fills_differently(text: str, usual: str) -> bool:
    """Whether the text is the usual one with other values in it, in whatever format."""
    words, usual_words = tokens(text), tokens(usual)
    return words != usual_words and SequenceMatcher(None, words, usual_words).ratio() >= _SAME_FRAME


def _address(text: str) -> str | None:
    """The e-mail address that the text is, said or written. Its signs count, as no others do."""
    written = "".join(_SIGNS.get(word, word) for word in text.casefold().split())
    return written if _ADDRESS.fullmatch(written) else None


def _has_run(words: list[str], forms: set[str]) -> bool:
    for start in range(len(words)):
        run = ""
        for word in words[start:]:
            run += word
            if run in forms:
                return True
            if not any(form.startswith(run) for form in forms):
                break
    return False
