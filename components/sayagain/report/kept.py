"""The calls that a replay holds on to, in bounded memory, to show or export at the end."""

import zlib
from typing import NamedTuple

from sayagain.logs.call import Call
from sayagain.logs.records import RawCall
from sayagain.report.settings import Settings
from sayagain.report.tally import CallScore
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
        characters = sum(len(record.json) for record in raw.records)
        self._held.append(KeptCall(score, self._offered, characters, raw))
        self._held_characters += characters
        self._offered += 1
        if len(self._held) > self._size * _SLACK or self._held_characters > self._room * _SLACK:
            self._held = self.calls()
            self._held_characters = sum(call.characters for call in self._held)

    def calls(self) -> list[KeptCall]:
        ranked = sorted(self._held)
        worst = _first(ranked, (self._size + 1) // 2, self._room // 2)
        room = self._room - sum(call.characters for call in worst)
        others = sorted(ranked[len(worst) :], key=_lot)
        return worst + sorted(_first(others, self._size - len(worst), room))


def _first(calls: list[KeptCall], count: int, room: int) -> list[KeptCall]:
    taken = []
    for call in calls[:count]:
        if room <= 0:
            break
        taken.append(call)
        room -= call.characters
    return taken


def _lot(call: KeptCall) -> int:
    return zlib.crc32(f"{call.score.id} {call.number}".encode())


def replay_again(call_id: str, raw: RawCall, settings: Settings) -> tuple[Call, list[Verdict]]:
    """Doing a few calls twice costs less than sending every call's details between processes."""
    replayed = settings.replay(raw, on_error=lambda already_reported: None)
    return next((call, verdicts) for call, verdicts in replayed if call.id == call_id)
