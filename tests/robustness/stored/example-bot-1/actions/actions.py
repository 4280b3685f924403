"""Two ways to act on sayagain's verdict in code of your own."""

import logging
from typing import Any

from rasa_sdk import Action, Tracker
from rasa_sdk.events import ConversationPaused, UserUtteranceReverted
from rasa_sdk.executor import CollectingDispatcher

logger = logging.getLogger(__name__)


def latest_verdict(tracker: Tracker) -> dict[str, Any]:
    """Read from the events, because the repair policy takes a misheard turn back."""
    heard = (event["parse_data"] for event in reversed(tracker.events) if event["event"] == "user")
    return next((turn["repetition"] for turn in heard if "repetition" in turn), {})


class ActionOfferChoices(Action):
    """Names the likeliest values that the caller has not refused."""

    def name(self) -> str:
        return "action_offer_choices"

    def run(
        self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: dict[str, Any]
    ) -> list[dict[str, Any]]:
        verdict = latest_verdict(tracker)
        candidates = verdict.get("values", {}).get(verdict.get("slot"), [])
        choices = [c["value"] for c in candidates if c["value"] not in verdict["refused"]]
        if choices:
            dispatcher.utter_message(text=f"Please say it once more: {' or '.join(choices[:2])}?")
        else:
            dispatcher.utter_message(response="utter_say_it_differently")
        return [UserUtteranceReverted()]


class ActionHandover(Action):
    """Silences the bot, and notes for the person who takes over where the call stuck."""

    def name(self) -> str:
        return "action_handover"

    def run(
        self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: dict[str, Any]
    ) -> list[dict[str, Any]]:
        verdict = latest_verdict(tracker)
        # A real bot would call its telephony platform's transfer API here.
        logger.info(
            "Handing over %s after %s attempts at %s",
            tracker.sender_id,
            verdict.get("attempt", 1),
            verdict.get("slot") or "a request",
        )
        return [ConversationPaused()]
