"""An answer to the bot's question for a slot. Rule 5: the bot has the first try at a value."""

from sayagain.dialogue import reach
from sayagain.dialogue.decision import Decision
from sayagain.dialogue.hearing import spelling_in
from sayagain.dialogue.moves import (
    ask,
    ask_as_heard,
    change_tack,
    give_up,
    if_available,
    let_through,
    put_in,
)
from sayagain.dialogue.thresholds import LIKELY, WORTH_ASKING
from sayagain.move import NO_MOVE, Move, Offer
from sayagain.repair.belief import Belief, Refusal


def about_answer(decision: Decision) -> Move:
    belief, attempt = decision.belief, decision.attempt
    is_first_try = len(belief.attempts) < 2 and not belief.refusals
    if attempt is None or is_first_try:
        return NO_MOVE
    if _is_mid_number(decision):
        return if_available(decision, Move("reask", decision.slot, tack="go_on")) or NO_MOVE
    if attempt.heard is None:
        return _about_no_value(decision)
    if refusal := belief.refusal_of(attempt.heard):
        return _about_refused_value(decision, attempt.heard, refusal)
    if _was_rejected(decision):
        return _about_rejected_value(decision)
    if decision.is_a_part(attempt.heard) or not _bot_takes_it(decision):
        return ask(decision, WORTH_ASKING) or let_through(decision)
    return let_through(decision)


def _about_no_value(decision: Decision) -> Move:
    if decision.own_value:
        return _about_spelling(decision, decision.own_value)
    if decision.now.spells_on_request and (question := _about_unclear_spelling(decision)):
        return question
    if _goes_to_the_validator(decision):
        return _about_rejected_value(decision) if _was_rejected(decision) else let_through(decision)
    if question := ask(decision, WORTH_ASKING):
        return question
    return give_up(decision) if _fails_again(decision) else let_through(decision)


def _about_spelling(decision: Decision, own: Offer) -> Move:
    """The caller spells the value or says how to mend it, and the bot would keep the talk."""
    if reach.will_be_checked(decision) and not reach.needs_extractor(decision, own):
        return put_in(decision, own)
    again = if_available(decision, Move("confirm", decision.slot, own))
    return ask(decision, 0) or again or let_through(decision)


def _about_unclear_spelling(decision: Decision) -> Move | None:
    """The caller spells only because sayagain asked, so the bot must not be left with it."""
    belief = decision.belief
    spelled = spelling_in(belief, decision.now.reply.words)
    if spelled and belief.refusal_of(spelled):
        return ask_as_heard(decision, spelled)
    if question := ask(decision, WORTH_ASKING):
        return question
    if spelled and not belief.field.is_closed:
        return ask_as_heard(decision, spelled)
    return Move("repeat", decision.slot)


def _about_refused_value(decision: Decision, heard: str, refusal: Refusal) -> Move:
    """Rule 5: a caller who insists on a value gets it, or is asked about it."""
    belief = decision.belief
    given_at = [
        each.index for each in belief.attempts if each.heard and belief.kind.same(each.heard, heard)
    ]
    if _was_only_a_guess(belief, heard) or (len(given_at) == 1 and len(belief.attempts) > 1):
        # The caller refused it before the bot had it from them, and now is heard to say it.
        may_pass = belief.read_back_at is not None
    elif sum(index > refusal.index for index in given_at) > 1:
        may_pass = belief.was_offered(heard)
    else:
        return ask(decision, WORTH_ASKING) or change_tack(decision) or NO_MOVE
    return let_through(decision) if may_pass else ask_as_heard(decision, heard) or NO_MOVE


def _about_rejected_value(decision: Decision) -> Move:
    """The caller may well mean just what the validator turned down."""
    question = ask(decision, WORTH_ASKING, times_heard=1)
    if decision.wiring:
        # A mere guess may only follow the validator's own reply, which says what is wrong.
        return question or let_through(decision)
    return question or ask(decision, LIKELY) or give_up(decision)


def _was_rejected(decision: Decision) -> bool:
    attempt = decision.attempt
    words = attempt and (attempt.taken or attempt.heard)
    return bool(words) and decision.belief.was_rejected(str(words))


def _goes_to_the_validator(decision: Decision) -> bool:
    taken = decision.attempt and decision.attempt.taken
    return bool(taken) and decision.now.reply.edit.is_plain and reach.is_validated(decision)


def _was_only_a_guess(belief: Belief, value: str) -> bool:
    """Whether sayagain asked about the value before the caller ever refused it."""
    offered = [index for index, words in belief.offered if belief.kind.same(words, value)]
    refused = [each.index for each in belief.refusals if belief.kind.same(each.value, value)]
    return bool(offered) and all(index >= offered[0] for index in refused)


def _is_mid_number(decision: Decision) -> bool:
    """Whether the caller, asked for a few digits at a time, has more to give."""
    made, kind, words = decision.state.made, decision.belief.kind, decision.now.reply.words
    if made is None or made.tack not in ("digits", "go_on"):
        return False
    if kind.read(words) or not kind.is_part(words):
        return False
    return kind.joined([attempt.heard or "" for attempt in decision.belief.attempts]) is None


def _bot_takes_it(decision: Decision) -> bool:
    """An entity may be lost all the same: to a mapping's intent, or to a fallback."""
    now = decision.now
    if now.turn.parse is None:
        return True
    falls_back = now.intent == "unclear" and decision.question.conduct.fell_back
    return decision.slot in now.fills and (bool(decision.form) or not falls_back)


def _fails_again(decision: Decision) -> bool:
    """Whether the bot is sure to get nothing from the turn, and to do nothing about that."""
    now = decision.now
    if now.turn.parse is None:
        return now.repeat.is_repeat
    if not decision.may_fail_unnoticed:
        return False
    is_ignored = now.intent in ("unclear", "answer") and not reach.is_validated(decision)
    return is_ignored or decision.is_word_for_word
