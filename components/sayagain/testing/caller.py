"""A simulated caller, who wants what a clean call got and puts the bot right on the way.

The caller goes by what the bot says: which question it asks and which values it reads back. A wrong
value that is never read back goes unnoticed, as it would on the phone.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sayagain.testing.outcome import Outcome
from sayagain.testing.script import Step
from sayagain.text.language import language_of
from sayagain.text.lexicon import answer
from sayagain.text.words import mentions, words
from sayagain.tracker.conventions import BOOKKEEPING_SLOTS, REQUESTED_SLOT, Conventions
from sayagain.tracker.reader import CallReader, as_text
from sayagain.turn import Prompt


@dataclass(frozen=True)
class Line:
    """A turn of the clean call: the slots that it filled, and the responses that it earned."""

    number: int
    step: Step
    fills: dict[str, Any]
    responses: list[str]

    @property
    def text(self) -> str:
        return self.step.heard if isinstance(self.step.heard, str) else ""


class Plan:
    """The goal: the clean call's last reply, with the values that the caller gave in that call."""

    def __init__(self, steps: Sequence[Step], outcomes: Sequence[Outcome]) -> None:
        stored = (outcome.parse_data.get("sayagain", {}) for outcome in outcomes)
        self.language: str = next((s["language"] for s in stored if "language" in s), "en")
        self.lines: list[Line] = []
        before: dict[str, Any] = {}
        for step, outcome in zip(steps, outcomes, strict=True):
            fills = {
                slot: value
                for slot, value in _slots_set(outcome).items()
                if value != before.get(slot)
                and (slot == before.get(REQUESTED_SLOT) or self._was_said(value, outcome))
            }
            self.lines.append(Line(len(self.lines), step, fills, _responses(outcome)))
            before = outcome.slots

    def filler(self, slot: str | None, reached: int) -> Line | None:
        """The line that gives the slot the value which the caller wants at this point."""
        nearest_first = (*self.lines[reached::-1], *self.lines[reached + 1 :])
        return next((line for line in nearest_first if slot in line.fills), None)

    def _was_said(self, value: Any, outcome: Outcome) -> bool:
        """Values that the bot makes up, such as a booking number, are no part of the goal."""
        entities = [entity.get("value") for entity in outcome.parse_data.get("entities", ())]
        text = outcome.parse_data.get("text", "")
        return value in entities or mentions(text, as_text(value), self.language)


class Caller:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._reader = CallReader(Conventions(language=plan.language))
        self._held: dict[str, Any] = {}
        # The furthest line said, and what to say again if the bot understands nothing.
        self._reached = 0
        self._last = plan.lines[0].step
        self._asked: str | None = None
        self.finished = False

    @property
    def wrong_slots(self) -> list[str]:
        goal = {slot: value for line in self._plan.lines for slot, value in line.fills.items()}
        return [slot for slot in goal if not self._agree(self._held.get(slot), goal[slot])]

    def respond(self, outcome: Outcome) -> Step:
        """What to say to the bot's reply, unless that reply has `finished` the call."""
        for event in outcome.events:
            self._reader.read(event)
        self._held |= _slots_set(outcome)
        prompt, responses = self._reader.prompt() or Prompt(), _responses(outcome)
        wrong = next(filter(None, (self._contradicted(*v) for v in prompt.values.items())), None)
        asked_before, self._asked = self._asked, prompt.asks
        if self._reader.exchanges and self._reader.exchanges[-1].question:
            return self._word("no" if wrong else "yes")
        self.finished = self._is_the_end(responses)
        following = self._following(responses)
        if wrong and prompt.asks not in wrong.fills:
            correction = self._say(wrong, refusing=True)
            yes_or_no = following and answer(following.text, self._plan.language)
            return self._word("no") if yes_or_no else correction
        if following is None and (prompt.asks != asked_before or "_ask_" in "".join(responses)):
            following = self._plan.filler(prompt.asks, self._reached)
        return self._say(following) if following else self._last

    def _is_the_end(self, responses: list[str]) -> bool:
        *earlier, last = self._plan.lines
        if not set(last.responses) <= set(responses):
            return False
        # A bot that mistakes a "no" for the closing "yes" acts, and so ends the call.
        confirms = answer(last.text, self._plan.language) and self._reached == last.number - 1
        unmistakable = set(last.responses).difference(*(line.responses for line in earlier))
        return self._reached == last.number or bool(confirms and unmistakable)

    def _following(self, responses: list[str]) -> Line | None:
        """The line that came after this reply in the clean call, or after its closing question."""
        lines = self._plan.lines
        if set(lines[self._reached].responses) <= set(responses):
            return lines[min(self._reached + 1, len(lines) - 1)]
        earlier = reversed(lines[: self._reached])
        asked = (line for line in earlier if responses and line.responses[-1:] == responses[-1:])
        return next((lines[line.number + 1] for line in asked), None)

    def _say(self, line: Line, refusing: bool = False) -> Step:
        self._reached, self._last = max(self._reached, line.number), line.step
        if refusing and is_speech(line.text) and answer(line.text, self._plan.language) != "no":
            self._last = Step(heard=f"{self._word('no').heard} {line.text}")
        return self._last

    def _word(self, word: str) -> Step:
        lists = language_of(self._plan.language).words
        return Step(heard=lists[word].split()[0] if lists else word)

    def _contradicted(self, slot: str, read_back: str) -> Line | None:
        line = self._plan.filler(slot, self._reached)
        if line is None or self._agree(read_back, line.fills[slot]):
            return None
        # The caller's own words for a value, such as a synonym, are right too.
        return None if self._agree(read_back, line.text) else line

    def _agree(self, value: Any, wanted: Any) -> bool:
        said, meant = (words(as_text(each), self._plan.language) for each in (value, wanted))
        return bool(value == wanted or (said and said == meant))


def is_speech(text: str) -> bool:
    return bool(text.strip()) and not text.startswith("/")


def _slots_set(outcome: Outcome) -> dict[str, Any]:
    """Includes values that the same turn used and then cleared, as a form's submission may."""
    changes = (event for event in outcome.events if event["event"] == "slot")
    slots = {event["name"]: event["value"] for event in changes if event["value"] is not None}
    slots |= outcome.slots
    return {slot: value for slot, value in slots.items() if slot not in BOOKKEEPING_SLOTS}


def _responses(outcome: Outcome) -> list[str]:
    """The responses by name, so that values and variants do not count; else by their action."""
    names, action = [], ""
    for event in outcome.events:
        if event["event"] == "action":
            action = event["name"] or ""
        elif event["event"] == "bot":
            names.append((event.get("metadata") or {}).get("utter_action") or action)
    return names or outcome.actions
