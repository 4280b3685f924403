"""What the bot should do about a turn, given what the caller has tried so far."""

from typing import Literal

from msgspec import Struct

from sayagain.verdict import Advice, Candidate, Zone

# A value is offered for a yes or no above the first, and put in without asking above the second.
_WORTH_ASKING, _SURE = 0.15, 0.6

Occasion = Literal[
    "asked",  # The bot is asking for the slot, or for nothing in particular.
    "refused",  # The turn says no to the slot's value: "No, Austin".
    "doubted",  # The bot has moved on, but the turn goes back to the slot.
]


class Situation(Struct, frozen=True, kw_only=True):
    """One slot's state of affairs at one turn."""

    occasion: Occasion
    zone: Zone
    attempt: int
    # The best value that has not failed, and whether it is what the bot itself would now read.
    best: Candidate | None
    best_was_heard: bool
    # The turn is about this slot at all: it could hold a known value, or may be a repeat.
    related: bool
    # Left alone, the bot would come to a reading that has already failed, or to none.
    would_fail: bool
    # The caller keeps saying a value that they refused just once.
    insists: bool

    @property
    def usable(self) -> bool:
        return self.related and self.best is not None and self.best.probability >= _WORTH_ASKING


def advise(now: Situation, max_attempts: int) -> Advice:
    sure = now.best is not None and now.best.probability >= _SURE
    if now.occasion == "doubted":
        return "confirm" if now.usable else "none"
    if now.occasion == "refused" and now.usable and not now.would_fail:
        return "replace" if sure and now.best_was_heard else "confirm"
    if not now.would_fail:
        return "none"
    if now.attempt > max_attempts:
        return "escalate"
    if now.usable or (now.insists and now.attempt == max_attempts):
        return "confirm"
    if now.attempt == max_attempts:
        return "escalate"
    return "reask" if now.zone == "repeat" or now.occasion == "refused" else "none"
