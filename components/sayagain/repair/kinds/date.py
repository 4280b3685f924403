"""A day of the calendar. The order of day and month follows the language tag."""

import datetime
import re
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import TypeVar

from sayagain.repair.edit import Edit
from sayagain.repair.kinds.parts import InParts, Parts, Readings
from sayagain.text.caches import word_cache
from sayagain.text.language import cues
from sayagain.text.lexicon import Role, lexicon
from sayagain.text.locales import day_comes_first, month_like, month_of, written_date
from sayagain.text.terms import terms

_ISO = re.compile(r"\s*(?:(\d{4})|-)-(\d\d)-(\d\d)(?:[T ]\d.*)?\s*")
_YEAR, _MONTH, _DAY = range(3)
_LEAP_YEAR = 2000
# A year of two digits below this is more likely of this century.
_PIVOT = 35
# What a reading loses for each liberty that it takes with the text.
_OTHER_ORDER, _CUT, _JOINED, _SKIPPED, _TALK, _SHORT_YEAR = 0.1, 0.4, 0.5, 0.03, 0.6, 0.6
_PAIRED, _MISSPELT = 0.9, 0.85
_MOST_ITEMS = 7
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th", "er", "e", "o")

# A number's digits, or a month's number.
Item = str | int
_Taken = TypeVar("_Taken")
# What is taken from some items, those that are left, the weight, and whether one was cut.
_Way = tuple[_Taken, tuple[Item, ...], float, bool]


class _Whole(str):
    """The digits of a number that was written as a word or an ordinal, so is not two numbers."""

    def __hash__(self) -> int:
        return ~super().__hash__()  # Apart from the same digits, in a cache.


class Date(InParts):
    name = "date"
    parts = {"year": 100, "month": 12, "day": 31}  # noqa: RUF012
    named_parts = (*InParts.named_parts, *parts)

    def parse(self, text: str) -> Readings:
        if iso := _in_iso(text):
            return iso
        found: Readings = {}
        usual = (_DAY, _MONTH, _YEAR) if day_comes_first(self.language) else (_MONTH, _DAY, _YEAR)
        other = (usual[1], usual[0], _YEAR)
        for items, weight in self._items(text):
            named = any(isinstance(item, int) for item in items)
            orders = [(usual, 1.0), (other, 0.9 if named else _OTHER_ORDER)]
            if isinstance(items[0], str) and len(items[0]) == 4:
                orders.append(((_YEAR, _MONTH, _DAY), 0.3))
                orders += [((_YEAR, _DAY, _MONTH), 0.3)] * named
            for order, fit in orders:
                for parts, share in _assignments(items, order, False).items():
                    if any(parts):
                        found[parts] = max(found.get(parts, 0.0), weight * fit * share)
        return found

    def readings(self, text: str) -> Readings:
        """Candidates are compared in their canonical form, which needs no closer reading."""
        return _in_iso(text) or super().readings(text)

    def canonical(self, parts: Parts) -> str | None:
        year, month, day = parts
        try:
            valid = datetime.date(year or _LEAP_YEAR, month or 0, day or 0)
        except (ValueError, OverflowError):
            return None
        return valid.isoformat() if year else f"--{valid:%m-%d}"

    def changed(self, whole: Parts, edit: Edit) -> Readings:
        if edit.operation == "swap":
            return {(whole[_YEAR], whole[_DAY], whole[_MONTH]): 1.0}
        results, found = super().changed(whole, edit), terms(edit.new, self.language)
        is_one_number = sum(term.is_number for term in found) == 1
        is_bare = is_one_number and not any(month_of(t.text, self.language) for t in found)
        if is_bare and not (edit.part or edit.old):
            # A month is mended by its name, so "the fifth" is the day.
            for parts in (each for each in results if each[_MONTH] != whole[_MONTH]):
                results[parts] *= _OTHER_ORDER
        if whole[_YEAR] is None and edit.part != "year" and is_one_number:
            # "The thirteenth" mends a day that was given with no year, and does not add 2013.
            is_short = all(len(term.text) < 3 for term in found if term.is_number)
            return {parts: fit for parts, fit in results.items() if not (is_short and parts[_YEAR])}
        if (year := whole[_YEAR]) and len(found) == 1 and found[0].text.isdecimal():
            # "Fifteen" for 1950 is of the same century.
            same_century = year - year % 100 + int(found[0].text)
            if same_century in self._alikes(year) and edit.part in (None, "year"):
                fit = (2 if edit.old or edit.part else 0.5) * max(results.values(), default=1.0)
                results[same_century, whole[_MONTH], whole[_DAY]] = fit
        return results

    def same(self, first: str, second: str) -> bool:
        """A day with no year is that day of any year."""
        a, b = self.key(first), self.key(second)
        return a == b or ("--" in (a[:2], b[:2]) and a[-6:] == b[-6:])

    def rules_out(self, refused: str, value: str) -> bool:
        """The year may be just what the refused date lacked."""
        if not self.same(refused, value):
            return False
        return self.key(value).startswith("--") or not self.key(refused).startswith("--")

    def is_mentioned(self, value: str, text: str) -> bool:
        if not self.read(value):
            return super().is_mentioned(value, text)
        found = terms(text, self.language)
        firsts = [n for n, t in enumerate(found) if t.is_number or month_of(t.text, self.language)]
        stretches = (found[n : n + length] for n in firsts for length in range(2, 7))
        return any(self.same(value, text[each[0].start : each[-1].end]) for each in stretches)

    def formatted(self, canonical: str, like: Collection[str] = ()) -> str:
        year, month, day = self.from_canonical(canonical)
        when = datetime.date(year or _LEAP_YEAR, month or 1, day or 1)
        typed = [text for text in like if not re.search(r"[^\W\d]", text) and self.read(text)]
        # A bot whose callers' dates reach it as figures may not be able to read a month's name.
        if year and like and len(typed) == len(like) and (sign := re.search("[-./]", typed[0])):
            if _ISO.fullmatch(typed[0]):
                return canonical
            order = "%d %m %Y" if day_comes_first(self.language) else "%m %d %Y"
            return when.strftime(order).replace(" ", sign[0])
        return written_date(when, self.language, with_year=bool(year))

    def spoken(self, written: str, rivals: Collection[str] = ()) -> str:
        canonical = self.read(written)
        return (
            self.formatted(canonical)
            if canonical and not re.search(r"[^\W\d]{3}", written)
            else written
        )

    def _items(self, text: str) -> Iterator[tuple[tuple[Item, ...], float]]:
        """The text's numbers and months: as they stand, and with "1980 and 4" as one."""
        items: list[Item] = []
        doubtful: list[int] = []
        weight = 1.0
        found = terms(text, self.language)
        has_month = any(month_of(term.text, self.language) for term in found)
        for before, term, after in zip([None, *found], found, [*found[1:], None], strict=False):
            is_amid = (
                before and after and before.is_number and len(after.text) == 4 and after.is_number
            )
            digits = [
                name
                for name in cues(self.language, "symbols").at([term.text], 0)[0]
                if name.isdecimal()
            ]
            if term.is_number or digits:
                doubtful += [] if term.is_number else [len(items)]
                is_figures = term.written.isdecimal() and not text[term.end :][:1].isalpha()
                number = term.text if is_figures or term.text[2:] else _Whole(term.text)
                items.append(number if term.is_number else digits[0])
            elif month := month_of(term.text, self.language):
                items.append(month)
            elif is_amid and not has_month and (month := month_like(term.text, self.language)):
                items.append(month)
                weight *= _MISSPELT
            elif term.gap or term.text not in _ORDINAL_ENDINGS:
                weight *= 1 if lexicon(self.language).role(term.text) is Role.FUNCTION else _TALK
        sure = tuple(item for n, item in enumerate(items) if n not in doubtful)
        for each, fit in {
            tuple(items): 0.5 ** len(doubtful),
            sure: 0.7 if doubtful else 1.0,
        }.items():
            if 0 < len(each) <= _MOST_ITEMS:
                yield each, weight * fit
                yield from ((merged, weight * fit * 0.8) for merged in _with_units_added(each))


def _in_iso(text: str) -> Readings:
    iso = _ISO.fullmatch(text)
    return {(int(iso[1]) if iso[1] else None, int(iso[2]), int(iso[3])): 1.0} if iso else {}


def _with_units_added(items: tuple[Item, ...]) -> Iterator[tuple[Item, ...]]:
    for n, (first, second) in enumerate(pairwise(items)):
        if not (isinstance(first, str) and isinstance(second, str)):
            continue
        # French counts on from sixty and eighty: "1960 19" is 1979.
        counts_on = first.endswith(("60", "80")) and len(second) == 2 and second[0] == "1"
        if len(first) > len(second) and (counts_on or first.endswith("0" * len(second))):
            total = str(int(first[:9]) + int(second[:9])).zfill(len(first))
        elif first in ("19", "20") and second == "100":
            total = f"{first}00"
        else:
            continue
        merged = (*items[:n], total, *items[n + 2 :])
        yield merged
        yield from _with_units_added(merged) if len(total) == 4 else ()


@word_cache(4096)
def _assignments(items: tuple[Item, ...], order: tuple[int, ...], cut: bool) -> Readings:
    """Each way to give the items to parts, in this order. After a `cut`, the rest must be used."""
    if not items or not order:
        return {} if cut else {(None, None, None): _SKIPPED ** len(items)}
    part, found = order[0], dict(_assignments(items, order[1:], cut))
    if not cut and len(items) > 1:
        for parts, weight in _assignments(items[1:], order, False).items():
            if weight > 0.1:
                found[parts] = max(found.get(parts, 0.0), _SKIPPED * weight)
    for value, rest, fit, is_cut in _takes(part, items):
        for others, weight in _assignments(rest, order[1:], is_cut).items():
            parts = (*others[:part], value, *others[part + 1 :])
            found[parts] = max(found.get(parts, 0.0), fit * weight)
    return found


@word_cache(4096)
def _groupings(first: str, rest: tuple[Item, ...]) -> list[_Way[str]]:
    """The digits of the first number: as they stand, cut short, or joined to the next."""
    ways = [(first, rest, 1.0, False)]
    whole_year = len(first) == 4 and first[:2] in ("19", "20") and first < "2035"
    for n in () if isinstance(first, _Whole) else (1, 2, 4):
        if n < len(first):
            ways.append((first[:n], (first[n:], *rest), _CUT * (0.1 if whole_year else 1), True))
    joined = first
    for n, item in enumerate(rest[:3], 1):
        if not isinstance(item, str):
            break
        # A year is mostly said as two numbers.
        is_usual = n == 1 and first in ("19", "20") and len(item) == 2
        joined += item
        ways.append((joined, rest[n:], _PAIRED if is_usual else _JOINED, False))
    return ways


def _takes(part: int, items: tuple[Item, ...]) -> Iterator[_Way[int]]:
    """The values that a part may take from the first items."""
    first, rest = items[0], items[1:]
    if isinstance(first, int):
        yield from [(first, rest, 1.0, False)] * (part == _MONTH)
        return
    for digits, left, weight, cut in _groupings(first, rest):
        number = int(digits[:5])
        if part != _YEAR:
            if len(digits) <= 2 and 0 < number <= (12 if part == _MONTH else 31):
                yield number, left, weight, cut
        elif len(digits) == 4 and 1900 <= number < 2100:
            yield number, left, weight, cut
        elif len(digits) == 2:
            yield (
                number + (2000 if number < _PIVOT else 1900),
                left,
                weight * _SHORT_YEAR * (0.3 if number < 32 else 1),
                cut,
            )
