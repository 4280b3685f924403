"""How the call's state follows what the bot did in reply to the last turn."""

import re

from msgspec.structs import replace

from sayagain.dialogue.attempts import attempt_at
from sayagain.dialogue.state import CallState, Question
from sayagain.move import QUESTIONS, Move
from sayagain.repair.belief import Belief, Refusal
from sayagain.repair.field import kind_by_question, kind_by_shape
from sayagain.text.caches import word_cache
from sayagain.text.language import cues
from sayagain.text.tokens import tokens
from sayagain.turn import Conduct, Prompt, Turn

_NOTHING_SAID, _NOTHING_DONE = Prompt(), Conduct()
_SENTENCE_END = re.compile(r"[.!?。]\s+")


def after_reply(state: CallState, turn: Turn) -> CallState:
    """The state as the turn begins. It goes by what was done, and not by what was advised."""
    prompt, conduct = turn.bot or _NOTHING_SAID, turn.conduct or _NOTHING_DONE
    move = conduct.move
    kept_back = move is not None and not move.follows and move.name not in ("replace", "resume")
    asks_too = move is not None and move.name in QUESTIONS
    oldest = state.index - state.setup.trail
    beliefs = {
        slot: belief.since(oldest) if oldest > 0 else belief
        for slot, belief in state.beliefs.items()
    }
    state = replace(state, beliefs=beliefs, is_duplicate=False)
    question = state.question
    if not (asks_too and kept_back):
        _follow_bot(state, beliefs, turn)
        question = _question(state, turn, replace(prompt, values={}) if asks_too else prompt)
    if move and state.now:
        beliefs[move.slot or ""] = _after_move(state.belief(move.slot, turn.language), move, state)
    held = None
    if asks_too and kept_back and state.now:
        held = state.held or (state.now if state.now.occasion != "offer" else None)
    again = asks_too and move and state.made and state.made.offer == move.offer
    return replace(
        state,
        question=question,
        made=move,
        held=held,
        withheld=state.withheld + 1 if kept_back else 0,
        asked=state.asked + 1 if again else int(asks_too),
    )


def _question(state: CallState, turn: Turn, prompt: Prompt) -> Question:
    conduct = turn.conduct
    if (
        conduct
        and conduct.fell_back
        and not prompt.values
        and prompt.asks == state.question.prompt.asks
    ):
        # "Sorry?" leaves the question before it open.
        before = state.question
        stands = replace(conduct, restates=before.conduct.restates)
        return Question(before.prompt, stands, before.awaits_yes, before.may_take_no)
    awaits = (
        conduct.awaits_yes
        if conduct
        else bool(prompt.values) and prompt.asks in (None, *prompt.values)
    )
    is_open = _is_open_question(prompt.text, turn.language)
    return Question(
        prompt, conduct or _NOTHING_DONE, awaits, awaits or bool(prompt.asks and not is_open)
    )


@word_cache(2048)
def _is_open_question(text: str, language: str) -> bool:
    last = _SENTENCE_END.split(text.strip())[-1]
    return "open_question" in cues(language, "replies").within(tokens(last))


def _follow_bot(state: CallState, beliefs: dict[str, Belief], turn: Turn) -> None:
    prompt, conduct, last = turn.bot or _NOTHING_SAID, turn.conduct or _NOTHING_DONE, state.now
    fields, language = state.setup.fields, turn.language
    is_ours = conduct.move is not None and conduct.move.name in QUESTIONS
    read_back = {} if is_ours else prompt.values
    # A log shows what the bot took only by what it reads back.
    took = (
        conduct.took
        if turn.conduct
        else {
            slot: value
            for slot, value in read_back.items()
            if not state.belief(slot, language).holds(value)
            or (last and last.slot == slot and last.reply.words)
        }
    )
    for slot, value in took.items():
        if fields[slot].is_repairable:
            beliefs[slot] = _after_taking(state, state.belief(slot, language), value, conduct.move)
    for slot, value in read_back.items():
        if fields[slot].is_repairable:
            belief = state.belief(slot, language)
            awaits = conduct.awaits_yes if turn.conduct else prompt.asks in (None, slot)
            beliefs[slot] = replace(
                belief,
                kind_name=belief.kind_name or kind_by_shape(value),
                held=value,
                read_back_at=state.index,
                checked_at=state.index if awaits else belief.checked_at,
            )
    if conduct.ran:
        beliefs.update({s: replace(b, is_used=True) for s, b in beliefs.items() if b.held})
    if prompt.asks and prompt.asks not in read_back:
        beliefs[prompt.asks] = _after_asking(state, state.belief(prompt.asks, language), turn, took)


def _after_taking(state: CallState, belief: Belief, value: str, move: Move | None) -> Belief:
    last, attempts = state.now, belief.attempts
    replaced = move is not None and move.name == "replace"
    if last and last.reply.words and last.slot != belief.field.name and not replaced:
        # The caller gave it unasked: "I want to pay Mary".
        attempts = (*attempts, attempt_at(belief, last, state.turns))
    as_heard = attempts and last and attempts[-1].index == last.index and not replaced
    return replace(
        belief,
        attempts=attempts,
        held=value,
        held_words=move.offer.words
        if replaced and move and move.offer
        else attempts[-1].heard
        if as_heard
        else None,
        given_at=state.index,
        is_confirmed=bool(replaced and last and last.reply.agrees),
        is_used=False,
    )


def _after_asking(state: CallState, belief: Belief, turn: Turn, took: dict[str, str]) -> Belief:
    slot, last, conduct = belief.field.name, state.now, turn.conduct or _NOTHING_DONE
    asked = (
        kind_by_question(turn.bot.text, turn.language) if turn.bot and not conduct.move else None
    )
    belief = replace(belief, kind_name=belief.kind_name or asked)
    if last is None:
        return belief
    if belief.doubted_at == last.index:
        belief = belief.refusing(last.index, belief.held, belief.held_words)
    tried = bool(belief.attempts) and belief.attempts[-1].index == last.index
    if slot in conduct.rejected and not (last.says_no and not tried):
        failed = Refusal(conduct.rejected[slot], last.index, "validator")
        belief = replace(belief, refusals=(*belief.refusals, failed))
    elif tried and not turn.conduct and not belief.field.values and belief.attempts[-1].heard:
        failed = Refusal(belief.attempts[-1].heard, last.index, "unheeded")
        belief = replace(belief, refusals=(*belief.refusals, failed))
    elif belief.held and (
        slot in took
        or not (conduct.move or any(r.index >= (belief.given_at or 0) for r in belief.refusals))
    ):
        # Nobody objected to the value, so the bot wants another: a second item, a second trip.
        belief = belief.afresh()
    return replace(belief, held=None, held_words=None, is_confirmed=False, is_used=False)


def _after_move(belief: Belief, move: Move, state: CallState) -> Belief:
    if move.name == "escalate":
        return replace(belief, escalations=(*belief.escalations, state.index))
    if move.name in QUESTIONS and move.offer and not belief.was_offered(move.offer.words):
        return replace(belief, offered=(*belief.offered, (state.index, move.offer.words)))
    if move.announces:
        return replace(belief, read_back_at=state.index)
    return belief
