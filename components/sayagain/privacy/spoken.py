"""A text as it is spoken: its sentences, and its words with every number in digits."""

import re
from collections.abc import Iterable

from sayagain.text.lexicon import Role, lexicon
from sayagain.text.numbers import numerals
from sayagain.text.tokens import tokens

# Shorter numbers are as likely to be a count or a day.
LEAST_DIGITS = 3
_SENTENCE = re.compile(r".+?(?:[.!?]+(?=\s|$)|[。？！\n]|$)", re.DOTALL)
_QUESTION_MARKS = ("?", "？")
_SSML = re.compile(r"<[^<>]*>")
_SHORTEST_COMPOUND = 7


def spoken_words(text: str, language: str) -> list[str]:
    """A text's words, with each run of numbers as one word of digits, however it was grouped."""
    known = numerals(language)
    words: list[str] = []
    for word in tokens(_SSML.sub(" ", text).replace(":", " ")):
        if word.isdecimal():
            words.append(word if word.isascii() else "".join([str(int(each)) for each in word]))
        elif len(word) < _SHORTEST_COMPOUND or word in known.first_words:
            words.append(word)
        else:
            words += known.parts(word) or [word]
    return known.as_digits(words)


def sentences(text: str) -> list[str]:
    return [part for each in _SENTENCE.findall(_SSML.sub(" ", text)) if (part := each.strip())]


def is_question(text: str) -> bool:
    return any(mark in text for mark in _QUESTION_MARKS)


def asking_part(text: str) -> str:
    """From the last question on, or else the last sentence."""
    parts = sentences(text)
    questions = [n for n, each in enumerate(parts) if is_question(each)]
    return " ".join(parts[questions[-1] if questions else -1 :])


def content_of(words: Iterable[str], language: str) -> set[str]:
    role = lexicon(language).role
    return {word for word in words if role(word) is Role.CONTENT}


def has_number(words: Iterable[str], digits: int = LEAST_DIGITS) -> bool:
    return sum([len(word) for word in words if word.isdecimal()]) >= digits
