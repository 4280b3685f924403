"""The verdict as it goes into `parse_data`, with what only a live bot can add to it."""

from typing import Any

import msgspec
from rasa.shared.core.slots import Slot

from sayagain.rasa.knowledge import Knowledge
from sayagain.rasa.trouble import (
    Offer,
    Refused,
    Rival,
    heard_for,
    is_bare_answer,
    is_stuck,
    listed_offers,
    merge_offers,
    rival_offers,
    without_other_roles,
)
from sayagain.rasa.vocabulary import find_slot, takes_words
from sayagain.tracker.reader import Exchange, Reading, as_text
from sayagain.tracker.record import stored_bytes
from sayagain.turn import Turn
from sayagain.verdict import Candidate, Verdict

# Below this, a guess is more likely to annoy the caller than to help.
_LEAST_OFFER = 0.15
# In characters. Nobody wants a paragraph read back.
_LONGEST_OFFER = 150


class LiveVerdicts:
    """Reads verdicts in the light of one bot's slots, synonyms and extractors."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._domain = knowledge.domain
        self._vocabulary = knowledge.vocabulary
        self.phrases = knowledge.vocabulary.slot_phrases(knowledge.domain, knowledge.conventions)

    def output(
        self,
        verdict: Verdict,
        turn: Turn,
        reading: Reading,
        history: list[Exchange],
        rivals: list[Rival],
    ) -> dict[str, Any]:
        """Adds `stuck`, and `offer`: the troubled slot's best value, if worth proposing."""
        slot = find_slot(self._domain, verdict.slot or (turn.bot.asks if turn.bot else None))
        stuck = is_stuck(verdict, turn, reading, history, slot, self._vocabulary)
        output = verdict.to_dict() | {"stuck": stuck, "offer": None}
        if slot is None or not takes_words(slot) or not history:
            return output
        refused = Refused(slot.name, verdict, history, turn.language)
        offers = []
        if verdict.refused and is_bare_answer(turn):
            offers = self._runners_up(slot, history, refused)
        elif stuck or verdict.advice != "none" or _fails_again(slot, turn, reading, history):
            offers = self._offers(slot, verdict, [Rival(reading, 1, 0), *rivals], refused, turn)
            _show(output, slot, offers)
        offers = [offer for offer in offers if len(offer.words) <= _LONGEST_OFFER]
        fresh = [offer for offer in offers if offer not in refused]
        if fresh and fresh[0].probability >= _LEAST_OFFER:
            output["offer"] = msgspec.to_builtins(fresh[0])
        elif offers and offers[0] in refused and verdict.advice == "confirm":
            output["offer"] = msgspec.to_builtins(offers[0])  # The caller insists.
        return output

    def _offers(
        self, slot: Slot, verdict: Verdict, rivals: list[Rival], refused: Refused, turn: Turn
    ) -> list[Offer]:
        listed = listed_offers(verdict.values.get(slot.name, []), slot, self.phrases.get(slot.name))
        listed = without_other_roles(listed, slot, rivals[0].reading)
        if not self._vocabulary.is_open(slot):
            return merge_offers(listed, [], turn.language)
        extracted = rival_offers(slot, rivals, refused, repeated=verdict.zone != "new")
        # A time that an extractor found beats an example that merely sounds like the words. For
        # names it is the reverse, since a trained extractor will also tag a misheard one.
        if extracted and self._vocabulary.is_patterned(slot):
            return merge_offers(extracted, [], turn.language)
        return merge_offers(listed, extracted, turn.language)

    def _runners_up(self, slot: Slot, history: list[Exchange], refused: Refused) -> list[Offer]:
        """After a bare "no" to what came of a second attempt, that attempt's other values."""
        earlier = history[-1].verdict
        if not earlier or not (earlier["offer"] or (earlier["refused"] and earlier["attempt"] > 1)):
            return []
        candidates = msgspec.convert(earlier["values"].get(slot.name, []), list[Candidate])
        offers = listed_offers(candidates, slot, self.phrases.get(slot.name))
        # Half weight: a caller who has just said no has less patience for a guess.
        left = 2 * max(0.1, 1 - sum(offer.probability for offer in offers if offer in refused))
        return [
            Offer(offer.value, offer.words, round(offer.probability / left, 3))
            for offer in offers
            if offer not in refused
        ]


def _fails_again(slot: Slot, turn: Turn, reading: Reading, history: list[Exchange]) -> bool:
    """Whether the bot gets nothing from an answer to a question that it has had to ask again."""
    last = history[-1]
    asked_again = last.fell_back or slot.name in last.rejected or last.step is not None
    asked = turn.bot is not None and turn.bot.asks == slot.name
    return asked and asked_again and not reading.entities and not heard_for(slot, reading, True)


def _show(output: dict[str, Any], slot: Slot, offers: list[Offer]) -> None:
    """Puts the bot's own spellings and finds in `values`."""
    shown = [
        {"value": as_text(offer.value) or offer.words, "probability": offer.probability}
        for offer in offers
    ]
    if shown:
        output["values"][slot.name] = shown


def shrink_verdict(output: dict[str, Any], room: int) -> None:
    """Drops explanations, then values, until the verdict fits in `room` bytes."""
    best = {slot: candidates[:1] for slot, candidates in output["values"].items()}
    smaller: tuple[tuple[str, object], ...] = (
        ("evidence", {}),
        ("match", None),
        ("values", best),
        ("values", {}),
        ("refused", []),
        ("offer", None),
    )
    for key, less in smaller:
        if stored_bytes(output) <= room:
            return
        output[key] = less
