"""A detector that does not analyse a live call's earlier turns again on every turn."""

from collections import OrderedDict
from collections.abc import Sequence
from functools import cached_property

from sayagain.detect.observation import Observation
from sayagain.detector import Detector
from sayagain.dialogue.step import Result, advance, step
from sayagain.turn import Turn

_CALLS = 256


class LiveDetector(Detector):
    """Its cache is checked against the tracker's turns, so no verdict depends on what is in it.

    A secret turn comes here without its words.
    """

    @cached_property
    def _seen(self) -> OrderedDict[str, dict[int, Observation]]:
        return OrderedDict()

    def follow(self, call: str, turn: Turn, history: Sequence[Turn], index: int) -> Result:
        """As `detect`, for the call of one sender, and with the move."""
        earlier = history[-self.memory :]
        first = index - len(earlier)
        turns = dict(enumerate(earlier, start=first))
        seen = self._seen.pop(call, {})
        # An observation holds comparisons with the turns before it, so all must match or none.
        if first not in seen or any(seen[n].turn != turns.get(n) for n in seen if n >= first):
            seen = {}
        state, observed = self.state_after((), first), {}
        for number, each in turns.items():
            state = advance(state, each, seen.get(number))
            observed[number] = state.turns[-1]
        result = step(state, turn)
        self._seen[call] = observed | {result.verdict.turn: result.state.turns[-1]}
        if len(self._seen) > _CALLS:
            self._seen.popitem(last=False)
        return result
