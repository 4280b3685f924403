from rasa_sdk import FormValidationAction


class ValidateBookingForm(FormValidationAction):
    def name(self):
        return "validate_booking_form"

    def validate_city(self, city, dispatcher, tracker, domain):
        if city in ("Houston", "Auckland"):
            dispatcher.utter_message(response="utter_full")
            return {"city": None}
        return {"city": city}


class ValidateAccountForm(FormValidationAction):
    def name(self):
        return "validate_account_form"

    def validate_surname_ok(self, right, dispatcher, tracker, domain):
        return {"surname_ok": True} if right else {"surname_ok": None, "surname": None}
