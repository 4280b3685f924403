"""From the attempts at one content: which slot is in trouble, its likely values, and advice."""

from collections.abc import Sequence

from msgspec import Struct

from sayagain.align.strings import Scores
from sayagain.detect.observation import Link, Observation
from sayagain.detect.trees import Forest
from sayagain.repair.advice import Occasion, Situation, advise
from sayagain.repair.known import ValueRanker
from sayagain.repair.meaning import Meaning, of_free_slot, of_listed_slot
from sayagain.repair.refusals import Refusal, refusals
from sayagain.text.lexicon import Role
from sayagain.text.values import KnownValues
from sayagain.verdict import Advice, Candidate, Zone

_LISTED = 3


class Trail(Struct, frozen=True):
    """The recent turns, ending with this one.

    `attempts` are the positions of the turns that may hold its content, from itself backwards.
    `refused_attempt` is the number of the attempt that this turn says no to, or 0.
    """

    turns: Sequence[Observation]
    links: list[Link]
    zone: Zone
    attempts: list[int]
    refused_attempt: int
    known: KnownValues | None


class Repair(Struct, frozen=True):
    values: dict[str, list[Candidate]]
    attempt: int
    advice: Advice = "none"
    slot: str | None = None
    refused: tuple[str, ...] = ()


class Repairer:
    def __init__(self, forest: Forest, scores: Scores, max_attempts: int) -> None:
        self._ranker = ValueRanker(forest)
        self._scores, self._max_attempts = scores, max_attempts

    def repair(self, trail: Trail) -> Repair:
        turns, known, this = trail.turns, trail.known, trail.turns[-1]
        chances = self._ranker.rank(turns, trail.links, known) if known else {}
        refused = refusals(turns)
        target = _target(trail, refused)
        if target is None:
            return Repair(_listed(chances), len(trail.attempts))

        slot, occasion = target
        wrong = [refusal for refusal in refused if refusal.slot == slot]
        names = tuple(dict.fromkeys(refusal.value for refusal in wrong))
        if occasion == "refused" and not (this.reading and this.reading.best.gist.content):
            failures = max(trail.refused_attempt, len(wrong))
            chances.pop(slot or "", None)
            advice: Advice = "escalate" if failures >= self._max_attempts else "none"
            return Repair(_listed(chances), failures, advice, slot, names)

        attempt = max(len(trail.attempts), len(wrong) + 1)
        if occasion == "doubted" and slot:
            wrong += _doubted(trail, slot)
        listed = known is not None and slot is not None and slot in known.slots
        if known and slot and listed:
            meaning = of_listed_slot(turns, slot, chances.get(slot, {}), wrong, known)
        else:
            unheeded = [n for n in trail.attempts[1:] if _went_unheeded(turns, n)]
            meaning = of_free_slot(turns, trail.attempts, unheeded, wrong, self._scores)

        untried = meaning.untried()
        situation = _situation(trail, occasion, attempt, meaning, untried, listed, len(wrong))
        advice = advise(situation, self._max_attempts)
        if slot:
            chances[slot] = untried
            if advice == "confirm" and not situation.usable and meaning.heard:
                # The caller insists, and nothing else fits.
                chances[slot] = {meaning.heard: meaning.chances.get(meaning.heard, 0.5)}
        if advice == "confirm" and not slot:
            advice = "escalate" if attempt >= self._max_attempts else "reask"
        return Repair(_listed(chances), attempt, advice, slot, names)


def _target(trail: Trail, refused: list[Refusal]) -> tuple[str | None, Occasion] | None:
    """The slot that this turn has another go at, and how that came about."""
    turns, this = trail.turns, trail.turns[-1]
    if refused and refused[-1].position == len(turns) - 1:
        return refused[-1].slot, "refused"
    if not this.audible:
        return None
    if this.asks and any(refusal.slot == this.asks for refusal in refused):
        return this.asks, "asked"
    if len(trail.attempts) == 1:
        return _misheard_refusal(this)
    slot = _slot_answered(turns, trail.attempts[1])
    if slot is None or slot == this.asks:
        # With no slot in play, a repeat is the bot's own affair unless it has been getting lost.
        lost = any(_went_unheeded(turns, position) for position in trail.attempts[1:])
        return (this.asks, "asked") if this.asks or lost else None
    return (slot, "doubted") if _goes_back(trail, slot) else None


def _misheard_refusal(this: Observation) -> tuple[str, Occasion] | None:
    """ "Now Austin" after "Boston", where Austin is no answer to the question asked."""
    if this.doubt and this.asks and this.spotted and this.asks not in this.spotted.leaders:
        slots = [slot for slot in this.read_back if slot in this.spotted.leaders]
        if len(slots) == 1:
            return slots[0], "doubted"
    return None


def _slot_answered(turns: Sequence[Observation], position: int) -> str | None:
    """The slot that a turn filled, going by the read-back after it, or else was asked for."""
    asked, read_back = turns[position].asks, turns[position + 1].read_back
    return next(iter(read_back)) if len(read_back) == 1 and not asked else asked


def _goes_back(trail: Trail, slot: str) -> bool:
    """Whether there is strong evidence that a turn corrects `slot` and is no answer to this one.

    Sounding alike is not enough: "Austin" then "Boston" is also how one books from and to.
    """
    this, earlier = trail.turns[-1], trail.turns[trail.attempts[1]]
    if not (this.reading and earlier.reading):
        return False
    if this.reading.best.gist.spelling == earlier.reading.best.gist.spelling and not this.refusal:
        return False
    if this.doubt:
        return True
    if trail.zone != "repeat":
        return False
    if this.spotted and slot in this.spotted.leaders and this.asks not in this.spotted.leaders:
        return this.asks is not None
    return (
        this.reading.best.gist.spelling in earlier.reading.spellings[1:] and slot in this.read_back
    )


def _doubted(trail: Trail, slot: str) -> list[Refusal]:
    """The value that the slot now holds, which a correction cannot be."""
    last = len(trail.turns) - 1
    position = trail.attempts[1] + 1 if len(trail.attempts) > 1 else last
    read_back = trail.turns[last].read_back.get(slot) or trail.turns[position].read_back.get(slot)
    return [Refusal(slot, read_back or "", position)]


def _went_unheeded(turns: Sequence[Observation], position: int) -> bool:
    """Whether the bot answered a turn by asking the same again, or by saying that it was lost."""
    following = turns[position + 1]
    if following.read_back or following.question is None:
        return False
    return following.question.trouble or (
        following.asks is not None and following.asks == turns[position].asks
    )


def _situation(
    trail: Trail,
    occasion: Occasion,
    attempt: int,
    meaning: Meaning,
    untried: dict[str, float],
    listed: bool,
    refusal_count: int,
) -> Situation:
    this, heard = trail.turns[-1], meaning.heard
    value = max(untried, key=untried.__getitem__, default=None)
    repeating = len(trail.attempts) > 1
    # With no value in it, a turn fails only if it is a repeat and about nothing else.
    elsewhere = bool(this.spotted and this.spotted.leaders) or bool(
        this.reading and this.reading.roles[Role.INDIFFERENT] > 0.5
    )
    lost = heard is None and repeating and not elsewhere and (listed or bool(meaning.failed))
    return Situation(
        occasion=occasion,
        zone=trail.zone,
        attempt=attempt,
        best=Candidate(value, untried[value]) if value is not None else None,
        best_was_heard=value == heard,
        related=listed or repeating,
        would_fail=heard in meaning.failed or lost,
        insists=heard in meaning.failed and refusal_count == 1,
    )


def _listed(chances: dict[str, dict[str, float]]) -> dict[str, list[Candidate]]:
    result = {}
    for slot, by_value in chances.items():
        best = sorted(by_value, key=by_value.__getitem__, reverse=True)[:_LISTED]
        if best:
            result[slot] = [Candidate(value, round(by_value[value], 4)) for value in best]
    return result
