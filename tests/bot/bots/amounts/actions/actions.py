from datetime import date

from rasa_sdk import Action, FormValidationAction
from rasa_sdk.events import AllSlotsReset

BOOK = {"nora": "Nora Whitfield", "victor": "Victor Okafor"}


class Checks(FormValidationAction):
    def name(self):
        return "validate_pay_form"

    def validate_payee(self, name, dispatcher, tracker, domain):
        return {"payee": BOOK.get(name.split()[0].lower())}

    def validate_amount(self, amount, dispatcher, tracker, domain):
        units = [
            e.get("additional_info", {}).get("unit") for e in tracker.latest_message["entities"]
        ]
        if "$" not in units:
            dispatcher.utter_message("I need an amount in dollars.")
        elif amount > 1000:
            dispatcher.utter_message("That is over your limit.")
        else:
            return {"amount": f"{amount:.2f}"}
        return {"amount": None}

    def validate_day(self, day, dispatcher, tracker, domain):
        return {"day": day, "day_words": date.fromisoformat(day[:10]).strftime("%B %d")}


class Finish(Action):
    def name(self):
        return "action_finish"

    def run(self, dispatcher, tracker, domain):
        dispatcher.utter_message("Paid." if tracker.get_slot("sure") else "Nothing was paid.")
        return [AllSlotsReset()]
