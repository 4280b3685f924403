"""Keeps PINs, passwords and card numbers out of everything that a replay writes."""

from functools import lru_cache

from msgspec.structs import replace

from sayagain.logs.call import Call
from sayagain.logs.conventions import Conventions
from sayagain.turn import Turn
from sayagain.verdict import Verdict

_is_sensitive = lru_cache(maxsize=1024)(Conventions.is_sensitive)


def without_secrets(
    call: Call, verdicts: list[Verdict], conventions: Conventions
) -> tuple[Call, list[Verdict]]:
    """Blanks each turn that answers or repeats a sensitive slot. Its probability stays."""
    prompts = [turn.bot for turn in call.turns]
    slots = {slot for bot in prompts if bot for slot in (bot.asks, *bot.values)}
    sensitive = {slot for slot in slots if _is_sensitive(conventions, slot)}
    if not sensitive:
        return call, verdicts
    call = replace(call, turns=[*call.turns], truth=[*call.truth], audio=[*call.audio])
    verdicts = [*verdicts]
    secret: set[int] = set()
    for index, (bot, verdict) in enumerate(zip(prompts, verdicts, strict=True)):
        read_back = bot is not None and not sensitive.isdisjoint(bot.values)
        if read_back or (bot and bot.asks in sensitive) or verdict.repeats in secret:
            secret.add(index)
            call.turns[index] = Turn(bot=None if read_back else bot, spoken=False)
            call.truth[index] = call.audio[index] = None
        if secret:
            # A later verdict may quote a secret turn even where it finds no repeat.
            values = {} if index in secret else verdict.values
            verdicts[index] = replace(
                verdict,
                values={slot: values[slot] for slot in values if slot not in sensitive},
                refused=() if index in secret or verdict.slot in sensitive else verdict.refused,
                match=None if index in secret or verdict.repeats is None else verdict.match,
            )
    return call, verdicts
