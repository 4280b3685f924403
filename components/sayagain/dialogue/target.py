"""Which slot a turn is about, and how that came to be. A repeat is not always a correction."""

from msgspec.structs import replace

from sayagain.dialogue.attempts import attempt_at, named_for
from sayagain.dialogue.state import CallState, Exchange, Occasion
from sayagain.move import QUESTIONS
from sayagain.repair.belief import Belief
from sayagain.repair.splices import LEAST_LIKENESS, likeness
from sayagain.repair.weighing import is_edit
from sayagain.text.words import mentions

Target = tuple[str | None, Occasion | None]

# A caller may go back to a value for this many turns after its read-back.
_RECENT = 2
# What a turn's fit to a slot gains, on top of its likeness to the value there, from 0 to 1.
_NAMED, _EDITS, _OF_THE_KIND = 2.0, 1.5, 1.0
_CLEAR_LEAD = 0.1


def target_of(state: CallState, now: Exchange) -> Target:
    """`state` is as the turn begins, but its `turns` end with this one."""
    question, asks = state.question, state.question.prompt.asks
    if state.made and state.made.name in QUESTIONS:
        return state.made.slot, "offer"
    read_back = [slot for slot in question.prompt.values if slot in state.beliefs]
    refuses = now.reply.refuses or (question.awaits_yes and now.says_no and not now.reply.edit.old)
    if now.reply.words:
        if target := _correction(state, now, refuses):
            return target
        if _names_another_slot(state, now, read_back):
            return None, None if refuses else "answer"
    if refuses or now.reply.edit.old:
        # A bare no to several values at once refuses none of them.
        if len(read_back) == 1 and question.awaits_yes:
            return read_back[0], "refusal"
        if not now.reply.words or now.reply.edit.old:
            return None, None
    if not (now.reply.words or (now.observed.audible and not now.observed.reading)):
        return None, None
    return (
        None if question.awaits_yes or (now.intent == "request" and asks not in now.fills) else asks
    ), "answer"


def _names_another_slot(state: CallState, now: Exchange, read_back: list[str]) -> bool:
    """Whether the turn gives a value, but none for the slots in question."""
    parse, reading, spotted = now.turn.parse, now.observed.reading, now.observed.spotted
    asks = state.question.prompt.asks
    if parse:
        named = set(parse.found)
    else:
        named = spotted.known.slots_in(reading.best) if spotted and reading else set()
    takes_any = asks and not state.question.awaits_yes and not _needs_a_known_value(state, asks)
    return bool(named) and not takes_any and named.isdisjoint((asks, *read_back))


def _needs_a_known_value(state: CallState, slot: str) -> bool:
    field = state.setup.fields[slot]
    return field.wiring.source == "entity" if field.wiring else field.is_closed


def _correction(state: CallState, now: Exchange, refuses: bool) -> Target | None:
    asks = state.question.prompt.asks
    recent = [
        belief
        for slot, belief in state.beliefs.items()
        if slot != asks or state.question.awaits_yes
        if belief.held and now.index - (belief.read_back_at or -_RECENT - 1) <= _RECENT
    ]
    if not recent or (now.intent == "request" and not refuses):
        return None
    answers = _answers_question(state, now)
    marked = refuses or now.observed.doubt or not now.reply.edit.is_plain
    if answers and not (marked or now.repeat.zone == "repeat"):
        return None
    if answers:
        # "No, Austin" to a question asked again is about that, and not a value once let pass.
        recent = [each for each in recent if _is_fresh(state, each, now)]
    fits = sorted(((_fit(state, each, now), each.field.name) for each in recent), reverse=True)
    if not fits or fits[0][0] < LEAST_LIKENESS:
        return None
    if len(fits) > 1 and fits[0][0] - fits[1][0] < _CLEAR_LEAD:
        return None
    fit, slot = fits[0]
    belief = state.beliefs[slot]
    just_heard = belief.read_back_at == now.index
    if refuses:
        return slot, "refusal" if just_heard else "return"
    if now.reply.declines or now.reply.assents:
        return None
    return (slot, "return") if _goes_back(state, belief, now, answers, fit) else None


def _is_fresh(state: CallState, belief: Belief, now: Exchange) -> bool:
    """Whether the caller has just heard the value for the first time, or said no to it before."""
    last = state.now
    asked_again = (
        last is not None and last.occasion == "answer" and last.slot == state.question.prompt.asks
    )
    doubted = belief.doubted_at == now.index - 1
    return doubted or (belief.read_back_at == now.index and not asked_again)


def _goes_back(state: CallState, belief: Belief, now: Exchange, answers: bool, fit: float) -> bool:
    """Sounding alike is not enough: "Austin" then "Boston" is also how one books from and to."""
    reading, edit = now.observed.reading, now.reply.edit
    if edit.old and (
        belief.holds(edit.old)
        or mentions(edit.old, belief.held or "", belief.language)
        or mentions(belief.held or "", edit.old, belief.language)
    ):
        return True
    if now.observed.doubt and not belief.is_confirmed:
        return True
    repeating = now.repeat.zone == "repeat"
    if not answers:
        expects_something = state.question.prompt.asks or now.turn.conduct
        return repeating or (fit >= _OF_THE_KIND and bool(expects_something))
    earlier = belief.attempts[-1].turns[-1].reading if belief.attempts else None
    was_a_rival = reading and earlier and reading.best.gist.spelling in earlier.spellings[1:]
    same = reading and earlier and reading.best.gist.spelling == earlier.best.gist.spelling
    return bool(repeating and was_a_rival and not same and not belief.is_confirmed)


def _answers_question(state: CallState, now: Exchange) -> bool:
    """Whether the words could be a value for the slot that the bot asks for."""
    asks = state.question.prompt.asks
    if asks is None or state.question.awaits_yes:
        return False
    belief = state.belief(asks, now.turn.language)
    if not belief.field.is_repairable:
        return True
    if _needs_a_known_value(state, asks):
        return named_for(belief, now) is not None or (
            not belief.kind.takes_any_words and belief.kind.is_part(now.reply.words)
        )
    return belief.kind.takes_any_words or belief.kind.is_part(now.reply.words)


def _fit(state: CallState, belief: Belief, now: Exchange) -> float:
    """How well the turn would do as a correction of the value that the bot holds."""
    kind, edit, held = belief.kind, now.reply.edit, belief.held_words or belief.held or ""
    named = named_for(belief, now)
    said = named or edit.new or edit.old
    alike = max(likeness(said, part, belief.language) for part in (held, *held.split()))
    link = now.repeat.link
    if link and any(each.index == now.index - link.distance for each in belief.attempts):
        alike = max(alike, link.probability)
    if named:
        return _NAMED + alike
    attempt = attempt_at(belief, now, state.turns, belief.held)
    if is_edit(kind, state.setup.offers.evidence(belief, attempt)):
        return _EDITS + alike
    if not edit.new:
        return alike if mentions(edit.old, held, belief.language) else 0.0
    if kind.is_spelled_out(edit.new) or (
        not kind.takes_any_words and kind.is_part(edit.new) and kind.clarity(edit.new) > 0.3
    ):
        return _OF_THE_KIND + alike
    return alike if kind.takes_any_words or not kind.is_part(held) else 0.0


def with_turn(state: CallState, now: Exchange) -> dict[str, Belief]:
    """The beliefs once the turn's attempt, refusal or yes is in them."""
    beliefs, question, language = dict(state.beliefs), state.question, now.turn.language
    read_back = [slot for slot in question.prompt.values if slot in beliefs]
    if now.occasion is None:
        says_yes = (now.reply.assents or now.intent == "yes") and not now.says_no
        for slot in read_back:
            if says_yes and question.may_take_no:
                beliefs[slot] = replace(beliefs[slot].afresh(), is_confirmed=True)
            elif now.reply.refuses and len(read_back) == 1:
                beliefs[slot] = replace(beliefs[slot], doubted_at=now.index)
        return beliefs
    belief, corrects = state.belief(now.slot, language), None
    if now.occasion == "offer" and state.made and state.made.offer:
        corrects = state.made.offer.words
        if now.says_no:
            rival = state.made.rival
            belief = belief.refusing(now.index, corrects, rival and rival.words)
    elif now.occasion != "answer":
        corrects = belief.held
        objects = (
            now.occasion == "refusal" or now.reply.edit.old or belief.doubted_at == now.index - 1
        )
        if objects:
            belief = belief.refusing(now.index, belief.held, belief.held_words)
    elif now.slot is None:
        link = now.repeat.link if now.repeat.is_repeat else None
        repeated = link and any(each.index == now.index - link.distance for each in belief.attempts)
        if not repeated:
            earlier = (
                [attempt_at(belief, state.now, state.turns[:-1])] if link and state.now else []
            )
            belief = replace(
                belief.afresh(),
                attempts=tuple(
                    replace(e, index=now.index - link.distance) for e in earlier if link
                ),
            )
    if gives_a_value(state, belief, now):
        attempt = attempt_at(belief, now, state.turns, corrects)
        belief = replace(belief, attempts=(*belief.attempts, attempt))
    beliefs[now.slot or ""] = belief
    return beliefs


def gives_a_value(state: CallState, belief: Belief, now: Exchange) -> bool:
    """Talk is not a value: neither "I never said Swift" nor an echo of sayagain's question is."""
    if now.occasion in ("answer", "return"):
        return True
    if not now.reply.words or (now.intent == "request" and not now.reply.refuses):
        return False
    corrected = (
        state.made.offer.words
        if now.occasion == "offer" and state.made and state.made.offer
        else belief.held
    )
    if (
        now.occasion == "offer"
        and now.turn.bot
        and _echoes(now.turn.text, now.turn.bot.text, corrected or "", belief.language)
    ):
        return False
    if not (now.reply.edit.new or named_for(belief, now)):
        attempt = attempt_at(belief, now, state.turns, corrected)
        return is_edit(belief.kind, state.setup.offers.evidence(belief, attempt))
    return _fit(state, replace(belief, held=corrected, held_words=None), now) >= LEAST_LIKENESS


def _echoes(text: str, question: str, value: str, language: str) -> bool:
    """Whether the turn is the question's own words, beyond the value in it."""
    return mentions(question, text, language) and not mentions(value, text, language)
