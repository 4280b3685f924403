"""What a replay adds up: how often callers repeat, after which questions, and over which words."""

import heapq
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from sayagain.call import Call
from sayagain.report.mishearings import mishearings
from sayagain.turn import Prompt
from sayagain.verdict import Verdict

BINS = 50
_WORST_CALLS = 100
# Past this many entries a ranking drops its rarer half, so that memory stays bounded.
_MOST_ENTRIES = 60_000
_PROMPT_CHARACTERS = 160
_NUMBER = re.compile(r"\d+")


class RepeatCount(NamedTuple):
    """A prompt or a slot: how many answers it got, and how many of those were said again."""

    name: str
    answers: int
    repeated: int

    @property
    def rate(self) -> float:
        return self.repeated / self.answers


class CallScore(NamedTuple):
    """Sorts worst first: most repeats, then the shorter call."""

    minus_repeats: int
    turns: int
    id: str
    said: str


@dataclass
class QuestionCounts:
    answers: Counter[str] = field(default_factory=Counter)
    repeated: Counter[str] = field(default_factory=Counter)

    def count(self, name: str, repeated: bool) -> None:
        self.answers[name] += 1
        if repeated:
            self.repeated[name] += 1

    def merge(self, other: "QuestionCounts") -> None:
        self.answers.update(other.answers)
        self.repeated.update(other.repeated)
        for name in _drop_rare(self.answers):
            del self.repeated[name]

    def worst(self, count: int) -> list[RepeatCount]:
        top = self.repeated.most_common(count)
        return [RepeatCount(name, self.answers[name], repeated) for name, repeated in top]


@dataclass
class Tally:
    calls: int = 0
    calls_with_repeats: int = 0
    turns: int = 0
    repeats: int = 0
    gray: int = 0
    kinds: Counter[str] = field(default_factory=Counter)
    # Turns after a call's first, by probability in `BINS` steps, and their summed probabilities.
    histogram: list[int] = field(default_factory=lambda: [0] * BINS)
    expected_repeats: list[float] = field(default_factory=lambda: [0.0] * BINS)
    prompts: QuestionCounts = field(default_factory=QuestionCounts)
    slots: QuestionCounts = field(default_factory=QuestionCounts)
    mishearings: Counter[tuple[str, str]] = field(default_factory=Counter)
    worst_calls: list[CallScore] = field(default_factory=list)

    def add(self, call: Call, verdicts: Sequence[Verdict]) -> CallScore:
        repeats = [verdict for verdict in verdicts if verdict.repeats is not None]
        self.calls += 1
        self.turns += len(verdicts)
        for verdict in verdicts[1:]:
            step = min(int(verdict.probability * BINS), BINS - 1)
            self.histogram[step] += 1
            self.expected_repeats[step] += verdict.probability
            self.gray += verdict.zone == "gray"
        # The question to blame is the one whose answer had to be given again.
        said_again = {verdict.repeats for verdict in repeats}
        for index, turn in enumerate(call.turns):
            if turn.bot:
                if turn.bot.text:
                    self.prompts.count(template(turn.bot), index in said_again)
                if turn.bot.asks:
                    self.slots.count(turn.bot.asks, index in said_again)
        if not repeats:
            return CallScore(0, len(verdicts), call.id, "")
        self.calls_with_repeats += 1
        self.repeats += len(repeats)
        self.kinds.update(verdict.kind for verdict in repeats if verdict.kind)
        self.mishearings.update(mishearings(call.turns, repeats))
        most_tried = max(repeats, key=lambda verdict: verdict.attempt)
        score = CallScore(-len(repeats), len(verdicts), call.id, call.turns[most_tried.turn].text)
        self.worst_calls.append(score)
        return score

    def merge(self, other: "Tally") -> None:
        self.calls += other.calls
        self.calls_with_repeats += other.calls_with_repeats
        self.turns += other.turns
        self.repeats += other.repeats
        self.gray += other.gray
        self.kinds.update(other.kinds)
        for step in range(BINS):
            self.histogram[step] += other.histogram[step]
            self.expected_repeats[step] += other.expected_repeats[step]
        self.prompts.merge(other.prompts)
        self.slots.merge(other.slots)
        self.mishearings.update(other.mishearings)
        _drop_rare(self.mishearings)
        self.worst_calls = heapq.nsmallest(_WORST_CALLS, self.worst_calls + other.worst_calls)


def _drop_rare(counts: Counter[Any]) -> list[Any]:
    if len(counts) <= _MOST_ENTRIES:
        return []
    rare = [name for name, _ in counts.most_common()[_MOST_ENTRIES // 2 :]]
    for name in rare:
        del counts[name]
    return rare


def template(prompt: Prompt) -> str:
    """The prompt with read-back values and numbers blanked, so that its uses count as one."""
    return _template(prompt.text, tuple(prompt.values.items()))


@lru_cache(maxsize=8192)
def _template(text: str, values: tuple[tuple[str, str], ...]) -> str:
    text = " ".join(text.split())
    for slot, value in sorted(values, key=lambda pair: -len(pair[1])):
        text = f"{{{slot}}}".join(_split_around(text, value))
    text = _NUMBER.sub("#", text)
    # The question comes at the end of a long prompt.
    return text if len(text) <= _PROMPT_CHARACTERS else f"…{text[-_PROMPT_CHARACTERS:]}"


def _split_around(text: str, value: str) -> Iterator[str]:
    """Like `str.split`, but on whole words and in any case. A pattern per value would be slow."""
    lowered, wanted = text.lower(), value.lower()
    done = 0
    start = lowered.find(wanted) if wanted and len(lowered) == len(text) else -1
    while start >= 0:
        end = start + len(wanted)
        edges = lowered[max(start - 1, 0) : start] + lowered[end : end + 1]
        if not any(edge.isascii() and edge.isalnum() for edge in edges):
            yield text[done:start]
            done = end
        start = lowered.find(wanted, end)
    yield text[done:]
