"""The values that a bot knows, gathered from its training data and its domain."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from itertools import chain, islice, zip_longest
from typing import Any

import msgspec
from msgspec import Struct
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.nlu.utils.pattern_utils import read_lookup_table_file
from rasa.shared.core.slots import CategoricalSlot, Slot
from rasa.shared.exceptions import InvalidConfigException
from rasa.shared.nlu.training_data.training_data import TrainingData

from sayagain.rasa.mappings import entity_mappings
from sayagain.text.lexicon import Role, lexicon
from sayagain.text.tokens import tokens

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
    # Examples without entities, from each intent in turn, for a recogniser to listen for.
    sentences: list[str]
    regexes: dict[str, list[str]] = {}
    # The bot's own examples of a yes, as tokens joined by spaces.
    agreements: list[str] = []
    # By intent: the words of its examples, outside entities, that say something.
    keywords: dict[str, set[str]] = {}

    @classmethod
    def learn(
        cls, data: TrainingData, language: str, affirm_intents: Collection[str]
    ) -> "Vocabulary":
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
        regexes: dict[str, list[str]] = {}
        for entry in data.regex_features:
            regexes.setdefault(entry["name"], []).append(entry["pattern"])
        closed = frozenset(table["name"] for table in data.lookup_tables) - regexes.keys()
        agreements = [
            " ".join(tokens(example.get("text") or ""))
            for example in data.intent_examples
            if example.get("intent") in affirm_intents
        ]
        return cls(
            version=_VERSION,
            language=language,
            phrases=phrases,
            carriers=carriers,
            closed=frozenset(closed),
            sentences=_sentences(data),
            regexes=regexes,
            agreements=agreements,
            keywords=_keywords(data, language),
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

    def answer_intents(self, slot: Slot) -> list[str]:
        """The intents that carry the slot's entity. The first is that of a bare answer."""
        return [i for m in entity_mappings(slot) for i in self.carriers.get(m["entity"], ())]

    def phrases_of(self, slot: Slot) -> Iterator[tuple[str, str]]:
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


def _keywords(data: TrainingData, language: str) -> dict[str, set[str]]:
    keywords: dict[str, set[str]] = {}
    for example in data.intent_examples:
        text = example.get("text") or ""
        values = (text[each["start"] : each["end"]] for each in example.get("entities") or ())
        said = set(tokens(text)).difference(*map(tokens, values))
        keywords.setdefault(example.get("intent"), set()).update(
            word
            for word in said
            if lexicon(language).role(word) in (Role.CONTENT, Role.STEERING)
            and not (word.isdecimal() or (word.isascii() and len(word) == 1))
        )
    return keywords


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
