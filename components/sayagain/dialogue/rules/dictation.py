"""A number that the caller gives a few digits at a time, because sayagain asked them to."""

from sayagain.dialogue.decision import Decision
from sayagain.dialogue.moves import ask_as_heard, if_available, offer_own
from sayagain.move import Move, Tack


def about_dictation(decision: Decision) -> Move | None:
    """None once the turn is no part of it. The bot must never be left with half a number."""
    belief, reply = decision.belief, decision.now.reply
    kind = belief.kind
    if decision.attempt is None:
        if reply.refuses or reply.wants_repeat:
            return _prompt(decision, "digits")
        return _prompt(decision, "go_on") if reply.is_only_cues else None
    if kind.read(reply.words) or not kind.is_part(reply.words):
        return None
    if decision.joined:
        return offer_own(decision, decision.joined)
    # The pieces may add up to the very value that was refused.
    whole = kind.joined([each.heard or "" for each in belief.attempts])
    return ask_as_heard(decision, whole) if whole else _prompt(decision, "go_on")


def _prompt(decision: Decision, tack: Tack) -> Move | None:
    return if_available(decision, Move("reask", decision.slot, tack=tack))
