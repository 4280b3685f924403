"""The calls that a replay holds on to, in bounded memory, to show or export at the end."""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sayagain.call import Call
from sayagain.logs.records import RawCall
from sayagain.report.settings import Settings
from sayagain.report.tally import CallScore
from sayagain.text.caches import forget_words
from sayagain.verdict import Verdict

# Very long calls fill the showcase before its count is reached.
_CHARACTERS_PER_CALL = 30_000
_LEAST_CHARACTERS = 20_000_000
_SLACK = 1.25


class KeptCall(NamedTuple):
    """Sorts worst first."""

    score: CallScore
    number: int
    characters: int
    raw: RawCall


class Showcase:
    """Up to `size` calls: the worst, and an even sample of the others.

    The sample shows ordinary calls too, and keeps marks from teaching a model that most turns
    are repeats.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._room = max(size * _CHARACTERS_PER_CALL, _LEAST_CHARACTERS)
        self._held: list[KeptCall] = []
        self._held_characters = 0
        self._offered = 0

    def offer(self, score: CallScore, raw: RawCall) -> None:
        """The sessions of one tracker come one after another. They share its raw form."""
        last = self._held[-1] if self._held else None
        if last and last.raw is raw:
            characters, full = last.characters, False
        else:
            characters = sum(len(record.json) for record in raw.records)
            self._held_characters += characters
            full = self._held_characters > self._room * _SLACK
        if full or len(self._held) > self._size * _SLACK:
            self._held = self.calls()
            self._held_characters = sum(_sizes(self._held).values()) + characters
        self._held.append(KeptCall(score, self._offered, characters, raw))
        self._offered += 1

    def calls(self) -> list[KeptCall]:
        ranked = sorted(self._held)
        worst = _filled([], ranked, (self._size + 1) // 2, self._room // 2)
        taken = {call.number for call in worst}
        others = sorted((call for call in ranked if call.number not in taken), key=_lot)
        return worst + sorted(_filled(worst, others, self._size - len(worst), self._room))


def _sizes(calls: list[KeptCall]) -> dict[int, int]:
    return {id(call.raw): call.characters for call in calls}


def _filled(held: list[KeptCall], calls: list[KeptCall], count: int, room: int) -> list[KeptCall]:
    """Those of the first `count` calls that there is room for beside the ones `held`."""
    sizes = _sizes(held)
    room -= sum(sizes.values())
    taken = []
    for call in calls[:count]:
        if id(call.raw) not in sizes:
            if room <= 0:
                continue
            sizes[id(call.raw)] = call.characters
            room -= call.characters
        taken.append(call)
    return taken


def _lot(call: KeptCall) -> int:
    return zlib.crc32(f"{call.score.id} {call.number}".encode())


def replay_again(
    calls: Sequence[tuple[str, RawCall]], settings: Settings
) -> Iterator[tuple[Call, list[Verdict]]]:
    """Doing a few calls twice costs less than sending every call's details between processes.

    A tracker is read once, however many of its sessions are wanted.
    """
    wanted: defaultdict[int, set[str]] = defaultdict(set)
    for call_id, raw in calls:
        wanted[id(raw)].add(call_id)
    done: dict[tuple[int, str], tuple[Call, list[Verdict]]] = {}
    for call_id, raw in calls:
        if ids := wanted.pop(id(raw), None):
            for each in settings.replay(raw, lambda already_reported: None, only=ids):
                done[id(raw), each.call.id] = each.call, each.verdicts
            if not wanted:
                forget_words()
        yield done.pop((id(raw), call_id))
