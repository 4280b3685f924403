"""What came of one turn."""

from dataclasses import dataclass
from typing import Any

from sayagain.errors import InputError
from sayagain.gateway.context import Context
from sayagain.repair.grammar import Grammar
from sayagain.testing.bot import BotReply


class NoAnswer(InputError):
    """The server cannot be tested at all, so there is no point in trying further calls."""


@dataclass(frozen=True)
class Outcome(BotReply):
    """A reply, with the grammar for the next turn and the errors that the bot logged."""

    slot_names: tuple[str, ...] = ()
    errors: tuple[str, ...] = ()
    grammar: Grammar | None = None

    @property
    def utterances(self) -> list[tuple[str | None, str]]:
        """Each thing that the bot said: the response's name, if it has one, and the text."""
        said = (event for event in self.events if event["event"] == "bot")
        return [(_response(event), event.get("text") or "") for event in said]


def next_grammar(context: Context) -> Grammar:
    """What the recogniser is told to listen for after the bot's reply."""
    return context.answers.grammar("new", None, context.slot)


def _response(event: dict[str, Any]) -> str | None:
    return (event.get("metadata") or {}).get("utter_action")
