"""The reply to sayagain's own question. A plain yes commits the repair.

However else it ends, the bot is left where the turn held back would have left it, or asks its
question again. While that turn is a no to the bot, no later turn reaches the bot before it.
"""

from msgspec.structs import replace

from sayagain.dialogue.rules import LIKELY, MAX_ASKED, MAX_WITHHELD, WORTH_ASKING, Decision
from sayagain.move import NO_MOVE, Move, Offer
from sayagain.repair.symbols import DIGITS, LETTERS, read_symbols, spellings


def conclude(decision: Decision, asked: Move) -> Move:
    now, state = decision.now, decision.state
    if asked.offer is None or not decision.belief.field.is_repairable:
        return _release(decision)
    if asked.rival and (picked := _picked(decision, asked.offer, asked.rival)):
        return decision.replacing(picked)
    if now.reply.agrees and not asked.rival:
        return _commit(decision, asked.offer)
    may_go_on = state.withheld < MAX_WITHHELD
    if decision.attempt and not (
        asked.name == "confirm_change" and now.reply.refuses and not decision.own_value
    ):
        return _about_new_attempt(decision, asked, may_go_on)
    if (now.intent == "request" and not now.reply.wants_repeat and not now.reply.refuses) or (
        not now.turn.spoken and not now.says_no
    ):
        return _give_way(decision)
    if now.says_no:
        guess = may_go_on and asked.name != "confirm_change" and decision.ask(LIKELY)
        return guess or _close(decision)
    patience = MAX_ASKED if now.reply.wants_repeat else 2
    if may_go_on and state.asked < patience and not now.reply.words:
        return replace(asked, follows=False)
    if may_go_on and state.asked < 2 and (now.reply.assents or not now.fills):
        return replace(asked, follows=False)
    return _close(decision)


def _commit(decision: Decision, offer: Offer) -> Move:
    if decision.reach == "late":
        return Move("late", decision.slot, offer)
    return decision.replacing(offer) if decision.reach else _release(decision)


def _about_new_attempt(decision: Decision, asked: Move, may_go_on: bool) -> Move:
    """The caller gives a value: the one offered, another, or the same mistake again."""
    belief, own, attempt = decision.belief, decision.own_value, decision.attempt
    answering = decision.question.prompt.asks == decision.slot
    is_plain = not (decision.now.says_no or decision.now.reply.assents)
    heard = attempt.heard if attempt else None
    if own and asked.offer and own.value == asked.offer.value and is_plain:
        # It may be an echo, so it counts only as far as the caller's own words would.
        if answering or decision.may_replace(own):
            return decision.replacing(own)
        return (
            replace(asked, follows=False)
            if may_go_on and decision.state.asked < 2
            else _close(decision)
        )
    if own and (
        decision.may_replace(own)
        or (
            answering
            and (
                (heard and not belief.kind.takes_any_words)
                or belief.checked_at is not None
                or (heard and belief.field.is_closed)
            )
            and not decision.needs_extractor(own)
        )
    ):
        return decision.replacing(own)
    if (
        answering
        and heard
        and is_plain
        and not belief.refusal_of(heard)
        and not belief.was_rejected(attempt.taken or heard if attempt else heard)
    ):
        return decision.passing()
    if answering and heard and is_plain and belief.refusal_of(heard):
        # The same words once more, in the face of another value, are insisted on.
        return decision.about_answer() if may_go_on else NO_MOVE
    return (may_go_on and decision.ask(WORTH_ASKING)) or _close(decision)


def _picked(decision: Decision, first: Offer, second: Offer) -> Offer | None:
    """The value whose symbol the caller names, in reply to "B for bravo, or D for delta?"."""
    now, kind = decision.now, decision.belief.kind
    symbols = kind.one_difference(first.words, second.words)
    text = now.reply.edit.new or now.turn.text
    named = spellings(read_symbols(text, kind.language, LETTERS + DIGITS), 2)
    choices = dict(zip(symbols or (), (first, second), strict=False))
    picked = next((choices[symbol] for symbol in named if symbol in choices), None)
    return (
        None
        if now.reply.refuses or not picked
        else replace(picked, spoken=kind.spoken(picked.words))
    )


def _give_way(decision: Decision) -> Move:
    """The caller wants something else, such as an agent."""
    if _holds_a_no(decision):
        return replace(_release(decision), then=Move("resume", follows=True))
    # A slot that takes any text would take the request for its value.
    takes_talk = decision.now.turn.spoken and decision.slot in decision.now.fills
    return _close(decision) if takes_talk else NO_MOVE


def _close(decision: Decision) -> Move:
    """No value came of the question."""
    held, belief = decision.state.held, decision.belief
    if held is None or not (
        _holds_a_no(decision) or held.occasion == "return" or _is_untried(decision)
    ):
        if decision.reach == "late" and held:
            # The bot would act a second time on the value that the caller has just refused.
            return (
                Move("late", decision.slot) if decision.slot in held.fills else _release(decision)
            )
        if decision.can_ask:
            move = (
                decision.give_up(regardless=True)
                if decision.state.withheld < MAX_WITHHELD
                else NO_MOVE
            )
            return move if move != NO_MOVE else Move("repeat", belief.field.name)
    return _release(decision)


def _release(decision: Decision) -> Move:
    held = decision.state.held
    if held is None:
        return Move("repeat")
    # Rasa cannot be handed a message that it did not understand, and it would only have asked again.
    is_lost = held.intent == "unclear" and not (held.fills and decision.form)
    return Move("repeat") if is_lost else Move("resume")


def _holds_a_no(decision: Decision) -> bool:
    held = decision.state.held
    return held is not None and held.says_no and decision.question.may_take_no


def _is_untried(decision: Decision) -> bool:
    """Rule 5: whether the turn held back has words that the bot's validator has not seen."""
    held, belief = decision.state.held, decision.belief
    attempt = next((each for each in belief.attempts if held and each.index == held.index), None)
    if not (held and held.occasion == "answer" and attempt and attempt.heard and attempt.taken):
        return False
    return not (belief.refusal_of(attempt.heard) or belief.was_rejected(attempt.taken))
