"""How the beliefs follow the bot as it takes, reads back, uses and asks again for slots."""

from msgspec.structs import replace

from sayagain.dialogue.hearing import attempt_at
from sayagain.dialogue.state import CallState, Exchange
from sayagain.move import Move
from sayagain.repair.belief import Belief, Refusal
from sayagain.repair.field import kind_by_question, kind_by_shape
from sayagain.turn import Conduct, Prompt, Turn


def after_bot(state: CallState, turn: Turn, prompt: Prompt) -> dict[str, Belief]:
    """`prompt` is what the bot itself said before the turn, and `state.now` is the turn before."""
    beliefs, conduct, fields = dict(state.beliefs), turn.conduct or Conduct(), state.setup.fields
    took = conduct.took if turn.conduct else _seems_taken(state, turn, prompt)

    def belief(slot: str) -> Belief:
        return beliefs.get(slot) or state.belief(slot, turn.language)

    for slot, value in took.items():
        if fields[slot].is_repairable:
            beliefs[slot] = _after_taking(state, belief(slot), value, conduct.move)
    for slot, value in prompt.values.items():
        if fields[slot].is_repairable:
            is_check = conduct.awaits_yes if turn.conduct else prompt.asks in (None, slot)
            beliefs[slot] = _after_reading_back(belief(slot), value, state.index, is_check)
    if conduct.ran:
        beliefs |= {slot: replace(b, is_used=True) for slot, b in beliefs.items() if b.held}
    if prompt.asks and prompt.asks not in prompt.values:
        asked = belief(prompt.asks)
        if asked.kind_name is None and not conduct.move:
            asked = replace(asked, kind_name=kind_by_question(prompt.text, turn.language))
        beliefs[prompt.asks] = _after_asking(state, asked, turn, prompt.asks in took)
    return beliefs


def _seems_taken(state: CallState, turn: Turn, prompt: Prompt) -> dict[str, str]:
    """A log shows what the bot took only by what it reads back."""
    just_given = state.now.slot if state.now and state.now.reply.words else None
    return {
        slot: value
        for slot, value in prompt.values.items()
        if slot == just_given or not state.belief(slot, turn.language).holds(value)
    }


def _after_taking(state: CallState, belief: Belief, value: str, move: Move | None) -> Belief:
    belief = replace(belief, held=value, held_words=None, given_at=state.index)
    belief, last = replace(belief, is_confirmed=False, is_used=False), state.now
    if move and move.name == "replace":
        words = move.offer.words if move.offer else None
        return replace(belief, held_words=words, is_confirmed=bool(last and last.reply.agrees))
    if last is None:
        return belief
    attempts = belief.attempts
    if last.reply.words and last.slot != belief.field.name:
        # The caller gave it unasked: "I want to pay Mary".
        before = state.belief(belief.field.name, belief.language)
        attempts = (*attempts, attempt_at(before, last, state.turns))
    is_as_heard = attempts and attempts[-1].index == last.index
    return replace(
        belief, attempts=attempts, held_words=attempts[-1].heard if is_as_heard else None
    )


def _after_reading_back(belief: Belief, value: str, index: int, is_check: bool) -> Belief:
    return replace(
        belief,
        kind_name=belief.kind_name or kind_by_shape(value),
        held=value,
        read_back_at=index,
        checked_at=index if is_check else belief.checked_at,
    )


def _after_asking(state: CallState, belief: Belief, turn: Turn, was_taken: bool) -> Belief:
    last = state.now
    if last is None:
        return belief
    if belief.doubted_at == last.index:
        belief = belief.refusing(last.index, belief.held, belief.held_words)
    if failure := _failure(belief, last, turn.conduct):
        belief = replace(belief, refusals=(*belief.refusals, failure))
    elif belief.held and (was_taken or not _was_objected_to(belief, turn)):
        # The bot wants another value: a second item, a second trip.
        belief = belief.afresh()
    return replace(belief, held=None, held_words=None, is_confirmed=False, is_used=False)


def _failure(belief: Belief, last: Exchange, conduct: Conduct | None) -> Refusal | None:
    """The value that the bot turned down, if that is why it asks again."""
    newest = belief.attempts[-1] if belief.attempts else None
    attempt = newest if newest and newest.index == last.index else None
    if conduct is None:
        is_unheeded = attempt and not belief.field.values
        heard = attempt.heard if attempt and is_unheeded else None
        return Refusal(heard, last.index, "unheeded") if heard else None
    rejected = conduct.rejected.get(belief.field.name)
    if rejected is None or (last.says_no and not attempt):
        # A value that is dropped after a bare no was the caller's to refuse.
        return None
    return Refusal(rejected, last.index, "validator")


def _was_objected_to(belief: Belief, turn: Turn) -> bool:
    if turn.conduct and turn.conduct.move:
        return True
    return any(refusal.index >= (belief.given_at or 0) for refusal in belief.refusals)
