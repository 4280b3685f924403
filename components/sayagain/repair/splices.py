"""Every value that an edit could make of another by changing whole words, each with a weight."""

import math
import re

from rapidfuzz.distance import Indel, Levenshtein

from sayagain.repair.edit import Edit
from sayagain.repair.symbols import folded
from sayagain.text.phrase import phrase

Weighted = dict[str, float]

WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
_OTHER_LENGTH = 0.3
# The likeness that wrong words need to be found, and that of any number to any other.
_LEAST_IF_NAMED, _TWO_NUMBERS = 0.75, 0.8
# And that which new words need to take the place of more words, or fewer.
_LEAST_IF_OTHER_LENGTH = 0.55
# How fast a place loses weight as what stands there is less like the new words.
_SHARPNESS = 8.0
# Below this likeness, new words are no second try at the old ones.
LEAST_LIKENESS = 0.4


def edit_words(base: str, edit: Edit, language: str) -> Weighted:
    """The edit's new words, in the place of each run of the base's that they could replace."""
    words, count = list(WORD.finditer(base)), len(WORD.findall(edit.new))
    results: Weighted = {}
    for first, last in _word_runs(words, count, edit) if count else ():
        start, end, length = words[first].start(), words[last].end(), last - first + 1
        alike = _likeness_to_edit(base[start:end], length == count, edit, language)
        is_pointed = edit.part or (edit.side and len(words) > 1)
        # A value of one word has no other word at its start or end.
        is_named = edit.old or (edit.side and not is_pointed)
        least = _LEAST_IF_NAMED if is_named else 0.0 if is_pointed else LEAST_LIKENESS
        is_a_guess = length != count and not (edit.old or edit.part or edit.side)
        if alike >= (_LEAST_IF_OTHER_LENGTH if is_a_guess else least):
            fit = 1.0 if length == count or edit.old else _OTHER_LENGTH
            result = base[:start] + edit.new + base[end:]
            weight = fit * math.exp(_SHARPNESS * (alike - 1)) * length
            results[result] = max(results.get(result, 0.0), weight)
    results.pop(base, None)
    return results


def _word_runs(words: list[re.Match[str]], count: int, edit: Edit) -> list[tuple[int, int]]:
    """The first and last word of each run that `count` new words may stand for."""
    before_the_at = [word for word in words if "@" not in word.string[: word.start()]]
    if edit.part in ("given_name", "surname") and before_the_at:
        return [(0, 0)] if edit.part == "given_name" else [(len(before_the_at) - 1,) * 2]
    runs = [
        (first, last)
        for first in range(len(words))
        for last in range(first, min(first + count + 1, len(words)))
    ]
    if edit.side == "start":
        return [run for run in runs if run[0] == 0]
    return [run for run in runs if edit.side != "end" or run[1] == len(words) - 1]


def _likeness_to_edit(words: str, is_as_long: bool, edit: Edit, language: str) -> float:
    """Of some of the base's words to those that the edit calls wrong, or else to its new ones."""
    if not edit.old:
        if words.isdecimal() and edit.new.isdecimal():
            return _TWO_NUMBERS
        return max(likeness(words, each, language) for each in (edit.new, edit.beside) if each)
    # "Catherine Doyle, not Katherine" says the whole value, of which `old` is a part.
    says_it_all = is_as_long and likeness(words, edit.new, language) >= 0.5
    if says_it_all and folded(edit.old) in folded(words):
        return 1.01
    return likeness(words, edit.old, language)


def likeness(first: str, second: str, language: str) -> float:
    """From 0 to 1, by spelling or by sound, whichever is closer."""
    a, b = phrase(first, language), phrase(second, language)
    letters = Indel.normalized_similarity(folded("".join(a.texts)), folded("".join(b.texts)))
    return max(letters, Levenshtein.normalized_similarity(a.phones, b.phones))
