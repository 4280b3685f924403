"""Words that were heard one way, where the caller's attempts together show another."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Indel, Levenshtein

from sayagain.text.phrase import Phrase, phrase
from sayagain.text.reading import worth_reading
from sayagain.text.word import Word
from sayagain.turn import Turn
from sayagain.verdict import Verdict

Pair = tuple[Sequence[Word], Sequence[Word]]

_LONGEST_PHRASE = 3
# The share of phones that two phrases have in common, below which the caller changed the words.
_LEAST_LIKENESS = 0.5


def mishearings(turns: Sequence[Turn], repeats: Sequence[Verdict]) -> list[tuple[str, str]]:
    """Pairs of (heard, meant), each once in a call."""
    first_attempt: dict[int, int] = {}
    attempts: defaultdict[int, list[Verdict]] = defaultdict(list)
    for verdict in repeats:
        if verdict.repeats is not None:
            first = first_attempt[verdict.turn] = first_attempt.get(
                verdict.repeats, verdict.repeats
            )
            attempts[first].append(verdict)
    pairs = set()
    for first, later in attempts.items():
        lists = [_phrases(turns[index]) for index in (first, *(one.turn for one in later))]
        offer = _offer(later[-1], turns[first].language)
        for pair in _misheard([nbest for nbest in lists if nbest], offer):
            if _is_worth_listing(pair):
                pairs.add((_text(pair[0]), _text(pair[1])))
    return sorted(pairs)


def _phrases(turn: Turn) -> list[Phrase]:
    return [phrase(one.text, turn.language) for one in worth_reading(turn.nbest)]


def _offer(verdict: Verdict, language: str) -> Phrase | None:
    offers = verdict.values.get(verdict.slot or "")
    if offers and verdict.advice in ("confirm", "replace"):
        return phrase(offers[0].value, language)
    return None


def _misheard(attempts: list[list[Phrase]], offer: Phrase | None) -> Iterator[Pair]:
    """Each attempt's best hypothesis against the words that were meant.

    A lower hypothesis that holds them shows exactly what they were mistaken for. Without one,
    the last attempt stands in, since a caller stops repeating once understood; or, if that was
    heard as before, the detector's offer.
    """
    if len(attempts) < 2:
        return
    last = attempts[-1][0]
    if offer and any(last.gist.spelling == nbest[0].gist.spelling for nbest in attempts[:-1]):
        last = offer
    meant = _agreed_word(attempts, last)
    for best, *others in attempts:
        if meant and meant not in best.texts:
            rival = next((other for other in others if meant in other.texts), None)
            if rival:
                yield from (
                    pair for pair in _replaced(best, rival) if meant in _text(pair[1]).split()
                )
                continue
        yield from filter(_sound_alike, _replaced(best, last))


def _agreed_word(attempts: list[list[Phrase]], last: Phrase) -> str | None:
    """The content word of `last` that the attempts' lists support most."""
    lists = Counter(w for nbest in attempts for w in {w for one in nbest for w in one.texts})
    support = {word.text: word.weight * lists[word.text] for word in last.gist.content}
    return max(support, key=support.__getitem__, default=None)


def _replaced(heard: Phrase, meant: Phrase) -> Iterator[Pair]:
    at_heard = at_meant = 0
    for same in Levenshtein.editops(heard.texts, meant.texts).as_matching_blocks():
        before, after = heard.words[at_heard : same.a], meant.words[at_meant : same.b]
        at_heard, at_meant = same.a + same.size, same.b + same.size
        short = max(len(before), len(after)) <= _LONGEST_PHRASE
        if before and short and any(word.weight for word in after):
            yield before, after


def _is_worth_listing(pair: Pair) -> bool:
    """Not a stray "and" in a word's place, nor "price" for "priced"."""
    shorter, longer = sorted(map(_text, pair), key=len)
    if longer.isalpha() and longer.startswith(shorter):
        return False
    return any(word.weight for word in pair[0]) or _sound_alike(pair)


def _sound_alike(pair: Pair) -> bool:
    heard, meant = (b"".join(word.phones for word in words) for words in pair)
    return bool(Indel.normalized_similarity(heard, meant) >= _LEAST_LIKENESS)


def _text(words: Sequence[Word]) -> str:
    return " ".join(word.text for word in words)
