"""Labelled calls as weighted rows to fit on."""

from array import array
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

import numpy as np
from numpy.typing import NDArray

from sayagain.align.strings import Scores
from sayagain.call import Call
from sayagain.detect.dropout import drop_evidence
from sayagain.detect.features import pair_row
from sayagain.detect.linking import Linker, comparable
from sayagain.detect.observation import Observation, observe
from sayagain.detect.values import candidate_rows
from sayagain.text.values import ValueIndex

WINDOW = 3


@dataclass(frozen=True)
class Corpus:
    """Calls to one bot. Its turns together get `share` of the weight, however many they are."""

    calls: Sequence[Call]
    values: Mapping[str, Sequence[str]] = field(default_factory=dict)
    share: float = 1.0
    # Further copies of each call, with evidence dropped at random.
    copies: int = 2


@dataclass(frozen=True)
class Examples:
    """Rows in groups: a turn's pairs with earlier turns, or its candidate values."""

    rows: NDArray[np.float64]
    labels: NDArray[np.bool_]
    weights: NDArray[np.float64]
    callers: NDArray[np.int64]
    # The first row of each turn.
    starts: NDArray[np.int64]


class _Collector:
    def __init__(self) -> None:
        self._rows = array("d")
        self._labels: list[bool] = []
        self._turns: list[tuple[int, int, int, float]] = []
        self._callers: dict[str, int] = {}

    def add(self, rows: list[list[float]], labels: list[bool], caller: str, weight: float) -> None:
        if rows:
            number = self._callers.setdefault(caller, len(self._callers))
            self._turns.append((len(self._labels), len(rows), number, weight))
            self._labels += labels
            for row in rows:
                self._rows.extend(row)

    def examples(self) -> Examples | None:
        if not self._turns:
            return None
        starts, sizes, callers, weights = map(np.array, zip(*self._turns, strict=True))
        return Examples(
            np.frombuffer(self._rows).reshape(len(self._labels), -1),
            np.array(self._labels),
            np.repeat(weights / np.average(weights, weights=sizes), sizes),
            np.repeat(callers, sizes),
            starts,
        )


def repeat_examples(corpora: Sequence[Corpus], scores: Scores) -> Examples | None:
    """One row for each labelled turn and each earlier turn that it could repeat."""
    collector = _Collector()
    for corpus in corpora:
        for call, turns, _, weight in _variants(corpus, scores):
            for position, truth in enumerate(call.truth):
                if truth and not truth.unsure:
                    runs = list(comparable(turns, position, WINDOW))
                    repeated = {position - repeat.turn for repeat in truth.repeats}
                    rows = [pair_row(run, scores)[0] for run in runs]
                    collector.add(
                        rows, [len(run) - 1 in repeated for run in runs], call.caller, weight
                    )
    return collector.examples()


def value_examples(corpora: Sequence[Corpus], scores: Scores, linker: Linker) -> Examples | None:
    """One row for each known value that a labelled turn may mean."""
    collector = _Collector()
    for corpus in corpora:
        if not any(truth and truth.values for call in corpus.calls for truth in call.truth):
            continue
        for call, turns, vocabulary, weight in _variants(corpus, scores):
            for position, truth in enumerate(call.truth):
                known = vocabulary.known(turns[position].turn.language)
                if truth and known:
                    links = linker.links(turns, position)
                    pairs, rows = candidate_rows(turns[: position + 1], links, known)
                    slots = list(known.slots)
                    labels = [
                        truth.values.get(slots[s]) == known.spellings[v][slots[s]]
                        for s, v in pairs.tolist()
                    ]
                    collector.add(rows.tolist(), labels, call.caller, weight)
    return collector.examples()


def _variants(
    corpus: Corpus, scores: Scores
) -> Iterator[tuple[Call, list[Observation], ValueIndex, float]]:
    """Each call as logged and with evidence dropped, and the weight of each of its turns."""
    rng = Random(0)
    with_values, without = ValueIndex(corpus.values, scores), ValueIndex({}, scores)
    turns_of: Counter[str] = Counter()
    for call in corpus.calls:
        turns_of[call.caller] += len(call.turns) - 1
    # A caller counts by the square root of their turns, so that no one voice makes the model.
    total = sum(count**0.5 for count in turns_of.values() if count > 0)
    for call in corpus.calls:
        weight = (
            corpus.share
            / (1 + corpus.copies)
            / max(total, 1)
            / max(turns_of[call.caller], 1) ** 0.5
        )
        for copy in range(1 + corpus.copies):
            vocabulary = with_values if copy == 0 or rng.random() < 0.4 else without
            turns = drop_evidence(call.turns, rng) if copy else call.turns
            yield call, [observe(turn, vocabulary) for turn in turns], vocabulary, weight
