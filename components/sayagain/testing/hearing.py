"""What a caller makes of the bot's words: a wrong value, an offer, a question."""

from collections.abc import Iterable
from typing import Any

from sayagain.testing.acts import BotMessage
from sayagain.testing.matching import (
    fills_differently,
    is_said,
    plain_text,
    same_value,
    without_spelling_aids,
)
from sayagain.testing.plan import Line, Plan
from sayagain.tracker.conventions import OWN_RESPONSES, VALUE_SLOT


def repair_in(message: BotMessage) -> str | None:
    """Which of sayagain's responses the message is, such as "confirm"."""
    return (
        message.name.removeprefix(OWN_RESPONSES) if message.name.startswith(OWN_RESPONSES) else None
    )


def read_backs(messages: Iterable[BotMessage], plan: Plan, reached: int) -> dict[str, str | None]:
    """What was last said of each slot if that was wrong, else None. In the order of the script."""
    heard: dict[str, str | None] = {}
    for message in messages:
        if not repair_in(message):
            heard |= _read_back(message, plan, reached)
    return {slot: heard[slot] for slot in plan.values(len(plan.lines)) if slot in heard}


def spoken_value(message: BotMessage, slot: str = VALUE_SLOT) -> str:
    return without_spelling_aids(plain_text(message.slots.get(slot) or ""))


def offers_value(message: BotMessage, line: Line, slot: str | None, language: str) -> bool:
    """Goes by what is spoken, so an offer that sounds right and saves another value gets a yes."""
    spoken, words = spoken_value(message), message.move.get("words")
    # A value that is put in other words, as a date may be, can only be judged by the record.
    offered = [spoken] if same_value(spoken, words, language) else [spoken, words]
    return any(is_value_of(each, line, slot, language) for each in offered)


def is_value_of(said: Any, line: Line, slot: str | None, language: str) -> bool:
    """Without a slot, any of the line's values will do."""
    slots = [slot] if slot and slot in line.fills else line.fills
    forms = [line.text, *(form for each in slots for form in (line.fills[each], line.words[each]))]
    return any(same_value(said, form, language) for form in forms)


def _read_back(message: BotMessage, plan: Plan, reached: int) -> dict[str, str | None]:
    heard: dict[str, str | None] = {}
    unspoken: dict[str, str | None] = {}
    for slot, value in message.slots.items():
        line = plan.filler(slot, reached)
        if line is None or value is None or isinstance(value, bool):
            continue
        is_right = same_value(value, line.fills[slot], plan.language)
        if is_said(value, message.text, plan.language):
            heard[slot] = None if is_right else plain_text(value)
        elif not is_right and _is_reformatted(message, slot, plan):
            unspoken[slot] = plain_text(value)
    return heard if any(heard.values()) else heard | unspoken


def _is_reformatted(message: BotMessage, slot: str, plan: Plan) -> bool:
    """ "$50.00" gives the amount away, if the clean call had "$15.00" in the same response."""
    usual = [each.text for each in plan.usual_messages(message.name) if slot in each.slots]
    return message.text not in usual and any(fills_differently(message.text, u) for u in usual)
