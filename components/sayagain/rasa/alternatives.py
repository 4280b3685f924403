"""The NLU component that lets a bot's own extractors read rival hypotheses."""

import logging
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, Optional

from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.nlu.training_data.message import Message

from sayagain.errors import InputError
from sayagain.rasa.knowledge import Knowledge, load_knowledge
from sayagain.rasa.settings import AlternativesOptions, read_options
from sayagain.rasa.trouble import is_bare_answer
from sayagain.rasa.vocabulary import find_slot
from sayagain.text.lexicon import answer
from sayagain.tracker.reader import Reading, as_turn
from sayagain.turn import Turn

logger = logging.getLogger(__name__)

# Marks a rival message, and holds its weights in this turn and in the earlier attempt.
RIVAL_WEIGHTS = "sayagain_rival_weights"


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, is_trainable=False)
class Alternatives(GraphComponent):
    """Goes first. On a suspected repeat, it sends the attempts' hypotheses down the pipeline."""

    def __init__(self, options: AlternativesOptions, knowledge: Knowledge | None) -> None:
        self._options = options
        self._knowledge = knowledge

    @classmethod
    def create(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "Alternatives":
        knowledge = load_knowledge(model_storage, execution_context)
        if knowledge is None:
            logger.warning(
                "sayagain.rasa.Alternatives does nothing alone. "
                "Add `- name: sayagain.rasa.RepetitionDetector` at the end of the pipeline."
            )
        return cls(read_options(config, AlternativesOptions, cls.__name__), knowledge)

    def process(
        self,
        messages: list[Message],
        tracker: Optional[DialogueStateTracker] = None,  # noqa: UP045 (Rasa cannot check `|`)
    ) -> list[Message]:
        try:
            rivals = self._rivals(messages[0], tracker) if tracker and len(messages) == 1 else {}
        except InputError:  # The detector meets the same metadata, and reports it.
            return messages
        except Exception:
            logger.exception("sayagain could not list rival hypotheses; the turn goes on")
            return messages
        heaviest = sorted(rivals, key=lambda text: -sum(rivals[text]))[: self._options.rivals]
        return messages + [Message({"text": t, RIVAL_WEIGHTS: rivals[t]}) for t in heaviest]

    def _rivals(self, message: Message, tracker: DialogueStateTracker) -> dict[str, list[float]]:
        if self._knowledge is None:
            return {}
        knowledge, text = self._knowledge, message.get("text") or ""
        window = knowledge.options.window
        reader = knowledge.history.read(tracker)
        prompt = reader.prompt()
        if not (prompt and _open_slots({prompt.asks, *prompt.values}, knowledge)):
            return {}
        turn = as_turn(reader.record(Reading(text, None, []), message.get("metadata")), text, None)
        recent = reader.turns[-window:]
        slots = _open_slots(_troubled_slots(turn, recent), knowledge)
        if not slots or not turn.spoken or is_bare_answer(turn):
            return {}
        earlier = [t for t in recent if t.bot and t.bot.asks in slots and not is_bare_answer(t)]
        weights: defaultdict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
        for age, attempt in enumerate([turn, *earlier[-1:]]):
            for rank, hypothesis in enumerate(attempt.nbest, start=1):
                # The message itself stands for this turn's first hypothesis.
                if hypothesis.text.strip() and (age, rank) != (0, 1):
                    weights[hypothesis.text][age] += 1 / rank
        return weights


def _open_slots(names: Iterable[str | None], knowledge: Knowledge) -> set[str]:
    slots = (find_slot(knowledge.domain, name) for name in names)
    return {slot.name for slot in slots if slot and knowledge.vocabulary.is_open(slot)}


def _troubled_slots(turn: Turn, recent: list[Turn]) -> set[str]:
    """The slots of which this turn may be a repeat: one that is asked again, or those refused."""
    if turn.bot is None:
        return set()
    asked_before = {past.bot.asks for past in recent if past.bot}
    slots = {turn.bot.asks} if turn.bot.asks and turn.bot.asks in asked_before else set()
    if any(answer(hypothesis.text, turn.language) == "no" for hypothesis in turn.nbest):
        slots |= set(turn.bot.values)
    return slots
