"""Putting a link into a reader's terms: its kind, its words and its evidence."""

from sayagain.align.strings import Scores, matching_parts
from sayagain.detect.features import COLUMNS
from sayagain.detect.observation import Link, Observation
from sayagain.text.phrase import Phrase
from sayagain.verdict import Match, RepeatKind, Source

_COLUMN = {name: position for position, name in enumerate(COLUMNS)}
_SHOWN = {
    name: _COLUMN[name]
    for name in (
        *("nbest_overlap", "levenshtein", "content_word", "phones_of_both", "same_number"),
        *("same_value", "same_slot", "same_prompt", "earlier_read_back", "refusal"),
        "sound_score",
    )
}
# A word with this much content that only one of the turns has is something else being said.
_SOMETHING_ELSE = 0.45
_SOUNDS_ALIKE = 0.4
# Verdicts are stored with every turn, so what they quote is bounded.
_MOST_WORDS, _LONGEST = 8, 60


def sources(this: Observation) -> tuple[Source, ...]:
    """The kinds of evidence that a turn has."""
    found: list[Source] = []
    if this.reading:
        found.append("text")
        if len(this.reading.phrases) > 1:
            found.append("nbest")
    if this.sound:
        found.append("sound")
    if this.question:
        found.append("context")
    if this.spotted:
        found.append("values")
    return tuple(found)


def evidence(link: Link) -> dict[str, float]:
    """The features that say most to a reader, where the turns have them."""
    row = link.row
    return {name: int(row[n] * 1000 + 0.5) / 1000 for name, n in _SHOWN.items() if row[n] == row[n]}


def kind(link: Link, earlier: Observation, this: Observation) -> RepeatKind:
    """Lopes's kinds: the same content, a part of it, or that with something else."""
    row = link.row
    if this.opens_with_no and not earlier.opens_with_no:
        return "mixed"
    if not (this.reading and earlier.reading):
        if link.spans and earlier.sound and this.sound:
            (a, b), (c, d) = link.spans
            if d - c < 0.5 * this.sound.speech_seconds:
                return "mixed"
            return "partial" if b - a < 0.6 * earlier.sound.speech_seconds else "total"
        return "total"
    # With no word in common, the differences are the recogniser's.
    if row[_COLUMN["content_word"]] < 0.1:
        return "total"
    longer = row[_COLUMN["core"]] - row[_COLUMN["core_before"]]
    if row[_COLUMN["core_new"]] >= _SOMETHING_ELSE and longer > -_SOMETHING_ELSE:
        return "mixed" if longer > 0.2 else "total"
    return "partial" if row[_COLUMN["core_left"]] >= _SOMETHING_ELSE else "total"


def match(link: Link, earlier: Observation, this: Observation, scores: Scores) -> Match:
    """The content words that both turns have or, failing that, the stretches that sound alike."""
    words: list[tuple[str, str]] = []
    if earlier.reading and this.reading:
        a, b = earlier.reading, this.reading
        words = [(word.text, word.text) for word in b.best.gist.content if word.text in a.content]
        if (
            not words
            and max(link.row[_COLUMN[n]] for n in ("phones_of_both", "all_phones_of_best"))
            >= _SOUNDS_ALIKE
        ):
            before, now = matching_parts(a.best.phones, b.best.phones, scores)
            words = [(_words_at(a.best, before), _words_at(b.best, now))] if before else []
        words = words or [(word, word) for word in b.content if word in a.content][:1]
    shown = [(x[:_LONGEST], y[:_LONGEST]) for x, y in dict.fromkeys(words)][:_MOST_WORDS]
    return Match(tuple(shown), *link.spans or ())


def _words_at(heard: Phrase, phones: range) -> str:
    found, start = [], 0
    for word in heard.words:
        if start < phones.stop and start + len(word.phones) > phones.start:
            found.append(word.text)
        start += len(word.phones)
    return " ".join(found)
