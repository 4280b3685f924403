"""What the caller means for a slot with no list of values, from the hypotheses of all attempts."""

from collections.abc import Collection, Sequence
from itertools import accumulate, dropwhile

import numpy as np

from sayagain.align.strings import Scores, joined, likeness, likeness_table, matching_parts
from sayagain.detect.observation import Observation
from sayagain.text.lexicon import Role
from sayagain.text.phrase import Phrase, phrase
from sayagain.text.word import sounds_like_no

_RIVALS, _ATTEMPTS = 5, 3
# How fast the support of a hypothesis for another falls as they sound less alike.
_SHARPNESS = 4.0
# The chance that what was said is in no list.
_UNLISTED = 0.1
# A correction of a time is likelier "7 pm" than "heaven pm".
_SAME_SHAPE = 3.0
# A part is at most this much of the whole, and at least this much of it must match.
_PART, _FITS = 0.7, 0.4


def merge(
    attempts: Sequence[Observation], failed: Collection[str], language: str, scores: Scores
) -> dict[str, float]:
    """Each hypothesis, with the probability that it is what the caller has been saying.

    `attempts` runs from the newest back. `failed` holds the spellings that came to nothing, which
    stay in the result: whether they may be offered again is the caller's business.
    """
    lists = [_answers(attempt, language) for attempt in attempts[:_ATTEMPTS]]
    lists = [answers for answers in lists if answers]
    if not lists:
        return {}
    # A part goes into the whole only if the whole was wrong.
    if len(lists) > 1 and lists[1][0][0].gist.spelling in failed:
        whole = lists[1][0][0]
        lists[0] = [(splice(whole, part, language, scores), weight) for part, weight in lists[0]]

    candidates: dict[str, Phrase] = {}
    for answers in lists:
        for answer, _ in answers:
            candidates.setdefault(answer.gist.spelling, answer)
    shapes = {_shape(spelling) for spelling in failed}
    sounds = [candidate.gist.phones for candidate in candidates.values()]
    # Halved, since hearing the very words says more than hearing words that sound the same.
    agreement = np.exp(_SHARPNESS * (likeness_table(sounds, scores) - 1)) / 2
    np.fill_diagonal(agreement, 1)
    column = {spelling: n for n, spelling in enumerate(candidates)}
    heard = np.zeros((len(candidates), len(lists)))
    for attempt, answers in enumerate(lists):
        for answer, weight in answers:
            heard[column[answer.gist.spelling], attempt] += weight
    support = (agreement @ heard).prod(axis=1)
    support *= [_SAME_SHAPE if _shape(spelling) in shapes else 1.0 for spelling in candidates]
    support *= (1 - _UNLISTED) / support.sum()
    return dict(zip([each.text for each in candidates.values()], support.tolist(), strict=True))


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
    if not phrase(" ".join(before + after), language).gist.content:
        return part
    return phrase(
        " ".join([*before, part.text.rstrip(".") if after else part.text, *after]), language
    )


def without_refusal(heard: Phrase, language: str, doubt: bool) -> Phrase:
    """Drop a leading refusal: "No, I said Austin" and, in `doubt`, "now Austin" give "Austin"."""
    words = heard.text.split()
    if doubt and len(words) > 1 and heard.words and sounds_like_no(heard.words[0], language):
        words = words[1:]
    elif heard.opening is not Role.NO:
        return heard
    rest = dropwhile(lambda word: not phrase(word, language).gist.content, words)
    return phrase(" ".join(rest), language)


def _answers(attempt: Observation, language: str) -> list[tuple[Phrase, float]]:
    if attempt.reading is None:
        return []
    return [
        (without_refusal(heard, language, attempt.doubt), weight)
        for heard, weight in zip(
            attempt.reading.phrases[:_RIVALS], attempt.reading.weights, strict=False
        )
        if heard.gist.content
    ]


def _shape(spelling: str) -> bool:
    return any(map(str.isdecimal, spelling))
