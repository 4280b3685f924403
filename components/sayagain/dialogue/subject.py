"""Which slots a correction can be about, going by the words around its value.

"No, the phone ends in four" is about the phone, and "no, give me two minutes" about no number.
"""

from itertools import pairwise

from sayagain.dialogue.aim import is_already_so, likeness_to
from sayagain.dialogue.fit import edits, is_alike
from sayagain.dialogue.hearing import named_for, needs_a_known_value
from sayagain.dialogue.reply import edit_in
from sayagain.dialogue.state import CallState, Exchange
from sayagain.dialogue.thresholds import ALIKE, CLEAR_WORDS, SYMBOLS_PER_STRAY_WORD
from sayagain.repair.belief import Belief
from sayagain.repair.field import name_words
from sayagain.repair.kinds.code import Code
from sayagain.repair.splices import LEAST_LIKENESS, likeness
from sayagain.repair.symbols import counted_symbols, has_code_words, is_spelled
from sayagain.text.language import cues
from sayagain.text.lexicon import Role, lexicon
from sayagain.text.locales import month_of
from sayagain.text.terms import Term, terms
from sayagain.text.tokens import tokens

_CUE_TABLES = ("edits", "symbols", "spelling")
_UNIT_TABLES = {"time": "clock", "date": "clock", "amount": "money", "number": "money"}


def possible_subjects(state: CallState, beliefs: list[Belief], now: Exchange) -> list[Belief]:
    if now.intent == "request":
        # "No, I want a human" is for the bot, unless its NLU plainly went wrong.
        beliefs = [each for each in beliefs if _is_plainly_a_value(each, now)]
    if not beliefs:
        return []
    strays = _stray_words(now.reply.words, now.turn.language)
    called = [each for each in beliefs if _is_called_by_name(state, each, now, strays)]
    return [each for each in called or beliefs if _may_be_meant(state, each, now, strays)]


def is_amid_talk(state: CallState, belief: Belief, now: Exchange) -> bool:
    """Whether the turn may only mention its value: "no, I am allergic to diazepam"."""
    if not (belief.kind.takes_any_words and named_for(belief, now)):
        return now.reply.is_talk
    given = [
        belief.held or "",
        named_for(belief, now) or "",
        *(o.words for o in now.found.values()),
    ]
    strays = _stray_words(now.reply.words, belief.language) - set(tokens(" ".join(given)))
    return now.reply.edit.is_plain and bool(strays - _labels(state, belief))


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
    if is_only_talk(state, belief, now) or is_already_so(
        _at_issue(state, belief), now.reply.edit, language
    ):
        return False
    labels = _labels(state, belief) | set(tokens(belief.held_words or belief.held or ""))
    if kind.takes_any_words:
        # In "the card ends in two", the place is in something else.
        others = strays & set(tokens(now.reply.edit.beside)) - labels
        return not now.reply.edit.is_placed or all(
            likeness_to(belief.held or "", word, language) >= LEAST_LIKENESS for word in others
        )
    if kind.name == "email":
        # An address may hold any word, but not a sentence of them without an "at" or a "dot".
        new = now.reply.edit.new
        is_letters = is_spelled(new, language) or has_code_words(new, language)
        return len(new.split()) <= 2 or is_letters or _has_a_sign(new, language)
    if _follows_a_secret(state) and not strays & labels:
        # Digits may correct the secret, which must not be said back. "Fifteen pounds" does not.
        return kind.is_exactly(words) and not all(each.is_number for each in terms(words, language))
    if any((strays - labels) & set(name_words(slot)) for slot in state.beliefs):
        return False
    return any(_is_all_value(belief, text, labels) for text in _texts(now))


def _at_issue(state: CallState, belief: Belief) -> str:
    asked = state.own_question
    return asked.offer.words if asked and asked.offer else belief.held or belief.last_refused or ""


def is_only_talk(state: CallState, belief: Belief, now: Exchange) -> bool:
    """Only a list or an extractor can find a value in a sentence."""
    kind, words = belief.kind, now.reply.words
    if not now.reply.is_talk or needs_a_known_value(state, belief.field.name):
        return False
    if kind.takes_any_words:
        return likeness(words, belief.held or "", belief.language) < ALIKE
    if kind.name == "email":
        return kind.is_talk(words)
    # "The first of May" and "there are three of us" are mostly grammar too.
    return not (kind.name in ("date", "time", "number") and kind.is_exactly(words))


def _is_all_value(belief: Belief, text: str, labels: set[str]) -> bool:
    """A long code may have a misheard word in it, but a number in a sentence is talk."""
    if belief.kind.is_exactly(text) or has_code_words(text, belief.language):
        return True
    strays = _stray_words(text, belief.language, belief.kind.name) - labels
    strays = {word for word in strays if not _names_the_kind(belief, word)}
    is_a_date = belief.kind.name == "date" and belief.kind.clarity(text) >= CLEAR_WORDS
    if is_a_date and (value := belief.kind.read(text)):
        # Only the kind knows the inflected numbers of a date.
        strays = {w for w in strays if belief.kind.read(text.casefold().replace(w, "")) == value}
    is_a_duration = belief.kind.name != "time" and _names_a_duration(text, belief.language)
    symbols = sum(each.is_number or len(each.text) == 1 for each in terms(text, belief.language))
    allowed = symbols // SYMBOLS_PER_STRAY_WORD if isinstance(belief.kind, Code) else 0
    return not is_a_duration and len(strays) <= allowed


def _stray_words(text: str, language: str, kind: str = "") -> set[str]:
    """Content and commands that are no number, letter, month, cue or unit of the kind."""
    found, units = terms(text, language), [_UNIT_TABLES[kind]] if kind in _UNIT_TABLES else []
    tables = [cues(language, name) for name in (*_CUE_TABLES, *units)]
    words, strays, position = [each.text for each in found], set(), 0
    while position < len(found):
        word = words[position]
        ends = [end for names, end in (table.at(words, position) for table in tables) if names]
        is_a_symbol = (
            found[position].is_number or len(word) < 3 or found[position].written.isupper()
        )
        is_counted = counted_symbols(_pair(found, position), language, plural=True)
        ends += [position + 2] if is_counted else []
        role, is_courtesy = lexicon(language).role(word), cues(language, "replies").at([word], 0)[0]
        says_something = role is Role.CONTENT or (role is Role.STEERING and not is_courtesy)
        if says_something and not (ends or is_a_symbol or month_of(word, language)):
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
