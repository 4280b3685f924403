"""What one simulated caller does besides answering. The rates are assumptions."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from sayagain.testing.plan import Line, Plan

ASIDES = ("pause", "off topic", "pardon")
# The shares of calls with each aside, with a change of mind, and in which the caller hangs up.
_ASIDE, _CHANGE, _HANG_UP = 0.06, 0.08, 0.04
# The shares of values that come with an "um", and of turns in a setback that are an aside.
HESITATION, _ASIDE_IN_SETBACK = 0.06, 0.06
# The share of refusals that come with the right value.
NO_WITH_VALUE = 0.4
_WAYS = {"repeat": 0.55, "spell": 0.15, "contrast": 0.15, "point": 0.15}


@dataclass(frozen=True)
class Habits:
    """Tied to the lines of the script, so they are the same whichever bot answers."""

    seed: str
    # What the caller says before first coming to a line, by its number.
    asides: dict[int, str]
    # The line that the caller would rather have said, on hearing the first read back.
    change: Line | None = None
    hangs_up_at: int | None = None

    def random(self, *key: object) -> Random:
        return Random(f"{self.seed} {key}")

    def aside_in_setback(self, line: int, turn: int) -> str | None:
        """Goes by the count of such turns at a line, whether they answer the bot or sayagain."""
        rng = self.random("aside", line, turn)
        return rng.choice(ASIDES) if rng.random() < _ASIDE_IN_SETBACK else None

    def way(self, topic: str, attempt: int) -> str:
        """How a value is put. A caller whose spelling or pointing has failed says it plainly."""
        if attempt < 2 or self.way(topic, attempt - 1) != "repeat":
            return "repeat"
        return self.random("way", topic, attempt).choices([*_WAYS], [*_WAYS.values()])[0]


def draw_habits(seed: str, plan: Plan, others: Sequence[Plan], doomed: int, chatty: bool) -> Habits:
    """The caller stays at least until the `doomed` line. Only a `chatty` one makes asides."""
    rng = Random(f"{seed} habits")
    later = [line.number for line in plan.lines[1:]]
    asides = {rng.choice(later): each for each in ASIDES if later and rng.random() < _ASIDE}
    changes = list(plan.changes_of_mind(others))
    change = rng.choice(changes) if rng.random() < _CHANGE and changes else None
    hangs_up = rng.random() < _HANG_UP and later[doomed:]
    return Habits(
        seed, asides if chatty else {}, change, rng.choice(hangs_up) if hangs_up else None
    )
