"""The verdict as it goes into `parse_data`."""

from typing import Any

import msgspec

from sayagain.dialogue.step import Result
from sayagain.tracker.reader import NluResult
from sayagain.tracker.record import stored_bytes
from sayagain.verdict import Verdict


def output_of(verdict: Verdict, nlu: NluResult) -> dict[str, Any]:
    intent = {"name": nlu.intent, "confidence": nlu.confidence}
    return verdict.to_dict() | {"stuck": False, "offer": None, "reading": {"intent": intent}}


def full_output(result: Result, nlu: NluResult, is_stuck: bool, room: int) -> dict[str, Any]:
    """Explanations, then values, are dropped until it fits in `room` bytes."""
    output = output_of(result.verdict, nlu)
    output["stuck"] = is_stuck
    move = result.move
    if offer := move.offer or (move.then and move.then.offer):
        value = msgspec.to_builtins(offer.value)
        output["offer"] = {"value": value, "words": offer.words, "probability": offer.probability}
    best = {slot: candidates[:1] for slot, candidates in output["values"].items()}
    smaller: tuple[tuple[str, object], ...] = (
        ("evidence", {}),
        ("match", None),
        ("values", best),
        ("values", {}),
        ("refused", []),
        ("offer", None),
    )
    for key, less in smaller:
        if stored_bytes(output) <= room:
            break
        output[key] = less
    return output
