"""One hypothesis, analysed once. Callers say the same few things, so analyses are cached."""

import math
from functools import cache, lru_cache
from typing import Any

from msgspec import Struct

from sayagain.align.strings import joined
from sayagain.limits import ALIGNED_PHONES
from sayagain.text.lexicon import Role, lexicon, opening
from sayagain.text.pronounce import pronounce
from sayagain.text.tokens import base_language
from sayagain.text.words import words

# Long texts seldom come twice, and would make the cache's size unpredictable.
_LONGEST_CACHED = 300
# A word this likely in running text, such as "time", carries the least content; one this
# unlikely, or unknown, the most.
_COMMON, _RARE = math.log(2e-3), math.log(1e-5)
_LEAST_WEIGHT = 0.15
_FULL_LENGTH = 6


class Word(Struct, frozen=True, gc=False):
    """A normalised word. `weight`, from 0 to 1, is how much content it carries."""

    text: str
    role: Role
    phones: bytes
    weight: float


class Phrase(Struct, frozen=True, gc=False):
    """A hypothesis as words and as sound, whole and with its content words alone."""

    text: str
    words: tuple[Word, ...]
    texts: tuple[str, ...]
    plain: str
    phones: bytes
    content: tuple[Word, ...]
    # The content without spaces, so that "e 63" is "E63" and "post code" is "postcode".
    spelling: str
    roles: frozenset[Role]
    opening: Role | None

    @property
    def content_sound(self) -> bytes:
        """The content's phones, as a list of one string."""
        return joined([b"".join([word.phones for word in self.content])])


def phrase(text: str, language: str) -> Phrase:
    return (_cached if len(text) <= _LONGEST_CACHED else _analyse)(text, language)


def _analyse(text: str, language: str) -> Phrase:
    texts = words(text, language)
    found = [_word(word, language) for word in texts]
    content = tuple([word for word in found if word.weight])
    return Phrase(
        text,
        tuple(found),
        texts,
        " ".join(texts),
        b"".join([word.phones for word in found])[:ALIGNED_PHONES],
        content,
        "".join([word.text for word in content]),
        frozenset([word.role for word in found]),
        opening([word.role for word in found[:3]]),
    )


_cached = lru_cache(maxsize=20_000)(_analyse)


@lru_cache(maxsize=50_000)
def _word(text: str, language: str) -> Word:
    role = lexicon(language).role(text)
    phones = pronounce(text[:ALIGNED_PHONES], language)
    return Word(
        text, role, phones, _weight(text, phones, language) if role is Role.CONTENT else 0.0
    )


def _weight(text: str, phones: bytes, language: str) -> float:
    if base_language(language) == "en" and len(phones) > 2 and text.isascii() and text.isalpha():
        model, log_math = _english()
        share = (_COMMON - log_math.log_to_ln(model.prob([text]))) / (_COMMON - _RARE)
    else:
        # Short words are the common ones in every language.
        share = len(phones) / _FULL_LENGTH
    return float(min(1.0, max(_LEAST_WEIGHT, share)))


@cache
def _english() -> tuple[Any, Any]:
    """pocketsphinx's general English language model."""
    from pocketsphinx import Config, LogMath, NGramModel, get_model_path

    log_math = LogMath()
    return NGramModel(Config(), log_math, get_model_path("en-us/en-us.lm.bin")), log_math
