"""Many misheard calls from one clean one."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random

from msgspec import UNSET
from msgspec.structs import replace

from sayagain.detect.file import load_model
from sayagain.testing.call import ScriptedCall
from sayagain.testing.caller import Caller, Plan, is_speech
from sayagain.testing.outcome import Outcome
from sayagain.testing.script import Script, Step
from sayagain.testing.target import Connection
from sayagain.testing.transcript import transcript
from sayagain.text.mishear import Mishearer

# The turns that a caller will spend beyond those of the clean call.
PATIENCE = 10
# Words that were misheard once tend to be misheard again, often in the very same way.
AGAIN = 0.6
SAME_WAY = 0.5


@dataclass(frozen=True, kw_only=True)
class Noise:
    calls: int
    seed: int = 0
    error_rate: float = 0.2


@dataclass(frozen=True)
class Ending:
    """`problem` is empty if the call reached its goal."""

    problem: str
    turns: int
    transcript: str


class NoisyLine:
    """One call's recogniser. Every bot hears the nth attempt at some words alike."""

    def __init__(self, mishearer: Mishearer, error_rate: float, seed: str, doomed: str) -> None:
        """The first attempt at the `doomed` words is sure to fail, so no call is a clean one."""
        self._doomed = doomed
        self._mishearer, self._error_rate, self._seed = mishearer, error_rate, seed
        self._attempts: Counter[str] = Counter()
        self._last_error: dict[str, str] = {}

    def hear(self, step: Step) -> Step:
        said = step.heard
        if not (isinstance(said, str) and is_speech(said)):
            return step
        self._attempts[said] += 1
        rng = Random(f"{self._seed} {said} {self._attempts[said]}")
        earlier = self._last_error.pop(said, None)
        chance = self._error_rate if earlier is None else max(AGAIN, self._error_rate)
        if rng.random() >= chance and (said, self._attempts[said]) != (self._doomed, 1):
            return step
        nbest = self._mishearer.nbest(said, rng)
        if earlier is not None and rng.random() < SAME_WAY:
            nbest = list(dict.fromkeys([earlier, *nbest]))
        self._last_error[said] = nbest[0]
        return replace(step, heard=[*nbest])


class Trial:
    """A clean call that passed, ready to be misheard by any bot."""

    def __init__(self, script: Script, outcomes: Sequence[Outcome], noise: Noise) -> None:
        self._name, self._noise = script.name, noise
        self._plan = Plan(script.steps, outcomes)
        known = [phrase for o in outcomes if o.grammar for phrase in o.grammar.weights]
        self._spoken = [line.text for line in self._plan.lines if is_speech(line.text)]
        vocabulary = sorted({phrase.lower() for phrase in (*known, *self._spoken)})
        self._mishearer = Mishearer(load_model().scores, vocabulary, self._plan.language)

    async def run(self, bot: Connection) -> list[Ending]:
        return [await self._place_call(bot, number) for number in range(self._noise.calls)]

    async def _place_call(self, bot: Connection, number: int) -> Ending:
        seed = f"{self._noise.seed} {self._name} {number}"
        doomed = self._spoken[number % len(self._spoken)]
        line = NoisyLine(self._mishearer, self._noise.error_rate, seed, doomed)
        call, caller = ScriptedCall(bot), Caller(self._plan)
        step = self._plan.lines[0].step
        shown: list[tuple[str, Outcome]] = []
        while not caller.finished and len(shown) < len(self._plan.lines) + PATIENCE:
            heard = line.hear(step)
            outcome = await call.send(heard)
            said = "" if heard is step else f"  (said: {step.heard})"
            shown.append((call.turns[-1][0] + said, outcome))
            step = caller.respond(outcome)
        problem = "" if caller.finished else "the caller gave up"
        if caller.finished and caller.wrong_slots:
            problem = f"wrong {' and '.join(caller.wrong_slots)}"
        return Ending(problem, len(shown), transcript(shown))


def is_clean(script: Script, outcomes: Iterable[Outcome]) -> bool:
    """Whether the test has no recognition error of its own: plain text, and nothing to repair."""
    plain = all(not isinstance(s.heard, list) and s.audio is UNSET for s in script.steps)
    spoken = any(isinstance(s.heard, str) and is_speech(s.heard) for s in script.steps)
    advice = {(outcome.verdict or {}).get("advice", "none") for outcome in outcomes}
    return plain and spoken and advice == {"none"}
