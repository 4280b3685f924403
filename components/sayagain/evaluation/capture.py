"""How often a value is right within one, two and three attempts, with a read-back after each."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from sayagain.call import Call
from sayagain.detect.metrics import calibration_error
from sayagain.detector import Detector
from sayagain.evaluation.methods import OURS
from sayagain.repair.field import Field
from sayagain.repair.kinds import kind_of
from sayagain.text.lexicon import lexicon
from sayagain.turn import Prompt, Turn
from sayagain.verdict import Candidate

ATTEMPTS = 3

# From the call so far, which ends with an attempt, to the value that the bot will read back.
Chooser = Callable[[Sequence[Turn]], Candidate | None]


class SlotCapture(Struct, frozen=True):
    """For each method, the share of the `values` that it has right within 1, 2 and 3 attempts.

    The calibration error is that of sayagain's first offers, or None if it made none.
    """

    values: int
    right_within: dict[str, list[float]]
    calibration_error: float | None


class ReadBack(NamedTuple):
    is_right: bool
    # None where nothing was offered, and the best hypothesis was read back.
    probability: float | None


def score_capture(calls: Sequence[Call], detector: Detector) -> dict[str, SlotCapture]:
    """For each slot with a stated kind that the calls ask for and the labels give."""
    captures = {}
    for field in (field for field in detector.fields if field.is_stated):
        if not (recordings := list(recorded_attempts(calls, field.name))):
            continue
        listed = frozenset(map(_comparable, field.values))
        choosers: dict[str, Chooser] = {
            OURS: partial(_first_offer, detector, field.name),
            "1-best": partial(_first_reading, field, listed, 1, False),
            "N-best with a skip list": partial(_first_reading, field, listed, None, True),
        }
        played = {
            name: [play(choose, field, meant, attempts) for meant, attempts in recordings]
            for name, choose in choosers.items()
        }
        right_within = {name: _right_within(each) for name, each in played.items()}
        captures[field.name] = SlotCapture(
            len(recordings), right_within, _calibration(played[OURS])
        )
    return captures


def recorded_attempts(calls: Sequence[Call], slot: str) -> Iterator[tuple[str, list[Turn]]]:
    """For each call: the value first meant for the slot, and the answers that give it."""
    for call in calls:
        answers = [
            (truth.values[slot], turn)
            for turn, truth in zip(call.turns, call.truth, strict=True)
            if truth and slot in truth.values and turn.bot and turn.bot.asks == slot
        ]
        if answers:
            meant = answers[0][0]
            yield meant, [turn for value, turn in answers if value == meant][:ATTEMPTS]


def play(choose: Chooser, field: Field, meant: str, attempts: Sequence[Turn]) -> list[ReadBack]:
    """The caller says no to each wrong read-back, and makes the next attempt."""
    language = attempts[0].language
    kind = kind_of(field.kind or "text", language, field.pattern)
    canonical = kind.shown(kind.read(meant) or meant, meant)
    right = {_comparable(meant), _comparable(canonical)}
    turns: list[Turn] = []
    read_backs = []
    for attempt in attempts:
        turns.append(attempt)
        offer = choose(turns)
        value = offer.value if offer else attempt.text
        is_right = _comparable((offer and offer.canonical) or value) in right
        read_backs.append(ReadBack(is_right, offer.probability if offer else None))
        if is_right:
            break
        if value:
            question = Prompt(f"{value}?", values={field.name: value})
            turns.append(Turn.heard(lexicon(language).no, bot=question, language=language))
    return read_backs


def _first_offer(detector: Detector, slot: str, turns: Sequence[Turn]) -> Candidate | None:
    return next(iter(detector.detect(turns[-1], turns[:-1]).values.get(slot, ())), None)


def _first_reading(
    field: Field, listed: frozenset[str], depth: int | None, skips: bool, turns: Sequence[Turn]
) -> Candidate | None:
    """The first of `depth` hypotheses that the slot's kind can read, and that its list has."""
    kind = kind_of(field.kind or "text", turns[-1].language, field.pattern)
    refused = {turn.bot.values.get(field.name) for turn in turns if turn.bot} if skips else set()
    for hypothesis in turns[-1].nbest[:depth]:
        canonical = kind.read(hypothesis.text)
        value = canonical and kind.shown(canonical, hypothesis.text)
        if value and value not in refused and (not listed or _comparable(value) in listed):
            return Candidate(value, 1.0)
    return None


def _right_within(played: list[list[ReadBack]]) -> list[float]:
    needed = np.array([len(each) if each[-1].is_right else np.inf for each in played])
    return [float(np.mean(needed <= count)) for count in range(1, ATTEMPTS + 1)]


def _calibration(played: list[list[ReadBack]]) -> float | None:
    offers = [each for read_backs in played for each in read_backs if each.probability is not None]
    if not offers:
        return None
    are_right, probabilities = map(np.array, zip(*offers, strict=True))
    return calibration_error(probabilities, are_right)


def _comparable(value: str) -> str:
    """Its letters and digits. Accents count."""
    return "".join(filter(str.isalnum, value.casefold()))
