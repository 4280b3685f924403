"""What must be true of a call's newest turn, given what the caller meant and the bot did.

Nothing here asks sayagain what it understood. Each function takes the bot's design and the
call's beats so far.
"""

from itertools import takewhile

from tests.dialogue.design import NUMBERS
from tests.dialogue.nlu import entity_in, has, intent_of

QUESTIONS = ("confirm", "confirm_change", "choose")
TALK_WORDS = (
    *("no", "not", "now", "never", "said", "say", "yes", "okay", "think", "sure", "maybe", "hang"),
    *("dog", "dear", "Rex", "raining", "agent", "hours", "stop", "cancel", "forget", "transfer"),
    *("right", "pardon", "sorry", "help", "what", "who", "where", "how", "send", "sent"),
)


def same(first, second):
    """Whether two texts are one value, be it spelled, or a number in digits."""
    return plain(first) == plain(second)


def plain(words):
    text = "".join(filter(str.isalnum, str(words))).lower()
    # In a code, an "o" is heard for a zero.
    return str(NUMBERS.get(text, text)).replace("0", "o")


def transaction(beats):
    """The turn that sayagain's open question holds back, and all the turns since."""
    start = len(beats) - 1
    while beats[start].own_question and not beats[start].own_question.follows:
        start -= 1
    return beats[start:]


def replaced(beat):
    return beat.move if beat.move.name == "replace" else None


def is_agreed(beat):
    """Whether the turn is a yes to sayagain's question about the very value that is put in."""
    asked = beat.own_question
    return asked and beat.speech.act == "yes" and asked.offer.words == beat.move.offer.words


def is_own_word(beat, words):
    """Whether the caller gave this value in the turn, or was heard to."""
    speech = beat.speech
    if speech.act == "value":
        return has(words[0], speech.texts[0])
    heard = speech.texts if speech.value else ()
    is_heard = any(has(text, words) or plain(words) in plain(text) for text in heard)
    is_mended_by_it = any(has(words, text) for text in heard)
    return is_heard or is_mended_by_it or same(speech.value, words)


def a_no_reaches_the_bot(design, beats):
    first, last = transaction(beats)[0], beats[-1]
    is_a_no = first.speech.says_no and intent_of(first.speech.texts[0], design) == "no"
    if first.is_duplicate or not (is_a_no and first.asking.awaits_yes) or last.question_after:
        return
    if first.own_question and first.own_question.follows:
        return
    has_new_value = replaced(last) and (last.slots_after != first.slots or is_agreed(last))
    assert last.out.got[:1] == ["no"] or has_new_value
    assert not last.out.payments


def nothing_else_commits(design, beats):
    beat = beats[-1]
    if beat.own_question and replaced(beat):
        assert is_agreed(beat) or is_own_word(beat, beat.move.offer.words)


def no_yes_is_passed_on(design, beats):
    """What is said to sayagain's question never answers the bot's."""
    beat, first = beats[-1], transaction(beats)[0]
    if beat.own_question and first.asking.awaits_yes and "yes" in beat.out.got:
        assert beat.move.name == "resume" and intent_of(first.speech.texts[0], design) == "yes"


def a_yes_commits(design, beats):
    beat, asked = beats[-1], beats[-1].own_question
    if asked and not asked.rival and beat.speech.act == "yes" and not beat.is_duplicate:
        assert beat.move.name in ("replace", "late")
        assert beat.move.offer == asked.offer


def again_repeats(design, beats):
    beat = beats[-1]
    if beat.speech.act == "again" and beat.own_question and len(transaction(beats)) == 2:
        assert (beat.move.name, beat.move.offer) == (
            beat.own_question.name,
            beat.own_question.offer,
        )


def no_second_payment(design, beats):
    """A repair moves money only where the bot was still waiting to, and only once."""
    beat, first = beats[-1], transaction(beats)[0]
    if replaced(beat) and beat.out.payments:
        assert first.asking.what == "slot" or first.asking.what == "check"
    if beat.move.name != "none":
        assert len(beat.out.payments) <= 1


def no_unheard_value_is_paid(design, beats):
    for payment in beats[-1].out.payments:
        for name, words in payment.items():
            since = list(takewhile(lambda beat, name=name: name not in beat.out.took, beats[::-1]))
            source = beats[-1 - len(since)]
            if not (replaced(source) and source.move.slot == name) or is_agreed(source):
                continue
            # The bot would have taken this answer to its own question just the same.
            if source.asking == ("slot", name) and is_own_word(source, words):
                continue
            told = [source, *since[:0:-1]] if since else []
            assert any(
                name in beat.out.read_back or (beat is source and beat.move.announces)
                for beat in told
            )


def claims_are_true(design, beats):
    beat, move = beats[-1], beats[-1].move
    if move.announces:
        after = beat.out.payments[0] if beat.out.payments else beat.slots_after
        assert after.get(move.slot) == move.offer.words
    if move.name == "late":
        assert any(move.slot in paid for each in beats for paid in each.out.payments)


def confirmed_values_stay(design, beats):
    beat, move = beats[-1], replaced(beats[-1])
    if not move or move.slot not in beat.slots or beat.asking == ("slot", move.slot):
        return
    since = takewhile(lambda each: move.slot not in each.out.took, beats[-2::-1])
    checks = [each for each in since if each.asking == ("check", move.slot)]
    if any(each.speech.act == "yes" and each.out.got == ["yes"] for each in checks):
        assert is_agreed(beat)


def answers_plainly(design, beat):
    """Whether the turn is a well heard, bare answer to the bot's question, which it can read."""
    speech = beat.speech
    is_answer = speech.act == "plain" and beat.asking == ("slot", speech.slot)
    return is_answer and speech.is_heard_right and not beat.is_duplicate


def new_values_are_tried(design, beats):
    beat = beats[-1]
    if not answers_plainly(design, beat):
        return
    name, value = beat.speech.slot, beat.speech.value
    stored = str(design.slot(name).extracted(value))
    seen = [(each.out.took | each.out.rejected).get(name) for each in beats[:-1]]
    if not any(same(each, value) or same(each, stored) for each in seen):
        assert beat.out.got or beat.move.name in QUESTIONS


def insisting_works(design, beats):
    """Of two such answers in a row, one reaches the bot or is asked about."""
    pair = beats[-2:]
    if len(pair) < 2 or not all(answers_plainly(design, beat) for beat in pair):
        return
    value = pair[0].speech.value
    if pair[1].speech.value == value:
        offers = [move.offer.words for beat in pair for move in beat.moves if move.offer]
        is_passed = any(beat.move.name in ("none", "resume") for beat in pair)
        assert is_passed or any(same(words, value) for words in offers)


def failure_comes_first(design, beats):
    for move in beats[-1].moves:
        if move.name == "escalate":
            failures = [
                beat
                for beat in beats
                if beat.out.fell_back or beat.out.rejected or beat.speech.says_no
            ]
            assert failures or any(not beat.speech.is_heard_right for beat in beats)


def offers_of(beat):
    return [(m.slot, offer) for m in beat.moves for offer in (m.offer, m.rival) if offer]


def offers_are_values(design, beats):
    for name, offer in offers_of(beats[-1]):
        slot = design.slot(name)
        if slot.is_listed:
            assert offer.words in slot.values
            continue
        # Talk that the bot itself took for the value is as good as any other wrong value.
        taken = " ".join(beat.out.took.get(name, "") for beat in beats)
        assert not any(has(offer.words, word) and not has(taken, word) for word in TALK_WORDS)
        if offer.words in slot.values:
            # A training example is offered only if the caller said it, or was heard to.
            assert any(
                is_own_word(beat, offer.words)
                or any(has(t, offer.words) for t in beat.speech.texts)
                for beat in beats
            )


def denied_values_are_not_offered(design, beats):
    beat = beats[-1]
    for name, offer in offers_of(beat):
        if name == beat.speech.slot and beat.speech.denied:
            is_wanted = same(beat.speech.value, beat.speech.denied)
            assert is_wanted or not same(offer.words, beat.speech.denied)


def values_are_the_extractors(design, beats):
    beat, move = beats[-1], replaced(beats[-1])
    slot = design.slot(move.slot) if move else None
    if slot is None or slot.source != "entity":
        return
    entity = entity_in(move.offer.words, slot)
    if slot.needs_extractor:
        # The bot's NLU can be given the words only in the turn after they were offered.
        was_offered = beat.own_question and beat.own_question.offer.words == move.offer.words
        assert was_offered or (entity and entity.value == move.offer.value)
    elif entity and entity.words == move.offer.words:
        assert move.offer.value == entity.value


def opaque_slots_are_left_alone(design, beats):
    for move in beats[-1].moves:
        if move.slot:
            slot = design.slot(move.slot)
            assert slot and slot.source != "other" and not slot.is_secret


def only_available_moves_are_made(design, beats):
    for move in beats[-1].moves:
        assert (move.tack or move.name) not in design.lacks
        assert not (move.announces and "announce" in design.lacks)


def good_answers_go_through(design, beats):
    """While nothing has gone wrong, the bot gets every request, answer and yes, however alike."""
    if all(is_smooth(design, beat) for beat in beats):
        assert beats[-1].move.name == "none"


def is_smooth(design, beat):
    speech = beat.speech
    starts = speech.act == "start" and speech.is_heard_right and beat.asking.what == "idle"
    agrees = speech.act == "yes" and beat.asking.awaits_yes
    is_apt = starts or agrees or answers_plainly(design, beat)
    return is_apt and not (beat.is_duplicate or beat.out.rejected or is_invalid(design, speech))


def is_invalid(design, speech):
    return speech.value and not design.slot(speech.slot).accepts(speech.value)


def a_second_delivery_adds_nothing(design, beats):
    beat = beats[-1]
    moves = beats[-2].moves if beat.is_duplicate else []
    # A turn that the bot has had reaches it twice, just as it would without sayagain.
    if moves and moves[0].name != "none" and not (moves[-1].name == "resume" and moves[-1].follows):
        assert not beat.out.got
        assert beat.question_after == beats[-2].question_after or beats[-2].moves[-1].follows


def the_bot_gets_a_turn_in_the_end(design, beats):
    kept = takewhile(lambda beat: not beat.out.got, beats[::-1])
    assert sum(not beat.is_duplicate for beat in kept) <= 6
