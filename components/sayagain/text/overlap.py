"""The two published measures of how alike two recognition results are."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import chain

from rapidfuzz.distance import Levenshtein

# How often each word occurs in an N-best list, and the number of words in all.
WordCounts = tuple[dict[str, int], int]


def word_counts(hypotheses: Sequence[Sequence[str]]) -> WordCounts:
    return Counter(chain.from_iterable(hypotheses)), sum(map(len, hypotheses))


def nbest_overlap(a: WordCounts, b: WordCounts) -> float:
    """Kitaoka et al. 2003, equation 1: 0 for lists with no word in common, 1 for equal ones."""
    (in_a, total_a), (in_b, total_b) = a, b
    shared = sum([math.sqrt(in_a[word] * count) for word, count in in_b.items() if word in in_a])
    return 2 * shared / (total_a + total_b) if shared else 0.0


def levenshtein_likeness(a: str, b: str) -> float:
    """Lopes et al. 2015, the baseline: one minus the normalised edit distance of two outputs."""
    return Levenshtein.normalized_similarity(a, b) if a and b else 0.0
