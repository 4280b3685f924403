"""From every attempt at a value to the probability of each thing that the caller may mean."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from rapidfuzz import fuzz, process

from sayagain.repair.edit import Edit
from sayagain.repair.fitted import fitted
from sayagain.repair.kinds.kind import Kind, Table, Version, Versions
from sayagain.repair.splices import LEAST_LIKENESS, Weighted, likeness
from sayagain.repair.symbols import letters_and_digits
from sayagain.text.caches import word_cache
from sayagain.text.tokens import located
from sayagain.text.words import mentions

# What speaks for "none of these": a constant, and whether there is a second and a third attempt.
NOTHING_FEATURES = 3

_MOST_ATTEMPTS, _MOST_RESULTS = 4, 24
# The chance that a correction means none of the things that it seems to say.
_MISREAD = 0.08
# How far earlier attempts count in choosing among the results of one correction.
_EARLIER_SAY = 0.5
_NEAREST, _QUERIES = 5, 4
_FITTED_LIST = 1000


class Evidence(NamedTuple):
    """One attempt: what each hypothesis says, with its weight, and the value that it corrects.

    It is `direct` if it answers the read-back of that value, and not the question asked again.
    """

    edits: tuple[tuple[Edit, float], ...]
    base: str | None = None
    direct: bool = False


class Directory:
    """A field's known values, by their canonical forms."""

    def __init__(self, kind: Kind, values: Iterable[str]) -> None:
        self._kind = kind
        self.values = {kind.read(value) or "": value for value in reversed(list(values))}
        self.values.pop("", None)
        self._canonicals = list(self.values)
        self._letters = [letters_and_digits(canonical) for canonical in self._canonicals]

    def near(self, texts: Iterable[str], cutoff: float = 40) -> list[str]:
        found = (
            process.extract(
                query, self._letters, scorer=fuzz.ratio, limit=_NEAREST, score_cutoff=cutoff
            )
            for query in dict.fromkeys(map(letters_and_digits, texts))
        )
        return list(dict.fromkeys(self._canonicals[n] for each in found for *_, n in each))


def weigh(
    kind: Kind,
    evidence: Sequence[Evidence],
    is_ruled_out: Callable[[str], bool],
    directory: Directory | None = None,
    suggested: Collection[str] = (),
) -> Weighted:
    """Canonical values with probabilities that sum to under 1. The newest attempt comes first.

    With a directory, only its values count, and those `suggested` by sound are weighed too.
    """
    attempts = attempts_in(kind, evidence)
    if not (attempts and evidence[0].edits):
        return {}
    newest, stated = evidence[0], _stated(kind, evidence)
    if stated and directory:
        stated = {
            known: weight
            for value, weight in stated.items()
            for known in directory.near([value], 85)[:1]
        }
    direct = _choose_among(kind, stated, attempts[1:], is_ruled_out)
    if direct and is_edit(kind, newest):
        return direct
    candidates = [
        each for each in shortlist(kind, attempts, directory, suggested) if not is_ruled_out(each)
    ]
    pooled = _probabilities(kind, attempts, candidates, directory)
    if not direct:
        return pooled
    return {each: (direct.get(each, 0.0) + pooled.get(each, 0.0)) / 2 for each in direct | pooled}


def is_edit(kind: Kind, evidence: Evidence) -> bool:
    """Whether the attempt says how to change a value, in a way that can be done."""
    edits = (edit for edit, _ in evidence.edits[:2] if not edit.is_plain)
    return evidence.base is not None and any(_results(kind, evidence.base, e) for e in edits)


def attempts_in(kind: Kind, evidence: Sequence[Evidence]) -> list[Versions]:
    """The value that the oldest attempt corrects stands in for any attempts before it."""
    attempts = [_versions(kind, each) for each in evidence[:_MOST_ATTEMPTS]]
    if evidence and evidence[-1].base and len(evidence) < _MOST_ATTEMPTS:
        attempts.append((Version(evidence[-1].base, 1.0),))
    return [versions for versions in attempts if versions]


def shortlist(
    kind: Kind,
    attempts: Sequence[Versions],
    directory: Directory | None,
    suggested: Collection[str] = (),
) -> list[str]:
    free = kind.candidates(attempts)
    if directory is None:
        return free
    heard = [kind.read(each[0].text) or each[0].text for each in attempts]
    best = _probabilities(kind, attempts, free, None)
    queries = [*sorted(best, key=best.__getitem__, reverse=True)[:2], *heard][:_QUERIES]
    listed = [each for each in (*free, *map(kind.read, suggested)) if each in directory.values]
    return list(dict.fromkeys([*filter(None, listed), *directory.near(queries)]))


def model_rows(kind: Kind, attempts: Sequence[Versions], candidates: Sequence[str]) -> Table:
    """A row for each candidate, and a last one for "none of these"."""
    features = kind.features(attempts, candidates)
    rows = np.zeros((len(candidates) + 1, features.shape[1] + NOTHING_FEATURES))
    rows[:-1, :-NOTHING_FEATURES] = features
    rows[-1, -NOTHING_FEATURES:] = 1, len(attempts) > 1, len(attempts) > 2
    return rows


def _probabilities(
    kind: Kind, attempts: Sequence[Versions], candidates: Sequence[str], directory: Directory | None
) -> Weighted:
    if not candidates:
        return {}
    weights = fitted().weights[f"{kind.model} listed" if directory else kind.model]
    scores = model_rows(kind, attempts, candidates) @ weights
    if directory:  # A chance likeness is the likelier, the longer the list is.
        scores[-1] += math.log(len(directory.values) / _FITTED_LIST) / 2
    chances = np.exp(scores - scores.max())
    return dict(zip(candidates, (chances / chances.sum()).tolist(), strict=False))


def _stated(kind: Kind, evidence: Sequence[Evidence]) -> Weighted:
    """The whole values that the newest attempt gives as a correction, or as the last piece."""
    newest = evidence[0]
    pieces = [each.edits[0][0].new for each in reversed(evidence) if each.edits]
    in_pieces = len(pieces) > 1 and not newest.direct and newest.edits[0][0].is_plain
    if whole := in_pieces and kind.joined(pieces):
        return {whole: 1.0}
    stated: Weighted = {}
    for text, weight, exact in (
        _versions(kind, newest) if newest.direct or is_edit(kind, newest) else ()
    ):
        if value := text if exact else kind.read(text):
            stated[value] = stated.get(value, 0.0) + weight
    return stated


def _choose_among(
    kind: Kind, stated: Weighted, earlier: Sequence[Versions], is_ruled_out: Callable[[str], bool]
) -> Weighted:
    """Earlier attempts share out the weight of what is left, but cannot add to it."""
    values = [value for value in stated if not is_ruled_out(value)]
    if not values:
        return {}
    weights = np.array([stated[value] for value in values])
    total = weights.sum() / (weights.sum() + _MISREAD)
    if earlier and len(values) > 1:
        scores = (model_rows(kind, earlier, values) @ fitted().weights[kind.model])[:-1]
        weights = weights * np.exp(_EARLIER_SAY * (scores - scores.max()))
    return dict(zip(values, (total * weights / weights.sum()).tolist(), strict=True))


@word_cache(256)
def _versions(kind: Kind, evidence: Evidence) -> Versions:
    versions: dict[tuple[str, bool], float] = {}
    for edit, weight in evidence.edits:
        weight *= kind.clarity(edit.new) if evidence.direct and edit.new else 1.0
        # The question asked again is answered in full, unless its answer is free text.
        applies = not edit.is_plain or evidence.direct or kind.name == "text"
        results = _results(kind, evidence.base, edit) if evidence.base and applies else {}
        own = weight * (1.0 if not results else 0.15 if edit.is_plain else 0.0)
        if edit.new and own:
            versions[edit.new, False] = versions.get((edit.new, False), 0.0) + own
        for result, share in results.items():
            versions[result, True] = versions.get((result, True), 0.0) + (weight - own) * share
    ranked = sorted(versions, key=versions.__getitem__, reverse=True)[:_MOST_RESULTS]
    total = sum(versions.values())
    return tuple(Version(text, versions[text, exact] / total, exact) for text, exact in ranked)


@word_cache(1024)
def _results(kind: Kind, base: str, edit: Edit) -> Weighted:
    results: Weighted = {}
    for variant in _variants(kind, base, edit):
        results |= kind.edited(base, variant)
    if not results and edit.old and edit.new and (whole := kind.read(edit.new)):
        # The wrong words were misheard too, or the whole value follows them.
        plain = kind.edited(base, replace(edit, old=""))
        results = plain or {whole: 1.0}
    total = sum(results.values())
    return {result: weight / total for result, weight in results.items()}


def _variants(kind: Kind, base: str, edit: Edit) -> Iterator[Edit]:
    """In "not Swift Smith", nothing marks where the wrong words end. Each cut is a variant."""
    if edit.new or not edit.old:
        yield edit
        return
    for token in located(edit.old)[1:]:
        old, new = edit.old[: token.start].strip(" ,-"), edit.old[token.start :]
        # What follows the wrong words is more often talk than an unlike name.
        unlike = kind.takes_any_words and likeness(old, new, kind.language) < LEAST_LIKENESS
        if not (unlike or mentions(base, new, kind.language)):
            yield replace(edit, old=old, new=new)
