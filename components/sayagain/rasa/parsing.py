"""A message as the bot's own NLU and mappings will take it, in the dialogue's terms."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace
from rasa.shared.core.domain import Domain
from rasa.shared.core.slot_mappings import SlotMapping
from rasa.shared.core.trackers import DialogueStateTracker

from sayagain.move import Offer
from sayagain.rasa.mappings import Mappings, entity_mappings, offer_in
from sayagain.rasa.stories import Stories
from sayagain.rasa.vocabulary import Vocabulary
from sayagain.repair.field import Fields
from sayagain.text.tokens import tokens
from sayagain.tracker.conventions import FALLBACK_INTENT, REQUESTED_SLOT, Conventions
from sayagain.tracker.reader import NluResult
from sayagain.tracker.utterances import PROMPT_CHARACTERS
from sayagain.turn import Parse

# Rasa's fallback dialogue keeps a message with one of these intents instead of handing it on.
UNCLEAR_INTENTS = (FALLBACK_INTENT, "out_of_scope")
_CLEAR_REQUEST = 0.5

# A hypothesis as the bot's NLU read it, and its weight.
Rival = tuple[NluResult, float]


class Parser:
    """Without `stories`, every intent is taken to be one that the bot acts on."""

    def __init__(
        self,
        domain: Domain,
        fields: Fields,
        vocabulary: Vocabulary,
        conventions: Conventions,
        stories: Stories | None,
    ) -> None:
        self.mappings, self._conventions = Mappings(domain), conventions
        self._slots = [
            s for s in domain.slots if entity_mappings(s) and fields[s.name].is_repairable
        ]
        self._agreements = set(vocabulary.agreements)
        self._answers = {"inform", *(intents[0] for intents in vocabulary.carriers.values())}
        self._requests = set(stories.follows if stories else domain.intents) - self._answers
        replies = self._answers | conventions.affirm_intents | conventions.deny_intents
        in_replies = set().union(*(vocabulary.keywords.get(each, ()) for each in replies))
        self._keywords = {name: said - in_replies for name, said in vocabulary.keywords.items()}
        self._answers_for = {
            slot.name: {
                i for each in slot.mappings for i in SlotMapping.to_list(each.get("intent"))
            }
            for slot in domain.slots
        }

    def parse(
        self,
        nlu: NluResult,
        tracker: DialogueStateTracker,
        rivals: Sequence[Rival],
        answers_sayagain: bool,
    ) -> Parse:
        weight = next((weight for each, weight in rivals if each.text == nlu.text), 1.0)
        found = {slot.name: offer for slot in self._slots if (offer := offer_in(nlu, slot, weight))}
        others = {
            slot.name: _merged([offer_in(n, slot, w) for n, w in rivals if n.text != nlu.text])
            for slot in self._slots
        }
        fills = self.mappings.fills(nlu, tracker)
        intent = self._intent(nlu, tracker.get_slot(REQUESTED_SLOT), answers_sayagain)
        return Parse(
            intent=intent,
            taught=intent == "yes" and " ".join(tokens(nlu.text)) in self._agreements,
            fills={slot: text[:PROMPT_CHARACTERS] for slot, text in fills.items()},
            found=found,
            rivals={slot: offers for slot, offers in others.items() if offers},
        )

    def _intent(self, nlu: NluResult, requested: str | None, answers_sayagain: bool) -> Any:
        if nlu.intent in self._conventions.affirm_intents:
            return "yes"
        if nlu.intent in self._conventions.deny_intents:
            return "no"
        if nlu.intent is None or nlu.intent in UNCLEAR_INTENTS:
            return "unclear"
        if nlu.intent in self._answers or nlu.intent in self._answers_for.get(requested, ()):
            return "answer"
        expects_a_value = bool(requested or nlu.entities or answers_sayagain)
        if nlu.intent in self._requests and (not expects_a_value or self._is_clear(nlu)):
            return "request"
        return "answer" if nlu.entities else "unclear"

    def _is_clear(self, nlu: NluResult) -> bool:
        """A classifier has to name some intent, even for a surname, and may never be sure."""
        keywords = self._keywords.get(nlu.intent or "", set())
        return nlu.confidence >= _CLEAR_REQUEST or not keywords.isdisjoint(tokens(nlu.text))


def _merged(offers: list[Offer | None]) -> tuple[Offer, ...]:
    merged: dict[str, Offer] = {}
    for offer in filter(None, offers):
        first = merged.get(repr(offer.value), replace(offer, probability=0.0))
        total = round(first.probability + offer.probability, 3)
        merged[repr(offer.value)] = replace(first, probability=total)
    return tuple(merged.values())
