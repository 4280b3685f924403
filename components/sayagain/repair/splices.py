"""Every value that an edit could make of another, by symbols or by words, each with a weight."""

import math
import re
from collections.abc import Iterator

from rapidfuzz.distance import Indel, Levenshtein

from sayagain.repair.edit import Edit
from sayagain.repair.symbols import folded, read_symbols, spellings
from sayagain.text.phrase import phrase
from sayagain.text.terms import terms

Weighted = dict[str, float]

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
_OTHER_LENGTH = 0.15
# How fast a place loses weight as what stands there is less like the new words.
_SHARPNESS = 8.0
# Below this likeness, new words are no second try at the old ones.
LEAST_LIKENESS = 0.4


def edit_symbols(base: str, edit: Edit, language: str, alphabet: str) -> Weighted:
    """`base` and the results are lower-case symbols."""
    results: Weighted = {}
    start, end = _scope(base, edit, language)
    inner = base[start:end]
    old, after, before = (
        _fragments(words, language, alphabet) for words in (edit.old, edit.after, edit.before)
    )
    for new, weight in _new_symbols(edit, language, alphabet).items():
        places = [
            (left, right, fit)
            for left, right, fit in _places(inner, new, old, edit)
            if (not after or inner[:left].endswith(tuple(after)))
            and (not before or inner[right:].startswith(tuple(before)))
        ]
        if edit.side and places:
            outermost = min if edit.side == "start" else max
            edge = outermost(place[edit.side == "end"] for place in places)
            places = [place for place in places if place[edit.side == "end"] == edge]
        put = "" if edit.operation == "lacking" else new
        for left, right, fit in places:
            result = base[: start + left] + put + base[start + right :]
            results[result] = max(results.get(result, 0.0), weight * fit)
    results.pop(base, None)
    return results


def _fragments(words: str, language: str, alphabet: str) -> Weighted:
    return spellings(read_symbols(words, language, alphabet.replace(" ", "")))


def _new_symbols(edit: Edit, language: str, alphabet: str) -> Weighted:
    found = terms(edit.new, language)
    counts = edit.operation in ("only", "having") and len(found) == 2
    if not (counts and found[0].text in ("1", "2", "3")):
        return _fragments(edit.new, language, alphabet)
    counted = {
        symbol: weight
        for word in (found[1].written, found[1].written.removesuffix("s"))
        for symbol, weight in _fragments(word, language, alphabet).items()
        if len(symbol) == 1
    }
    return {symbol * int(found[0].text): weight for symbol, weight in counted.items()}


def _scope(base: str, edit: Edit, language: str) -> tuple[int, int]:
    """The stretch of a value of several words that the edit is about."""
    words = list(_WORD.finditer(base.partition("@")[0]))
    if len(words) > 1 and edit.part in ("given_name", "surname"):
        return words[0 if edit.part == "given_name" else -1].span()
    if len(words) > 1 and edit.beside and len(edit.beside.split()) != len(words):
        named = edit.beside.split()[0]
        return max(words, key=lambda word: likeness(word[0], named, language)).span()
    return 0, len(base)


def _places(base: str, new: str, old: Weighted, edit: Edit) -> Iterator[tuple[int, int, float]]:
    """Each stretch of the base that `new` could take the place of. An empty one is an insertion."""
    if old or edit.operation == "lacking":
        for wrong, weight in (old or {new: 1.0}).items():
            starts = (n for n in range(len(base)) if base.startswith(wrong, n))
            yield from ((n, n + len(wrong), weight) for n in starts)
    elif edit.operation == "missing":
        for n in range(len(base) + 1):
            yield n, n, 1.0 if new[0] in base[max(0, n - 1) : n + 1] else 0.3
    elif edit.operation and len(set(new)) == 1 and (runs := _other_runs(base, new, edit)):
        yield from runs
    elif edit.nth:
        yield from [(edit.nth - 1, edit.nth - 1 + len(new), 1.0)] * (edit.nth <= len(base))
    elif edit.part in ("letters", "digits"):
        runs_of = re.finditer("[a-z]+" if edit.part == "letters" else r"\d+", base)
        yield from ((*run.span(), 1 / (1 + abs(len(run[0]) - len(new)))) for run in runs_of)
    else:
        yield from _windows(base, new, edit)


def _other_runs(base: str, new: str, edit: Edit) -> list[tuple[int, int, float]]:
    """Where the symbol of "two Ns" or "only one four" stands some other number of times."""
    if len(new) == 1 and edit.operation != "only":
        return []
    runs = re.finditer(f"{re.escape(new[0])}+", base)
    return [(*run.span(), 1.0) for run in runs if len(run[0]) != len(new)]


def _windows(base: str, new: str, edit: Edit) -> Iterator[tuple[int, int, float]]:
    side = edit.side or {"first_half": "start", "second_half": "end"}.get(edit.part or "")
    pointed = side or edit.operation or edit.after or edit.before
    for length in range(max(0, len(new) - 1), min(len(new) + 1, len(base)) + 1):
        starts = range(len(base) - length + 1)
        if side and len(new) == 1 == length:
            # "The last letter" of a code that ends in digits is the last of its letters.
            alike = [n for n in starts if base[n].isalpha() == new.isalpha()] or list(starts)
            starts = range(n := alike[0 if side == "start" else -1], n + 1)
        elif side:
            starts = starts[:1] if side == "start" else starts[-1:]
        for start in starts:
            # "With an E" adds a letter as readily as it changes one.
            fit = 1.0 if length == len(new) or edit.operation else _OTHER_LENGTH
            shared = Indel.normalized_similarity(base[start : start + length], new)
            if pointed or shared >= LEAST_LIKENESS:
                yield start, start + length, fit * math.exp(0 if pointed else 4 * (shared - 1))


def edit_words(base: str, edit: Edit, language: str) -> Weighted:
    """The edit's new words, in the place of each run of the base's words that they could replace."""
    words = list(_WORD.finditer(base))
    local = [word for word in words if "@" not in base[: word.start()]]
    results: Weighted = {}
    count = len(_WORD.findall(edit.new))
    runs = [
        (first, last)
        for first in range(len(words))
        for last in range(first, min(first + count + 1, len(words)))
    ]
    if edit.part in ("given_name", "surname") and local:
        runs = [(0, 0)] if edit.part == "given_name" else [(len(local) - 1,) * 2]
    elif edit.side:
        runs = [r for r in runs if (r[0] == 0 if edit.side == "start" else r[1] == len(words) - 1)]
    wanted = edit.old or edit.beside or edit.new
    least = 0.75 if edit.old else 0.0 if edit.part or edit.side else LEAST_LIKENESS
    for first, last in runs if count else ():
        start, end = words[first].start(), words[last].end()
        alike = likeness(base[start:end], wanted, language)
        # "Catherine Doyle, not Katherine" says the whole value, of which `old` is a part.
        if (
            edit.old
            and last - first + 1 == count
            and likeness(base[start:end], edit.new, language) >= 0.5
        ):
            alike = max(alike, 1.01 * (folded(edit.old) in folded(base[start:end])))
        if alike >= least:
            fit = 1.0 if last - first + 1 == count or edit.old else 0.3
            result = base[:start] + edit.new + base[end:]
            weight = fit * math.exp(_SHARPNESS * (alike - 1)) * (1 + last - first)
            results[result] = max(results.get(result, 0.0), weight)
    return results


def likeness(first: str, second: str, language: str) -> float:
    """From 0 to 1, by spelling or by sound, whichever is closer."""
    a, b = phrase(first, language), phrase(second, language)
    letters = Indel.normalized_similarity(folded("".join(a.texts)), folded("".join(b.texts)))
    return max(letters, Levenshtein.normalized_similarity(a.phones, b.phones))
