"""What a bot did and said in a turn, with the slots as they stood at each moment."""

from dataclasses import dataclass, field
from typing import Any

from sayagain.testing.outcome import Outcome
from sayagain.tracker.conventions import BUILT_IN_ACTIONS
from sayagain.tracker.record import KEY

_CLEARING = ("restart", "reset_slots", "session_started")


@dataclass(frozen=True)
class BotMessage:
    """`name` is the response's, or else the action's, so that values and variants do not count."""

    name: str
    text: str
    slots: dict[str, Any]
    # sayagain's record of the move that this message is part of.
    move: dict[str, Any]


@dataclass(frozen=True)
class Act:
    """One run of an action, with the slots that it was given."""

    name: str
    slots: dict[str, Any]
    is_form: bool
    messages: list[BotMessage] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join(message.text for message in self.messages)

    @property
    def is_custom(self) -> bool:
        only_talks = self.name.startswith(("utter_", "action_ask_", "validate_"))
        return not (only_talks or self.is_form or self.name in BUILT_IN_ACTIONS)


class Onlooker:
    """Follows one call. An action that Rasa later rewinds has still run, and has been heard."""

    def __init__(self) -> None:
        self.slots: dict[str, Any] = {}
        self._before_turns: list[dict[str, Any]] = []
        self._forms: set[str] = set()

    def acts(self, outcome: Outcome) -> list[Act]:
        self._forms |= {e["name"] for e in outcome.events if e["event"] == "active_loop"}
        acts: list[Act] = []
        move: dict[str, Any] = {}
        for event in outcome.events:
            metadata = event.get("metadata") or {}
            if event["event"] == "action":
                move = metadata.get(KEY) or move
                acts.append(Act(event["name"] or "", self.slots, event["name"] in self._forms))
            elif event["event"] == "bot" and acts:
                name = metadata.get("utter_action") or acts[-1].name
                acts[-1].messages.append(
                    BotMessage(name, event.get("text") or "", self.slots, move)
                )
            else:
                self._follow(event)
        self.slots = outcome.slots
        return [act for act in acts if act.messages or act.name not in BUILT_IN_ACTIONS]

    def _follow(self, event: dict[str, Any]) -> None:
        if event["event"] == "user":
            self._before_turns.append(self.slots)
        elif event["event"] == "rewind" and self._before_turns:
            self.slots = self._before_turns.pop()
        elif event["event"] == "slot":
            self.slots = self.slots | {event["name"]: event["value"]}
        elif event["event"] in _CLEARING:
            self.slots = {}


def messages_of(acts: list[Act]) -> list[BotMessage]:
    return [message for act in acts for message in act.messages]
