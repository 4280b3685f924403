"""The evidence that a turn repeats one earlier turn, as a row of numbers.

Each table names a group's features in order, with the way that each may move the probability:
+1, -1, or 0 for either. Evidence that a turn lacks is NaN.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import nan, sqrt

from rapidfuzz.distance import Indel

from sayagain.align.strings import Scores, likeness
from sayagain.jit import kernel
from sayagain.model.observation import Observation
from sayagain.speech.evidence import SOUND_FEATURES, compare
from sayagain.text.lexicon import Role, lexicon
from sayagain.text.overlap import levenshtein_likeness, nbest_overlap
from sayagain.text.reading import Reading
from sayagain.text.sound_index import MASS, MEAN_SOUND, SOUND, Fits, Numbers
from sayagain.text.values import Spotted
from sayagain.verdict import Span

_SPELLINGS_COMPARED = 3

WORDS = {
    "nbest_overlap": 1,
    "levenshtein": 1,
    # Of content words: the weightiest shared, all shared, the share of each turn that is shared,
    # and the weightiest that only the earlier turn, or only this one, has.
    "content_word": 1,
    "content_shared": 1,
    "content_of_earlier": 1,
    "content_of_this": 1,
    "content_left": 0,
    "content_new": 0,
    # The same without words that echo the bot's question.
    "core_word": 1,
    "core_shared": 1,
    "core_of_earlier": 1,
    "core_of_this": 1,
    "core_left": 0,
    "core_new": 0,
    "spelling": 1,
    "same_number": 1,
    "digits": 0,
    "both_indifferent": 0,
    "length_ratio": 0,
    # Phone alignment of the content, of whole hypotheses, and of each content within the other.
    "phones": 1,
    "phones_of_earlier": 1,
    "phones_of_this": 1,
    "phones_of_both": 1,
    "phones_of_best": 1,
    "all_phones": 0,
    "all_phones_of_earlier": 1,
    "all_phones_of_this": 1,
    "all_phones_of_both": 1,
    "all_phones_of_best": 1,
    "earlier_within_this": 1,
    "this_within_earlier": 1,
}


def _words(a: Reading, b: Reading, scores: Scores) -> list[float]:
    same_number = digits = nan
    if a.numbers and b.numbers:
        same_number = _shared(a.numbers, b.numbers)[0]
        digits = Indel.normalized_similarity(_digits(a), _digits(b))
    spelling = 0.0
    for x in a.spellings[:_SPELLINGS_COMPARED]:
        for y in b.spellings[:_SPELLINGS_COMPARED]:
            if (alike := Indel.normalized_similarity(x, y)) > spelling:
                spelling = alike
    return [
        nbest_overlap(a.counts, b.counts),
        levenshtein_likeness(a.text, b.text),
        *_shared(a.content, b.content),
        *_shared(a.core, b.core),
        spelling,
        same_number,
        digits,
        min(a.roles[Role.INDIFFERENT], b.roles[Role.INDIFFERENT]),
        (b.length + 1) / (a.length + 1),
        *_by_sound(a.core_sounds, a.sounds, b.core_sounds, b.sounds, scores),
    ]


@kernel
def _by_sound(
    a_core: bytes, a: bytes, b_core: bytes, b: bytes, scores: Scores
) -> tuple[float, ...]:
    within = (likeness(a_core, b, scores)[1], likeness(a, b_core, scores)[2])
    return likeness(a_core, b_core, scores) + likeness(a, b, scores) + within


def _digits(reading: Reading) -> str:
    return "".join(filter(str.isdecimal, reading.best.texts))


def _shared(a: dict[str, float], b: dict[str, float]) -> tuple[float, ...]:
    best = total = of_a = of_b = left = new = 0.0
    for word, share in b.items():
        if word in a:
            both = sqrt(share * a[word])
            total += both
            of_a += a[word]
            of_b += share
            if both > best:
                best = both
        elif share > new:
            new = share
    for word, share in a.items():
        if share > left and word not in b:
            left = share
    if total:
        of_a, of_b = of_a / sum(a.values()), of_b / sum(b.values())
    return best, total, of_a, of_b, left, new


VALUES = {
    "same_value": 1,
    "same_value_by_sound": 1,
    "value_then_sound": 1,
    "sound_then_value": 1,
    "value_within_earlier": 1,
    "rival_values": 0,
    "value_for_new_slot": 0,
    "answers_earlier_slot": 0,
}


def _values(a: Spotted, b: Spotted, earlier: Observation, scores: Scores) -> list[float]:
    rivals = new = 0.0
    best = _best_shared_value(a.fits, b.fits, a.shortlist, b.shortlist)
    for slot, value in b.leaders.items():
        if slot not in a.leaders:
            new = max(new, b.masses[value])
        elif a.leaders[slot] != value:
            rivals = max(rivals, sqrt(a.mass(slot) * b.masses[value]))
    within = 0.0
    if b.leaders and earlier.reading:
        within = likeness(b.sounds, earlier.reading.sounds, scores)[1]
    answers = b.mass(earlier.asks) if earlier.asks else nan
    return [*best, within, rivals, new, answers]


@kernel
def _best_shared_value(
    a: Fits, b: Fits, shortlist_a: Numbers, shortlist_b: Numbers
) -> tuple[float, ...]:
    same = by_sound = then_sound = then_value = 0.0
    for value in shortlist_a:
        for other in shortlist_b:
            if value == other:
                x, y = a[value], b[value]
                same = max(same, sqrt(x[MASS] * y[MASS]))
                by_sound = max(by_sound, x[MEAN_SOUND] * y[MEAN_SOUND])
                then_sound = max(then_sound, sqrt(x[MASS]) * y[SOUND])
                then_value = max(then_value, x[SOUND] * sqrt(y[MASS]))
    return same, by_sound, then_sound, then_value


DIALOGUE = {
    "same_slot": 1,
    "asked_again_at_once": 0,
    "same_prompt": 1,
    "same_prompt_content": 0,
    "same_prompt_at_once": 0,
    "same_act": 0,
    "slot_read_back": 0,
    "earlier_read_back": 0,
    "earlier_mentioned": 0,
    "shared_but_unmentioned": 0,
}


def _dialogue(turns: Sequence[Observation]) -> list[float]:
    earlier, following, this = turns[0], turns[1], turns[-1]
    first, second, last = earlier.turn.bot, following.turn.bot, this.turn.bot
    if not (first and last and earlier.question and this.question):
        return _NO_DIALOGUE
    # Lopes's "grammar used" stands in where a log names no slot.
    slot, slot_now = first.asks or first.grammar, last.asks or last.grammar
    read_back = mentioned = unmentioned = nan
    if earlier.reading:
        read_back = mentioned = unmentioned = 0.0
        since = [turn.question for turn in turns[1:] if turn.question]
        core, core_now = earlier.reading.core, this.reading.core if this.reading else {}
        for word, share in earlier.reading.content.items():
            said = False
            for question in since:
                said = said or word in question.content
                if share > read_back and word in question.read_back:
                    read_back = share
            if word in core:
                if said:
                    mentioned += share / sum(core.values())
                elif word in core_now:
                    unmentioned = max(unmentioned, sqrt(share * core_now[word]))
    return [
        slot == slot_now if slot and slot_now else nan,
        slot == second.asks if slot and second and second.asks else nan,
        _jaccard(earlier.question.words, this.question.words),
        _jaccard(earlier.question.content, this.question.content),
        _jaccard(earlier.question.words, following.question.words) if following.question else nan,
        first.act == last.act if first.act and last.act else nan,
        slot in following.read_back if slot else nan,
        read_back,
        mentioned,
        unmentioned,
    ]


@lru_cache(maxsize=4096)
def _jaccard(a: frozenset[str], b: frozenset[str]) -> float:
    shared = len(a & b)
    return shared / (len(a) + len(b) - shared) if a and b else nan


# Of one turn by itself. A row holds these for this turn and for the earlier one.
ALONE = (
    *("word_count", "content", "core", "certainty", "first_weight", "seconds_per_phone"),
    *("yes", "steering", "indifferent", "number", "has_word_lists"),
    *("seconds", "refusal", "value_mass", "value_sound", "answers_slot"),
    *("trouble", "act_confirms", "act_asks"),
)


def _alone(observed: Observation) -> list[float]:
    if observed.own is not None:
        return observed.own
    reading, spotted, bot = observed.reading, observed.spotted, observed.turn.bot
    seconds = observed.turn.seconds or nan
    row = [nan] * 11
    if reading:
        row = [
            len(reading.best.words),
            sum(reading.content.values()),
            sum(reading.core.values()),
            reading.certainty,
            reading.weights[0] if len(reading.weights) > 1 else nan,
            seconds / (reading.length + 2),
            reading.roles[Role.YES],
            reading.roles[Role.STEERING],
            reading.roles[Role.INDIFFERENT],
            sum(reading.numbers.values()),
            lexicon(observed.turn.language).known,
        ]
    row += [seconds, observed.refusal or observed.doubt, nan, nan, nan]
    if spotted:
        row[-3:] = [
            sum([spotted.masses[value] for value in set(spotted.leaders.values())]),
            float(spotted.fits[spotted.shortlist[0], MEAN_SOUND]),
            spotted.mass(bot.asks) if bot and bot.asks else nan,
        ]
    if bot and observed.question:
        act = (bot.act or "").lower()
        row += [
            observed.question.trouble,
            "conf" in act if act else nan,
            "request" in act or "ask" in act if act else nan,
        ]
    else:
        row += [nan] * 3
    observed.own = row
    return row


FEATURES = {
    **WORDS,
    **VALUES,
    **SOUND_FEATURES,
    **DIALOGUE,
    "distance": 0,
    "refused_between": 0,
    **dict.fromkeys(ALONE, 0),
    **{f"{name}_before": 0 for name in ALONE},
}
COLUMNS = tuple(FEATURES)
_NO_WORDS, _NO_VALUES, _NO_SOUND, _NO_DIALOGUE = (
    [nan] * len(group) for group in (WORDS, VALUES, SOUND_FEATURES, DIALOGUE)
)


def pair_row(
    turns: Sequence[Observation], scores: Scores
) -> tuple[list[float], tuple[Span, Span] | None]:
    """FEATURES for the last of these turns against the first, and the spans that sound alike."""
    a, b = turns[0], turns[-1]
    heard = compare(a.sound, b.sound) if a.sound and b.sound else None
    row = [
        *(_words(a.reading, b.reading, scores) if a.reading and b.reading else _NO_WORDS),
        *(_values(a.spotted, b.spotted, a, scores) if a.spotted and b.spotted else _NO_VALUES),
        *(heard.features if heard else _NO_SOUND),
        *_dialogue(turns),
        len(turns) - 1,
        len(turns) > 2 and any([turn.refusal for turn in turns[1:-1]]),  # noqa: C419
        *_alone(b),
        *_alone(a),
    ]
    if heard and heard.earlier_span and heard.span:
        return row, (heard.earlier_span, heard.span)
    return row, None
