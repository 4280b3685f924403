"""What a no to the value that the bot holds rules out, and what a correction builds on."""

from msgspec.structs import replace

from sayagain.dialogue.reply import reply_in
from sayagain.dialogue.thresholds import PLAIN_WORDS
from sayagain.repair.belief import Belief, Refusal
from sayagain.repair.kinds.code import Code
from sayagain.text.tokens import tokens


def refusing_held(belief: Belief, index: int) -> Belief:
    """A no to "I said Austin, is that right?" may refuse only the talk that the bot kept."""
    if _has_talk_in_it(belief, belief.held):
        return belief
    texts = [each for each in dict.fromkeys((belief.held, belief.held_words)) if each]
    # Only that very text would fail again, as if a validator had turned it down.
    literal = [Refusal(text, index, "validator") for text in texts if _may_be_right(belief, text)]
    refused = [text for text in texts if not _may_be_right(belief, text)]
    return replace(belief, refusals=(*belief.refusals, *literal)).refusing(index, *refused)


def base_of(belief: Belief, corrects: str | None) -> str | None:
    """The value that an edit applies to, without any talk that the bot kept with it."""
    base = corrects or belief.last_refused
    if base and belief.kind.name == "name" and reply_in(base, belief.language).is_talk:
        return None
    if base and _has_talk_in_it(belief, base):
        return reply_in(base, belief.language).edit.new or None
    return base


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


def _has_talk_in_it(belief: Belief, value: str | None) -> bool:
    """Whether a slot that takes any text has more in it than a value."""
    wiring = belief.field.wiring
    if value is None or wiring is None or wiring.source != "text":
        return False
    reply = reply_in(value, belief.language)
    is_bare = reply.is_small_words and not reply.refuses
    return not is_bare and tokens(reply.edit.new) != tokens(value)
