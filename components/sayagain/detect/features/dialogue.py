"""What the bot said before, between and after two turns."""

from collections.abc import Sequence
from math import nan, sqrt

from sayagain.detect.observation import Observation
from sayagain.text.caches import word_cache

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


def dialogue_row(turns: Sequence[Observation]) -> list[float]:
    earlier, following, this = turns[0], turns[1], turns[-1]
    first, second, last = earlier.turn.bot, following.turn.bot, this.turn.bot
    if not (first and last and earlier.question and this.question):
        return [nan] * len(DIALOGUE)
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


@word_cache(4096)
def _jaccard(a: frozenset[str], b: frozenset[str]) -> float:
    shared = len(a & b)
    return shared / (len(a) + len(b) - shared) if a and b else nan
