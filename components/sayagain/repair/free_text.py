"""What the caller means for a slot with no list of values, from the hypotheses of all attempts."""

from collections.abc import Collection, Sequence
from itertools import accumulate, dropwhile
from math import exp

from sayagain.align.strings import Scores, joined, likeness, matching_parts
from sayagain.text.lexicon import Role
from sayagain.text.phrase import Phrase, phrase
from sayagain.text.reading import Reading

_RIVALS = 5
# How fast the support of a hypothesis for another falls as they sound less alike.
_SHARPNESS = 4.0
# The chance that what was said is in no list.
_UNLISTED = 0.1
# A correction of a time is likelier "7 pm" than "heaven pm".
_SAME_SHAPE = 3.0
# A part is at most this much of the whole, and at least this much of it must match.
_PART, _FITS = 0.7, 0.4


def merge(
    attempts: Sequence[Reading], failed: Collection[str], language: str, scores: Scores
) -> dict[str, float]:
    """Each hypothesis, with the probability that it is what the caller has been saying.

    `attempts` runs from the newest back. `failed` holds the spellings that came to nothing, which
    stay in the result: whether they may be offered again is the caller's business.
    """
    lists = [_answers(attempt, language) for attempt in attempts]
    lists = [answers for answers in lists if answers]
    if len(lists) > 1:
        whole = lists[1][0][0]
        lists[0] = [(splice(whole, part, language, scores), weight) for part, weight in lists[0]]

    candidates: dict[str, Phrase] = {}
    for answers in lists:
        for answer, _ in answers:
            candidates.setdefault(answer.spelling, answer)
    shapes = {_shape(spelling) for spelling in failed}
    support = {}
    for spelling, candidate in candidates.items():
        support[candidate.text] = _SAME_SHAPE if _shape(spelling) in shapes else 1.0
        for answers in lists:
            support[candidate.text] *= sum(
                [weight * _agreement(candidate, answer, scores) for answer, weight in answers]
            )
    total = sum(support.values()) / (1 - _UNLISTED)
    return {text: share / total for text, share in support.items()}


def splice(whole: Phrase, part: Phrase, language: str, scores: Scores) -> Phrase:
    """The earlier attempt with a repeated part put in its place, or the part if it is none."""
    if not 0 < len(part.phones) <= _PART * len(whole.phones):
        return part
    if likeness(joined([part.phones]), joined([whole.phones]), scores)[1] < _FITS:
        return part
    words = whole.text.split()
    sounds = [phrase(word, language).phones for word in words]
    inside, matched = matching_parts(b"".join(sounds), part.phones, scores)
    # The part's unmatched edges are the misheard ones, and replace as many phones of the whole.
    start, stop = inside.start - matched.start, inside.stop + len(part.phones) - matched.stop
    middles = [
        end - len(sound) / 2
        for end, sound in zip(accumulate(map(len, sounds)), sounds, strict=True)
    ]
    before = [word for word, middle in zip(words, middles, strict=True) if middle < start]
    after = [word for word, middle in zip(words, middles, strict=True) if middle > stop]
    if not phrase(" ".join(before + after), language).content:
        return part
    return phrase(
        " ".join([*before, part.text.rstrip(".") if after else part.text, *after]), language
    )


def without_refusal(heard: Phrase, language: str) -> Phrase:
    """ "No, I said Austin" as "Austin"."""
    if heard.opening is not Role.NO:
        return heard
    rest = dropwhile(lambda word: not phrase(word, language).content, heard.text.split())
    return phrase(" ".join(rest), language)


def _answers(attempt: Reading, language: str) -> list[tuple[Phrase, float]]:
    return [
        (without_refusal(heard, language), weight)
        for heard, weight in zip(attempt.phrases[:_RIVALS], attempt.weights, strict=False)
        if heard.content
    ]


def _agreement(a: Phrase, b: Phrase, scores: Scores) -> float:
    if a.spelling == b.spelling:
        return 1.0
    # Halved, since hearing the very words says more than hearing words that sound the same.
    return exp(_SHARPNESS * (likeness(a.content_sound, b.content_sound, scores)[3] - 1)) / 2


def _shape(spelling: str) -> bool:
    return any(map(str.isdecimal, spelling))
