"""What a bot's rules and stories expect of a caller. The policy learns it in training."""

from collections.abc import Iterable
from itertools import pairwise

import msgspec
from msgspec import Struct
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.core.constants import ACTION_LISTEN_NAME, RULE_SNIPPET_ACTION_NAME
from rasa.shared.core.events import ActionExecuted, UserUttered
from rasa.shared.core.trackers import DialogueStateTracker

_INTENTS_FILE = "handled_intents.json"
_TURNS_FILE = "turn_taking.json"
# In the place of an action: the start of a story, or anything at all before a rule.
ANYWHERE = ""


class Stories(Struct, frozen=True):
    # For each intent, the actions that it may follow.
    follows: dict[str, set[str]] = {}
    # The actions after which the bot always listens.
    closing_actions: set[str] = set()
    # For each intent, the entities with which some story or rule expects it.
    entities: dict[str, set[str]] = {}

    @classmethod
    def learn(cls, trackers: Iterable[DialogueStateTracker]) -> "Stories":
        follows: dict[str, set[str]] = {}
        listens: dict[str, bool] = {}
        entities: dict[str, set[str]] = {}
        for tracker in trackers:
            last = ANYWHERE
            for event in tracker.events:
                if isinstance(event, UserUttered) and event.intent_name:
                    follows.setdefault(event.intent_name, set()).add(last)
                    named = (entity["entity"] for entity in event.entities)
                    entities.setdefault(event.intent_name, set()).update(named)
                elif isinstance(event, ActionExecuted) and event.action_name != ACTION_LISTEN_NAME:
                    is_any = event.action_name == RULE_SNIPPET_ACTION_NAME
                    last = ANYWHERE if is_any else event.action_name or ANYWHERE
            names = (e.action_name for e in tracker.events if isinstance(e, ActionExecuted))
            for name, following in pairwise(filter(None, names)):
                listens[name] = listens.get(name, True) and following == ACTION_LISTEN_NAME
        return cls(follows, {name for name, always in listens.items() if always}, entities)

    def actions_before(self, intents: Iterable[str]) -> set[str]:
        return {action for intent in intents for action in self.follows.get(intent, ())}

    def entities_with(self, intents: Iterable[str]) -> set[str]:
        return {entity for intent in intents for entity in self.entities.get(intent, ())}

    def save(self, storage: ModelStorage, resource: Resource) -> None:
        with storage.write_to(resource) as folder:
            (folder / _TURNS_FILE).write_bytes(msgspec.json.encode(self))

    @classmethod
    def load(cls, storage: ModelStorage, resource: Resource) -> "Stories":
        with storage.read_from(resource) as folder:
            if (folder / _TURNS_FILE).exists():
                return msgspec.json.decode((folder / _TURNS_FILE).read_bytes(), type=cls)
            # A model of format 1 lists only the intents, so each may come anywhere.
            intents = msgspec.json.decode((folder / _INTENTS_FILE).read_bytes())
            return cls({intent: {ANYWHERE} for intent in intents if intent})
