"""What the caller may mean for one slot, and which of those readings have already failed."""

from collections.abc import Sequence

from msgspec import Struct

from sayagain.align.strings import Scores
from sayagain.detect.observation import Observation
from sayagain.repair.free_text import merge, without_refusal
from sayagain.repair.refusals import Refusal
from sayagain.text.phrase import phrase
from sayagain.text.values import KnownValues

# With the failed values set aside, at least this much belief stays with "something else".
_SOMETHING_ELSE = 0.04


class Meaning(Struct, frozen=True):
    """`heard` is the value that the bot would read from the best hypothesis, if any."""

    chances: dict[str, float]
    heard: str | None
    failed: set[str]

    def untried(self) -> dict[str, float]:
        """The chances given that no failed value is right."""
        rest = {value: chance for value, chance in self.chances.items() if value not in self.failed}
        if len(rest) == len(self.chances):
            return rest
        total = sum(rest.values()) + max(1 - sum(self.chances.values()), _SOMETHING_ELSE)
        return {value: chance / total for value, chance in rest.items()}


def of_listed_slot(
    turns: Sequence[Observation],
    slot: str,
    chances: dict[str, float],
    wrong: Sequence[Refusal],
    known: KnownValues,
) -> Meaning:
    language = turns[-1].turn.language
    failed = set()
    for refusal in wrong:
        # A read-back in other words ("NYC") still refers to what the turn before was heard as.
        named = known.value_in(phrase(refusal.value, language), slot)
        failed.add(named or _heard_value(turns, refusal.position - 1, slot, known) or refusal.value)
    return Meaning(chances, _heard_value(turns, len(turns) - 1, slot, known, failed), failed)


def of_free_slot(
    turns: Sequence[Observation],
    attempts: Sequence[int],
    unheeded: Sequence[int],
    wrong: Sequence[Refusal],
    scores: Scores,
) -> Meaning:
    """`unheeded` are the attempts after which the bot asked again without a read-back."""
    language = turns[-1].turn.language
    tried = [*unheeded, *(refusal.position - 1 for refusal in wrong)]
    spellings = {phrase(refusal.value, language).gist.spelling for refusal in wrong}
    spellings |= {r.best.gist.spelling for n in tried if n >= 0 and (r := turns[n].reading)}
    chances = merge([turns[position] for position in attempts], spellings, language, scores)
    by_spelling = {phrase(text, language).gist.spelling: text for text in chances}
    heard = None
    if (reading := turns[-1].reading) and reading.best.gist.content:
        # None if it was only a part, which the bot would mistake for the whole.
        heard = by_spelling.get(
            without_refusal(reading.best, language, turns[-1].doubt).gist.spelling
        )
    return Meaning(chances, heard, {by_spelling[s] for s in spellings if s in by_spelling})


def _heard_value(
    turns: Sequence[Observation],
    position: int,
    slot: str,
    known: KnownValues,
    rather_not: set[str] | None = None,
) -> str | None:
    reading = turns[position].reading if position >= 0 else None
    return known.value_in(reading.best, slot, rather_not or set()) if reading else None
