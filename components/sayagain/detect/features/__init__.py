"""The evidence that a turn repeats one earlier turn, as a row of numbers.

Each module's table names a group's features in order, with the way that each may move the
probability: +1, -1, or 0 for either. Evidence that a turn lacks is NaN.
"""

from collections.abc import Sequence
from math import nan

from sayagain.align.strings import Scores
from sayagain.detect.features.alone import ALONE, alone_row
from sayagain.detect.features.dialogue import DIALOGUE, dialogue_row
from sayagain.detect.features.values import VALUES, values_row
from sayagain.detect.features.words import WORDS, words_row
from sayagain.detect.observation import Observation
from sayagain.speech.evidence import SOUND_FEATURES, compare
from sayagain.verdict import Span

FEATURES = {
    **WORDS,
    **VALUES,
    **SOUND_FEATURES,
    **DIALOGUE,
    "distance": 0,
    "refused_between": 0,
    **dict.fromkeys(ALONE, 0),
    **{f"{name}_before": 0 for name in ALONE},
}
COLUMNS = tuple(FEATURES)
_NO_WORDS, _NO_VALUES, _NO_SOUND = ([nan] * len(group) for group in (WORDS, VALUES, SOUND_FEATURES))


def pair_row(
    turns: Sequence[Observation], scores: Scores
) -> tuple[list[float], tuple[Span, Span] | None]:
    """FEATURES for the last of these turns against the first, and the spans that sound alike."""
    a, b = turns[0], turns[-1]
    heard = compare(a.sound, b.sound) if a.sound and b.sound else None
    row = [
        *(words_row(a.reading, b.reading, scores) if a.reading and b.reading else _NO_WORDS),
        *(values_row(a.spotted, b.spotted, a, scores) if a.spotted and b.spotted else _NO_VALUES),
        *(heard.features if heard else _NO_SOUND),
        *dialogue_row(turns),
        len(turns) - 1,
        len(turns) > 2 and any([turn.opens_with_no for turn in turns[1:-1]]),  # noqa: C419
        *alone_row(b),
        *alone_row(a),
    ]
    if heard and heard.earlier_span and heard.span:
        return row, (heard.earlier_span, heard.span)
    return row, None
