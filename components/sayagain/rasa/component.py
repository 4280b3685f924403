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
from rasa.shared.core.training_data.story_reader.yaml_story_reader import YAMLStoryReader
from rasa.shared.exceptions import InvalidConfigException
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

from sayagain.dialogue.step import Result
from sayagain.dialogue.stuck import is_stuck
from sayagain.errors import InputError
from sayagain.limits import MAX_CHARACTERS, MAX_STORED_BYTES
from sayagain.move import NO_MOVE, Move
from sayagain.rasa import checks
from sayagain.rasa.alternatives import OWN_WEIGHT, RIVAL_WEIGHT
from sayagain.rasa.audio import listen_before_logging, take_sounds
from sayagain.rasa.history import is_left_alone
from sayagain.rasa.knowledge import Knowledge, load_knowledge
from sayagain.rasa.output import full_output, output_of
from sayagain.rasa.parsing import Rival
from sayagain.rasa.reparsing import entities_in
from sayagain.rasa.settings import DETECTOR, DetectorOptions, read_options
from sayagain.rasa.vocabulary import Vocabulary
from sayagain.speech.fields import sound_from
from sayagain.speech.frontend import FrontEnd
from sayagain.text.caches import forget_words
from sayagain.tracker import record
from sayagain.tracker.conventions import PROBABILITY_SLOT, REPETITION_INTENT, VERDICT_KEY, ZONE_SLOT
from sayagain.tracker.reader import CallReader, NluResult
from sayagain.tracker.record import StoredTurn
from sayagain.turn import Parse
from sayagain.verdict import Verdict

logger = logging.getLogger(__name__)

# Of the bytes that a turn may add: what the verdict and the move are sure to get, and what the
# slots take.
_VERDICT_BYTES = 700
_MOVE_BYTES = 600
_SLOT_BYTES = 600


class _Unpacked(Message):
    """An `/intent` message. Rasa would unpack it again after the pipeline, and drop its verdict."""

    def get(self, prop: str, default: Any = None) -> Any:
        return "" if prop == "text" else super().get(prop, default)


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
        vocabulary = Vocabulary.learn(training_data, language, self._options.affirm_intents)
        vocabulary.save(self._storage, self._resource)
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

    @classmethod
    def _front_end_of(cls, model_id: str) -> FrontEnd | None:
        component = cls.loaded(model_id)
        return component.front_end if component else None

    def _prepare(self, knowledge: Knowledge) -> None:
        checks.check_order(self._context)
        checks.check_names(knowledge.domain, knowledge.options)
        self.knowledge = knowledge
        self.detector = self._options.detector(knowledge.fields, knowledge.moves)
        self.front_end = FrontEnd(self._options.speech_model)
        self.front_end.warm_up()
        self.detector.warm_up(knowledge.conventions.language)
        listen_before_logging(RepetitionDetector._front_end_of)

    def process(
        self,
        messages: list[Message],
        tracker: Optional[DialogueStateTracker] = None,  # noqa: UP045 (Rasa cannot check `|`)
    ) -> list[Message]:
        originals = [self._unpacked(m) for m in messages if m.get(RIVAL_WEIGHT) is None]
        rivals = [(_nlu_result(m), m.get(RIVAL_WEIGHT)) for m in messages[len(originals) :]]
        tracker = tracker or DialogueStateTracker("", [])
        for message in originals:
            try:
                verdict = self._annotate(message, rivals, tracker)
            except Exception:
                logger.exception("sayagain failed on this turn, which goes on without it")
                verdict = Verdict(turn=0)
                message.set(VERDICT_KEY, output_of(verdict, _nlu_result(message)), True)
            self._refresh_slots(tracker, verdict)
        return originals

    def _unpacked(self, message: Message) -> Message:
        if not (message.get("text") or "").lstrip().startswith("/"):
            return message
        domain = None if self.knowledge.domain.is_empty() else self.knowledge.domain
        parsed = YAMLStoryReader.unpack_regex_message(message, domain, "RegexMessageHandler")
        if parsed is message:
            return message
        about = {key: message.get(key) for key in ("message_id", "metadata")}
        return _Unpacked(parsed.data | about, output_properties=parsed.output_properties)

    def _annotate(
        self, message: Message, rivals: list[Rival], tracker: DialogueStateTracker
    ) -> Verdict:
        metadata = message.get("metadata")
        metadata = metadata if isinstance(metadata, dict) else {}
        sounds, nlu = take_sounds(metadata), _nlu_result(message)
        reader = self.knowledge.history.take(tracker)
        weighed = [(nlu, message.get(OWN_WEIGHT, 1.0)), *(each for each in rivals if each[1])]
        parse = self.knowledge.parser.parse(nlu, tracker, weighed, reader.reaction.move is not None)
        stored = self._record(reader, nlu, parse, metadata, sounds)
        turn = reader.turn_of(stored, nlu.text, message.get("message_id"))
        result = self.detector.follow(tracker.sender_id, turn, reader.turns, reader.next_index)
        stored.turn = result.verdict.turn
        if stored.private:
            # Its words may have passed through a cache before they were known to be secret.
            forget_words()
        if result.move != NO_MOVE:
            self._note_move(stored, result.move, [nlu, *(each for each, _ in rivals)])
        kept, stuck = record.dump(stored), is_stuck(result)
        room = MAX_STORED_BYTES - _SLOT_BYTES - record.stored_bytes(kept)
        message.set(VERDICT_KEY, full_output(result, nlu, stuck, room), add_to_output=True)
        message.set(record.KEY, kept, add_to_output=True)
        if self._options.mode == "act" and turn.spoken:
            self._rank(message, result, stuck, tracker)
        return result.verdict

    def _record(
        self,
        reader: CallReader,
        nlu: NluResult,
        parse: Parse,
        metadata: dict[str, Any],
        sounds: dict[str, Any],
    ) -> StoredTurn:
        """The turn to store, without whatever evidence is malformed or over a limit."""
        try:
            stored = reader.record_of(nlu, metadata, parse)
        except InputError as error:
            logger.warning("sayagain ignores this turn's recognition result: %s", error)
            stored = reader.record_of(nlu, None, parse)
        if stored.private:
            metadata.pop("nbest", None)
        if len(nlu.text) > MAX_CHARACTERS:
            logger.warning("sayagain ignores text of over %d characters", MAX_CHARACTERS)
        if sounds and stored.spoken and not stored.private:
            try:
                sound = sound_from(sounds, self.front_end)
                stored.sound = sound.pack() if sound else None
            except InputError as error:
                logger.warning("sayagain ignores this turn's sound: %s", error)
        record.shrink(stored, MAX_STORED_BYTES - _SLOT_BYTES - _VERDICT_BYTES - _MOVE_BYTES)
        return stored

    def _note_move(self, stored: StoredTurn, move: Move, parsed: list[NluResult]) -> None:
        """With a value to put in, what the bot's own extractor makes of it is noted too."""
        stored.move = move
        if not (move.name == "replace" and move.slot and move.offer):
            return
        field, slot = self.knowledge.fields[move.slot], self.knowledge.slots[move.slot]
        stored.entities = entities_in(parsed, move.offer, slot, field, stored.language)
        was_parsed = any(each.text == move.offer.words for each in parsed)
        if field.wiring and field.wiring.needs_extractor and was_parsed and not stored.entities:
            # The bot would get another value than the caller said yes to.
            stored.move = Move("resume")

    def _rank(
        self, message: Message, result: Result, stuck: bool, tracker: DialogueStateTracker
    ) -> None:
        """Puts `repetition` first in the ranking, or last, where two-stage fallback never looks."""
        when, stories = self._options.intent, self.knowledge.stories
        if when == "never" or REPETITION_INTENT not in self.knowledge.domain.intents:
            return
        repetition = {"name": REPETITION_INTENT, "confidence": result.verdict.probability}
        own = message.get("intent")
        ranking = message.get("intent_ranking") or ([own] if own else [])
        # An intent that nothing handles would only keep the bot from its own reply.
        is_handled = stories is None or REPETITION_INTENT in stories.follows
        wanted = stuck and (is_handled or result.move.name != "none")
        if when == "always":
            wanted = result.verdict.repeats is not None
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


def _nlu_result(message: Message) -> NluResult:
    return NluResult.of(message.data.get("text"), message.data)
