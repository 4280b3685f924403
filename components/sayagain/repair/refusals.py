"""Which values the caller has turned down."""

from collections.abc import Sequence

from msgspec import Struct

from sayagain.detect.observation import Observation


class Refusal(Struct, frozen=True):
    """A value that the bot read back before turn `position`, and that the caller said no to."""

    slot: str
    value: str
    position: int


def refusals(turns: Sequence[Observation]) -> list[Refusal]:
    """The refusals that still stand at the last turn, oldest first."""
    found: list[Refusal] = []
    for position, turn in enumerate(turns):
        if turn.refusal and not (position and _still_answering(turns[position - 1], turn)):
            found += [
                Refusal(slot, value, position)
                for slot, value in turn.read_back.items()
                if _is_about(slot, turns[position:])
            ]
        elif found and turn.assent:
            # The caller has accepted a value, so that slot's trouble is over.
            found = [refusal for refusal in found if refusal.slot not in turn.read_back]
    return found


def _still_answering(before: Observation, turn: Observation) -> bool:
    """Whether the caller let this read-back pass once, and is now asked the same question again."""
    return (
        turn.asks is not None
        and turn.asks not in turn.read_back
        and (before.asks, before.read_back) == (turn.asks, turn.read_back)
        and not before.doubt
    )


def _is_about(slot: str, turns: Sequence[Observation]) -> bool:
    """Whether the "no" in the first turn was aimed at this slot's value.

    It may instead answer a question that came after the read-back, or be aimed at another value.
    """
    turn = turns[0]
    if turn.asks == slot:
        return True
    if turn.spotted and turn.spotted.leaders:
        # "No, Austin" is about the one slot read back that Austin could fill.
        fillable = [name for name in turn.read_back if name in turn.spotted.leaders]
        return fillable == [slot]
    if len(turn.read_back) > 1:
        return False
    asked_again = len(turns) > 1 and turns[1].asks == slot
    return turn.asks is None or asked_again or bool(turn.reading and turn.reading.best.gist.content)
