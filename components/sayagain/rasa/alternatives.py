"""The NLU component that lets a bot's own extractors read rival hypotheses."""

import logging
from typing import Any

from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.nlu.training_data.message import Message

from sayagain.errors import InputError
from sayagain.logs.tracker import Reading, as_turn
from sayagain.rasa.history import read_recent
from sayagain.rasa.knowledge import Knowledge
from sayagain.rasa.settings import AlternativesOptions, read_options

logger = logging.getLogger(__name__)

# Marks a rival message, and holds its hypothesis's weight.
RIVAL_WEIGHT = "sayagain_rival_weight"


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, is_trainable=False)
class Alternatives(GraphComponent):
    """Goes first. On a suspected repeat, it sends the attempts' hypotheses down the pipeline."""

    def __init__(self, options: AlternativesOptions, knowledge: Knowledge | None) -> None:
        self._options = options
        self._knowledge = knowledge
        self._detector = knowledge.options.detector() if knowledge else None

    @classmethod
    def create(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "Alternatives":
        knowledge = Knowledge.load(model_storage, execution_context)
        if knowledge is None:
            logger.warning(
                "sayagain.rasa.Alternatives does nothing alone. "
                "Add `- name: sayagain.rasa.RepetitionDetector` at the end of the pipeline."
            )
        return cls(read_options(config, AlternativesOptions, cls.__name__), knowledge)

    def process(
        self, messages: list[Message], tracker: DialogueStateTracker | None = None
    ) -> list[Message]:
        try:
            rivals = self._rivals(messages[0], tracker) if tracker and len(messages) == 1 else {}
        except InputError:  # The detector meets the same metadata, and reports it.
            return messages
        except Exception:
            logger.exception("sayagain could not list rival hypotheses; the turn goes on")
            return messages
        heaviest = sorted(rivals.items(), key=lambda rival: -rival[1])[: self._options.rivals]
        return messages + [Message({"text": text, RIVAL_WEIGHT: w}) for text, w in heaviest]

    def _rivals(self, message: Message, tracker: DialogueStateTracker) -> dict[str, float]:
        if self._knowledge is None or self._detector is None:
            return {}
        reader = read_recent(tracker, self._knowledge.conventions, self._detector.window + 1)
        if not reader.exchanges:
            return {}
        text = message.get("text") or ""
        turn = as_turn(reader.record(Reading(text, None, []), message.get("metadata")), text, None)
        history = reader.turns
        if not turn.spoken or all(len(past.nbest) < 2 for past in (turn, *history)):
            return {}
        verdict = self._detector.detect(turn, history)
        if verdict.zone == "new" and verdict.advice == "none":
            return {}
        attempts = [turn] if verdict.repeats is None else [turn, history[verdict.repeats]]
        weights: dict[str, float] = {}
        for attempt in attempts:
            for rank, hypothesis in enumerate(attempt.nbest, start=1):
                if hypothesis.text.strip():
                    weights[hypothesis.text] = weights.get(hypothesis.text, 0.0) + 1 / rank
        return weights
