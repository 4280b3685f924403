"""Whether the words around a value make the turn talk: "no, give me two minutes"."""

from sayagain.dialogue.hearing import named_for, needs_a_known_value
from sayagain.dialogue.labels import labels_of
from sayagain.dialogue.state import CallState, Exchange
from sayagain.dialogue.thresholds import ALIKE, CLEAR_WORDS, SYMBOLS_PER_STRAY_WORD
from sayagain.repair.belief import Belief
from sayagain.repair.edit import read_edit
from sayagain.repair.kinds.code import Code
from sayagain.repair.splices import likeness
from sayagain.repair.symbols import counted_symbols, has_code_words
from sayagain.text.language import cues
from sayagain.text.lexicon import Role, lexicon
from sayagain.text.locales import month_of
from sayagain.text.terms import terms
from sayagain.text.tokens import tokens

_CUE_TABLES = ("edits", "symbols", "spelling")
_UNIT_TABLES = {"time": "clock", "date": "clock", "amount": "money", "number": "money"}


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


def is_amid_talk(state: CallState, belief: Belief, now: Exchange) -> bool:
    """Whether the turn may only mention its value: "no, I am allergic to diazepam"."""
    named = named_for(belief, now)
    if not named or now.reply.edit.old:
        return now.reply.is_talk
    if not belief.kind.takes_any_words:
        # Any word beside a sum may change it: "minus ten pounds", "twenty pounds a month".
        others = set(tokens(now.reply.words)) - set(tokens(named)) - labels_of(state, belief)
        role = lexicon(belief.language).role
        return now.reply.is_talk or any(role(word) is not Role.FUNCTION for word in others)
    values = tokens(" ".join([belief.held or "", named, *(o.words for o in now.found.values())]))
    strays = stray_words(now.reply.words, belief.language) - set(values)
    edit = now.reply.edit
    # "I have to go to York first" parses as an edit at the start.
    is_no_edit = edit.is_placed and len(edit.new) > 1
    return is_no_edit or bool(strays - labels_of(state, belief))


def is_all_value(belief: Belief, text: str, labels: set[str]) -> bool:
    """A long code may have a misheard word in it, but a number in a sentence is talk."""
    kind, language = belief.kind, belief.language
    if kind.is_exactly(text) or has_code_words(text, language):
        return True
    kinds = cues(language, "kinds")
    strays = stray_words(text, language, belief) - labels
    strays = {word for word in strays if kind.name not in kinds.at([word], 0)[0]}
    if kind.name == "date" and kind.clarity(text) >= CLEAR_WORDS and (value := kind.read(text)):
        # Only the kind knows the inflected numbers of a date.
        strays = {w for w in strays if kind.read(text.casefold().replace(w, "")) == value}
    is_a_duration = cues(language, "edits").within(tokens(text)) & {"hour", "minute"}
    symbols = sum(each.is_number or len(each.text) == 1 for each in terms(text, language))
    allowed = symbols // SYMBOLS_PER_STRAY_WORD if isinstance(kind, Code) else 0
    return len(strays) <= allowed and (kind.name == "time" or not is_a_duration)


def stray_words(text: str, language: str, belief: Belief | None = None) -> set[str]:
    """The words that say something, and are no number, letter, month, cue or unit of the slot."""
    unit = _UNIT_TABLES.get(belief.kind.name) if belief else None
    tables = [cues(language, name) for name in (*_CUE_TABLES, unit) if name]
    # A code would take even a word of grammar for symbols: "it can't be 4521" for 84521.
    is_a_code = belief is not None and isinstance(belief.kind, Code)
    grammar_counts = is_a_code and read_edit(text, language).is_plain
    found = terms(text, language)
    words, strays, position = [each.text for each in found], set(), 0
    while position < len(found):
        term, word = found[position], words[position]
        ends = [end for names, end in (table.at(words, position) for table in tables) if names]
        pair = " ".join(each.written for each in found[position : position + 2])
        ends += [position + 2] if counted_symbols(pair, language, plural=True) else []
        is_a_symbol = term.is_number or len(word) < 3 or term.written.isupper()
        if not (ends or is_a_symbol or month_of(word, language)):
            strays |= {word} if _says_something(word, language, grammar_counts) else set()
        position = max(ends, default=position + 1)
    return strays


def _says_something(word: str, language: str, grammar_counts: bool) -> bool:
    role = lexicon(language).role(word)
    if role is Role.STEERING or (role is Role.FUNCTION and grammar_counts):
        # "Cancel" does, but not "please" or "sorry".
        return not cues(language, "replies").at([word], 0)[0]
    return role is Role.CONTENT
