from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayagain.align.strings import align, joined, likeness, matching_parts, scratch
from sayagain.detect.file import load_model
from sayagain.text.phrase import phrase

SCORES = load_model().scores


def reference(a, b):
    """The best score over every path that starts and ends with a match."""

    @cache
    def onward(i, j, in_gap):
        run = SCORES[-1, -1] * in_gap
        options = [0.0] if not in_gap else [-1e9]
        if i < len(a) and j < len(b):
            options.append(SCORES[a[i], b[j]] + onward(i + 1, j + 1, False))
        if i < len(a):
            options.append(run + SCORES[a[i], -1] + onward(i + 1, j, True))
        if j < len(b):
            options.append(run + SCORES[-1, b[j]] + onward(i, j + 1, True))
        return max(options)

    return max(onward(i, j, False) for i in range(len(a) + 1) for j in range(len(b) + 1))


strings = st.lists(st.integers(0, 7), max_size=12).map(bytes)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(strings, strings)
def test_the_kernel_agrees_with_a_plain_search(a, b):
    score = align(a, 0, len(a), b, 0, len(b), SCORES, scratch(len(b)))[0]
    assert score == pytest.approx(reference(a, b), abs=1e-3)


def sounds(text, language="en"):
    return phrase(text, language).phones


def alike(a, b, language="en"):
    return likeness(joined([sounds(a, language)]), joined([sounds(b, language)]), SCORES)[3]


def test_likeness_is_by_sound_and_not_by_spelling():
    assert alike("more can", "moroccan") > 1.5 * alike("more can", "mongolian")
    assert alike("write", "right") == pytest.approx(1)


def test_other_languages_fall_back_to_spelling():
    assert alike("Gdańsk", "gdansk", "pl") == pytest.approx(1)
    assert alike("ハママツ", "はままつ", "ja") == pytest.approx(1)


def test_the_match_is_part_to_part():
    earlier, later = sounds("um hamamatsu in shizuoka"), sounds("no hamamatsu off the highway")
    before, now = matching_parts(earlier, later, SCORES)
    assert sounds("hamamatsu") in earlier[before.start : before.stop]
    assert (before.start, now.start) == (len(sounds("um")), len(sounds("no")))
