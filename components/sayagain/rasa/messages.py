"""The message that the bot would have got, had the caller been heard right."""

from rasa.shared.core.domain import Domain
from rasa.shared.core.events import UserUttered
from rasa.shared.core.slot_mappings import SlotMapping
from rasa.shared.core.slots import Slot

from sayagain.logs import stored
from sayagain.logs.conventions import FALLBACK_INTENT
from sayagain.logs.stored import Step, StoredTurn
from sayagain.logs.tracker import Exchange, Reading
from sayagain.rasa.decision import answered_turn, last_question
from sayagain.rasa.knowledge import Knowledge
from sayagain.rasa.vocabulary import entity_for, entity_mappings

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
    attempt, latest = answered_turn(exchanges).reading, exchanges[-1].reading
    mappings = entity_mappings(slot) or [m for m in slot.mappings if m["type"] != "from_intent"]
    # Whatever else the caller said in the same breath still counts.
    types = {mapping.get("entity") for mapping in mappings}
    said = {entity["entity"]: entity for entity in (*attempt.entities, *latest.entities)}
    entities = [{**e, "start": 0, "end": 0} for name, e in said.items() if name not in types]
    entities = entities if entity_mappings(slot) else []
    mapping = mappings[0]
    if mapping["type"] == "from_entity":
        labels = {key: mapping[key] for key in ("entity", "role", "group") if mapping.get(key)}
        entities.append({**labels, "value": step.value, "start": 0, "end": len(step.words)})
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
