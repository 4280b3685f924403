"""Each form clears its value when the caller refuses the read-back."""

from rasa_sdk import FormValidationAction


def _validator(slot):
    def check(self, value, dispatcher, tracker, domain):
        return {f"{slot}_ok": True} if value else {f"{slot}_ok": None, slot: None}

    members = {
        "name": lambda self: f"validate_{slot}_form",
        f"validate_{slot}_ok": check,
        "__module__": __name__,
    }
    return type(f"Validate_{slot}", (FormValidationAction,), members)


globals().update(
    {
        s: _validator(s)
        for s in ("surname", "email", "phone", "birthday", "reference", "day", "doctor")
    }
)
