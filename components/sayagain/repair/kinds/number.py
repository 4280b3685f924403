"""A count or a sum of money. Its parts are the whole number and the thousandths."""

import re
from collections.abc import Collection, Iterator
from decimal import Decimal

from sayagain.repair.edit import Edit
from sayagain.repair.kinds.parts import InParts, Parts, Readings
from sayagain.repair.symbols import DIGITS, likeliest, read_symbols
from sayagain.text.language import cues
from sayagain.text.lexicon import Role, lexicon
from sayagain.text.locales import decimal_sign
from sayagain.text.numbers import numerals
from sayagain.text.terms import Term, terms

_CURRENCY_SIGN = re.compile("[$£€¥]")
_SKIPPED_WORD = 0.4
_MOST_DIGITS = 15


class Number(InParts):
    name = "number"
    parts = {"whole": 100, "cents": 10}  # noqa: RUF012

    def parse(self, text: str) -> Readings:
        found = terms(text, self.language)
        if not any(term.is_number for term in found):
            # "For" is a number only where nothing else is.
            digits = likeliest(read_symbols(text, self.language, DIGITS))
            return {(int(digits), 0): 0.3} if digits and len(found) == len(digits) <= 2 else {}
        quantities = list(self._quantities(found))
        talk = sum(self._is_talk(term) for term in found)
        weight = _SKIPPED_WORD ** (talk + len(quantities) - 1)
        return dict.fromkeys(reversed(quantities), weight)

    def canonical(self, parts: Parts) -> str | None:
        whole, thousandths = parts
        return f"{whole or 0}.{thousandths or 0:03}".rstrip("0").rstrip(".")

    def from_canonical(self, canonical: str) -> Parts:
        whole, _, fraction = canonical.partition(".")
        return int(whole), int(fraction.ljust(3, "0"))

    def _changed(self, whole: Parts, edit: Edit) -> Readings:
        cents = [new for new in self.readings(edit.new) if new[0] is None or edit.part == "cents"]
        if cents:
            return {
                (whole[0], part if number is None else 10 * number): 1.0 for number, part in cents
            }
        return super()._changed(whole, edit)

    def pointed_at(self, whole: Parts, edit: Edit, named: int | None) -> int | None:
        return 0

    def is_mentioned(self, value: str, text: str) -> bool:
        """A count is not mentioned by a price, nor by a time."""
        found, wanted = terms(text, self.language), self.read(value)
        for start, end in self._stretches(found):
            around = text[max(0, found[start].start - 1) : found[min(end, len(found) - 1)].end]
            if (
                self._fits_mention(around)
                and self.canonical(self._quantity(found[start:end])) == wanted
            ):
                return True
        return wanted is None and super().is_mentioned(value, text)

    def _fits_mention(self, around: str) -> bool:
        words = [term.text for term in terms(around, self.language)]
        is_time = ":" in around or cues(self.language, "clock").within(words) & {"am", "pm", "hour"}
        return not (is_time or self.currency(around))

    def formatted(self, canonical: str, like: Collection[str] = ()) -> str:
        return canonical.replace(".", decimal_sign(self.language))

    def currency(self, text: str) -> str | None:
        if sign := _CURRENCY_SIGN.search(text):
            return sign[0]
        words = [term.text for term in terms(text, self.language)]
        return min(cues(self.language, "money").within(words) - {"minor"}, default=None)

    def _quantities(self, found: list[Term]) -> Iterator[Parts]:
        for start, end in self._stretches(found):
            if sum(len(term.text) for term in found[start:end] if term.is_number) <= _MOST_DIGITS:
                yield self._quantity(found[start:end])

    def _stretches(self, found: list[Term]) -> Iterator[tuple[int, int]]:
        """Each run of numbers, with the words that bind them: "twelve dollars and five cents"."""
        start = None
        for n, term in enumerate([*found, None]):
            bound = term is not None and not (
                (start is not None and term.gap.strip() in ("?", "!", ";"))
                or (start is not None and ". " in term.gap)
            )
            if start is not None and not (
                bound and term and (term.is_number or self._role(found, n))
            ):
                yield start, n
                start = None
            if start is None and term and term.is_number:
                start = n

    def _role(self, found: list[Term], n: int) -> str | None:
        word = [found[n].text]
        money = cues(self.language, "money").at(word, 0)[0]
        if money:
            return "minor" if "minor" in money else "major"
        if word[0] in numerals(self.language).millions:
            return "million"
        if "decimal_point" in cues(self.language, "spelling").at(word, 0)[0]:
            return "point"
        if "0" in cues(self.language, "symbols").at(word, 0)[0]:
            return "zero"
        after_money = cues(self.language, "money").at([found[n - 1].text], 0)[0]
        return (
            "and" if after_money and "both" in cues(self.language, "edits").at(word, 0)[0] else None
        )

    def _quantity(self, found: list[Term]) -> Parts:
        total, digits, in_cents = Decimal(0), "", False
        for n, term in enumerate(found):
            role = None if term.is_number else self._role(found, n)
            if role == "minor" and not in_cents:
                return None, int(Decimal(digits or 0) * 10)
            if role in ("million", "major") or (
                digits and term.text in ("100", "1000") and term.written.isalpha()
            ):
                scale = {"million": 10**6, "major": 1}.get(role or "") or int(term.text)
                total, digits = total + Decimal(digits or 0) * scale, ""
                in_cents = role == "major"
            elif role == "point" and "." not in digits:
                digits += "."
            elif role == "zero" or term.is_number:
                point = (
                    n
                    and term.gap in (".", ",")
                    and "." not in digits
                    and (len(term.text) != 3 or term.gap == decimal_sign(self.language))
                )
                digits += "." * bool(point) + ("0" if role else term.text)
        total += Decimal(digits or 0) / (100 if in_cents else 1)
        return int(total), int(total % 1 * 1000)

    def _is_talk(self, term: Term) -> bool:
        if term.is_number or self._role([term], 0):
            return False
        return lexicon(self.language).role(term.text) is not Role.FUNCTION


class Amount(Number):
    name = "amount"

    def same(self, first: str, second: str) -> bool:
        currencies = {self.currency(first), self.currency(second)} - {None}
        return len(currencies) < 2 and super().same(first, second)

    def _fits_mention(self, around: str) -> bool:
        return True

    def formatted(self, canonical: str, like: Collection[str] = ()) -> str:
        """With the currency as it was last given: "$1.50" or "1,50 Euro"."""
        figure = super().formatted(
            f"{Decimal(canonical):.2f}" if "." in canonical[-3:] else canonical
        )
        for text in like:
            if sign := _CURRENCY_SIGN.search(text):
                return (
                    f"{sign[0]}{figure}"
                    if text[sign.end() :][:1].isdecimal()
                    else f"{figure} {sign[0]}"
                )
            if words := [
                term.written for term in terms(text, self.language) if self.currency(term.text)
            ]:
                return f"{figure} {words[0]}"
        return figure
