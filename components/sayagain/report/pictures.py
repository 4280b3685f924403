"""Pictures of how two turns line up, phone by phone and frame by frame."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from sayagain.align.strings import Scores, joined, likeness, matching_parts
from sayagain.speech.posteriors import FRAME_RATE
from sayagain.speech.sound import Sound
from sayagain.text.phrase import Phrase, phrase
from sayagain.text.pronounce import PHONES
from sayagain.turn import Turn
from sayagain.verdict import Span, Verdict

_HYPOTHESES_TRIED = 3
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
    drawn = []
    pairs = list(product(_hypotheses(earlier), _hypotheses(later)))
    if pairs:
        a, b = max(pairs, key=lambda pair: _match_score(pair[0], pair[1], scores))
        drawn.append(_phones(a, b, scores))
    match = verdict.match
    if earlier.sound and later.sound and match and match.earlier_span and match.span:
        spans = match.earlier_span, match.span
        caption = f"Speech frames: turn {verdict.repeats} down, turn {verdict.turn} across"
        drawn.append(_frames(earlier.sound, later.sound, spans, caption))
    return drawn


def _hypotheses(turn: Turn) -> list[Phrase]:
    phrases = (phrase(one.text, turn.language) for one in turn.nbest[:_HYPOTHESES_TRIED])
    return [one for one in phrases if one.phones]


def _match_score(a: Phrase, b: Phrase, scores: Scores) -> float:
    return likeness(joined([a.phones[:_MOST_PHONES]]), joined([b.phones[:_MOST_PHONES]]), scores)[0]


def _phones(earlier: Phrase, later: Phrase, scores: Scores) -> Picture:
    a, b = earlier.phones[:_MOST_PHONES], later.phones[:_MOST_PHONES]
    caption = f"Phones: “{earlier.text[:60]}” down, “{later.text[:60]}” across"
    cells = scores[np.ix_(list(a), list(b))] / scores.diagonal()[list(a), None]
    down, across = matching_parts(a, b, scores)
    box = down.start, down.stop, across.start, across.stop
    rows, columns = ([PHONES[phone].lower() for phone in phones] for phones in (a, b))
    return Picture(caption, len(a), len(b), _shades(cells), box, rows, columns)


def _frames(a: Sound, b: Sound, spans: tuple[Span, Span], caption: str) -> Picture:
    step = -(-max(len(a.frames), len(b.frames)) // _MOST_FRAMES)
    cells = a.dense()[::step] @ b.dense()[::step].T
    top, bottom = np.searchsorted(a.frames[::step] / FRAME_RATE, spans[0]).tolist()
    left, right = np.searchsorted(b.frames[::step] / FRAME_RATE, spans[1]).tolist()
    height, width = cells.shape
    return Picture(caption, height, width, _shades(cells), (top, bottom, left, right))


def _shades(cells: NDArray[np.float32]) -> bytes:
    return (np.nan_to_num(cells).clip(0, 1) * 255).astype(np.uint8).tobytes()
