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


def wrong_read_backs(messages: Iterable[BotMessage], plan: Plan, reached: int) -> dict[str, str]:
    """The slots whose last mention was wrong, in the order of the script, with what was said."""
    heard: dict[str, str | None] = {}
    for message in messages:
        if repair_in(message) == "changed" and (slot := message.move.get("slot")):
            line = plan.filler(slot, reached)
            is_wrong = line and not offers_value(message, line, slot, plan.language)
            heard[slot] = spoken_value(message) if is_wrong else None
        elif not repair_in(message):
            heard |= _read_back(message, plan, reached)
    return {slot: said for slot in plan.values(len(plan.lines)) if (said := heard.get(slot))}


def spoken_value(message: BotMessage) -> str:
    return without_spelling_aids(plain_text(message.slots.get(VALUE_SLOT) or ""))


def offers_value(message: BotMessage, line: Line, slot: str | None, language: str) -> bool:
    """Goes by what is spoken, so an offer that sounds right and saves another value gets a yes."""
    meant = [line.text, *_forms(line, slot)]
    spoken, move = spoken_value(message), message.move
    # A value that is put in other words, as a date may be, can only be judged by the record.
    is_reworded = not same_value(spoken, move.get("words"), language)
    offered = [spoken, move.get("value")] if is_reworded else [spoken]
    return any(same_value(each, form, language) for each in offered for form in meant)


def _forms(line: Line, slot: str | None) -> list[Any]:
    slots = [slot] if slot in line.fills else line.fills
    return [form for each in slots if each for form in (line.fills[each], line.words[each])]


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
