"""A turn as an attempt at one slot."""

from sayagain.detect.observation import Observation
from sayagain.dialogue.state import Exchange
from sayagain.repair.belief import Attempt, Belief
from sayagain.text.words import mentions


def attempt_at(
    belief: Belief, now: Exchange, turns: tuple[Observation, ...], corrects: str | None = None
) -> Attempt:
    """`corrects` is the value whose read-back the turn answers."""
    return Attempt(
        index=now.index,
        turns=turns,
        heard=heard_for(belief, now),
        taken=now.fills.get(belief.field.name),
        base=corrects or belief.last_refused,
        direct=corrects is not None,
    )


def named_for(belief: Belief, now: Exchange) -> str | None:
    """The words of the best hypothesis that the bot's extractor or list knows as such a value."""
    name, parse, spotted = belief.field.name, now.turn.parse, now.observed.spotted
    named = [parse.found[name].words] if parse and name in parse.found else []
    if spotted and now.observed.reading:
        named += spotted.known.values_in(now.observed.reading.best, name)
    edit, language = now.reply.edit, belief.language
    # "Not Karen" does not ask for Karen, but "not Karen, Carol" asks for Carol.
    denied = [each for each in named if mentions(edit.old, each, language)]
    if not edit.new and len(set(denied)) > 1:
        denied = [each for each in denied if belief.holds(each)] or denied
    return next((each for each in named if each not in denied), None)


def heard_for(belief: Belief, now: Exchange) -> str | None:
    """The value that the best hypothesis plainly gives, if any."""
    field, edit = belief.field, now.reply.edit
    if not now.reply.words:
        return None
    if field.is_closed or (field.wiring and field.wiring.source == "entity"):
        return named_for(belief, now)
    is_about_a_value = not edit.is_plain and (belief.held or belief.last_refused)
    if is_about_a_value or belief.kind.is_spelled_out(now.reply.words):
        return None
    return now.reply.words
