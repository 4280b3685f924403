"""Keeps PINs, passwords and card numbers out of everything that a replay writes."""

from functools import lru_cache

from msgspec.structs import replace

from sayagain.logs.call import Call
from sayagain.logs.conventions import Conventions
from sayagain.text.phrase import phrase
from sayagain.text.reading import worth_reading
from sayagain.turn import Prompt, Turn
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
    told: set[str] = set()
    for index, (bot, verdict) in enumerate(zip(prompts, verdicts, strict=True)):
        turn = call.turns[index]
        # A log need not list what the bot read back, so its words are searched too.
        read_back = bot is not None and not (
            sensitive.isdisjoint(bot.values) and told.isdisjoint(_content(bot.text, turn))
        )
        if bot and bot.asks in sensitive:
            told |= _answer(turn, bot)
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


def _answer(turn: Turn, question: Prompt) -> set[str]:
    """The words that may be the secret: not the "PIN" of "my PIN is 4821"."""
    heard = {word for one in worth_reading(turn.nbest) for word in _content(one.text, turn)}
    return heard - _content(question.text, turn)


def _content(text: str, turn: Turn) -> set[str]:
    return set(phrase(text, turn.language).gist.weights)
