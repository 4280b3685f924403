"""Many misheard calls from one clean one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from msgspec import UNSET

from sayagain.testing.call import ScriptedCall
from sayagain.testing.caller import SimulatedCaller
from sayagain.testing.habits import ASIDES, draw_habits
from sayagain.testing.outcome import Outcome
from sayagain.testing.phrasebook import Phrasebook
from sayagain.testing.plan import Plan, is_speech
from sayagain.testing.recognition import Confuser, NoisyLine, Saying
from sayagain.testing.script import Script
from sayagain.testing.target import Connection
from sayagain.testing.transcript import transcript

# The turns that a caller will spend beyond those of the clean call.
PATIENCE = 10


@dataclass(frozen=True, kw_only=True)
class Conditions:
    calls: int
    seed: int = 0
    error_rate: float = 0.2


@dataclass(frozen=True)
class Ending:
    """`faults` are the things done wrongly, and `habits` those that the caller showed."""

    name: str
    finished: bool
    faults: tuple[str, ...]
    turns: int
    scripted_turns: int
    habits: tuple[str, ...]
    transcript: str

    @property
    def result(self) -> Literal["right", "wrong", "unfinished"]:
        return "wrong" if self.faults else "right" if self.finished else "unfinished"

    @property
    def problem(self) -> str:
        return "; ".join(self.faults) or ("" if self.finished else "the caller gave up")

    @property
    def lost_turns(self) -> int | None:
        """Those beyond the script and the caller's asides. None if the caller left the script."""
        if {"hang up", "change of mind"} & {*self.habits}:
            return None
        return max(0, self.turns - self.scripted_turns - _asides(self.habits))


class Trial:
    """A clean call that passed, ready to be misheard by any bot.

    Its `others` calls supply values for a change of mind. `vocabulary` is what it listens for.
    """

    def __init__(
        self,
        name: str,
        plan: Plan,
        others: Sequence[Plan],
        vocabulary: Iterable[str],
        conditions: Conditions,
    ) -> None:
        self.name = name
        self._plan, self._others, self._conditions = plan, others, conditions
        spoken = [line for line in plan.lines if line.is_speech]
        self._doomable = [line for line in spoken if not line.is_yes_or_no] or spoken
        self._confuser = Confuser([*vocabulary, *(line.text for line in spoken)], plan.language)

    async def run(self, bot: Connection) -> list[Ending]:
        return [await self.place_call(bot, number) for number in range(self._conditions.calls)]

    async def place_call(self, bot: Connection, number: int) -> Ending:
        plan, seed = self._plan, f"{self._conditions.seed} {self.name} {number}"
        doomed = self._doomable[number % len(self._doomable)].number
        habits = draw_habits(seed, plan, self._others, doomed, Phrasebook(plan.language).is_fluent)
        line = NoisyLine(self._confuser, self._conditions.error_rate, seed, f"line {doomed}")
        call, caller = ScriptedCall(bot), SimulatedCaller(plan, habits, self._others)
        shown: list[tuple[str, Outcome]] = []
        saying: Saying | None = caller.open()
        while saying and len(shown) < len(plan.lines) + _asides(caller.shown) + PATIENCE:
            heard, said = line.hear(saying), saying.step.heard
            outcome = await call.send(heard)
            misheard = isinstance(heard.heard, list) and heard.heard[0] != said
            shown.append((call.turns[-1][0] + f"  (said: {said})" * misheard, outcome))
            saying = caller.respond(outcome)
        errors = [f"the bot logged {e.splitlines()[-1]}" for _, o in shown for e in o.errors]
        return Ending(
            name=f"{self.name}, call {number}",
            finished=caller.finished,
            faults=(*caller.ledger.faults, *errors),
            turns=len(shown),
            scripted_turns=len(plan.lines),
            habits=tuple(caller.shown),
            transcript=transcript(shown),
        )


def is_clean(script: Script, outcomes: Iterable[Outcome]) -> bool:
    """Whether the test has no recognition error of its own: plain text, and nothing to repair."""
    plain = all(not isinstance(s.heard, list) and s.audio is UNSET for s in script.steps)
    spoken = any(isinstance(s.heard, str) and is_speech(s.heard) for s in script.steps)
    advice = {(outcome.verdict or {}).get("advice", "none") for outcome in outcomes}
    return plain and spoken and advice == {"none"}


def _asides(habits: Iterable[str]) -> int:
    return sum(habit in ASIDES for habit in habits)
