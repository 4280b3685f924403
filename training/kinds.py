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
from itertools import zip_longest
from pathlib import Path
from random import Random
from typing import NamedTuple

import msgspec
import numpy as np
from rapidfuzz.distance import Levenshtein
from scipy.optimize import minimize

from sayagain.dialogue.reply import reply_in
from sayagain.logs.call import Call
from sayagain.logs.read import read_calls
from sayagain.repair import fitted, weighing
from sayagain.repair.fitted import Counts
from sayagain.repair.kinds import kind_of
from sayagain.repair.kinds.kind import Kind, Table
from sayagain.repair.kinds.spelled import Spelled
from sayagain.repair.noise import noise
from sayagain.repair.symbols import Manner, is_spelled, likeliest, read_symbols
from sayagain.repair.weighing import Directory, Evidence
from sayagain.text.caches import forget_words
from sayagain.text.reading import hypothesis_weights, worth_reading
from sayagain.turn import Turn

ROUNDS = 2
PENALTY = 0.3
# A real list lacks some callers' values, though the corpus's holds them all.
UNLISTED = 0.08
WINDOW = 3
# An error enters a table once so many callers have had it.
FEWEST_CALLERS = {"named": 1, "written": 1, "words": 2}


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


def count_errors(captures: Sequence[Capture]) -> dict[str, Counts]:
    """From hypotheses that are mostly right, so that their alignment can be trusted."""
    callers: defaultdict[tuple[str, str, str], list[str]] = defaultdict(list)
    for capture in captures:
        kind = capture.kind
        if not isinstance(kind, Spelled):
            continue
        for text in (edit.new for attempt in capture.attempts for edit, _ in attempt.edits[:2]):
            for errors in symbol_errors, word_errors:
                for error in errors(kind, capture.meant, text):
                    callers[error].append(capture.caller)
    tables: dict[str, Counts] = {name: {} for name in FEWEST_CALLERS}
    for (table, outer, inner), who in sorted(callers.items()):
        if len(set(who)) >= FEWEST_CALLERS[table]:
            count = len(who) if FEWEST_CALLERS[table] == 1 else len(set(who))
            tables[table].setdefault(outer, {})[inner] = count
    return tables


def symbol_errors(kind: Spelled, meant: str, text: str) -> Iterator[tuple[str, str, str]]:
    best = [options[0] for options in kind.hear(text)]
    heard = "".join(option.symbols for option in best)
    manners = {option.manner for option in best if option.symbols.strip()}
    said = kind.symbols(meant) if " " in heard else kind.symbols(meant).replace(" ", "")
    if len(manners) > 1 or 3 * Levenshtein.distance(said, heard) > len(said):
        return
    table = {Manner.NAMED: "named", Manner.WRITTEN: "written"}.get(min(manners))
    for tag, a, a_end, b, b_end in Levenshtein.opcodes(said, heard) if table else ():
        # What is missing at either end was cut off, which the channel counts apart.
        if table and not (tag == "delete" and b in (0, len(heard))):
            pairs = zip_longest(said[a:a_end], heard[b:b_end], fillvalue="")
            yield from ((table, *pair) for pair in pairs)


def word_errors(kind: Spelled, meant: str, text: str) -> Iterator[tuple[str, str, str]]:
    """For each word, the symbols that its neighbours leave for it to stand for."""
    said, words = kind.symbols(meant).replace(" ", ""), text.lower().split()
    if kind.name == "name" and not is_spelled(text, kind.language):
        return
    alphabet = kind.alphabet.strip()
    for n, word in enumerate(words):
        if len(word) < 2 or not word.isalpha():
            continue
        left, right = (
            likeliest(read_symbols(" ".join(side), kind.language, alphabet))
            for side in (words[:n], words[n + 1 :])
        )
        costs = {
            (start, end): Levenshtein.distance(left, said[:start])
            + Levenshtein.distance(right, said[end:])
            for start in range(len(said) + 1)
            for end in range(start, min(start + 3, len(said)) + 1)
        }
        (start, end), runner_up = sorted(costs, key=costs.__getitem__)[:2]
        if costs[start, end] <= 1 and costs[start, end] < costs[runner_up] and end - start <= 2:
            yield "words", word, said[start:end]


def choices(capture: Capture, listed: bool, rng: Random) -> Iterator[Choice]:
    """As in a call: the best value is read back after each attempt, until it is the right one."""
    kind, directory = capture.kind, capture.directory if listed else None
    refused = {kind.key(capture.meant)} if listed and rng.random() < UNLISTED else set()
    weights = fitted.fitted().weights.get(f"{kind.model} listed" if listed else kind.model)
    for count in range(1, len(capture.attempts) + 1):
        attempts = weighing.attempts_in(kind, capture.attempts[:count][::-1])
        found = weighing.shortlist(kind, attempts, directory) if attempts else []
        keys = {key: each for each in found if (key := kind.key(each)) not in refused}
        if not keys:
            continue
        rows = weighing.model_rows(kind, attempts, list(keys.values()))
        right = [*keys, kind.key(capture.meant)].index(kind.key(capture.meant))
        yield Choice(capture.caller, rows, right)
        best = int(np.argmax(rows[:-1] @ weights if weights else rows[:-1, :3].sum(axis=1)))
        if best == right:
            return
        refused.add(list(keys)[best])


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


def fit_all(captures: Sequence[Capture]) -> None:
    """Changes the fitted tables in place, since each round's choices depend on the last's."""
    model = fitted.fitted()
    for name in (*FEWEST_CALLERS, "weights"):
        getattr(model, name).clear()
    forget_words()
    for name, counts in count_errors(captures).items():
        getattr(model, name).update(counts)
    forget_words()
    noise.cache_clear()
    for listed in [False] * ROUNDS + [True] * ROUNDS:
        examples = defaultdict(list)
        rng = Random(0)
        for capture in captures:
            if capture.directory or not listed:
                name = f"{capture.kind.model} listed" if listed else capture.kind.model
                examples[name] += choices(capture, listed, rng)
        model.weights.update({name: fit(each) for name, each in examples.items()})


def right_within(capture: Capture, listed: bool) -> list[bool]:
    kind, refused, right = capture.kind, set(), []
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
