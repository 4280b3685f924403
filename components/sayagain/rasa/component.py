"""The NLU component that gives each live turn its verdict."""

import logging
from typing import Any, ClassVar, Optional
from weakref import WeakSet

from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.core.events import SlotSet
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.exceptions import InvalidConfigException
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

from sayagain.errors import InputError
from sayagain.limits import MAX_CHARACTERS, MAX_STORED_BYTES
from sayagain.rasa import checks
from sayagain.rasa.alternatives import RIVAL_WEIGHTS
from sayagain.rasa.history import is_left_alone
from sayagain.rasa.knowledge import Knowledge, load_knowledge
from sayagain.rasa.live_verdict import LiveVerdicts, shrink_verdict
from sayagain.rasa.settings import DETECTOR, DetectorOptions, read_options
from sayagain.rasa.trouble import Rival
from sayagain.rasa.vocabulary import Vocabulary
from sayagain.speech.fields import SOUND_FIELDS, sound_from
from sayagain.speech.frontend import FrontEnd
from sayagain.tracker import record as stored
from sayagain.tracker.conventions import PROBABILITY_SLOT, REPETITION_INTENT, ZONE_SLOT
from sayagain.tracker.reader import VERDICT_KEY, CallReader, Reading, as_turn
from sayagain.tracker.record import StoredTurn
from sayagain.verdict import Verdict

logger = logging.getLogger(__name__)

# Of the bytes that a turn may add: what the verdict is sure to get, and what the slots take.
_VERDICT_BYTES = 700
_SLOT_BYTES = 600


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, is_trainable=True)
class RepetitionDetector(GraphComponent):
    """Goes last in the pipeline. It keeps no state: earlier turns come from the tracker."""

    _loaded: ClassVar["WeakSet[RepetitionDetector]"] = WeakSet()

    def __init__(
        self,
        config: dict[str, Any],
        storage: ModelStorage,
        resource: Resource,
        context: ExecutionContext,
    ) -> None:
        self._options = read_options(config, DetectorOptions, DETECTOR)
        self._storage = storage
        self._resource = resource
        self._context = context

    @classmethod
    def create(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "RepetitionDetector":
        component = cls(config, model_storage, resource, execution_context)
        component._options.detector()  # A bad option or model file should stop the training.
        return component

    def train(self, training_data: TrainingData) -> Resource:
        taught = {
            example.get("intent") for example in training_data.nlu_examples if example.get("text")
        }
        if REPETITION_INTENT in taught and self._options.intent != "never":
            raise InvalidConfigException(
                f"The NLU data has an intent `{REPETITION_INTENT}`, which is also the name of "
                f"sayagain's. Rename yours, or set `intent: never` under sayagain.rasa.{DETECTOR}."
            )
        provider = self._context.graph_schema.nodes["nlu_training_data_provider"]
        language = provider.config.get("language") or "en"
        Vocabulary.learn(training_data, language).save(self._storage, self._resource)
        return self._resource

    @classmethod
    def load(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
        **kwargs: Any,
    ) -> "RepetitionDetector":
        component = cls(config, model_storage, resource, execution_context)
        # Fine-tuning also loads, but only in order to train.
        if knowledge := load_knowledge(model_storage, execution_context):
            component._prepare(knowledge)
            cls._loaded.add(component)
        return component

    @classmethod
    def loaded(cls, model_id: str | None) -> "RepetitionDetector | None":
        """The component of a model that this process serves. Channels reach it this way."""
        return next((each for each in cls._loaded if each._context.model_id == model_id), None)

    def _prepare(self, knowledge: Knowledge) -> None:
        checks.check_order(self._context)
        checks.check_names(knowledge.domain, knowledge.options)
        self.knowledge = knowledge
        self._emits_intent = REPETITION_INTENT in knowledge.domain.intents
        self._verdicts = LiveVerdicts(knowledge)
        self.values = {slot: list(phrases) for slot, phrases in self._verdicts.phrases.items()}
        self.detector = self._options.detector(self.values)
        self.front_end = FrontEnd(self._options.speech_model)
        self.front_end.warm_up()
        self.detector.warm_up(self.knowledge.conventions.language)

    def process(
        self,
        messages: list[Message],
        tracker: Optional[DialogueStateTracker] = None,  # noqa: UP045 (Rasa cannot check `|`)
    ) -> list[Message]:
        originals = [message for message in messages if message.get(RIVAL_WEIGHTS) is None]
        rivals = [Rival(_reading(m), *m.get(RIVAL_WEIGHTS)) for m in messages[len(originals) :]]
        tracker = tracker or DialogueStateTracker("", [])
        for message in originals:
            try:
                self._annotate(message, rivals, tracker)
            except Exception:
                logger.exception("sayagain failed on this turn, which goes on without it")
                self._refresh_slots(tracker, Verdict(turn=0))
        return originals

    def _annotate(
        self, message: Message, rivals: list[Rival], tracker: DialogueStateTracker
    ) -> None:
        metadata = message.get("metadata")
        metadata = metadata if isinstance(metadata, dict) else {}
        # Rasa is about to log this very dict, so taking the audio out keeps it off the tracker.
        sounds = {field: metadata.pop(field) for field in SOUND_FIELDS if field in metadata}
        reading = _reading(message)
        reader = self.knowledge.history.take(tracker)
        reader.close_reply()
        record = self._record(reader, reading, metadata, sounds)
        turn = as_turn(record, reading.text, None)
        verdict = self.detector.follow(tracker.sender_id, turn, reader.turns, reader.next_index)
        output = self._verdicts.output(verdict, turn, reading, reader.exchanges, rivals)
        output["reading"] = {"intent": _plain_intent(message.get("intent"))}
        kept = stored.dump(record)
        shrink_verdict(output, MAX_STORED_BYTES - _SLOT_BYTES - stored.stored_bytes(kept))
        message.set(stored.KEY, kept, add_to_output=True)
        message.set(VERDICT_KEY, output, add_to_output=True)
        if self._options.mode == "act":
            self._rank(message, verdict, output["stuck"], tracker)
        self._refresh_slots(tracker, verdict)

    def _record(
        self, reader: CallReader, reading: Reading, metadata: dict[str, Any], sounds: dict[str, Any]
    ) -> StoredTurn:
        """The turn to store, without whatever evidence is malformed or over a limit."""
        try:
            record = reader.record(reading, metadata)
        except InputError as error:
            logger.warning("sayagain ignores this turn's recognition result: %s", error)
            record = reader.record(reading, None)
        if record.private:
            metadata.pop("nbest", None)
        if len(reading.text) > MAX_CHARACTERS:
            logger.warning("sayagain ignores text of over %d characters", MAX_CHARACTERS)
        if sounds and record.spoken and not record.private:
            try:
                sound = sound_from(sounds, self.front_end)
                record.sound = sound.pack() if sound else None
            except InputError as error:
                logger.warning("sayagain ignores this turn's sound: %s", error)
        stored.shrink(record, MAX_STORED_BYTES - _SLOT_BYTES - _VERDICT_BYTES)
        return record

    def _rank(
        self, message: Message, verdict: Verdict, stuck: bool, tracker: DialogueStateTracker
    ) -> None:
        """Puts `repetition` first in the ranking, or last, where two-stage fallback never looks."""
        when = self._options.intent
        if when == "never" or not self._emits_intent:
            return
        repetition = {"name": REPETITION_INTENT, "confidence": verdict.probability}
        own = message.get("intent")
        ranking = message.get("intent_ranking") or ([own] if own else [])
        wanted = verdict.repeats is not None if when == "always" else stuck
        if wanted and not is_left_alone(tracker):
            message.set("intent", repetition, add_to_output=True)
            message.set("intent_ranking", [dict(repetition), *ranking], add_to_output=True)
        elif own and not (own.get("name") == "nlu_fallback" and len(ranking) < 2):
            message.set("intent_ranking", [*ranking, repetition], add_to_output=True)

    def _refresh_slots(self, tracker: DialogueStateTracker, verdict: Verdict) -> None:
        """Sets them ahead of the user event, since rules match before any action could."""
        if self._options.mode == "act":
            for slot, value in ((PROBABILITY_SLOT, verdict.probability), (ZONE_SLOT, verdict.zone)):
                if slot in tracker.slots and tracker.get_slot(slot) != value:
                    tracker.update(SlotSet(slot, value))


def _reading(message: Message) -> Reading:
    intent = (message.get("intent") or {}).get("name")
    return Reading(message.get("text") or "", intent and str(intent), message.get("entities") or [])


def _plain_intent(intent: dict[str, Any] | None) -> dict[str, Any]:
    name, confidence = (intent or {}).get("name"), (intent or {}).get("confidence")
    return {"name": name and str(name), "confidence": float(confidence or 0.0)}
