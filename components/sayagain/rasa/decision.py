"""What, if anything, the repair policy does about a turn. The first rule is to do no harm."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec
from rasa.shared.core.domain import Domain
from rasa.shared.core.slots import Slot

from sayagain.rasa.settings import DetectorOptions
from sayagain.rasa.trouble import Offer, Refused, heard_for, is_bare_answer
from sayagain.rasa.vocabulary import entity_for, find_slot, takes_words, word_mappings
from sayagain.text.lexicon import answer
from sayagain.text.words import words
from sayagain.tracker.conventions import REPETITION_INTENT
from sayagain.tracker.reader import Exchange, as_text, refuses
from sayagain.tracker.record import Move, Step
from sayagain.verdict import Verdict

# How sure the detector must be to question a value that the bot has understood.
_SURE = 0.5
# Any more would be a loop of the policy's own, so the bot's handling takes over.
_MAX_ESCALATIONS = 2


@dataclass(frozen=True)
class Decision:
    move: Move
    slot: str | None = None
    offer: Offer | None = None


@dataclass(frozen=True)
class Situation:
    """The call just after the bot has extracted slots from its newest turn."""

    history: list[Exchange]
    now: Exchange
    output: dict[str, Any]  # The turn's `parse_data["repetition"]`; empty for a button.
    slots_before: dict[str, Any]
    filled: dict[str, Any]  # What the bot's own mappings took from this turn.
    form: str | None
    domain: Domain
    options: DetectorOptions
    requests: set[str | None]  # The intents, answers aside, that the bot's rules or stories handle.

    def decide(self) -> Decision | None:
        question = self.history[-1].question if self.history else None
        return self._hear_answer(question) if question else self._repair()

    @cached_property
    def _verdict(self) -> Verdict:
        return msgspec.convert(self.output, Verdict) if self.output else Verdict(turn=0)

    @property
    def _asks(self) -> str | None:
        return self.now.turn.bot.asks if self.now.turn.bot else None

    def _hear_answer(self, question: Step) -> Decision | None:
        """The caller has replied to the policy's own "did you say...?"."""
        slot = find_slot(self.domain, question.slot)
        if slot is None:  # The model has been replaced since.
            return None
        proposed = Offer(question.value, question.words)
        turn, reading = self.now.turn, self.now.reading
        # An extractor that has never met "yes" or "no" may well tag it as a name.
        heard = None if is_bare_answer(turn) else heard_for(slot, reading, asked=False)
        other = heard if heard and not self._same(heard.value, proposed.value) else None
        opening = answer(turn.text, turn.language) if turn.spoken else None
        if opening is None and reading.intent in self.options.affirm_intents:
            opening = "yes"
        elif opening is None and refuses(turn):
            opening = "no"
        if opening == "yes" and other is None:
            return self._accept(slot, proposed)
        if question.move == "confirm_change":
            # Nothing was refused, so the words that prompted the question were an answer after all.
            return Decision("resume") if opening == "no" and other is None else None
        said_again = (heard and other is None) or self._same(reading.text, proposed.words)
        if opening is None and said_again:
            return self._accept(slot, proposed)
        if other and other not in self._refused(slot) and not self._is_late(slot):
            return self._accept(slot, other)
        if decision := self._repair():
            return decision
        if opening != "no":
            return None
        if self._may_escalate():
            return Decision("escalate", slot.name)
        return Decision("reask", slot.name) if self._can_ask(slot) else Decision("resume")

    def _repair(self) -> Decision | None:
        stuck = self.output.get("stuck", False)
        if self._verdict.advice == "none" and not stuck and not self.output.get("offer"):
            return None
        slot = find_slot(self.domain, self._verdict.slot or self._asks)
        if slot is None or not takes_words(slot):
            return Decision("escalate") if stuck and self._gives_up() else None
        offer = msgspec.convert(self.output["offer"], Offer | None)
        heard = heard_for(slot, self.now.reading, asked=False)
        if _is_several(heard and heard.value) or _is_several(self.slots_before.get(slot.name)):
            offer = None  # It is one value, and would take the place of a whole list.
        if slot.name == self._asks:
            return self._repair_answer(slot, offer, stuck)
        if self.slots_before.get(slot.name) is None:
            return self._repair_failure(slot, offer) if stuck else None
        if self._is_refusal_of(slot):
            return self._repair_earlier(slot, offer, stuck)
        return self._query_earlier(slot, offer)

    def _repair_answer(self, slot: Slot, offer: Offer | None, stuck: bool) -> Decision | None:
        """The bot asked for the very slot that the caller is having trouble with."""
        reading = self.now.reading
        heard = heard_for(slot, reading, asked=True)
        if heard is None and (value := self.filled.get(slot.name)) is not None:
            heard = Offer(value, as_text(value))
        if heard is None:
            # A request such as "cancel" is the bot's own affair, though it sounds like "Kassel".
            convincing = offer and offer.probability >= _SURE and self._verdict.advice != "none"
            request = reading.intent in self.requests and not refuses(self.now.turn)
            needed = stuck or convincing or (offer and not request)
            return self._repair_failure(slot, offer) if needed else None
        if heard in self._refused(slot):
            return self._repair_failure(slot, offer)
        if stuck:  # The value was heard, but in a message that the bot falls back on.
            return self._repair_failure(slot, offer or heard)
        if offer and offer.probability >= _SURE and not self._same(offer.value, heard.value):
            return self._question(slot, offer)
        # Free text always fills its slot, so only the count of attempts shows that it is failing.
        if self._verdict.advice == "escalate" and entity_for(slot, reading.entities) is None:
            return Decision("escalate", slot.name) if self._may_escalate() else None
        return None

    def _repair_earlier(self, slot: Slot, offer: Offer | None, stuck: bool) -> Decision | None:
        """The caller seems to refuse the value of a slot that the bot has moved on from."""
        turn = self.now.turn
        heard = heard_for(slot, self.now.reading, asked=False)
        fresh = heard is not None and heard not in self._refused(slot)
        took_as_answer = self._asks in self.filled
        if fresh and slot.name in self.filled and not took_as_answer:
            return None  # The bot's own mappings take the correction, and misfile nothing.
        # A classifier may see a denial in "Nora Dallas", and "no preference" refuses nothing.
        said_no = answer(turn.text, turn.language) == "no"
        replace = self._verdict.advice == "replace"
        if took_as_answer and not (said_no and (heard or replace or stuck)):
            return self._question(slot, offer, "confirm_change") if offer else None
        agreed = fresh and heard and offer and self._same(offer.value, heard.value)
        clear = replace if not heard else agreed and (replace or not self._answers_question())
        if offer and clear and not self._is_late(slot):
            return Decision("replace", slot.name, offer)
        if heard and _is_several(self.slots_before[slot.name]) and not _is_several(heard.value):
            return self._repair_failure(slot, None)  # There is no telling which one it replaces.
        if fresh and heard:
            return self._question(slot, offer or heard)
        if offer or stuck or (self.form and (heard or self._verdict.zone == "repeat")):
            return self._repair_failure(slot, offer)
        return None

    def _query_earlier(self, slot: Slot, offer: Offer | None) -> Decision | None:
        """The turn may correct an earlier slot, or may answer the question. Asks once at most."""
        if offer is None or self._verdict.advice not in ("confirm", "replace"):
            return None
        if self._same(offer.value, self.slots_before[slot.name]):
            return None
        if slot.name in self.filled and self._asks not in self.filled:
            return None
        if any(step.slot == slot.name for step in self._steps("confirm_change")):
            return None
        return Decision("confirm_change", slot.name, offer)

    def _repair_failure(self, slot: Slot, offer: Offer | None) -> Decision | None:
        """Left alone, the bot would fail this attempt."""
        # A caller who was asked for other words gets the value that they clearly suggest.
        worthwhile = offer and (offer.probability >= _SURE or not self._escalations())
        proposal = self._question(slot, offer) if offer and worthwhile else None
        if self._gives_up() and not (proposal and self._escalations()):
            return Decision("escalate", slot.name)
        if proposal or self._escalations():
            return proposal
        # A validator that turns a value down says why, which helps more than asking again.
        validated = any(slot.name in p.rejected and not refuses(p.turn) for p in self.history[-1:])
        if validated:
            return Decision("resume") if self._hides_value(slot) else None
        return Decision("reask", slot.name) if self._can_ask(slot) else None

    def _hides_value(self, slot: Slot) -> bool:
        """Whether `repetition`, for which the bot has no rule, kept a value from a mapping."""
        if REPETITION_INTENT in self.requests or slot.name in self.filled or not self.form:
            return False
        return self.output["stuck"] and heard_for(slot, self.now.reading, asked=True) is not None

    def _question(self, slot: Slot, offer: Offer, move: Move = "confirm") -> Decision | None:
        """Asks about a value, unless it or too many others have been asked about."""
        questions = (past.question for past in self.history)
        asked = [step.value for step in questions if step and step.slot == slot.name]
        again = any(self._same(value, offer.value) for value in asked)
        if again or len(asked) >= self.options.max_attempts:
            return None
        return Decision(move, slot.name, offer)

    def _accept(self, slot: Slot, offer: Offer) -> Decision:
        return Decision("late" if self._is_late(slot) else "replace", slot.name, offer)

    def _answers_question(self) -> bool:
        asked = find_slot(self.domain, self._asks)
        return asked is not None and entity_for(asked, self.now.reading.entities) is not None

    def _is_refusal_of(self, slot: Slot) -> bool:
        """A "no" that the bot took as the answer to its next question refuses nothing."""
        held = self.slots_before[slot.name]
        if Offer(held, as_text(held)) not in self._refused(slot):
            return False
        prompt = self.now.turn.bot
        if prompt and slot.name in prompt.values:
            return True
        last = self.history[-1].turn if self.history else None
        return bool(last and last.bot and last.bot.asks in (self._asks, slot.name, None))

    def _is_late(self, slot: Slot) -> bool:
        """Whether the time to fill the slot has passed, and the bot itself is not asking again."""
        if self.slots_before.get(slot.name) is None or self._bot_asks() == slot.name:
            return False
        forms = [f for f in self.domain.form_names if slot.name in form_slots(self.domain, f)]
        return self.form not in forms if forms else not _can_fill(slot, self.form)

    def _can_ask(self, slot: Slot) -> bool:
        return self._bot_asks() == slot.name or slot.name in form_slots(self.domain, self.form)

    def _bot_asks(self) -> str | None:
        return last_question([*self.history, self.now])

    def _gives_up(self) -> bool:
        spent = self._verdict.advice == "escalate" or not self.output.get("offer")
        return spent and self._may_escalate()

    def _may_escalate(self) -> bool:
        """Attempts count only as far as the tracker shows that the bot failed them."""
        failures = 1 + sum(map(_went_wrong, self.history))
        spent = min(failures, self._verdict.attempt) >= self.options.max_attempts
        return spent and self._escalations() < _MAX_ESCALATIONS

    def _escalations(self) -> int:
        slot = self._verdict.slot or self._asks
        return sum(step.slot in (slot, None) for step in self._steps("escalate"))

    def _refused(self, slot: Slot) -> Refused:
        return Refused(slot.name, self._verdict, self.history, self.now.turn.language)

    def _steps(self, move: Move) -> list[Step]:
        return [past.step for past in self.history if past.step and past.step.move == move]

    def _same(self, first: Any, second: Any) -> bool:
        language = self.now.turn.language
        said = words(as_text(first), language)
        return first == second or (bool(said) and said == words(as_text(second), language))


def _is_several(value: Any) -> bool:
    return isinstance(value, list) and len(value) > 1


def _can_fill(slot: Slot, form: str | None) -> bool:
    """Whether the conditions of some mapping let words fill the slot while this form runs."""
    conditions = [mapping.get("conditions") for mapping in word_mappings(slot)]
    return not all(conditions) or any(
        condition.get("active_loop") == form for each in conditions for condition in each or ()
    )


def _went_wrong(past: Exchange) -> bool:
    stuck = past.verdict and past.verdict.get("stuck")
    return bool(past.fell_back or past.rejected or past.step or stuck or refuses(past.turn))


def answered_turn(exchanges: list[Exchange]) -> Exchange:
    """The newest turn that answered the bot itself, and not a question of the policy's."""
    position = len(exchanges) - 1
    while position > 0 and exchanges[position - 1].question:
        position -= 1
    return exchanges[position]


def last_question(exchanges: list[Exchange]) -> str | None:
    """The slot that the bot itself last asked for."""
    prompt = answered_turn(exchanges).turn.bot
    return prompt.asks if prompt else None


def form_slots(domain: Domain, form: str | None) -> list[str]:
    """The slots that a form lists, and those that their mappings show its validator to add."""
    if form not in domain.form_names:
        return []
    added = [
        slot.name
        for slot in domain.slots
        for mapping in slot.mappings
        if {"active_loop": form, "requested_slot": slot.name} in (mapping.get("conditions") or ())
    ]
    return [*domain.required_slots_for_form(form), *added]
