"""Which slot a turn is about, and how that came to be. A repeat is not always a correction."""

from sayagain.dialogue.hearing import edits, fit, is_an_echo, is_under_check, named_for
from sayagain.dialogue.state import CallState, Exchange, Occasion
from sayagain.dialogue.thresholds import CLEAR_LEAD, FIT_KIND, RECENT_TURNS
from sayagain.repair.belief import Belief
from sayagain.repair.splices import LEAST_LIKENESS
from sayagain.text.words import mentions

Target = tuple[str | None, Occasion | None]

_NOTHING: Target = None, None
_REQUEST: Target = None, "answer"


def target_of(state: CallState, now: Exchange) -> Target:
    """`state` is as the turn begins, but its `turns` end with this one."""
    if state.own_question:
        return state.own_question.slot, "offer"
    if is_an_echo(now) and state.question.awaits_yes:
        return _NOTHING
    reply, refuses = now.reply, _refuses(state, now)
    if reply.words and (target := _correction(state, now, refuses)):
        return target
    if reply.words and _names_another_slot(state, now):
        return _NOTHING if refuses else _REQUEST
    if refuses or reply.edit.old:
        # A bare no to several values at once refuses none of them.
        if len(state.read_back) == 1 and state.question.awaits_yes:
            return state.read_back[0], "refusal"
        if not reply.words or reply.edit.old:
            return _NOTHING
    return _answer(state, now)


def _answer(state: CallState, now: Exchange) -> Target:
    asks = state.question.prompt.asks
    if not _may_hold_a_value(state, now):
        return _NOTHING
    if state.question.awaits_yes or (now.intent == "request" and asks not in now.fills):
        return _REQUEST
    return asks, "answer"


def _may_hold_a_value(state: CallState, now: Exchange) -> bool:
    """Without words of content, a turn still has its sound, by which a list can be searched."""
    if now.observed.reading is None:
        return now.observed.audible
    asks = state.question.prompt.asks
    is_listed = asks is not None and state.setup.fields[asks].is_closed
    return bool(now.reply.words) or (is_listed and now.reply.is_small_words)


def _refuses(state: CallState, now: Exchange) -> bool:
    if now.reply.refuses:
        return True
    return state.question.awaits_yes and now.says_no and not now.reply.edit.old


def _correction(state: CallState, now: Exchange, refuses: bool) -> Target | None:
    """The slot, of those lately read back, whose value the turn objects to."""
    recent = _lately_read_back(state, now)
    if not recent or (now.intent == "request" and not refuses):
        return None
    answers = _answers_question(state, now) and not _is_only_of_their_kind(state, recent, now)
    if answers:
        is_marked = refuses or now.observed.doubt or not now.reply.edit.is_plain
        if not is_marked and now.repeat.zone != "repeat":
            return None
        # "No, Austin" to a question asked again is about that, and not a value once let pass.
        recent = [belief for belief in recent if _is_fresh(state, belief, now)]
        recent = [belief for belief in recent if not _is_a_scrap(belief, now)]
    if (best := _best_fit(state, recent, now)) is None:
        return None
    how_well, slot = best
    belief = state.beliefs[slot]
    if refuses:
        return slot, "refusal" if belief.read_back_at == now.index else "return"
    if now.reply.declines or now.reply.assents:
        return None
    if _mends_what_is_checked(state, belief, now):
        return slot, "refusal"
    if _points_at(belief, now):
        return slot, "return"
    goes_back = (
        _was_a_rival(belief, now) if answers else _is_out_of_place(state, belief, now, how_well)
    )
    return (slot, "return") if goes_back else None


def _lately_read_back(state: CallState, now: Exchange) -> list[Belief]:
    question = state.question
    asked = None if question.awaits_yes else question.prompt.asks
    return [
        belief
        for slot, belief in state.beliefs.items()
        if belief.held and belief.read_back_at and slot != asked
        if now.index - belief.read_back_at <= RECENT_TURNS
    ]


def _best_fit(state: CallState, beliefs: list[Belief], now: Exchange) -> tuple[float, str] | None:
    fits = sorted(((fit(state, each, now), each.field.name) for each in beliefs), reverse=True)
    if not fits or fits[0][0] < LEAST_LIKENESS:
        return None
    is_a_tie = len(fits) > 1 and fits[0][0] - fits[1][0] < CLEAR_LEAD
    return None if is_a_tie else fits[0]


def _is_fresh(state: CallState, belief: Belief, now: Exchange) -> bool:
    """Whether the caller has just heard the value for the first time, or said no to it before."""
    if belief.doubted_at == now.index - 1:
        return True
    last, asks = state.now, state.question.prompt.asks
    is_asked_again = last is not None and last.occasion == "answer" and last.slot == asks
    return belief.read_back_at == now.index and not is_asked_again


def _mends_what_is_checked(state: CallState, belief: Belief, now: Exchange) -> bool:
    """To "AK4715, is that right?", "the last digit is nine" is as good as a no."""
    if not is_under_check(state, belief):
        return False
    if edits(state, belief, now, belief.held):
        return True
    # So is "sorry, it's AK4719", unlike the bare value, which may be an echo that was misheard.
    kind, words = belief.kind, now.reply.words
    is_a_value = named_for(belief, now) or (kind.has_the_form(words) and kind.read(words))
    return now.reply.leads and bool(is_a_value) and not belief.holds(str(is_a_value))


def _is_a_scrap(belief: Belief, now: Exchange) -> bool:
    """ "No, two" answers "How many adults?" better than it mends the date before."""
    kind, edit = belief.kind, now.reply.edit
    is_a_part = edit.is_plain and not kind.takes_any_words and kind.read(edit.new) is None
    return is_a_part and named_for(belief, now) is None


def _is_only_of_their_kind(state: CallState, beliefs: list[Belief], now: Exchange) -> bool:
    """ "June fifth" holds a number, but only a date accounts for all of it."""
    asked, words = state.belief(state.question.prompt.asks, now.turn.language), now.reply.words
    if asked.kind.takes_any_words or not asked.field.is_repairable or asked.kind.is_exactly(words):
        return False
    return any(each.kind.is_exactly(words) and each.kind.read(words) for each in beliefs)


def _points_at(belief: Belief, now: Exchange) -> bool:
    """Whether the turn calls the value wrong, or opens with what may be a misheard no."""
    if now.observed.doubt and not belief.is_confirmed:
        return True
    wrong, held, language = now.reply.edit.old, belief.held or "", belief.language
    if not wrong:
        return False
    return belief.holds(wrong) or mentions(wrong, held, language) or mentions(held, wrong, language)


def _is_out_of_place(state: CallState, belief: Belief, now: Exchange, how_well: float) -> bool:
    """Whether a turn that is no answer to the bot's question is an attempt at the value."""
    question = state.question
    question_is_known = bool(question.prompt.asks or question.awaits_yes or now.turn.conduct)
    repeats_it = now.repeat.zone == "repeat" and not _repeats_an_answer(state, belief, now)
    return repeats_it or (question_is_known and how_well >= FIT_KIND)


def _repeats_an_answer(state: CallState, belief: Belief, now: Exchange) -> bool:
    asked = state.belief(state.question.prompt.asks, now.turn.language)
    return now.links_to(asked) and not now.links_to(belief)


def _was_a_rival(belief: Belief, now: Exchange) -> bool:
    """Sounding alike is not enough: "Austin" then "Boston" is also how one books from and to."""
    if now.repeat.zone != "repeat" or belief.is_confirmed or not belief.attempts:
        return False
    reading, earlier = now.observed.reading, belief.attempts[-1].turns[-1].reading
    if reading is None or earlier is None:
        return False
    said = reading.best.gist.spelling
    return said != earlier.best.gist.spelling and said in earlier.spellings[1:]


def _answers_question(state: CallState, now: Exchange) -> bool:
    """Whether the words could be a value for the slot that the bot asks for."""
    asks = state.question.prompt.asks
    if asks is None or state.question.awaits_yes:
        return False
    belief = state.belief(asks, now.turn.language)
    if not belief.field.is_repairable:
        return True
    if not belief.kind.takes_any_words and belief.kind.is_part(now.reply.words):
        return True
    if _needs_a_known_value(state, asks):
        return named_for(belief, now) is not None or _a_rival_answers(state, asks, now)
    return belief.kind.takes_any_words


def _a_rival_answers(state: CallState, asks: str, now: Exchange) -> bool:
    """Whether the best hypothesis names nothing, and another has a value for the slot asked."""
    spotted = now.observed.spotted
    return spotted is not None and asks in spotted.leaders and not _slots_named(now)


def _names_another_slot(state: CallState, now: Exchange) -> bool:
    """Whether the turn gives a value, but none for the slots in question."""
    asks, named = state.question.prompt.asks, _slots_named(now)
    takes_any = asks and not state.question.awaits_yes and not _needs_a_known_value(state, asks)
    return bool(named) and not takes_any and named.isdisjoint((asks, *state.read_back))


def _slots_named(now: Exchange) -> set[str]:
    if now.turn.parse:
        return set(now.found)
    reading, spotted = now.observed.reading, now.observed.spotted
    return spotted.known.slots_in(reading.best) if spotted and reading else set()


def _needs_a_known_value(state: CallState, slot: str) -> bool:
    field = state.setup.fields[slot]
    return field.wiring.source == "entity" if field.wiring else field.is_closed
