"""The two published measures of how alike two recognition results are."""

import math
from collections import Counter
from collections.abc import Iterable
from itertools import chain

from rapidfuzz.distance import Levenshtein


def word_counts(hypotheses: Iterable[Iterable[str]]) -> Counter[str]:
    """How often each word occurs in an N-best list."""
    return Counter(chain.from_iterable(hypotheses))


def nbest_overlap(a: Counter[str], b: Counter[str]) -> float:
    """Kitaoka et al. 2003, equation 1: 0 for lists with no word in common, 1 for equal ones."""
    shared = 2 * sum([math.sqrt(a[word] * count) for word, count in b.items() if word in a])
    return shared / (a.total() + b.total()) if shared else 0.0


def levenshtein_likeness(a: str, b: str) -> float:
    """Lopes et al. 2015, the baseline: one minus the normalised edit distance of two outputs."""
    return Levenshtein.normalized_similarity(a, b) if a and b else 0.0
