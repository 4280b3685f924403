"""What to say between the pieces of a number. The bot must never be left with half of one."""

from sayagain.dialogue.decision import Decision
from sayagain.dialogue.moves import if_available, offer_own
from sayagain.dialogue.pieces import whole_of
from sayagain.dialogue.thresholds import SURE
from sayagain.move import Move, Offer


def about_dictation(decision: Decision, pieces: tuple[str, ...]) -> Move | None:
    belief, slot = decision.belief, decision.slot
    agrees = decision.now.reply.agrees
    if not pieces:
        return if_available(decision, Move("reask", slot, tack="go_on" if agrees else "digits"))
    # "That's it" ends a number that is shorter than expected.
    if whole := whole_of(belief, pieces, is_finished=agrees):
        words = belief.kind.written(whole)
        return offer_own(decision, Offer(words, words, SURE, whole, belief.kind.spoken(words)))
    if decision.is_last_to_withhold:
        return Move("repeat", slot)
    return if_available(decision, Move("reask", slot, tack="go_on"))
