"""Keeps PINs, passwords and card numbers out of everything that a replay writes."""

from msgspec.structs import replace

from sayagain.logs.call import Call
from sayagain.text.phrase import phrase
from sayagain.text.reading import worth_reading
from sayagain.tracker.conventions import Conventions
from sayagain.turn import Prompt, Turn
from sayagain.verdict import Verdict

# Shorter numbers are as likely to be an amount or a date.
_LEAST_DIGITS = 3


def without_secrets(
    call: Call, verdicts: list[Verdict], conventions: Conventions
) -> tuple[Call, list[Verdict]]:
    """Blanks each turn that answers, repeats or holds a secret. Its probability stays."""
    prompts = [turn.bot for turn in call.turns]
    slots = {slot for bot in prompts if bot for slot in (bot.asks, *bot.values)}
    sensitive = {slot for slot in slots if slot and not conventions.fields[slot].is_repairable}
    if not sensitive:
        return call, verdicts
    call = replace(call, turns=[*call.turns], truth=[*call.truth], audio=[*call.audio])
    verdicts = [*verdicts]
    secret: set[int] = set()
    known = _known_secrets(call.turns, sensitive)
    told = set(known)
    for index, (bot, verdict) in enumerate(zip(prompts, verdicts, strict=True)):
        turn = call.turns[index]
        # A log need not list what the bot read back, so its words are searched too.
        read_back = bot is not None and not (
            sensitive.isdisjoint(bot.values) and told.isdisjoint(_content(bot.text, turn))
        )
        if bot and bot.asks in sensitive:
            told |= _answer(turn, bot)
        asked = bot is not None and bot.asks in sensitive
        if read_back or asked or verdict.repeats in secret or not known.isdisjoint(_heard(turn)):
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


def _known_secrets(turns: list[Turn], sensitive: set[str | None]) -> set[str]:
    """Words that are secret wherever they come: a caller may give a PIN before it is asked for."""
    known: set[str] = set()
    for turn in turns:
        if bot := turn.bot:
            known.update(*(_content(bot.values[s], turn) for s in bot.values if s in sensitive))
            if bot.asks in sensitive:
                known |= {w for w in _answer(turn, bot) if w.isdigit() and len(w) >= _LEAST_DIGITS}
    return known


def _heard(turn: Turn) -> set[str]:
    return {word for one in worth_reading(turn.nbest) for word in _content(one.text, turn)}


def _answer(turn: Turn, question: Prompt) -> set[str]:
    """The words that may be the secret: not the "PIN" of "my PIN is 4821"."""
    return _heard(turn) - _content(question.text, turn)


def _content(text: str, turn: Turn) -> set[str]:
    return set(phrase(text, turn.language).gist.weights)
