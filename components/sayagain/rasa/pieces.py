"""What a bot's domain needs for sayagain. `init` adds these, and training checks for them."""

from sayagain.logs.conventions import OLD_VALUE_SLOT, VALUE_SLOT

CONFIRM = "utter_repair_confirm"
CONFIRM_CHANGE = "utter_repair_confirm_change"
CHANGED = "utter_repair_changed"
REASK = "utter_repair_reask"
ESCALATE = "utter_repair_escalate"

RESPONSES = {
    CONFIRM: f"Sorry. Did you say {{{VALUE_SLOT}}}?",
    CONFIRM_CHANGE: f"Sorry. Did you mean {{{VALUE_SLOT}}} instead of {{{OLD_VALUE_SLOT}}}?",
    CHANGED: f"Okay, I have changed that to {{{VALUE_SLOT}}}.",
    REASK: "Sorry, I still did not catch that.",
    ESCALATE: "I am having trouble hearing that. Could you spell it, or say it in other words?",
}
SLOTS = (VALUE_SLOT, OLD_VALUE_SLOT)
