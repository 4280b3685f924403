"""The words by which a caller names a slot: those of its name, and those the bot says with it."""

from itertools import pairwise

from sayagain.dialogue.hearing import named_for
from sayagain.dialogue.state import CallState, Exchange
from sayagain.repair.belief import Belief
from sayagain.repair.field import name_words
from sayagain.text.tokens import tokens


def labels_of(state: CallState, belief: Belief) -> set[str]:
    before, after = _beside(state, belief)
    return {*name_words(belief.field.name), *before, *after}


def is_pointed_at(state: CallState, belief: Belief, now: Exchange) -> bool:
    """Whether the word before the turn's value is the slot's, as the "to" of "to Leeds" is."""
    named, prompt = tokens(named_for(belief, now) or "")[:1], state.question.prompt
    said = {word for word, following in pairwise(tokens(now.turn.text)) if [following] == named}
    # A question may end in that word: "Which town are you moving to?"
    is_asked = prompt.asks == belief.field.name and not state.question.awaits_yes
    own = tokens(prompt.text)[-1:] if is_asked else _beside(state, belief)[0]
    return not said.isdisjoint([*own, *name_words(belief.field.name)])


def _beside(state: CallState, belief: Belief) -> tuple[list[str], list[str]]:
    """The word before the value as the bot last said it, and the next in the same phrase."""
    before, value, after = state.question.prompt.text.rpartition(belief.held or "\0")
    if not value:
        return [], []
    return tokens(before)[-1:], tokens(after)[:1] if after.startswith(" ") else []
