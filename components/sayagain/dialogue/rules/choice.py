"""The reply to a question about one doubtful symbol: "B for bravo, or D for delta?"."""

from msgspec.structs import replace

from sayagain.dialogue.decision import Decision
from sayagain.move import Offer
from sayagain.repair.symbols import DIGITS, LETTERS, read_symbols, spellings
from sayagain.text.language import cues
from sayagain.text.tokens import tokens


def picked(decision: Decision, first: Offer, second: Offer) -> Offer | None:
    """The value that the caller picks by its symbol, by its place in the question, or whole."""
    now, kind = decision.now, decision.belief.kind
    if now.reply.refuses:
        return None
    choice = _by_place(decision, first, second) or _by_words(decision, first, second)
    return replace(choice, spoken=kind.spoken(choice.words)) if choice else None


def _by_place(decision: Decision, first: Offer, second: Offer) -> Offer | None:
    now, offers = decision.now, {"former": first, "latter": second}
    places = cues(now.turn.language, "replies").within(tokens(now.turn.text)) & offers.keys()
    return offers[places.pop()] if len(places) == 1 and not now.says_no else None


def _by_words(decision: Decision, first: Offer, second: Offer) -> Offer | None:
    kind, edit = decision.belief.kind, decision.now.reply.edit
    # In "not B, D", only the comma marks where the wrong symbol ends.
    text = edit.new or (edit.old.partition(",")[2] if edit.old else decision.now.turn.text)
    if whole := next((each for each in (first, second) if kind.same(each.words, text)), None):
        return whole
    symbols = kind.one_difference(first.words, second.words)
    choices = dict(zip(symbols or (), (first, second), strict=False))
    # The code word of "G for bravo" is more surely heard than its letter.
    heard = (
        read_symbols(each, kind.language, LETTERS + DIGITS) for each in (text, *tokens(text)[2:])
    )
    named = (symbol for options in heard for symbol in spellings(options, 2))
    return next((choices[symbol] for symbol in named if symbol in choices), None)
