"""The verdict as it goes into `parse_data`, with what only a live bot can add to it."""

from typing import Any

import msgspec

from sayagain.logs.stored import stored_bytes
from sayagain.logs.tracker import Exchange, Reading, as_text
from sayagain.rasa.knowledge import Knowledge
from sayagain.rasa.trouble import (
    Offer,
    Refused,
    Rival,
    is_stuck,
    listed_offers,
    merge_offers,
    rival_offers,
)
from sayagain.rasa.vocabulary import find_slot, takes_words
from sayagain.turn import Turn
from sayagain.verdict import Verdict

# Below this, a guess is more likely to annoy the caller than to help.
LEAST_OFFER = 0.15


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
        output = verdict.to_dict()
        slot = find_slot(self._domain, verdict.slot or (turn.bot.asks if turn.bot else None))
        output["stuck"] = is_stuck(verdict, turn, reading, history, slot, self._vocabulary)
        output["offer"] = None
        if (
            slot is None
            or not takes_words(slot)
            or not (output["stuck"] or verdict.advice != "none")
        ):
            return output
        refused = Refused(slot.name, verdict, history, turn.language)
        listed = listed_offers(verdict, slot, self.phrases.get(slot.name))
        extracted = []
        if self._vocabulary.is_open(slot):
            rivals = [Rival(reading, 1.0, 0.0), *rivals]
            extracted = rival_offers(slot, rivals, refused, repeated=verdict.zone != "new")
        offers = merge_offers(listed + extracted, turn.language)
        if _values(offers) != [candidate.value for candidate in verdict.values.get(slot.name, ())]:
            output["values"][slot.name] = [
                {"value": value, "probability": offer.probability}
                for value, offer in zip(_values(offers), offers, strict=True)
            ]
        fresh = [offer for offer in offers if offer not in refused]
        if fresh and fresh[0].probability >= LEAST_OFFER:
            output["offer"] = msgspec.to_builtins(fresh[0])
        elif listed and verdict.advice == "confirm":  # The caller insists, and nothing else fits.
            output["offer"] = msgspec.to_builtins(listed[0])
        return output


def _values(offers: list[Offer]) -> list[str]:
    return [as_text(offer.value) or offer.words for offer in offers]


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
