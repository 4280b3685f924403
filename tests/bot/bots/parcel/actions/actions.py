import re

from rasa_sdk import FormValidationAction


def checked(slot):
    def validate(self, yes, dispatcher, tracker, domain):
        return {f"ok_{slot}": True} if yes else {f"ok_{slot}": None, slot: None}

    return validate


class Parcel(FormValidationAction):
    def name(self):
        return "validate_parcel_form"

    def validate_surname(self, text, dispatcher, tracker, domain):
        return {"surname": text.title()}

    def validate_order(self, text, dispatcher, tracker, domain):
        digits = re.sub(r"\D", "", text)
        if len(digits) != 6:
            dispatcher.utter_message("That is not six digits.")
        return {"order": digits if len(digits) == 6 else None}

    def validate_postcode(self, text, dispatcher, tracker, domain):
        code = text.upper().replace(" ", "")
        good = re.fullmatch(r"[A-Z]{1,2}\d[A-Z\d]?\d[A-Z]{2}", code)
        if not good:
            dispatcher.utter_message("I do not know that postcode.")
        return {"postcode": f"{code[:-3]} {code[-3:]}" if good else None}

    validate_ok_surname = checked("surname")
    validate_ok_order = checked("order")
    validate_ok_postcode = checked("postcode")
