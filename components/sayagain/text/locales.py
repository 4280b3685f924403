"""What Unicode CLDR says of a language tag: its months, its dates and its decimal sign."""

import datetime
from functools import lru_cache
from typing import Any

from anyascii import anyascii
from rapidfuzz import process
from rapidfuzz.distance import Indel

from sayagain.text.lexicon import Role, lexicon
from sayagain.text.tokens import base_language, tokens


@lru_cache(maxsize=64)
def _locale(tag: str) -> Any:
    from babel import Locale, UnknownLocaleError

    for name in tag.replace("-", "_"), base_language(tag):
        try:
            return Locale.parse(name)
        except (UnknownLocaleError, ValueError):
            continue
    return Locale("en", "001")


def region_of(tag: str) -> str | None:
    """The tag's country, or else the one where most speak its language."""
    from babel.core import get_global

    likely = get_global("likely_subtags").get(base_language(tag), "")
    return _locale(tag).territory or likely.rpartition("_")[2] or None


def decimal_sign(tag: str) -> str:
    from babel.numbers import get_decimal_symbol

    return str(get_decimal_symbol(_locale(tag)))


@lru_cache(maxsize=64)
def day_comes_first(tag: str) -> bool:
    pattern = _locale(tag).date_formats["short"].pattern
    return bool(pattern.find("d") < pattern.find("M"))


def month_of(word: str, tag: str) -> int | None:
    plain = anyascii(word)
    return _months(tag).get(plain) or _month_stems(tag).get(plain[:-1])


def month_like(word: str, tag: str) -> int | None:
    """The month whose name a word has one letter more or fewer than, as "mais" has "mai"."""
    months = _months(tag)
    near = process.extractOne(anyascii(word), list(months), scorer=Indel.distance, score_cutoff=1)
    return months[near[0]] if near and len(word) > 2 else None


@lru_cache(maxsize=64)
def _month_stems(tag: str) -> dict[str, int]:
    """Where months decline, CLDR has two cases. Polish "w marcu" is in a third."""
    within, alone = (_locale(tag).months[use]["wide"] for use in ("format", "stand-alone"))
    if not all(within[n].casefold() != alone[n].casefold() and within[n].isalpha() for n in within):
        return {}
    return {stem: n for n in within for stem in (anyascii(within[n][:-1]), anyascii(alone[n]))}


@lru_cache(maxsize=64)
def _months(tag: str) -> dict[str, int]:
    months = {}
    for names in _locale(tag).months.values():
        for width in "abbreviated", "wide":
            for number, name in names[width].items():
                words = tokens(name)
                # A short form may be another word too, as the French "sept" is.
                is_free = width == "wide" or lexicon(tag).role(words[0]) is Role.CONTENT
                if len(words) == 1 and is_free:
                    months[anyascii(words[0])] = number
    return months


def written_date(date: datetime.date, tag: str, with_year: bool) -> str:
    from babel.dates import format_date, format_skeleton

    if with_year:
        return _plain(format_date(date, "long", _locale(tag)))
    noon = datetime.datetime.combine(date, datetime.time(12))
    return _plain(format_skeleton("MMMMd", noon, locale=_locale(tag)))


def written_time(time: datetime.time, tag: str) -> str:
    from babel.dates import format_time

    return _plain(format_time(time, "short", locale=_locale(tag)))


def _plain(text: str) -> str:
    """CLDR uses narrow spaces, which a bot's patterns would not match."""
    return " ".join(text.split())
