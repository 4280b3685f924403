"""Words that were heard one way, and another way once the caller had said them again."""

from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Indel, Levenshtein

from sayagain.turn import Turn
from sayagain.verdict import Verdict

_LONGEST_PHRASE = 3
_LEAST_LIKENESS = 0.45


def mishearings(turns: Sequence[Turn], repeats: Sequence[Verdict]) -> set[tuple[str, str]]:
    """Pairs of (heard, meant), each once in a call.

    The caller stops repeating once understood, so the last attempt is taken for what was meant.
    """
    last_attempt: dict[int, int] = {}
    for verdict in reversed(repeats):
        if verdict.repeats is not None:
            last_attempt.setdefault(verdict.repeats, last_attempt.get(verdict.turn, verdict.turn))
    return {
        pair
        for earlier, last in last_attempt.items()
        for pair in _replaced(turns[earlier].text.lower().split(), turns[last].text.lower().split())
    }


def _replaced(heard: list[str], meant: list[str]) -> Iterator[tuple[str, str]]:
    at_heard = at_meant = 0
    for same in Levenshtein.editops(heard, meant).as_matching_blocks():
        before, after = heard[at_heard : same.a], meant[at_meant : same.b]
        at_heard, at_meant = same.a + same.size, same.b + same.size
        if 0 < len(before) <= _LONGEST_PHRASE and 0 < len(after) <= _LONGEST_PHRASE:
            pair = " ".join(before), " ".join(after)
            if Indel.normalized_similarity(*pair) >= _LEAST_LIKENESS:
                yield pair
