"""What a turn says about one slot: the value that it gives, and how well it fits."""

from sayagain.detect.observation import Observation
from sayagain.dialogue.reply import reply_in
from sayagain.dialogue.state import CallState, Exchange
from sayagain.dialogue.thresholds import FIT_EDIT, FIT_KIND, FIT_NAMED
from sayagain.repair.belief import Attempt, Belief
from sayagain.repair.splices import likeness
from sayagain.repair.weighing import Evidence, has_the_form, is_edit
from sayagain.text.tokens import tokens
from sayagain.text.words import mentions


def attempt_at(
    belief: Belief, now: Exchange, turns: tuple[Observation, ...], corrects: str | None = None
) -> Attempt:
    """`corrects` is the value whose read-back the turn answers."""
    base = corrects or belief.last_refused
    if base and _is_talk(belief, base):
        base = reply_in(base, belief.language).edit.new or None
    return Attempt(
        index=now.index,
        turns=turns,
        heard=heard_for(belief, now),
        taken=now.fills.get(belief.field.name),
        base=base,
        direct=corrects is not None,
    )


def named_for(belief: Belief, now: Exchange) -> str | None:
    """The words of the best hypothesis that the bot's extractor or list knows as such a value."""
    name, spotted = belief.field.name, now.observed.spotted
    named = [now.found[name].words] if name in now.found else []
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


def is_an_echo(now: Exchange) -> bool:
    """Whether the turn is the words of a read-back, beyond the values in it."""
    prompt, text, language = now.turn.bot, now.turn.text, now.turn.language
    if prompt is None or not prompt.values or not mentions(prompt.text, text, language):
        return False
    said = now.reply.words
    return bool(said) and not any(mentions(v, said, language) for v in prompt.values.values())


def edits(state: CallState, belief: Belief, now: Exchange, value: str | None) -> bool:
    """Whether the turn says how to mend the value: "with a K", "the last digit is nine"."""
    return is_edit(belief.kind, _evidence(state, belief, now, value))


def is_of_the_kind(state: CallState, belief: Belief, now: Exchange) -> bool:
    return has_the_form(belief.kind, _evidence(state, belief, now, belief.held))


def fit(state: CallState, belief: Belief, now: Exchange) -> float:
    """How well the turn would do as a correction of the value that the bot holds."""
    kind, edit, held = belief.kind, now.reply.edit, belief.held_words or belief.held or ""
    named = named_for(belief, now)
    said = named or edit.new or edit.old
    alike = max(likeness(said, part, belief.language) for part in (held, *held.split()))
    if now.links_to(belief) and now.repeat.link:
        alike = max(alike, now.repeat.link.probability)
    if named:
        return FIT_NAMED + alike
    if edits(state, belief, now, belief.held):
        return FIT_EDIT + alike
    if is_of_the_kind(state, belief, now):
        return FIT_KIND + alike
    if not edit.new:
        return alike if mentions(edit.old, held, belief.language) else 0.0
    return alike if kind.takes_any_words or not kind.is_part(held) else 0.0


def refusing_held(belief: Belief, index: int) -> Belief:
    """A no to "I said Austin, is that right?" may refuse only the talk that the bot kept."""
    if _is_talk(belief, belief.held):
        return belief
    return belief.refusing(index, belief.held, belief.held_words)


def _is_talk(belief: Belief, value: str | None) -> bool:
    """Whether a slot that takes any text has more in it than a value."""
    wiring = belief.field.wiring
    if value is None or wiring is None or wiring.source != "text":
        return False
    return tokens(reply_in(value, belief.language).edit.new) != tokens(value)


def _evidence(state: CallState, belief: Belief, now: Exchange, value: str | None) -> Evidence:
    return state.setup.offers.evidence(belief, attempt_at(belief, now, state.turns, value))
