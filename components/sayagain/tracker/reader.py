"""A Rasa tracker's events as caller turns, for the live component and for replay alike."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct

from sayagain.errors import InputError
from sayagain.limits import KEPT_HYPOTHESES, MAX_CHARACTERS
from sayagain.text.lexicon import answer
from sayagain.text.words import mentions
from sayagain.tracker import record as stored
from sayagain.tracker.conventions import (
    BOOKKEEPING_SLOTS,
    FALLBACK_INTENT,
    REQUESTED_SLOT,
    Conventions,
)
from sayagain.tracker.record import Step, StoredTurn
from sayagain.turn import Hypothesis, Prompt, Turn
from sayagain.vendors.results import hypotheses, is_keypad

if TYPE_CHECKING:
    from sayagain.speech.sound import Sound

Event = Mapping[str, Any]

CALL_BOUNDARIES = ("session_started", "restart")
VERDICT_KEY = "repetition"
# The question comes at the end of a long prompt.
PROMPT_CHARACTERS = 400
_ASK = "utter_ask_"
_DEFAULTS = Conventions()
# A bot says the same few sentences over and over.
_mentions = lru_cache(maxsize=4096)(mentions)


class Reading(Struct, frozen=True):
    """A message as the bot's own NLU understood it, before `repetition` took its intent's place."""

    text: str
    intent: str | None
    entities: list[dict[str, Any]]


class Exchange(Struct, kw_only=True):
    """A caller turn, how the bot read it, and what came of it."""

    turn: Turn
    reading: Reading
    verdict: dict[str, Any] | None = None  # As it was recorded live.
    fell_back: bool = False
    # Values that the bot dropped in reply, by slot: its validator or the caller turned them down.
    rejected: dict[str, str] = {}
    step: Step | None = None

    @property
    def question(self) -> Step | None:
        """The policy's own question, if that was the reply."""
        return self.step if self.step and self.step.move in ("confirm", "confirm_change") else None


def exchanges(
    events: Iterable[Event], conventions: Conventions = _DEFAULTS
) -> list[list[Exchange]]:
    """Each call in one sender's events. A new session or a restart begins a call."""
    readers = [CallReader(conventions)]
    for position, event in enumerate(events):
        try:
            if event["event"] in CALL_BOUNDARIES:
                readers.append(CallReader(conventions))
            else:
                readers[-1].read(event)
        except (InputError, msgspec.ValidationError) as error:
            raise InputError(f"event {position}: {error}") from None
        except (KeyError, TypeError, AttributeError) as error:
            raise InputError(f"event {position} is not as Rasa writes it ({error!r})") from None
    return [reader.exchanges for reader in readers if reader.exchanges]


def as_text(value: Any) -> str:
    """A slot's value as a bot would say it; empty for those that cannot be said."""
    if isinstance(value, list):
        return " ".join(map(as_text, value))
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return str(value) if isinstance(value, str | int) and not isinstance(value, bool) else ""


class CallReader:
    """Follows the events of one call. In mid-call, it starts from the slots and turn number."""

    def __init__(
        self, conventions: Conventions, slots: Mapping[str, Any] | None = None, index: int = 0
    ) -> None:
        self.exchanges: list[Exchange] = []
        self.next_index = index
        self._conventions = conventions
        self._slots = dict(slots or {})
        self._message_id: str | None = None
        # The rest is about the bot's reply to the last message.
        self.slots_before = dict(self._slots)
        self._dropped: dict[str, Any] = {}
        self._said: list[str] = []
        self._asked: str | None = None
        self._form_closed = False
        self._rejected_action: str | None = None

    @property
    def turns(self) -> list[Turn]:
        return [exchange.turn for exchange in self.exchanges]

    def read(self, event: Event) -> None:
        kind = event["event"]
        if kind == "slot":
            self._set(event["name"], event.get("value"))
        elif kind == "action":
            self._act(event)
        elif kind == "bot":
            self._say(event)
        elif kind == "user":
            self._hear(event)
        elif kind == "rewind":
            self._slots, self._dropped = dict(self.slots_before), {}
        elif kind == "action_execution_rejected":
            self._rejected_action = event.get("name")
        elif kind == "reset_slots":
            self._slots = {}
        elif kind == "active_loop" and event.get("name") is None:
            self._dropped = {}
            self._form_closed = True

    def prompt(self) -> Prompt | None:
        """What the bot has said since the last caller turn."""
        text = " ".join(self._said)
        asks, language = self._asks(), self._conventions.language
        values = {}
        for slot, value in (*self._dropped.items(), *self._slots.items()) if text else ():
            said = "" if slot in BOOKKEEPING_SLOTS else as_text(value)
            if 0 < len(said) <= PROMPT_CHARACTERS and _mentions(text, said, language):
                values[slot] = said
        question = self.exchanges[-1].question if self.exchanges else None
        if question and question.slot:
            asks, values = question.slot, {question.slot: question.words}
        if not (text or asks):
            return None
        return Prompt(text[-PROMPT_CHARACTERS:], asks=asks, values=values)

    def close_reply(self) -> None:
        """Notes a value that the bot dropped, if it is now asking for that slot again."""
        slot = self._asks()
        if not self.exchanges or slot is None or slot not in self._dropped:
            return
        exchange = self.exchanges[-1]
        changed = {
            name
            for name, value in self._slots.items()
            if value != self.slots_before.get(name) and name not in BOOKKEEPING_SLOTS
        }
        just_given = self.slots_before.get(slot) is None
        # A bot that also changed other slots was making use of the value, or starting over.
        if changed <= {slot} and (just_given or refuses(exchange.turn)):
            exchange.rejected[slot] = as_text(self._dropped[slot])

    def record(self, reading: Reading, metadata: Event | None) -> StoredTurn:
        """The turn that a message arriving now makes. Raises InputError on bad metadata."""
        prompt, text = self.prompt(), reading.text
        names = (entity.get("entity") for entity in reading.entities)
        if self.is_private(prompt) or any(map(self._is_secret, names)):
            return StoredTurn(version=stored.VERSION, turn=self.next_index, private=True)
        spoken = not (text.startswith(("/", "EXTERNAL: ")) or is_keypad(metadata))
        nbest = hypotheses(metadata)[:KEPT_HYPOTHESES] if spoken else ()
        return StoredTurn(
            version=stored.VERSION,
            turn=self.next_index,
            nbest=() if nbest == (Hypothesis(text),) else nbest,
            bot=prompt,
            refusal=reading.intent in self._conventions.deny_intents or None,
            spoken=spoken,
            language=self._conventions.language,
        )

    def is_private(self, prompt: Prompt | None) -> bool:
        """Whether the answer to a prompt may hold a secret."""
        slots = (prompt.asks, *prompt.values) if prompt else ()
        return any(map(self._is_secret, slots))

    def _is_secret(self, slot: str | None) -> bool:
        return slot is not None and self._conventions.fields[slot].privacy == 2

    def _asks(self) -> str | None:
        if asks := self._slots.get(REQUESTED_SLOT) or self._asked:
            return asks
        # A fallback or an escalation leaves the question before it standing.
        last = self.exchanges[-1] if self.exchanges else None
        unanswered = last and (last.fell_back or (last.step and last.step.move == "escalate"))
        return last.turn.bot.asks if last and unanswered and last.turn.bot else None

    def _set(self, slot: str, value: Any) -> None:
        if value is None and self._slots.get(slot) is not None and not self._form_closed:
            self._dropped[slot] = self._slots[slot]
        elif value is not None and slot == self._slots.get(REQUESTED_SLOT) and self.exchanges:
            self.exchanges[-1].fell_back = False  # A form takes its answer whatever the intent.
        self._slots[slot] = value

    def _act(self, event: Event) -> None:
        if not self.exchanges:
            return
        if step := stored.load(event.get("metadata"), Step):
            self.exchanges[-1].step = step
        # A form that finds no answer, and is then left to ask again, has fallen back as well.
        elif event.get("name") in ("action_default_fallback", self._rejected_action or ""):
            self.exchanges[-1].fell_back = True
        self._rejected_action = None

    def _say(self, event: Event) -> None:
        # A prompt that carries hints may keep its text in the payload.
        custom = (event.get("data") or {}).get("custom")
        text = event.get("text") or (isinstance(custom, dict) and custom.get("text"))
        if text and isinstance(text, str):
            self._said.append(text)
        # Outside a form, Rasa's naming rule for questions is the only sign of what is asked.
        response = (event.get("metadata") or {}).get("utter_action") or ""
        if response.startswith(_ASK) and response != "utter_ask_rephrase":
            self._asked = response.removeprefix(_ASK)

    def _hear(self, event: Event) -> None:
        parse_data = event.get("parse_data") or {}
        record = stored.load(parse_data, StoredTurn)
        message_id = event.get("message_id")
        # Two-stage fallback logs a message a second time, once the caller has clarified it.
        if not ((record and record.injected) or (message_id and message_id == self._message_id)):
            self._message_id = message_id
            self.close_reply()
            self.exchanges.append(self._exchange(event, parse_data, record))
            self.next_index += 1
            self._said, self._asked = [], None
        self.slots_before, self._dropped, self._form_closed = dict(self._slots), {}, False

    def _exchange(self, event: Event, parse_data: Event, record: StoredTurn | None) -> Exchange:
        metadata = event.get("metadata")
        verdict = parse_data.get(VERDICT_KEY)
        own = (verdict or {}).get("reading") or parse_data
        reading = Reading(
            event.get("text") or "",
            (own.get("intent") or {}).get("name"),
            parse_data.get("entities") or [],
        )
        if record is None:
            try:
                record = self.record(reading, metadata)
            except InputError:  # The live call went on without that evidence.
                record = self.record(reading, None)
        turn = as_turn(record, reading.text, metadata)
        fell_back = reading.intent == FALLBACK_INTENT
        return Exchange(turn=turn, reading=reading, verdict=verdict, fell_back=fell_back)


def refuses(turn: Turn) -> bool:
    return turn.refusal or answer(turn.text, turn.language) == "no"


def as_turn(record: StoredTurn, text: str, metadata: Event | None) -> Turn:
    """The turn as the detector sees it, both when it arrives and ever after."""
    if record.private:
        return Turn(spoken=False)
    # A bot without sayagain leaves the sound where the channel put it.
    fields = metadata if isinstance(metadata, Mapping) else {}
    sound = record.sound or fields.get("sound") or fields.get("posteriors")
    return Turn(
        nbest=record.nbest or ((Hypothesis(text),) if len(text) <= MAX_CHARACTERS else ()),
        bot=record.bot,
        sound=_sound(sound) if record.spoken else None,
        refusal=record.refusal,
        spoken=record.spoken,
        language=record.language,
    )


def _sound(value: Any) -> Sound | None:
    if value is not None:
        from sayagain.speech.fields import parse_posteriors

        with suppress(InputError):
            return parse_posteriors(value)
    return None
