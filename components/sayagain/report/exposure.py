"""Finds the turns of a call that hold something secret or private, and the values themselves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from sayagain.logs.call import Call, Truth
from sayagain.privacy import (
    disclosed,
    disclosed_by_bot,
    privacy_asked,
    privacy_of,
    spoken_words,
)
from sayagain.repair.field import Fields, Privacy, kind_by_question
from sayagain.report.traces import Traces, digits_in
from sayagain.text.lexicon import Role, lexicon, opening
from sayagain.turn import Prompt, Turn
from sayagain.verdict import Verdict

_MOST_PIECES = 4


@dataclass
class Exposure:
    """What a call holds at one level of privacy."""

    level: Privacy
    fields: Fields
    traces: Traces = field(default_factory=Traces)
    turns: set[int] = field(default_factory=set)
    # The turns before which the bot said such a value.
    prompts: set[int] = field(default_factory=set)

    def covers(self, slot: str | None) -> bool:
        return slot is not None and self.fields[slot].privacy >= self.level


def levels_in(call: Call, fields: Fields) -> set[Privacy]:
    """Most calls hold nothing to hide, and are looked at no further than this."""
    levels = {Privacy.SECRET} if call.unmasked else set()
    for turn, truth in zip(call.turns, call.truth, strict=True):
        texts = _texts(turn, truth)
        levels.add(level := privacy_of(fields, turn.bot, texts, turn.language))
        if level is Privacy.SECRET:
            # The same turn may give something private as well.
            levels.add(privacy_asked(fields, turn.bot, texts, turn.language))
            levels.update([each.privacy for each in disclosed(texts, turn.language)])
        levels.update([fields[slot].privacy for slot, _ in _slot_values(turn, truth)])
    return levels


def exposure_of(
    call: Call, verdicts: Sequence[Verdict], fields: Fields, level: Privacy
) -> Exposure:
    found = Exposure(level, fields)
    answers = set()
    for index, (turn, truth) in enumerate(zip(call.turns, call.truth, strict=True)):
        texts, language = _texts(turn, truth), turn.language
        for slot, value in _slot_values(turn, truth):
            if found.covers(slot):
                found.traces.add(spoken_words(value, language), language)
        if privacy_of(fields, turn.bot, texts, language) < level:
            continue
        found.turns.add(index)
        told = disclosed_by_bot(fields, turn.bot, language) if turn.bot else []
        for each in (*told, *disclosed(texts, language)):
            if each.privacy >= level:
                found.traces.add(each.words, language)
        if privacy_asked(fields, turn.bot, texts, language) >= level:
            answers.add(index)
    _settle(found, answers, call, verdicts)
    # A live bot knew these to be secret by its own `sensitive_slots`, which a tracker omits.
    if unexplained := call.unmasked.keys() - found.turns:
        _settle(found, answers | unexplained, call, verdicts)
    return found


def _settle(found: Exposure, answers: set[int], call: Call, verdicts: Sequence[Verdict]) -> None:
    """What one turn gives away may show up another, earlier or later."""
    known = -1
    while known != (known := len(found.traces) + len(found.turns) + len(answers)):
        _spread(found, answers, call, verdicts)


def _spread(found: Exposure, answers: set[int], call: Call, verdicts: Sequence[Verdict]) -> None:
    """`answers` are the turns whose every word may be the value."""
    pieces: list[str] = []
    for index, (turn, truth) in enumerate(zip(call.turns, call.truth, strict=True)):
        bot, language = turn.bot or Prompt(), turn.language
        if found.fields.is_exempt(bot.asks) and index not in call.unmasked:
            continue
        follows = index - 1 in found.turns
        if _says_value(found, bot, language) or (follows and _echoes(bot, call.turns[index - 1])):
            found.prompts.add(index)
        texts = _texts(turn, truth)
        is_correction = index in found.prompts and _opens_with_no(turn)
        is_asked_again = index - 1 in answers and _asks_again(bot, call.turns[index - 1], language)
        if is_correction or is_asked_again:
            answers.add(index)
        if (
            index in answers
            or index in found.prompts
            or verdicts[index].repeats in found.turns
            or (follows and _goes_on(turn))
            or any(found.traces.found_in(text, language) for text in texts)
        ):
            found.turns.add(index)
        if index not in found.turns:
            pieces = []
            continue
        # A number given over several turns may be said back whole.
        pieces = [*pieces[-_MOST_PIECES:], digits_in(turn.text, language)]
        found.traces.add([piece for piece in pieces if piece], language)
        # The "PIN" of "my PIN is 4821" is the question's word, and no part of the value.
        asked = set(spoken_words(bot.text, language))
        for words in (spoken_words(text, language) for text in texts):
            given = [w for w in words if w.isdecimal() or (index in answers and w not in asked)]
            found.traces.add(given, language)


def _says_value(found: Exposure, bot: Prompt, language: str) -> bool:
    texts = bot.text, bot.act or "", bot.grammar or "", *bot.values.values()
    return any(map(found.covers, bot.values)) or any(
        found.traces.found_in(text, language) for text in texts
    )


def _echoes(bot: Prompt, before: Turn) -> bool:
    """Right after a value, even a digit or two of it is a read-back."""
    given = digits_in(before.text, before.language)
    return any(w.isdecimal() and w in given for w in spoken_words(bot.text, before.language))


def _asks_again(bot: Prompt, before: Turn, language: str) -> bool:
    if bot.asks:
        return before.bot is not None and before.bot.asks == bot.asks
    words = spoken_words(bot.text, language)
    in_trouble = not lexicon(language).trouble.isdisjoint(words)
    return in_trouble and not _names_other_kind(bot, language)


def _goes_on(turn: Turn) -> bool:
    """More digits, to a bot that has asked for nothing else."""
    bot = turn.bot or Prompt()
    asks_other = bot.asks or _names_other_kind(bot, turn.language)
    return not asks_other and bool(digits_in(turn.text, turn.language))


def _names_other_kind(bot: Prompt, language: str) -> bool:
    return kind_by_question(bot.text, language) not in (None, "code", "number")


def _opens_with_no(turn: Turn) -> bool:
    roles = map(lexicon(turn.language).role, spoken_words(turn.text, turn.language))
    return bool(turn.refusal) or opening(list(roles)) is Role.NO


def _texts(turn: Turn, truth: Truth | None) -> list[str]:
    texts = [entry.text for entry in turn.nbest]
    texts += [entry.display for entry in turn.nbest if entry.display]
    return [*texts, truth.text] if truth and truth.text else texts


def _slot_values(turn: Turn, truth: Truth | None) -> Iterator[tuple[str, str]]:
    """Every slot and value that a log gives with a turn."""
    if turn.bot:
        yield from turn.bot.values.items()
    if truth:
        yield from truth.values.items()
    if turn.conduct:
        yield from (*turn.conduct.took.items(), *turn.conduct.rejected.items())
    if turn.parse:
        yield from turn.parse.fills.items()
