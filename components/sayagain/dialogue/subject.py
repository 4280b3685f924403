"""Which slots a correction can be about, going by the words around its value.

"No, the phone ends in four" is about the phone, and "no, give me two minutes" about no number.
"""

from itertools import pairwise

from sayagain.dialogue.fit import edits, is_alike
from sayagain.dialogue.hearing import named_for
from sayagain.dialogue.reply import edit_in
from sayagain.dialogue.state import CallState, Exchange
from sayagain.dialogue.thresholds import SYMBOLS_PER_STRAY_WORD
from sayagain.repair.belief import Belief
from sayagain.repair.field import name_words
from sayagain.repair.symbols import counted_symbols, has_code_words, is_spelled
from sayagain.text.language import cues
from sayagain.text.lexicon import Role, lexicon
from sayagain.text.locales import month_of
from sayagain.text.terms import Term, terms
from sayagain.text.tokens import tokens

_VALUE_TABLES = ("edits", "symbols", "spelling", "clock", "money")


def possible_subjects(state: CallState, beliefs: list[Belief], now: Exchange) -> list[Belief]:
    if now.intent == "request":
        # "No, I want a human" is for the bot, unless its NLU plainly went wrong.
        beliefs = [each for each in beliefs if _is_plainly_a_value(each, now)]
    if not beliefs:
        return []
    strays = _stray_words(now.reply.words, now.turn.language)
    called = [each for each in beliefs if _is_called_by_name(state, each, now, strays)]
    return [each for each in called or beliefs if _may_be_meant(state, each, now, strays)]


def twins_read_back(state: CallState, belief: Belief) -> bool:
    """Whether another slot that was read back takes the same values, as from and to do."""
    values = belief.field.values.keys()
    others = (state.beliefs[slot] for slot in state.read_back if slot != belief.field.name)
    return any(not values.isdisjoint(other.field.values) for other in others)


def _is_called_by_name(state: CallState, belief: Belief, now: Exchange, strays: set[str]) -> bool:
    """By its name or its label in the read-back, be that only the "to" of "to Leeds"."""
    if strays & _labels(state, belief):
        return True
    named = tokens(named_for(belief, now) or "")[:1]
    before = {word for word, following in pairwise(tokens(now.turn.text)) if [following] == named}
    return not before.isdisjoint(_beside(state, belief)[0][-1:])


def _is_plainly_a_value(belief: Belief, now: Exchange) -> bool:
    words, held = now.reply.words, belief.held or ""
    if named_for(belief, now) or belief.kind.has_the_form(words) or edits(belief, now, held):
        return True
    return len(words.split()) <= len(held.split()) and is_alike(belief, words, held)


def _may_be_meant(state: CallState, belief: Belief, now: Exchange, strays: set[str]) -> bool:
    kind, language, words = belief.kind, belief.language, now.reply.words
    if kind.takes_any_words:
        return True
    if kind.name == "email":
        # An address may hold any word, but not a sentence of them without an "at" or a "dot".
        new = now.reply.edit.new
        is_talk = len(new.split()) > 2 and not is_spelled(new, language)
        return not is_talk or _has_a_sign(new, language)
    labels = _labels(state, belief) | set(tokens(belief.held_words or belief.held or ""))
    if _follows_a_secret(state) and not strays & labels:
        # Digits may correct the secret, which must not be said back. "Fifteen pounds" does not.
        return kind.is_exactly(words) and not all(each.is_number for each in terms(words, language))
    return any(_is_all_value(belief, text, labels) for text in _texts(now))


def _is_all_value(belief: Belief, text: str, labels: set[str]) -> bool:
    """A long code may have a misheard word in it, but a number in a sentence is talk."""
    if belief.kind.is_exactly(text) or has_code_words(text, belief.language):
        return True
    strays = _stray_words(text, belief.language) - labels
    strays = {word for word in strays if not _names_the_kind(belief, word)}
    if belief.kind.name == "date" and (value := belief.kind.read(text)):
        # Only the kind knows the inflected numbers of a date.
        strays = {w for w in strays if belief.kind.read(text.casefold().replace(w, "")) == value}
    is_a_duration = belief.kind.name != "time" and _names_a_duration(text, belief.language)
    symbols = sum(each.is_number or len(each.text) == 1 for each in terms(text, belief.language))
    return not is_a_duration and len(strays) * SYMBOLS_PER_STRAY_WORD <= symbols


def _stray_words(text: str, language: str) -> set[str]:
    """The words of content that are no number, letter, month, unit or cue of a correction."""
    found = terms(text, language)
    words, strays, position = [each.text for each in found], set(), 0
    while position < len(found):
        word, tables = words[position], (cues(language, name) for name in _VALUE_TABLES)
        ends = [end for names, end in (table.at(words, position) for table in tables) if names]
        is_a_symbol = (
            found[position].is_number or len(word) < 3 or found[position].written.isupper()
        )
        is_counted = counted_symbols(_pair(found, position), language, plural=True)
        ends += [position + 2] if is_counted else []
        is_content = lexicon(language).role(word) is Role.CONTENT
        if is_content and not (ends or is_a_symbol or month_of(word, language)):
            strays.add(word)
        position = max(ends, default=position + 1)
    return strays


def _pair(found: list[Term], position: int) -> str:
    return " ".join(each.written for each in found[position : position + 2])


def _labels(state: CallState, belief: Belief) -> set[str]:
    before, after = _beside(state, belief)
    return {*name_words(belief.field.name), *before, *after}


def _beside(state: CallState, belief: Belief) -> tuple[list[str], list[str]]:
    """The word before the value in the bot's question, and the one after it in the same phrase."""
    before, value, after = state.question.prompt.text.partition(belief.held or "\0")
    if not value:
        return [], []
    return tokens(before)[-1:], tokens(after)[:1] if after.startswith(" ") else []


def _names_the_kind(belief: Belief, word: str) -> bool:
    return belief.kind.name in cues(belief.language, "kinds").at([word], 0)[0]


def _names_a_duration(text: str, language: str) -> bool:
    return not cues(language, "edits").within(tokens(text)).isdisjoint(("hour", "minute"))


def _has_a_sign(text: str, language: str) -> bool:
    return "@" in text or bool(cues(language, "symbols").within(tokens(text)) & {"@", "."})


def _follows_a_secret(state: CallState) -> bool:
    """A secret turn comes without its words."""
    last = state.now.turn if state.now else None
    return last is not None and not (last.spoken or last.nbest)


def _texts(now: Exchange) -> list[str]:
    rivals = (edit_in(each.text, now.turn.language, now.turn.text) for each in now.turn.nbest[1:2])
    return [now.reply.words, *(each.said or each.new for each in rivals)]
