"""The symbols, each with a weight, that a number within a code may stand for."""

import re

from sayagain.repair.symbol_sounds import symbols_sounded
from sayagain.text.numbers import numerals
from sayagain.text.terms import Term, sounding_like, terms


def number_readings(found: list[Term], position: int, language: str) -> list[tuple[str, float]]:
    """A recogniser may write one number as two: "400 5" for 405, and "13 mille 8" for 13008."""
    term = found[position]
    digits = term.text
    readings = [(digits, 1.0)]
    readings += [(digits[:-2] + n, 0.05) for n in sounding_like(digits[-2:], language) if n[1:]]
    if len(digits) == 2 and (sounded := symbols_sounded(digits, language))[1:].isalpha():
        # "Forty" may be 4 T.
        readings.append((sounded, 0.05))
    following = next((t.text for t in found[position + 1 : position + 2] if t.is_number), "0")
    zeros = len(digits) - len(digits.rstrip("0")) if int(digits[:9]) and following[0] != "0" else 0
    kept = digits[: len(digits) - min(zeros, len(following))]
    if kept != digits:
        readings.append((kept, 0.15))
    if position and found[position - 1].is_number and re.fullmatch(r"100|1\d{3}", digits):
        # The hundred or thousand belongs to the number before it.
        readings.append((kept[1:], 0.15))
    if len(digits) == 3 and digits[1:] != "00" and len(term.written.split()) == 3:
        # "Nine hundred one" may be 900 and then 1.
        readings.append((f"{digits[0]}00{int(digits[1:])}", 0.4))
    words = term.written.split() if len(digits) == 4 and digits[1] != "0" else ()
    if any(each.text == "100" for word in words for each in terms(word, language)):
        # "Quatre-vingt-douze cent trente" is 92 and 130, rather than 9230.
        readings.append((f"{digits[:2]}1{digits[2:]}", 0.15))
    return readings


def counted_on(numbers: list[str], language: str) -> str | None:
    """The one number that two sound like in a row, as 80 and 14 do like 94 in French."""
    if len(numbers) < 2 or not all(len(n) == 2 and n.isdecimal() for n in numbers):
        return None
    if numbers[0][1] != "0" or numbers[1][0] != "1":
        return None
    total, names = str(sum(map(int, numbers))), numerals(language).names
    is_one = len(total) == 2 and names(total)[-1:] == names(numbers[1])[-1:] != []
    return total if is_one and names(total)[0] == names(numbers[0])[0] else None
