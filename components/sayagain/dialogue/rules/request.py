"""A turn that is about no slot, such as a request that the bot did not understand."""

from sayagain.dialogue.decision import Decision
from sayagain.dialogue.moves import give_up
from sayagain.move import NO_MOVE, Move


def about_request(decision: Decision) -> Move:
    belief = decision.belief
    if belief.failures < 2 or decision.now.says_no:
        return NO_MOVE
    if decision.question.awaits_yes and decision.now.turn.conduct:
        return NO_MOVE  # Rule 2: an "okay" to sayagain's words would answer the bot's question.
    is_stuck = _bot_was_lost(decision) or bool(belief.escalations)
    return give_up(decision) if is_stuck and _is_lost_again(decision) else NO_MOVE


def _bot_was_lost(decision: Decision) -> bool:
    """A log shows a fallback only by the bot's apology."""
    if decision.now.turn.conduct:
        return decision.question.conduct.fell_back
    asked = decision.now.observed.question
    return bool(asked and asked.trouble)


def _is_lost_again(decision: Decision) -> bool:
    now, conduct = decision.now, decision.question.conduct
    if now.turn.parse is None:
        return now.repeat.is_repeat
    if not decision.may_fail_unnoticed:
        return False
    return now.intent == "unclear" or (decision.is_word_for_word and conduct.fell_back)
