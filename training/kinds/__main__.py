"""Fits `repair/fitted.json` on real attempts at postcodes, names, dates and free text.

python -m training.kinds CORPORA [--folds 5]

Only the `train` parts are read. With `--folds`, nothing is written: each fold's callers are scored
with weights fitted on the others.
"""

import argparse
import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

import msgspec
import numpy as np
from rapidfuzz.distance.Levenshtein import distance
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from sayagain.call import Call
from sayagain.dialogue.reply import reply_in
from sayagain.logs.read import read_calls
from sayagain.repair import fitted, weighing
from sayagain.repair.directory import Directory
from sayagain.repair.edit import Edit
from sayagain.repair.kinds import kind_of
from sayagain.repair.kinds.code import Code
from sayagain.repair.kinds.kind import Kind, Table
from sayagain.repair.kinds.name import Name
from sayagain.repair.kinds.spelled import Spelled
from sayagain.repair.name_prior import name_prior
from sayagain.repair.noise import noise
from sayagain.repair.symbols import likeliest
from sayagain.repair.weighing import Evidence
from sayagain.text.caches import forget_words
from sayagain.text.reading import hypothesis_weights, worth_reading
from sayagain.turn import Turn
from training.kinds.errors import Heard, symbol_counts, word_counts

ROUNDS, ALIGNMENT_ROUNDS = 2, 4
PENALTY = 0.3
# A real list lacks some callers' values, though the corpus's holds them all.
UNLISTED = 0.08
WINDOW = 3
# The share of captures that are fitted on as another sort of value too, and of rare words in names.
OTHER_SORT, RARE = 0.35, 0.15


class Capture(NamedTuple):
    """One caller's attempts at one value, oldest first."""

    caller: str
    kind: Kind
    meant: str
    attempts: list[Evidence]
    directory: Directory | None = None


class Choice(NamedTuple):
    """The model's rows at one attempt, and the right one's number. The last is "none of these"."""

    caller: str
    rows: Table
    right: int


def evidence(turn: Turn) -> Evidence:
    kept = worth_reading(turn.nbest)
    replies = (reply_in(entry.text, turn.language) for entry in kept)
    weighted = zip(replies, hypothesis_weights(kept), strict=True)
    return Evidence(tuple((reply.edit, weight) for reply, weight in weighted if reply.words))


def form_captures(folder: Path) -> Iterator[Capture]:
    described = json.loads((folder / "directory.json").read_text())
    directories: dict[Kind, Directory] = {}
    for call in read_calls([folder / "train.jsonl.gz"]):
        for slot, about in described.items():
            turns = [n for n, truth in enumerate(call.truth) if truth and slot in truth.values]
            if not turns:
                continue
            kind = kind_of(about["kind"], call.turns[0].language, about.get("pattern"))
            if kind not in directories:
                directories[kind] = Directory(kind, about["values"])
            meant = next(
                truth.values[slot] for truth in call.truth if truth and slot in truth.values
            )
            attempts = [evidence(call.turns[n]) for n in turns]
            yield Capture(call.caller, kind, meant, attempts, directories[kind])


def text_captures(calls: Iterator[Call]) -> Iterator[Capture]:
    """Each turn that says just what earlier ones did, with those."""
    for call in calls:
        kind = kind_of("text", call.turns[0].language)
        said = [kind.key(truth.text) if truth and truth.text else "" for truth in call.truth]
        for n, truth in enumerate(call.truth):
            earlier = [m for m in range(max(0, n - WINDOW), n) if said[m] == said[n]]
            if truth and truth.text and kind.read(truth.text) and earlier:
                attempts = [evidence(call.turns[m]) for m in (*earlier[-2:], n)]
                yield Capture(call.caller, kind, truth.text, attempts)


def hypotheses(captures: Sequence[Capture], most: int) -> Iterator[Heard]:
    """The best of each attempt. A caller counts by the square root of their values."""
    of_caller = Counter((capture.caller, capture.kind) for capture in captures)
    for caller, kind, meant, attempts, _ in captures:
        if isinstance(kind, Spelled):
            for edit, weight in (pair for attempt in attempts for pair in attempt.edits[:most]):
                yield Heard(caller, kind, meant, edit.new, weight / of_caller[caller, kind] ** 0.5)


def fit_errors(captures: Sequence[Capture]) -> None:
    model = fitted.fitted()
    for table in model.named, model.written, model.words:
        table.clear()
    forget_words()
    model.words.update(word_counts(hypotheses(captures, 3)))
    forget_words()
    for _ in range(ALIGNMENT_ROUNDS):
        noise.cache_clear()
        for name, counts in symbol_counts(hypotheses(captures, 5)).items():
            getattr(model, name).update(counts)
    noise.cache_clear()


def variants(capture: Capture, rng: Random) -> Iterator[Capture]:
    """The corpus has only English, full names and British postcodes. Bots also have others."""
    kind = capture.kind
    yield capture
    if isinstance(kind, Code) and rng.random() < OTHER_SORT:
        yield capture._replace(kind=_without_standard(kind))
    if isinstance(kind, Name):
        yield capture._replace(kind=_without_names(kind))
        if rng.random() < OTHER_SORT:
            surname = capture.meant.split()[-1]
            attempts = [_last_word(kind, surname, each) for each in capture.attempts]
            for each in kind, _without_names(kind):
                yield Capture(capture.caller, each, surname, attempts)


@cache
def _without_standard(kind: Code) -> Code:
    other = copy(kind)
    other.standard = None
    return other


@cache
def _without_names(kind: Name) -> Name:
    other = copy(kind)
    other.has_list = False
    return other


def _last_word(kind: Name, surname: str, attempt: Evidence) -> Evidence:
    """Each hypothesis without the words that stand for the first name."""
    edits: dict[Edit, float] = {}
    for edit, weight in attempt.edits:
        words = edit.new.split()
        if len(words) > 1:
            ends = [" ".join(words[n:]) for n in range(1, len(words))]
            end = min(ends, key=lambda end: distance(likeliest(kind.hear(end)), surname.lower()))
            edits[Edit(new=end)] = edits.get(Edit(new=end), 0.0) + weight
    return Evidence(tuple(edits.items()))


@contextmanager
def as_a_rare_name(capture: Capture, rng: Random) -> Iterator[None]:
    """The corpus's names are common ones, so some are taken off the list of names for a while."""
    listed = name_prior(True).listed
    words = (
        set(capture.meant.lower().split()) & listed.keys() if capture.kind.model == "name" else ()
    )
    hidden = {word: listed.pop(word) for word in sorted(words) if rng.random() < RARE}
    name_prior(True).log_chance.cache_clear()  # type: ignore[attr-defined]
    yield
    listed.update(hidden)


def choices(capture: Capture, listed: bool, rng: Random) -> Iterator[Choice]:
    """As in a call: the best value is read back after each attempt, until it is the right one."""
    kind, directory = capture.kind, capture.directory if listed else None
    refused = {kind.key(capture.meant)} if listed and rng.random() < UNLISTED else set()
    weights = fitted.fitted().weights.get(weighing.model_name(kind, listed))
    for count in range(1, len(capture.attempts) + 1):
        if not capture.attempts[count - 1].edits:
            continue
        attempts = weighing.attempts_in(kind, capture.attempts[:count][::-1])
        found = weighing.shortlist(kind, attempts, directory) if attempts else []
        keys = {key: each for each in found if (key := kind.key(each)) not in refused}
        if not keys:
            continue
        rows = weighing.model_rows(kind, attempts, list(keys.values()))
        right = [*keys, kind.key(capture.meant)].index(kind.key(capture.meant))
        yield Choice(capture.caller, rows, right)
        best = int(np.argmax(rows[:-1] @ weights if weights else rows[:-1, :4].sum(axis=1)))
        if best == right:
            return
        refused.add(list(keys)[best])


def fit_weights(captures: Sequence[Capture], listed: bool) -> None:
    """Changes the fitted weights in place, since each round's choices depend on the last's."""
    name_prior(True).automaton  # noqa: B018 (built while the list is whole)
    for _ in range(ROUNDS):
        examples: defaultdict[str, list[Choice]] = defaultdict(list)
        rng = Random(0)
        for capture in (each for whole in captures for each in variants(whole, rng)):
            if not listed or capture.directory:
                with as_a_rare_name(capture, rng):
                    examples[weighing.model_name(capture.kind, listed)] += choices(
                        capture, listed, rng
                    )
        fitted.fitted().weights.update({name: fit(each) for name, each in examples.items()})
    for name, each in examples.items():
        fitted.fitted().calibration[name] = calibrate(each, fitted.fitted().weights[name])
    forget_words()


def fit(examples: Sequence[Choice]) -> list[float]:
    """A conditional logit. A caller counts by the square root of their examples."""
    of_caller = Counter(example.caller for example in examples)
    shares = np.array([of_caller[example.caller] ** -0.5 for example in examples])
    rows = np.vstack([example.rows for example in examples])
    sizes = [len(example.rows) for example in examples]
    starts = np.cumsum([0, *sizes[:-1]])
    right = starts + [example.right for example in examples]

    def loss(weights: Table) -> tuple[float, Table]:
        scores = rows @ weights
        totals = np.logaddexp.reduceat(scores, starts)
        chances = np.exp(scores - np.repeat(totals, sizes)) * np.repeat(shares, sizes)
        value = shares @ (totals - scores[right]) + PENALTY * weights @ weights / 2
        return value, chances @ rows - shares @ rows[right] + PENALTY * weights

    found = minimize(loss, np.zeros(rows.shape[1]), jac=True, method="L-BFGS-B").x
    return [round(weight, 4) for weight in found.tolist()]


def calibrate(examples: Sequence[Choice], weights: list[float]) -> list[float]:
    """Platt scaling of the candidate that is offered, which is the one that a bot acts on."""
    odds, are_right = [], []
    for _, rows, right in examples:
        scores = rows @ weights
        best = int(np.argmax(scores[:-1]))
        odds.append([scores[best] - np.logaddexp.reduce(np.delete(scores, best))])
        are_right.append(best == right)
    platt = LogisticRegression().fit(odds, are_right)
    return [round(float(each), 4) for each in (platt.coef_[0, 0], platt.intercept_[0])]


def fit_all(captures: Sequence[Capture]) -> None:
    fitted.fitted().weights.clear()
    fitted.fitted().calibration.clear()
    fit_errors(captures)
    for listed in False, True:
        fit_weights(captures, listed)


def right_within(capture: Capture, listed: bool) -> list[bool]:
    kind, refused = capture.kind, set()
    right: list[bool] = []
    for count in range(1, 4):
        found = weighing.weigh(
            kind,
            capture.attempts[:count][::-1],
            lambda value: kind.key(value) in refused,
            capture.directory if listed else None,
        )
        best = kind.key(max(found, key=found.__getitem__, default=""))
        right.append(any(right) or best == kind.key(capture.meant))
        refused.add(best)
    return right


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--folds", type=int)
    arguments = parser.parse_args()
    captures = list(form_captures(arguments.corpora / "evi-forms"))
    free_text = (arguments.corpora / name / "train.jsonl.gz" for name in ("dstc2", "getgoing"))
    captures += text_captures(read_calls(free_text, listen=None))
    if not arguments.folds:
        fit_all(captures)
        fitted.SHIPPED.write_bytes(msgspec.json.encode(fitted.fitted()) + b"\n")
        return
    results = defaultdict(list)
    for fold in range(arguments.folds):
        held = [zlib.crc32(each.caller.encode()) % arguments.folds == fold for each in captures]
        fit_all([each for each, out in zip(captures, held, strict=True) if not out])
        for each in (each for each, out in zip(captures, held, strict=True) if out):
            for listed in {False, each.directory is not None}:
                results[each.kind.name, listed].append(right_within(each, listed))
    for (name, listed), rows in sorted(results.items()):
        print(f"{name}{', listed' * listed}: {np.round(100 * np.mean(rows, axis=0), 1)}")


if __name__ == "__main__":
    main()
