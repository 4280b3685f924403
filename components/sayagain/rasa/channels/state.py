"""Where a live call stands, as far as a recogniser cares."""

from typing import Any

from rasa.core.agent import Agent
from rasa.shared.core.events import BotUttered, UserUttered
from rasa.shared.core.trackers import DialogueStateTracker

from sayagain.gateway.context import Answers, Context, repeatable
from sayagain.rasa.component import RepetitionDetector
from sayagain.rasa.history import read_recent
from sayagain.rasa.settings import DetectorOptions
from sayagain.rasa.vocabulary import takes_text
from sayagain.repair.grammar import Grammar, escapes_in, topic
from sayagain.tracker.conventions import Conventions
from sayagain.tracker.reader import VERDICT_KEY

# A candidate below this is no likelier than any other value.
_LIKELY = 0.1


class CallState:
    """Read from the tracker alone. A bot without the detector has no known values, so no hints."""

    def __init__(self, tracker: DialogueStateTracker, model_id: str | None) -> None:
        self._tracker = tracker
        self._component = component = RepetitionDetector.loaded(model_id)
        self._conventions = component.knowledge.conventions if component else Conventions()
        self._options = component.knowledge.options if component else DetectorOptions()
        # A refused value can lie two turns behind the oldest attempt in the window.
        self._reader = read_recent(tracker, self._conventions, self._options.window + 2)
        self._reader.close_reply()
        prompt = self._reader.prompt()
        self._slot = topic(prompt)
        self.private = self._reader.is_private(prompt)

    @classmethod
    async def of(cls, agent: Agent, sender: str) -> "CallState":
        tracker = await agent.tracker_store.retrieve(sender)
        return cls(tracker or DialogueStateTracker(sender, []), agent.model_id)

    def context(self) -> Context:
        turns = repeatable(self._reader.turns[-self._options.window :])
        return Context(
            turns=turns,
            slot=self._slot,
            answers=self._answers({self._slot, *(turn.slot for turn in turns)}),
            private=self.private,
            window=self._options.window,
            gray=self._options.gray,
            prior=self._options.prior,
        )

    def hints(self, slot: str | None = None) -> Grammar | None:
        """For the slot, by default the one just asked about. None if no value of it is known."""
        slot = slot or self._slot
        if slot is None or self._conventions.is_sensitive(slot) or self._options.mode == "observe":
            return None
        answers = self._answers({slot})
        refused = {value.casefold() for value in answers.refused.get(slot, ())}
        likely = [
            candidate["value"]
            for exchange in self._reader.exchanges[::-1]
            if exchange.verdict and exchange.verdict.get("slot") == slot
            for candidate in exchange.verdict.get("values", {}).get(slot, ())
            if candidate["probability"] >= _LIKELY and candidate["value"].casefold() not in refused
        ]
        if not (likely or answers.values):
            return None
        return answers.grammar("new", None, slot, likely)

    def last_words(self) -> list[str]:
        """The bot's latest message, to say again to a caller who would otherwise hear nothing."""
        said = (e.text for e in reversed(self._tracker.events) if isinstance(e, BotUttered))
        return next(([text] for text in said if text), [])

    def _answers(self, slots: set[str | None]) -> Answers:
        if self._component is None:
            return Answers()
        knowledge, known = self._component.knowledge, self._component.values
        refused: dict[str, list[str]] = {}
        for exchange in self._reader.exchanges:
            for slot, value in exchange.rejected.items():
                refused.setdefault(slot, []).append(value)
            if (verdict := exchange.verdict) and verdict.get("slot"):
                refused.setdefault(verdict["slot"], []).extend(verdict.get("refused", ()))
        return Answers(
            values={slot: known[slot] for slot in slots if slot is not None and slot in known},
            incomplete=frozenset(
                slot.name
                for slot in knowledge.domain.slots
                if slot.name in slots and (knowledge.vocabulary.is_open(slot) or takes_text(slot))
            ),
            refused=refused,
            requests=knowledge.vocabulary.sentences,
            escapes=escapes_in(self._conventions.language),
        )


async def verdict_on(agent: Agent, sender: str, message_id: str) -> dict[str, Any] | None:
    tracker = await agent.tracker_store.retrieve(sender)
    verdicts = (
        event.parse_data.get(VERDICT_KEY)
        for event in reversed(tracker.events if tracker else ())
        if isinstance(event, UserUttered) and event.message_id == message_id
    )
    return next(filter(None, verdicts), None)
