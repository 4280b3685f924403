"""The one entry point: a turn and its history in, a verdict out."""

from collections.abc import Iterable, Mapping, Sequence
from operator import attrgetter
from pathlib import Path

from sayagain.align import strings
from sayagain.detect import explain
from sayagain.detect.file import Model, load_model
from sayagain.detect.linking import Linker, log_odds
from sayagain.detect.observation import Observation, observe
from sayagain.errors import InputError
from sayagain.repair.repairer import Repairer, Trail
from sayagain.speech import evidence as sound_evidence
from sayagain.text.values import Vocabulary
from sayagain.turn import Prompt, Turn
from sayagain.verdict import Verdict, Zone

# Kitaoka's gray zone (b).
_GRAY = (0.3, 0.7)
# Attempts and refusals are followed this many turns back, enough for four attempts with a
# read-back and a "no" between each.
_TRAIL = 9
_BATCH = 32
_probability = attrgetter("probability")


class Detector:
    """Tells whether a caller is repeating, what they mean, and what the bot should do.

    It keeps nothing about any caller, so one detector serves all calls and threads.

    Args:
        model: a file written by `sayagain fit`; by default the one that ships.
        values: the bot's known values for each slot.
        window: how many earlier caller turns a turn is compared with.
        gray: the probabilities between which the zone is `gray`.
        prior: the share of this bot's turns that are repeats, if known.
        max_attempts: the failed attempt at which the advice is to escalate.
    """

    def __init__(
        self,
        model: str | Path | Model | None = None,
        *,
        values: Mapping[str, Iterable[str]] | None = None,
        window: int = 3,
        gray: tuple[float, float] | None = None,
        prior: float | None = None,
        max_attempts: int = 3,
    ) -> None:
        _check(window, gray, prior, max_attempts)
        fitted = model if isinstance(model, Model) else load_model(model)
        self.threshold = fitted.threshold
        self.gray = gray or (min(_GRAY[0], self.threshold), max(_GRAY[1], self.threshold))
        self.window = window
        self.memory = turns_remembered(window, max_attempts)
        self._scores = fitted.scores
        self.vocabulary = Vocabulary(values or {}, self._scores)
        shift = log_odds(prior) - log_odds(fitted.repeat_rate) if prior else 0.0
        self._linker = Linker(fitted.repeats, self._scores, window, shift)
        self._repairer = Repairer(fitted.values, self._scores, max_attempts)

    def detect(self, turn: Turn, history: Sequence[Turn] = (), index: int | None = None) -> Verdict:
        """The verdict on a turn. `history` holds the caller's earlier turns, oldest first.

        Only the last `memory` of them are read. If the history is cut short, `index` gives the
        turn's number in the whole call.
        """
        recent = [observe(each, self.vocabulary) for each in (*history[-self.memory :], turn)]
        return self._verdict(recent, len(history) if index is None else index)

    def replay(self, turns: Sequence[Turn]) -> list[Verdict]:
        """The verdict on each turn of a call, as `detect` would have given it at the time."""
        recent: list[Observation] = []
        verdicts: list[Verdict] = []
        # A batch at a time through each stage, which keeps that stage in the processor's cache.
        for start in range(0, len(turns), _BATCH):
            recent = recent[-self.memory :]
            first = len(recent)
            recent += [observe(turn, self.vocabulary) for turn in turns[start : start + _BATCH]]
            for now in range(first, len(recent)):
                self._linker.links(recent, now)
            for now in range(first, len(recent)):
                remembered = recent[max(0, now - self.memory) : now + 1]
                verdicts.append(self._verdict(remembered, len(verdicts)))
        return verdicts

    def compare(self, turns: Sequence[Turn], window: int) -> list[dict[int, float]]:
        """For each turn, the probability that it repeats each of the `window` turns before it."""
        observed = [observe(turn, self.vocabulary) for turn in turns]
        return [
            {
                now - link.distance: link.probability
                for link in self._linker.links(observed, now, window)
            }
            for now in range(len(observed))
        ]

    def warm_up(self, language: str = "en") -> None:
        """Load the dictionaries and compile the kernels now, so that no caller waits for them."""
        asked = Prompt("Where to?", asks="place")
        self.replay([Turn.heard("market street", bot=asked, language=language)] * 2)
        strings.warm_up(self._scores)
        sound_evidence.warm_up()

    def _verdict(self, turns: list[Observation], index: int) -> Verdict:
        now, this = len(turns) - 1, turns[-1]
        links = self._linker.links(turns, now)
        link = max(links, key=_probability) if links else None
        probability = round(link.probability, 4) if link else 0.0
        zone = self.zone(probability) if link else "new"
        repair = self._repairer.repair(
            Trail(
                turns,
                links,
                zone,
                self._attempts(turns, now) if probability >= self.threshold else [now],
                len(self._attempts(turns, now - 1)) if now and this.refusal else 0,
                self.vocabulary.known(this.turn.language),
            )
        )
        repeats = kind = match = None
        if link and probability >= self.threshold:
            earlier = turns[now - link.distance]
            repeats = index - link.distance
            kind = explain.kind(link, earlier, this)
            match = explain.match(link, earlier, this, self._scores)
        return Verdict(
            turn=index,
            probability=probability,
            zone=zone,
            repeats=repeats,
            kind=kind,
            values=repair.values,
            advice=repair.advice,
            slot=repair.slot,
            refused=repair.refused,
            attempt=repair.attempt,
            sources=explain.sources(this),
            evidence=explain.evidence(link) if link else {},
            match=match,
        )

    def zone(self, probability: float) -> Zone:
        low, high = self.gray
        return "repeat" if probability >= high else "gray" if probability >= low else "new"

    def _attempts(self, turns: list[Observation], position: int) -> list[int]:
        """The turn at `position` and the chain of turns that it repeats, newest first."""
        chain = [position]
        # Any further back, a live call would lack the turns to compare with.
        while chain[-1] >= len(turns) - 1 - (self.memory - self.window):
            links = self._linker.links(turns, chain[-1])
            nearest = next((link for link in links if link.probability >= self.threshold), None)
            if nearest is None:
                break
            chain.append(chain[-1] - nearest.distance)
        return chain


def turns_remembered(window: int, max_attempts: int) -> int:
    """How many earlier turns can bear on a verdict."""
    return max(_TRAIL, 3 * max_attempts) + window


def _check(
    window: int, gray: tuple[float, float] | None, prior: float | None, max_attempts: int
) -> None:
    for name, count in ("window", window), ("max_attempts", max_attempts):
        if not isinstance(count, int) or not 1 <= count <= 20:
            raise InputError(f"{name} must be a whole number from 1 to 20, not {count!r}")
    if gray is not None and not (len(gray) == 2 and 0 < gray[0] <= gray[1] <= 1):
        raise InputError(f"gray must be two probabilities above 0, the lower first, not {gray!r}")
    if prior is not None and not 0 < prior < 1:
        raise InputError(f"prior must lie between 0 and 1, not {prior!r}")
