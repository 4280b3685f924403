"""The policy that acts on verdicts, in a bot whose stories know nothing of it.

Every move begins by taking the misheard turn back, and every response is undone once it has been
sent. The bot's other policies therefore see a call in which the caller was heard the first time.
"""

import logging
from itertools import islice, takewhile
from typing import Any, Optional

import msgspec
from rasa.core.policies.policy import Policy, PolicyPrediction, confidence_scores_for
from rasa.engine.graph import ExecutionContext
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.core.constants import ACTION_LISTEN_NAME, ACTION_TWO_STAGE_FALLBACK_NAME
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import (
    ActionExecuted,
    ActionExecutionRejected,
    ActionReverted,
    Event,
    SlotSet,
    UserUtteranceReverted,
    UserUttered,
)
from rasa.shared.core.generator import TrackerWithCachedStates
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.exceptions import InvalidConfigException

from sayagain.rasa import additions, checks, messages
from sayagain.rasa.decision import Decision, Situation, answered_turn, form_slots, last_question
from sayagain.rasa.history import is_injected, is_left_alone, read_recent
from sayagain.rasa.knowledge import Knowledge, load_knowledge
from sayagain.rasa.settings import DETECTOR, PolicyOptions, find_node, read_options
from sayagain.rasa.vocabulary import find_slot
from sayagain.tracker import record as stored
from sayagain.tracker.conventions import (
    OLD_VALUE_SLOT,
    PROBABILITY_SLOT,
    REQUESTED_SLOT,
    VALUE_SLOT,
    ZONE_SLOT,
)
from sayagain.tracker.reader import VERDICT_KEY, Exchange, as_text
from sayagain.tracker.record import Step

logger = logging.getLogger(__name__)

# A policy cannot hand a message to the other policies, but this built-in action can. Given a
# clear message it says nothing, logs the message afresh, and has Rasa extract slots from it.
HAND_BACK = ACTION_TWO_STAGE_FALLBACK_NAME
_HANDLED_FILE = "handled_intents.json"
_REMEMBERED_TURNS = 12
_ONE_TURNS_EVENTS = 200


@DefaultV1Recipe.register(
    DefaultV1Recipe.ComponentType.POLICY_WITHOUT_END_TO_END_SUPPORT, is_trainable=True
)
class RepairPolicy(Policy):
    """Confirms, replaces, asks again or escalates. It keeps no state about any call."""

    @staticmethod
    def get_default_config() -> dict[str, Any]:
        return {"priority": PolicyOptions().priority}

    def __init__(
        self,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
        featurizer: Any = None,
    ) -> None:
        super().__init__(config, model_storage, resource, execution_context)
        self._options = read_options(config, PolicyOptions, type(self).__name__)
        self._knowledge = load_knowledge(model_storage, execution_context)
        self._handled: set[str | None] = set()
        if self._knowledge:
            with model_storage.read_from(resource) as folder:
                self._handled = set(msgspec.json.decode((folder / _HANDLED_FILE).read_bytes()))
        has_pipeline = "nlu_training_data_provider" in execution_context.graph_schema.nodes
        if has_pipeline and find_node(execution_context, DETECTOR) is None:
            raise InvalidConfigException(
                f"sayagain.rasa.RepairPolicy acts on verdicts. In config.yml, add "
                f"`- name: sayagain.rasa.{DETECTOR}` at the end of the pipeline."
            )

    def train(
        self, training_trackers: list[TrackerWithCachedStates], domain: Domain, **kwargs: Any
    ) -> Resource:
        checks.check_domain(domain, self._options)
        events = (event for tracker in training_trackers for event in tracker.events)
        handled = {event.intent_name for event in events if isinstance(event, UserUttered)}
        with self._model_storage.write_to(self._resource) as folder:
            (folder / _HANDLED_FILE).write_bytes(msgspec.json.encode(handled))
        return self._resource

    def predict_action_probabilities(
        self,
        tracker: DialogueStateTracker,
        domain: Domain,
        rule_only_data: Optional[dict[str, Any]] = None,  # noqa: UP045 (as in the component)
        **kwargs: Any,
    ) -> PolicyPrediction:
        prediction = None
        try:
            if self._knowledge and self._knowledge.options.mode == "act":
                prediction = self._predict(tracker, domain, self._knowledge)
        except Exception:
            logger.exception("sayagain failed to repair this turn, which goes on without it")
        return prediction or PolicyPrediction([0.0] * domain.num_actions, type(self).__name__, 0)

    def _predict(
        self, tracker: DialogueStateTracker, domain: Domain, knowledge: Knowledge
    ) -> PolicyPrediction | None:
        recent = islice(reversed(tracker.events), _ONE_TURNS_EVENTS)
        kinds = ActionExecuted | ActionExecutionRejected | UserUttered
        last = next((event for event in recent if isinstance(event, kinds)), None)
        if isinstance(last, ActionExecuted):
            step = stored.load(last.metadata, Step)
            if step is None or not step.then:
                return None
            undo = [ActionReverted()] if last.action_name.startswith("utter_") else []
            return self._advance(step, undo, tracker, domain, knowledge)
        if not isinstance(last, UserUttered) or is_injected(last) or is_left_alone(tracker):
            return None
        output = last.parse_data.get(VERDICT_KEY, {})
        troubled = (
            output.get("stuck") or output.get("offer") or output.get("advice", "none") != "none"
        )
        if not (troubled or _has_just_asked(tracker)):
            return None
        reader = read_recent(tracker, knowledge.conventions, _REMEMBERED_TURNS)
        since = takewhile(lambda event: event is not last, reversed(tracker.events))
        situation = Situation(
            history=reader.exchanges[:-1],
            now=reader.exchanges[-1],
            output=output,
            slots_before=reader.slots_before,
            filled={e.key: e.value for e in since if isinstance(e, SlotSet)},
            form=tracker.active_loop_name,
            domain=domain,
            options=knowledge.options,
            requests=self._handled - knowledge.vocabulary.answering_intents(),
        )
        decision = situation.decide()
        return decision and self._begin(decision, situation, tracker, knowledge)

    def _begin(
        self,
        decision: Decision,
        situation: Situation,
        tracker: DialogueStateTracker,
        knowledge: Knowledge,
    ) -> PolicyPrediction:
        slot, offer = decision.slot, decision.offer
        held = situation.slots_before.get(slot or "")
        step = Step(
            version=stored.VERSION,
            move=decision.move,
            slot=slot,
            value=offer and offer.value,
            words=offer.words if offer else "",
            then=self._actions(decision, situation),
        )
        # Taking the turn back also takes back what the detector set just before it.
        slots = {
            n: tracker.get_slot(n) for n in (PROBABILITY_SLOT, ZONE_SLOT) if n in tracker.slots
        }
        if offer:
            slots |= {VALUE_SLOT: offer.words, OLD_VALUE_SLOT: as_text(held) or None}
        reopens = slot in form_slots(situation.domain, situation.form)
        if slot and reopens and decision.move != "confirm_change":
            slots |= {slot: None} if held is not None else {}
            slots |= {REQUESTED_SLOT: slot}
        elif situation.form and decision.move == "replace":
            # Or else the form's open question would take the value for its own answer.
            slots |= {REQUESTED_SLOT: slot}
        if slot and decision.move == "late" and self._options.on_late_correction:
            slots[slot] = step.value
        events = [UserUtteranceReverted(), *(SlotSet(*slot) for slot in slots.items())]
        return self._advance(step, events, tracker, situation.domain, knowledge)

    def _actions(self, decision: Decision, situation: Situation) -> tuple[str, ...]:
        """The actions that make up a move."""
        domain = situation.domain

        def finishing_with(action: str) -> tuple[str, ...]:
            return (action,) if action in domain.form_names else (action, ACTION_LISTEN_NAME)

        match decision.move:
            case "confirm":
                return finishing_with(additions.CONFIRM)
            case "confirm_change":
                return finishing_with(additions.CONFIRM_CHANGE)
            case "replace":
                held = situation.slots_before.get(decision.slot or "")
                asked = last_question([*situation.history, situation.now])
                overwrites = held is not None or asked not in (decision.slot, None)
                return (additions.CHANGED, HAND_BACK) if overwrites else (HAND_BACK,)
            case "resume":
                attempt = answered_turn([*situation.history, situation.now]).reading
                clear = situation.form or attempt.intent not in messages.UNCLEAR_INTENTS
                return (HAND_BACK,) if clear else finishing_with(additions.REASK)
            case "reask":
                question = situation.form or f"utter_ask_{decision.slot}"
                if question in domain.action_names_or_texts:
                    return (additions.REASK, *finishing_with(question))
                return finishing_with(additions.REASK)
            case "late" if self._options.on_late_correction:
                return (additions.CHANGED, *finishing_with(self._options.on_late_correction))
            case "late" if self._options.on_escalate == additions.ESCALATE:
                return finishing_with(additions.TOO_LATE)  # Other words would not help here.
        return finishing_with(self._options.on_escalate)

    def _advance(
        self,
        step: Step,
        events: list[Event],
        tracker: DialogueStateTracker,
        domain: Domain,
        knowledge: Knowledge,
    ) -> PolicyPrediction:
        """Predicts the move's next action, noting on it the actions that remain."""
        action, step = step.then[0], msgspec.structs.replace(step, then=step.then[1:])
        if not step.then and step.words:
            events += [SlotSet(slot, None) for slot in additions.SLOTS]
        if action == HAND_BACK:
            exchanges = read_recent(tracker, knowledge.conventions, _REMEMBERED_TURNS).exchanges
            message = _message(step, exchanges, tracker, domain, knowledge)
            events += [ActionExecuted(ACTION_LISTEN_NAME), message]
        return PolicyPrediction(
            confidence_scores_for(action, 1.0, domain),
            type(self).__name__,
            self._options.priority,
            optional_events=events,
            # Nothing else outranks a running form.
            is_no_user_prediction=True,
            action_metadata={stored.KEY: stored.dump(step)},
        )


def _has_just_asked(tracker: DialogueStateTracker) -> bool:
    """Whether the policy was the one to listen for the newest turn."""
    recent = islice(reversed(tracker.events), _ONE_TURNS_EVENTS)
    listen = next((event for event in recent if isinstance(event, ActionExecuted)), None)
    return listen is not None and stored.KEY in listen.metadata


def _message(
    step: Step,
    exchanges: list[Exchange],
    tracker: DialogueStateTracker,
    domain: Domain,
    knowledge: Knowledge,
) -> UserUttered:
    latest = next(event for event in reversed(tracker.events) if isinstance(event, UserUttered))
    reading = answered_turn(exchanges).reading
    if step.move != "resume":
        slot = find_slot(domain, step.slot)
        form = tracker.active_loop_name
        reading = messages.corrected(step, slot, exchanges, form, domain, knowledge)
    return messages.user_event(reading, latest)
