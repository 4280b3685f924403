"""The message that the bot would have got, had the caller been heard right."""

from typing import Any

from rasa.shared.core.domain import Domain
from rasa.shared.core.events import UserUttered
from rasa.shared.core.slot_mappings import SlotMapping
from rasa.shared.core.slots import ListSlot, Slot

from sayagain.rasa.decision import answered_turn, last_question
from sayagain.rasa.knowledge import Knowledge
from sayagain.rasa.settings import DETECTOR
from sayagain.rasa.trouble import is_bare_answer
from sayagain.rasa.vocabulary import (
    entities_for,
    entity_for,
    entity_mappings,
    labels,
    word_mappings,
)
from sayagain.tracker import record as stored
from sayagain.tracker.conventions import FALLBACK_INTENT
from sayagain.tracker.reader import Exchange, Reading
from sayagain.tracker.record import Step, StoredTurn

# Rasa's fallback dialogue keeps a message with one of these intents instead of handing it on.
UNCLEAR_INTENTS = (FALLBACK_INTENT, "out_of_scope")
# Larger metadata is the recognition result of words that the caller did not say.
_SMALL_BYTES = 100


def corrected(
    step: Step,
    slot: Slot,
    exchanges: list[Exchange],
    form: str | None,
    domain: Domain,
    knowledge: Knowledge,
) -> Reading:
    """The step's value, as an answer that the slot's own mappings accept."""
    mapping = word_mappings(slot)[0]
    entities = []
    if mapping["type"] == "from_entity":
        entities = _same_breath(slot, exchanges) + _entities(step, slot, mapping, exchanges)
    options = knowledge.options
    # Where the bot was not waiting for this slot, its stories expect the caller's own intent.
    answering = form is not None or last_question(exchanges) == slot.name
    unfit = {*UNCLEAR_INTENTS, *SlotMapping.to_list(mapping.get("not_intent"))}
    unfit |= set(SlotMapping.to_list(domain.forms.get(form, {}).get("ignored_intents")))
    unfit |= options.deny_intents | options.affirm_intents if answering else set()
    required = SlotMapping.to_list(mapping.get("intent"))
    intents = [
        *(
            past.reading.intent
            for past in reversed(exchanges)
            if entity_for(slot, past.reading.entities)
        ),
        *knowledge.vocabulary.answer_intents(slot),
        *required,
        *(["inform"] if "inform" in domain.intents else ()),
    ]
    fitting = (name for name in intents if name not in unfit and (name in required or not required))
    return Reading(step.words, next(fitting, None), entities)


def _entities(
    step: Step, slot: Slot, mapping: dict[str, Any], exchanges: list[Exchange]
) -> list[dict[str, Any]]:
    """The step's value as entities, with the fields that validators read from an extractor's."""
    found = [entity for past in exchanges for entity in entities_for(slot, past.reading.entities)]
    made = {"extractor": found[-1].get("extractor") if found else DETECTOR, "text": step.words}
    several = isinstance(slot, ListSlot) and isinstance(step.value, list)
    return [
        next((entity for entity in reversed(found) if entity["value"] == value), made)
        | {**dict(labels(mapping)), "value": value, "start": 0, "end": len(step.words)}
        for value in (step.value if several else [step.value])
    ]


def _same_breath(slot: Slot, exchanges: list[Exchange]) -> list[dict[str, Any]]:
    """What else the caller said in the attempt, or in reply to the policy. It still counts."""
    own = {labels(mapping) for mapping in entity_mappings(slot)}
    types = {mapping["entity"] for mapping in entity_mappings(slot)}
    said: list[dict[str, Any]] = []
    for past in answered_turn(exchanges), exchanges[-1]:
        entities = [] if is_bare_answer(past.turn) else past.reading.entities
        # Alone, a city in another role is the misheard value. Beside it, it is a second city.
        beside = entity_for(slot, entities) is not None
        new = [e for e in entities if labels(e) not in own and (beside or e["entity"] not in types)]
        said = [e for e in said if labels(e) not in map(labels, new)] + new
    return [{**entity, "start": 0, "end": 0} for entity in said]


def user_event(reading: Reading, like: UserUttered) -> UserUttered:
    """The reading as an event from the same channel, marked so that it counts as no turn."""
    metadata = {k: v for k, v in like.metadata.items() if stored.stored_bytes(v) <= _SMALL_BYTES}
    metadata.pop("nbest", None)
    mark = stored.dump(StoredTurn(version=stored.VERSION, injected=True))
    return UserUttered(
        reading.text,
        {"name": None if reading.intent in UNCLEAR_INTENTS else reading.intent, "confidence": 1.0},
        reading.entities,
        {stored.KEY: mark},
        input_channel=like.input_channel,
        metadata=metadata,
        use_text_for_featurization=False,
    )
