from rasa_sdk import Action, FormValidationAction
from rasa_sdk.events import SlotSet


class Pay(Action):
    def name(self):
        return "action_pay"

    def run(self, dispatcher, tracker, domain):
        dispatcher.utter_message(
            f"PAID {tracker.get_slot('amount')} to {tracker.get_slot('payee')}."
            if tracker.get_slot("confirmed")
            else "Nothing was paid."
        )
        return [SlotSet(slot, None) for slot in ("payee", "amount", "confirmed")]


class Send(Action):
    def name(self):
        return "action_send"

    def run(self, dispatcher, tracker, domain):
        dispatcher.utter_message(
            f"SENT {tracker.get_slot('amount')} to {tracker.get_slot('payee')}."
        )
        return []


class Bill(Action):
    def name(self):
        return "action_pay_bill"

    def run(self, dispatcher, tracker, domain):
        dispatcher.utter_message(f"PAID the {tracker.get_slot('biller')} bill.")
        return []


class ValidatePayment(FormValidationAction):
    def name(self):
        return "validate_pay_form"

    async def validate_payee(self, value, dispatcher, tracker, domain):
        if value and value.lower() == "larry":
            dispatcher.utter_message("Larry is blocked.")
            return {"payee": None}
        return {"payee": value}


class ValidateLogin(FormValidationAction):
    def name(self):
        return "validate_login_form"

    def validate_pin(self, value, dispatcher, tracker, domain):
        if value.replace(" ", "") in ("4821", "foureighttwoone"):
            return {"pin": value}
        dispatcher.utter_message("That is not right.")
        return {"pin": None}


class ValidateIdentity(FormValidationAction):
    def name(self):
        return "validate_verify_form"

    def validate_date_of_birth(self, value, dispatcher, tracker, domain):
        if "1980" in value or "nineteen eighty" in value:
            return {"date_of_birth": value}
        dispatcher.utter_message("That does not match.")
        return {"date_of_birth": None}

    def validate_one_time_code(self, value, dispatcher, tracker, domain):
        if value.replace(" ", "") in ("902154",):
            return {"one_time_code": value}
        dispatcher.utter_message("That code is wrong.")
        return {"one_time_code": None}
