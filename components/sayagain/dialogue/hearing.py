"""What a turn says about one slot: the value that it gives, and how well it fits."""

from msgspec.structs import replace

from sayagain.detect.observation import Observation
from sayagain.dialogue.aim import is_aimed_at, is_too_long_for, likeness_to
from sayagain.dialogue.reply import Reply, edit_in, reply_in
from sayagain.dialogue.state import CallState, Exchange
from sayagain.dialogue.thresholds import (
    ALIKE,
    CLEAR_WORDS,
    FIT_EDIT,
    FIT_KIND,
    FIT_NAMED,
    LIKELY,
    PLAIN_WORDS,
)
from sayagain.repair.belief import Attempt, Belief, Refusal
from sayagain.repair.kinds import kind_of
from sayagain.repair.kinds.code import Code
from sayagain.repair.splices import LEAST_LIKENESS, likeness
from sayagain.repair.symbols import is_spelled
from sayagain.repair.weighing import Evidence, has_the_form, is_edit
from sayagain.text.tokens import tokens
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
        base=_base(belief, corrects),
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
    parts = edit.old.split(",")
    denied = [each for each in named if any(mentions(part, each, language) for part in parts)]
    if not edit.new and len(set(denied)) > 1:
        denied = [each for each in denied if belief.holds(each)] or denied
    return next((each for each in named if each not in denied), None)


def slots_named(now: Exchange) -> set[str]:
    if now.turn.parse:
        return set(now.found)
    reading, spotted = now.observed.reading, now.observed.spotted
    return spotted.known.slots_in(reading.best) if spotted and reading else set()


def needs_a_known_value(state: CallState, slot: str) -> bool:
    field = state.setup.fields[slot]
    return field.wiring.source == "entity" if field.wiring else field.is_closed


def heard_for(belief: Belief, now: Exchange) -> str | None:
    """The value that the best hypothesis plainly gives, if any."""
    field, edit = belief.field, now.reply.edit
    if field.is_closed or (field.wiring and field.wiring.source == "entity"):
        return named_for(belief, now) if now.reply.words or now.reply.is_small_words else None
    if not now.reply.words:
        # "Will" and "May" are names too.
        may_be_one = now.reply.is_small_words and belief.kind.takes_any_words
        return now.turn.text if may_be_one and not now.says_no else None
    is_spelled_text = belief.kind.takes_any_words and belief.kind.has_the_form(edit.new)
    is_about_a_value = (is_spelled_text or not edit.is_plain) and (
        belief.held or belief.last_refused
    )
    if is_about_a_value or now.spells_on_request or belief.kind.is_spelled_out(now.reply.words):
        return None
    return now.reply.words


def spells_on_request(state: CallState, reply: Reply, language: str) -> bool:
    """Whether the caller spells, as sayagain has just asked them to."""
    made = state.made
    was_asked = made is not None and (made.name == "escalate" or made.tack == "spell")
    return was_asked and not reply.says_no and is_spelled(reply.words, language)


def spelling_in(belief: Belief, words: str) -> str | None:
    """The value that the words spell. Free text is spelled as a name is."""
    kind = kind_of("name", belief.language) if belief.kind.takes_any_words else belief.kind
    return kind.read(words)


def is_an_echo(now: Exchange) -> bool:
    """Whether the turn is the words of a read-back, beyond the values in it."""
    prompt, text, language = now.turn.bot, now.turn.text, now.turn.language
    if prompt is None or not prompt.values or not mentions(prompt.text, text, language):
        return False
    said = now.reply.words
    return bool(said) and not any(mentions(v, said, language) for v in prompt.values.values())


def edits(belief: Belief, now: Exchange, value: str | None) -> bool:
    """Whether the turn says how to mend the value: "with a K", "the last digit is nine"."""
    if now.reply.edit.is_plain and not now.says_no:
        return False
    evidence = _evidence(belief, now, value)
    if belief.kind.takes_any_words and evidence.base:
        aimed = [
            each for each in evidence.edits if is_aimed_at(evidence.base, each[0], belief.language)
        ]
        evidence = evidence._replace(edits=tuple(aimed))
    return is_edit(belief.kind, evidence)


def is_of_the_kind(belief: Belief, now: Exchange) -> bool:
    return has_the_form(belief.kind, _evidence(belief, now, belief.held))


def objects_in_other_words(asked: Belief, now: Exchange) -> bool:
    """Whether a no comes with words that only loosely give the kind asked for: "no, Mars third"."""
    kind, reply = asked.kind, now.reply
    if kind.takes_any_words or not (reply.refuses or reply.amends) or not reply.edit.is_plain:
        return False
    return kind.clarity(reply.words) < CLEAR_WORDS and named_for(asked, now) is None


def chance_of_a_value(state: CallState, belief: Belief, now: Exchange) -> float:
    """The probability of the likeliest value, were the turn a correction of this slot's."""
    attempt = attempt_at(belief, now, state.turns, belief.held)
    supposed = replace(refusing_held(belief, now.index), attempts=(*belief.attempts, attempt))
    own_values = state.question.conduct.known.get(belief.field.name, ())
    return max((o.probability for o in state.setup.offers.of(supposed, own_values)), default=0.0)


def sounds_listed(state: CallState, belief: Belief) -> bool:
    """Whether the newest turn sounds much like a listed value other than the one held."""
    chances = state.setup.repeats.known_values(state.turns).get(belief.field.name, {})
    return any(chance >= LIKELY for value, chance in chances.items() if not belief.holds(value))


def fit(state: CallState, belief: Belief, now: Exchange) -> float:
    """How well the turn would do as a correction of the value that the bot holds."""
    kind, edit, held = belief.kind, now.reply.edit, belief.held_words or belief.held or ""
    named = named_for(belief, now)
    said = named or edit.new or edit.old
    alike = likeness_to(held, said, belief.language)
    if now.links_to(belief) and now.repeat.link:
        alike = max(alike, now.repeat.link.probability)
    if named:
        return FIT_NAMED + alike
    if edits(belief, now, belief.held):
        return FIT_EDIT + alike
    if is_of_the_kind(belief, now):
        if not kind.takes_any_words or is_under_check(state, belief):
            return FIT_KIND + alike
        # Anything at all can be spelled, so the letters have to be like the value.
        alike = max(alike, likeness_to(held, spelling_in(belief, said) or said, belief.language))
        return FIT_KIND + alike if alike >= LEAST_LIKENESS else 0.0
    if not edit.new:
        return alike if mentions(edit.old, held, belief.language) else 0.0
    if kind.takes_any_words and is_too_long_for(belief.held or "", said):
        return 0.0
    return alike if kind.takes_any_words or not kind.is_part(held) else 0.0


def refusing_held(belief: Belief, index: int) -> Belief:
    """A no to "I said Austin, is that right?" may refuse only the talk that the bot kept."""
    if _is_talk(belief, belief.held):
        return belief
    texts = [each for each in dict.fromkeys((belief.held, belief.held_words)) if each]
    # Only that very text would fail again, as if a validator had turned it down.
    literal = [Refusal(text, index, "validator") for text in texts if _may_be_right(belief, text)]
    refused = [text for text in texts if not _may_be_right(belief, text)]
    return replace(belief, refusals=(*belief.refusals, *literal)).refusing(index, *refused)


def _may_be_right(belief: Belief, text: str) -> bool:
    """Whether the kind reads a value in the text that the caller has not heard, so not refused.

    A bot may say "B dean 4" as it stands, or make B8 of "B & 8".
    """
    kind, held, wiring = belief.kind, belief.held or "", belief.field.wiring
    if kind.takes_any_words or not (wiring and wiring.source == "text" and kind.read(text)):
        return False
    if text == held:
        return isinstance(kind, Code) and kind.clarity(text) < PLAIN_WORDS
    return kind.read(held) is not None and not kind.same(held, text)


def is_alike(belief: Belief, words: str, value: str) -> bool:
    """Whether the words could be a try at the value or at a part of it, be they said or spelled."""
    if belief.kind.has_the_form(words):
        words = spelling_in(belief, words) or words
        if words.casefold() in value.casefold():
            return True
    if mentions(words, value, belief.language) or mentions(value, words, belief.language):
        return True
    return likeness(words, value, belief.language) >= ALIKE


def is_under_check(state: CallState, belief: Belief) -> bool:
    """Whether the question just asked is about this slot's value, and no other."""
    slot = belief.field.name
    if state.own_question:
        return state.own_question.slot == slot
    return state.question.awaits_yes and state.read_back == [slot]


def _is_talk(belief: Belief, value: str | None) -> bool:
    """Whether a slot that takes any text has more in it than a value."""
    wiring = belief.field.wiring
    if value is None or wiring is None or wiring.source != "text":
        return False
    reply = reply_in(value, belief.language)
    is_bare = reply.is_small_words and not reply.refuses
    return not is_bare and tokens(reply.edit.new) != tokens(value)


def _evidence(belief: Belief, now: Exchange, value: str | None) -> Evidence:
    """Enough to tell what sort of turn it is. Only after a no does the runner-up count."""
    best, language = now.turn.text, belief.language
    heard = [now.reply.edit]
    if now.says_no or now.observed.doubt:
        heard += [edit_in(each.text, language, best) for each in now.turn.nbest[1:2]]
    weighed = tuple([(edit, 1.0) for edit in heard if edit.new or edit.said])
    return Evidence(weighed, _base(belief, value), value is not None)


def _base(belief: Belief, corrects: str | None) -> str | None:
    base = corrects or belief.last_refused
    if base and _is_talk(belief, base):
        return reply_in(base, belief.language).edit.new or None
    return base
