from rasa_sdk import Action, FormValidationAction
from rasa_sdk.events import SlotSet


class Pay(Action):
    def name(self):
        return "action_pay"

    def run(self, d, t, dom):
        d.utter_message(
            f"PAID {t.get_slot('amount')} to {t.get_slot('payee')}."
            if t.get_slot("confirmed")
            else "Nothing was paid."
        )
        return [SlotSet(s, None) for s in ("payee", "amount", "confirmed")]


class Send(Action):
    def name(self):
        return "action_send"

    def run(self, d, t, dom):
        d.utter_message(f"SENT {t.get_slot('amount')} to {t.get_slot('payee')}.")
        return []


class Bill(Action):
    def name(self):
        return "action_pay_bill"

    def run(self, d, t, dom):
        d.utter_message(f"PAID the {t.get_slot('biller')} bill.")
        return []


class VPay(FormValidationAction):
    def name(self):
        return "validate_pay_form"

    async def validate_payee(self, v, d, t, dom):
        if v and v.lower() == "larry":
            d.utter_message("Larry is blocked.")
            return {"payee": None}
        return {"payee": v}


class VLogin(FormValidationAction):
    def name(self):
        return "validate_login_form"

    def validate_pin(self, v, d, t, dom):
        if v.replace(" ", "") in ("4821", "foureighttwoone"):
            return {"pin": v}
        d.utter_message("That is not right.")
        return {"pin": None}


class VVerify(FormValidationAction):
    def name(self):
        return "validate_verify_form"

    def validate_date_of_birth(self, v, d, t, dom):
        if "1980" in v or "nineteen eighty" in v:
            return {"date_of_birth": v}
        d.utter_message("That does not match.")
        return {"date_of_birth": None}

    def validate_one_time_code(self, v, d, t, dom):
        if v.replace(" ", "") in ("902154",):
            return {"one_time_code": v}
        d.utter_message("That code is wrong.")
        return {"one_time_code": None}
