"""What numbers, dates and times share: they are a few whole numbers, each of which gets a vote."""

import math
from collections.abc import Collection, Sequence
from itertools import product
from typing import ClassVar

import numpy as np

from sayagain.repair.edit import Edit
from sayagain.repair.kinds.kind import Kind, Table, Version, Versions, by_age
from sayagain.repair.respelling import edit_symbols
from sayagain.repair.spelling import said_once
from sayagain.repair.splices import Weighted
from sayagain.repair.symbols import DIGITS
from sayagain.text.caches import word_cache
from sayagain.text.terms import sounding_like, terms

# A value's parts. A text that leaves one out has None for it.
Parts = tuple[int | None, ...]
Readings = dict[Parts, float]

# A reading that has to skip or split this much is a guess, and not what was said.
_PLAIN = 0.05
_RIGHT, _SOUND_ALIKE, _OTHER = 0.9, 0.05, 0.03
# "Seventh" for the 27th, and 1990 for 1993.
_HALF_HEARD = 0.02
_EXACT = 0.75
# What a correction loses for each part that it changes: to one that sounds alike, to any other,
# and in addition if the caller's words point at another part.
_ALIKE_CHANGE, _CHANGE, _UNNAMED = 0.75, 0.25, 0.05
_UNRELATED = 0.05
_MOST_READINGS, _MOST_RIVALS = 12, 4


class InParts(Kind):
    # Each part's name in an edit, and about how many values it can take.
    parts: ClassVar[dict[str, int]]

    @property
    def model(self) -> str:
        return "parts"

    def parse(self, text: str) -> Readings:
        """The ways to read a text, each weighted by how little it has to skip or split."""
        raise NotImplementedError

    def canonical(self, parts: Parts) -> str | None:
        """None if the parts make no value."""
        raise NotImplementedError

    def readings(self, text: str) -> Readings:
        """Likeliest first, counting what each explains."""
        return _readings(self, text)

    def read(self, text: str) -> str | None:
        return _read(self, text)

    def is_part(self, text: str) -> bool:
        return any(weight >= _PLAIN for weight in self.readings(text).values())

    def clarity(self, text: str) -> float:
        return max(self.readings(text).values(), default=_PLAIN)

    def is_exactly(self, text: str) -> bool:
        return max(self.readings(text).values(), default=0) >= _EXACT

    def edited(self, base: str, edit: Edit) -> Weighted:
        whole = next((parts for parts in self.readings(base) if self.canonical(parts)), None)
        results: Weighted = {}
        for parts, weight in self.changed(whole, edit).items() if whole else ():
            # The same value said again keeps its weight, so that no far-fetched reading gets it.
            if (parts != whole or edit.is_plain) and (value := self.canonical(parts)):
                results[value] = results.get(value, 0.0) + weight
        return results

    def changed(self, whole: Parts, edit: Edit) -> Readings:
        """What an edit could make of a value's parts."""
        named = list(self.parts).index(edit.part) if edit.part in self.parts else None
        is_about_digits = edit.is_placed or edit.operation in ("missing", "lacking", "only", "swap")
        if is_about_digits and (changed := self._with_digits_changed(whole, edit, named)):
            return changed
        if edit.is_placed and edit.operation:
            return {}
        wrong = [old for old in self.readings(edit.old) if self._is_within(old, whole)]
        if edit.old and not wrong:
            in_digits = any(term.is_number for term in terms(edit.old, self.language))
            return self._with_digits_changed(whole, edit, named) if in_digits else {}
        results: Readings = {}
        for heard, weight in self._readings_of_part(edit.new, named).items():
            parts = self.completed(heard, whole)
            changes = [n for n, part in enumerate(parts) if part != whole[n]]
            fit = weight * 2 ** sum(part is not None for part in heard)
            for n in changes:
                fit *= _ALIKE_CHANGE if self._are_alike(parts[n], whole[n]) else _CHANGE
                fit *= 1 if not wrong or any(old[n] is not None for old in wrong) else _UNNAMED
            results[parts] = results.get(parts, 0.0) + fit
        return results

    def _readings_of_part(self, text: str, named: int | None) -> Readings:
        """With a part `named`, a number that stands alone is that part."""
        readings: Readings = {}
        for parts, weight in self.readings(text).items():
            given = [part for part in parts if part is not None]
            if named is not None and parts[named] is None:
                if len(given) > 1:
                    continue
                parts = tuple(given[0] if n == named else None for n in range(len(parts)))
            elif named is not None and len(given) > 1:
                weight *= _UNNAMED
            readings[parts] = max(weight, readings.get(parts, 0.0))
        return readings

    def completed(self, new: Parts, whole: Parts) -> Parts:
        """A reading with what it leaves out taken from the value that it corrects."""
        return tuple(old if part is None else part for part, old in zip(new, whole, strict=True))

    def _with_digits_changed(self, whole: Parts, edit: Edit, named: int | None) -> Readings:
        if (position := self.pointed_at(whole, edit, named)) is None:
            return {}
        results = edit_symbols(str(whole[position]), edit, self.language, DIGITS)
        return {
            (*whole[:position], int(digits), *whole[position + 1 :]): weight
            for digits, weight in results.items()
            if digits and (position or str(int(digits)) == digits)
        }

    def pointed_at(self, whole: Parts, edit: Edit, named: int | None) -> int | None:
        """The part whose digits "the last digit" is about. The first part has the most."""
        position = 0 if named is None else named
        return position if whole[position] is not None else None

    def candidates(self, attempts: Sequence[Versions]) -> list[str]:
        votes: list[dict[int | None, float]] = [{} for _ in self.parts]
        for versions in attempts:
            for parts, weight in _votes(self, versions).items():
                vote = weight * self._explained(parts)
                for tally, part in zip(votes, parts, strict=True):
                    if part is not None:
                        tally[part] = tally.get(part, 0.0) + vote
        rivals = []
        for tally in votes:
            best = sorted(tally, key=tally.__getitem__, reverse=True)[:_MOST_RIVALS]
            rivals.append(
                {*best, *(alike for part in best[:2] for alike in self._alikes(part))} or {None}
            )
        return sorted(set(filter(None, map(self.canonical, product(*rivals)))))

    def features(self, attempts: Sequence[Versions], candidates: Sequence[str]) -> Table:
        wanted = [self.from_canonical(candidate) for candidate in candidates]
        ratios = np.empty((len(candidates), len(attempts)))
        for column, versions in enumerate(attempts):
            votes = _votes(self, versions)
            table = np.tile(np.array(list(votes.values())), (len(candidates), 1))
            for n, size in enumerate(self.parts.values()):
                heard, columns = _distinct([parts[n] for parts in votes])
                meant, rows = _distinct([parts[n] for parts in wanted])
                fits = np.array([self._ratios(part, heard, size) for part in meant])
                table *= fits.reshape(len(meant), len(heard))[rows][:, columns]
            ratios[:, column] = table.sum(axis=1)
        # Words that have to be skipped are a sign that the turn is no such value at all.
        clarity = math.log(max(self.clarity(v.text) for each in attempts for v in each[:3]))
        prior = [-math.log(self._explained(parts)) for parts in wanted]
        heard_now = self.read(attempts[0][0].text)
        logs = np.log1p(ratios / _UNRELATED)
        is_heard = [each == heard_now for each in candidates]
        shared = np.tile([clarity, logs[:, 0].max()], (len(candidates), 1))
        return np.column_stack([*by_age(logs), prior, is_heard, shared])

    def written(self, canonical: str, like: Collection[str] = ()) -> str:
        """In the caller's own words, if they were heard to give just this value."""
        plain = (text for text in like if self.read(text) == canonical and self.is_exactly(text))
        once = (text for text in plain if said_once(text, self.language) == text)
        return next(once, None) or self.formatted(canonical, like)

    def formatted(self, canonical: str, like: Collection[str] = ()) -> str:
        raise NotImplementedError

    def from_canonical(self, canonical: str) -> Parts:
        return next(parts for parts in self.readings(canonical) if self.canonical(parts))

    def _ratios(self, part: int | None, heard: list[int | None], size: int) -> list[float]:
        alikes = self._alikes(part)
        return [
            1.0 if each is None or part is None
            else size * _RIGHT if each == part
            else size * _SOUND_ALIKE if each in alikes
            else size * _HALF_HEARD if each in (part % 10, part - part % 10)
            else _OTHER
            for each in heard
        ]  # fmt: skip

    def _alikes(self, part: int | None) -> list[int]:
        """Those that differ in how their last two digits sound: 1915 and 1950."""
        if part is None:
            return []
        return [part - part % 100 + int(n) for n in sounding_like(str(part % 100), self.language)]

    def _are_alike(self, first: int | None, second: int | None) -> bool:
        return first in self._alikes(second) or str(first)[-1] == str(second)[-1]

    def _explained(self, parts: Parts) -> float:
        """How unlikely it is that a text would read as these parts by chance."""
        sizes = zip(parts, self.parts.values(), strict=True)
        return math.prod([size for part, size in sizes if part is not None])

    @staticmethod
    def _is_within(some: Parts, whole: Parts) -> bool:
        return all(part in (None, own) for part, own in zip(some, whole, strict=True))


def _distinct(values: list[int | None]) -> tuple[list[int | None], list[int]]:
    """Each value once, and where each of the values then stands."""
    places: dict[int | None, int] = {}
    where = [places.setdefault(value, len(places)) for value in values]
    return list(places), where


@word_cache(4096)
def _readings(kind: InParts, text: str) -> Readings:
    found = kind.parse(said_once(text, kind.language))
    ranked = sorted(found, key=lambda parts: -found[parts] * kind._explained(parts) ** 0.5)
    return {parts: found[parts] for parts in ranked[:_MOST_READINGS]}


@word_cache(4096)
def _read(kind: InParts, text: str) -> str | None:
    plain = (parts for parts, weight in kind.readings(text).items() if weight >= _PLAIN)
    return next(filter(None, map(kind.canonical, plain)), None)


@word_cache(256)
def _votes(kind: InParts, versions: tuple[Version, ...]) -> Readings:
    votes: Readings = {}
    for text, weight, exact in versions:
        for parts, fit in (
            {kind.from_canonical(text): 1.0} if exact else kind.readings(text)
        ).items():
            votes[parts] = votes.get(parts, 0.0) + weight * fit
    return votes
