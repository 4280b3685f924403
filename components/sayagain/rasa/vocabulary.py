"""The values that a bot knows, gathered from its training data and its domain."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from typing import Any

import msgspec
from msgspec import Struct
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.nlu.utils.pattern_utils import read_lookup_table_file
from rasa.shared.core.domain import Domain
from rasa.shared.core.slots import CategoricalSlot, Slot
from rasa.shared.exceptions import InvalidConfigException
from rasa.shared.nlu.training_data.training_data import TrainingData

from sayagain.text.words import words
from sayagain.tracker.conventions import BOOKKEEPING_SLOTS, FALLBACK_INTENT, Conventions

_FILE = "vocabulary.json"
_VERSION = 1
_MAX_SENTENCES = 500


class Vocabulary(Struct, frozen=True):
    """What the NLU data says about entities. Saved with the trained model."""

    version: int
    language: str
    # By entity or lookup table: each way to say a value, and the value that the bot makes of it.
    phrases: dict[str, dict[str, str]]
    # By entity: the intents that carry it, with those that say little else first.
    carriers: dict[str, list[str]]
    # Entities whose lookup table is complete, there being no pattern to match more.
    closed: frozenset[str]
    # Entities such as times and amounts, of which examples are only a sample.
    patterned: frozenset[str]
    # Examples without entities, from each intent in turn, for a recogniser to listen for.
    sentences: list[str]

    @classmethod
    def learn(cls, data: TrainingData, language: str) -> "Vocabulary":
        said: defaultdict[str, list[str]] = defaultdict(list)
        shares: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for table in data.lookup_tables:
            elements = table["elements"]
            said[table["name"]] += (
                elements if isinstance(elements, list) else read_lookup_table_file(elements)
            )
        for example in data.entity_examples:
            text = example.get("text")
            for entity in example.get("entities"):
                phrase = text[entity["start"] : entity["end"]]
                said[entity["entity"]].append(phrase)
                if intent := example.get("intent"):
                    shares[entity["entity"]][intent] += round(100 * (len(phrase) / len(text)) ** 2)
        phrases = {
            name: _with_synonyms(found, data.entity_synonyms) for name, found in said.items()
        }
        carriers = {name: [i for i, _ in share.most_common()] for name, share in shares.items()}
        tables, patterns = (
            {entry["name"] for entry in entries}
            for entries in (data.lookup_tables, data.regex_features)
        )
        patterns |= {name for name in said if name not in tables and _numeric(said[name], language)}
        closed = frozenset(tables - patterns)
        return cls(
            _VERSION, language, phrases, carriers, closed, frozenset(patterns), _sentences(data)
        )

    def save(self, storage: ModelStorage, resource: Resource) -> None:
        with storage.write_to(resource) as folder:
            (folder / _FILE).write_bytes(msgspec.json.encode(self))

    @classmethod
    def load(cls, storage: ModelStorage, resource: Resource) -> "Vocabulary":
        with storage.read_from(resource) as folder:
            data = msgspec.json.decode((folder / _FILE).read_bytes())
        if data.get("version") != _VERSION:
            raise InvalidConfigException(
                "This model was trained with another version of sayagain. Train it again."
            )
        return msgspec.convert(data, cls)

    def slot_phrases(self, domain: Domain, conventions: Conventions) -> dict[str, dict[str, str]]:
        """For each slot with a list: the phrases that fill it, and their values."""
        found = {
            slot.name: dict(self._phrases_of(slot))
            for slot in domain.slots
            if takes_words(slot) and not conventions.is_sensitive(slot.name)
        }
        return {slot: phrases for slot, phrases in found.items() if phrases}

    def is_open(self, slot: Slot) -> bool:
        """Whether an extractor may give the slot a value that no list holds."""
        entities = {mapping["entity"] for mapping in entity_mappings(slot)}
        return not isinstance(slot, CategoricalSlot) and bool(entities - self.closed)

    def is_patterned(self, slot: Slot) -> bool:
        return any(mapping["entity"] in self.patterned for mapping in entity_mappings(slot))

    def answering_intents(self) -> set[str]:
        """The intents of answers, heard or not, as opposed to requests."""
        return {FALLBACK_INTENT, *(intents[0] for intents in self.carriers.values())}

    def answer_intents(self, slot: Slot) -> list[str]:
        """The intents that carry the slot's entity. The first is that of a bare answer."""
        return [i for m in entity_mappings(slot) for i in self.carriers.get(m["entity"], ())]

    def _phrases_of(self, slot: Slot) -> Iterator[tuple[str, str]]:
        listed: dict[str, str] = {}
        for name in (slot.name, *(mapping["entity"] for mapping in entity_mappings(slot))):
            listed.update(self.phrases.get(name, {}))
        yield from listed.items()
        if isinstance(slot, CategoricalSlot):
            taken = {phrase.lower() for phrase in listed} | {"__other__"}
            # An identifier such as `first_class` is said with a space.
            said = ((str(value).replace("_", " "), str(value)) for value in slot.values)
            yield from ((phrase, value) for phrase, value in said if phrase.lower() not in taken)


def _sentences(data: TrainingData) -> list[str]:
    by_intent = defaultdict(list)
    for example in data.intent_examples:
        if example.get("text") and not example.get("entities"):
            by_intent[example.get("intent")].append(example.get("text"))
    in_turn = chain.from_iterable(zip_longest(*by_intent.values()))
    return list(islice(filter(None, in_turn), _MAX_SENTENCES))


def _numeric(phrases: list[str], language: str) -> bool:
    numbers = sum(any(map(str.isdigit, words(phrase, language))) for phrase in phrases)
    return 2 * numbers > len(phrases)


def _with_synonyms(said: list[str], synonyms: dict[str, Any]) -> dict[str, str]:
    meaning = {str(phrase).lower(): str(value) for phrase, value in synonyms.items()}
    spelling: dict[str, str] = {}
    for phrase in map(str, said):
        spelling.setdefault(phrase.lower(), phrase)
    values = {meaning.get(lower, phrase).lower() for lower, phrase in spelling.items()}
    for phrase, value in synonyms.items():
        if str(value).lower() in values:
            spelling.setdefault(str(phrase).lower(), str(phrase))
    return {phrase: meaning.get(lower, phrase) for lower, phrase in spelling.items()}


def find_slot(domain: Domain, name: str | None) -> Slot | None:
    return next((slot for slot in domain.slots if slot.name == name), None)


def entity_mappings(slot: Slot) -> list[dict[str, Any]]:
    return [mapping for mapping in slot.mappings if mapping["type"] == "from_entity"]


def word_mappings(slot: Slot) -> list[dict[str, Any]]:
    """The mappings that read the caller's words, those of entities first."""
    return entity_mappings(slot) + _text_mappings(slot)


def _text_mappings(slot: Slot) -> list[dict[str, Any]]:
    return [mapping for mapping in slot.mappings if mapping["type"] in ("from_text", "custom")]


def takes_words(slot: Slot) -> bool:
    """Whether the caller's own words fill the slot, as opposed to an intent such as yes or no."""
    return slot.name not in BOOKKEEPING_SLOTS and bool(word_mappings(slot))


def takes_text(slot: Slot) -> bool:
    return bool(_text_mappings(slot))


def entity_for(slot: Slot, entities: list[dict[str, Any]]) -> dict[str, Any] | None:
    """The entity with which Rasa would fill the slot if it were being asked for."""
    return next(reversed(entities_for(slot, entities)), None)


def entities_for(slot: Slot, entities: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """All that the slot's first fitting mapping accepts. Only a list slot keeps more than one."""
    for mapping in entity_mappings(slot):
        if found := [entity for entity in entities if labels(entity) == labels(mapping)]:
            return found
    return []


def labels(entity: dict[str, Any]) -> tuple[tuple[str, str], ...]:
    """The type, role and group of an entity, or those that a mapping asks for."""
    return tuple((key, entity[key]) for key in ("entity", "role", "group") if entity.get(key))
