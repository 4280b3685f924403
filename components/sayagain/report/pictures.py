"""Pictures of how two turns line up, phone by phone and frame by frame."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from sayagain.align.strings import Scores, matching_parts
from sayagain.speech.posteriors import FRAME_RATE
from sayagain.speech.sound import Sound
from sayagain.text.phrase import phrase
from sayagain.text.pronounce import PHONES
from sayagain.turn import Turn
from sayagain.verdict import Span, Verdict

_MOST_PHONES = 48
_MOST_FRAMES = 72


class Picture(Struct):
    """Likeness from 0 to 255, row by row. `box` is the match: top, bottom, left, right."""

    caption: str
    height: int
    width: int
    cells: bytes
    box: tuple[float, float, float, float]
    rows: Sequence[str] = ()
    columns: Sequence[str] = ()


def pictures(turns: Sequence[Turn], verdict: Verdict, scores: Scores) -> list[Picture]:
    if verdict.repeats is None:
        return []
    earlier, later = turns[verdict.repeats], turns[verdict.turn]
    axes = f"turn {verdict.repeats} down, turn {verdict.turn} across"
    drawn = []
    a, b = (phrase(turn.text, turn.language).phones[:_MOST_PHONES] for turn in (earlier, later))
    if a and b:
        drawn.append(_phones(a, b, scores, f"Phones of the best hypotheses: {axes}"))
    match = verdict.match
    if earlier.sound and later.sound and match and match.earlier_span and match.span:
        spans = match.earlier_span, match.span
        drawn.append(_frames(earlier.sound, later.sound, spans, f"Speech in the audio: {axes}"))
    return drawn


def _phones(a: bytes, b: bytes, scores: Scores, caption: str) -> Picture:
    likeness = scores[np.ix_(list(a), list(b))] / scores.diagonal()[list(a), None]
    down, across = matching_parts(a, b, scores)
    box = down.start, down.stop, across.start, across.stop
    rows, columns = ([PHONES[phone].lower() for phone in phones] for phones in (a, b))
    return Picture(caption, len(a), len(b), _shades(likeness), box, rows, columns)


def _frames(a: Sound, b: Sound, spans: tuple[Span, Span], caption: str) -> Picture:
    step = -(-max(len(a.frames), len(b.frames)) // _MOST_FRAMES)
    likeness = a.dense()[::step] @ b.dense()[::step].T
    top, bottom = np.searchsorted(a.frames[::step] / FRAME_RATE, spans[0]).tolist()
    left, right = np.searchsorted(b.frames[::step] / FRAME_RATE, spans[1]).tolist()
    height, width = likeness.shape
    return Picture(caption, height, width, _shades(likeness), (top, bottom, left, right))


def _shades(likeness: NDArray[np.float32]) -> bytes:
    return (np.nan_to_num(likeness).clip(0, 1) * 255).astype(np.uint8).tobytes()
