"""A detector that does not analyse a live call's earlier turns again on every turn."""

from collections import OrderedDict
from collections.abc import Sequence
from functools import cached_property

from sayagain.detect.observation import Observation, observe
from sayagain.detector import Detector
from sayagain.turn import Turn
from sayagain.verdict import Verdict

_CALLS = 256


class LiveDetector(Detector):
    """Its cache is checked against the tracker's turns, so no verdict depends on what is in it."""

    @cached_property
    def _seen(self) -> OrderedDict[str, dict[int, Observation]]:
        return OrderedDict()

    def follow(self, call: str, turn: Turn, history: Sequence[Turn], index: int) -> Verdict:
        """As `detect`, for the call of one sender."""
        earlier = history[-self.memory :]
        first = index - len(earlier)
        turns = dict(enumerate((*earlier, turn), start=first))
        seen = self._seen.pop(call, {})
        # An observation holds comparisons with the turns before it, so all must match or none.
        if first not in seen or any(seen[n].turn != turns.get(n) for n in seen if n >= first):
            seen = {}
        observed = {n: seen.get(n) or observe(each, self.vocabulary) for n, each in turns.items()}
        verdict = self._verdict(list(observed.values()), index)
        self._seen[call] = observed
        if len(self._seen) > _CALLS:
            self._seen.popitem(last=False)
        return verdict
