import re
from datetime import date

from rasa_sdk import Action, FormValidationAction
from rasa_sdk.events import ActiveLoop, AllSlotsReset


def checked(dispatcher, value, pattern, complaint):
    value = value.replace(" ", "")
    if re.fullmatch(pattern, value):
        return value
    dispatcher.utter_message(complaint)
    return None


class ReadingChecks(FormValidationAction):
    def name(self):
        return "validate_reading_form"

    def validate_account_number(self, value, dispatcher, tracker, domain):
        return {"account_number": checked(dispatcher, str(value), r"\d{8}", "No such account.")}


class PaymentChecks(FormValidationAction):
    def name(self):
        return "validate_payment_form"

    def validate_card_number(self, value, dispatcher, tracker, domain):
        return {"card_number": checked(dispatcher, value, r"\d{16}", "That card is not valid.")}


class OpeningChecks(FormValidationAction):
    def name(self):
        return "validate_opening_form"

    def validate_meter_serial(self, value, dispatcher, tracker, domain):
        serial = checked(dispatcher, str(value).upper(), r"[A-Z]{2}\d{4}", "No such meter.")
        return {"meter_serial": serial}

    def validate_phone(self, value, dispatcher, tracker, domain):
        return {"phone": checked(dispatcher, value, r"0\d{10}", "That number is not valid.")}

    def validate_email(self, value, dispatcher, tracker, domain):
        value = value.replace(" at ", "@").replace(" dot ", ".")
        return {"email": checked(dispatcher, value, r".+@.+\..+", "That address is not valid.")}


class AskPayment(Action):
    def name(self):
        return "action_ask_payment_ok"

    def run(self, dispatcher, tracker, domain):
        amount, card = tracker.get_slot("amount"), tracker.get_slot("card_number")
        dispatcher.utter_message(
            f"I will take £{amount:.2f} from the card ending {card[-4:]}. Okay?"
        )
        return []


class AskMove(Action):
    def name(self):
        return "action_ask_move_ok"

    def run(self, dispatcher, tracker, domain):
        day = date.fromisoformat(tracker.get_slot("move_date")[:10])
        towns = "From {from_town} to {to_town}".format_map(tracker.slots)
        dispatcher.utter_message(f"{towns} on {day:%B} {day.day}. Correct?")
        return []


class Finish:
    """Says what was done, with the values, and empties every slot for the next job."""

    consent = None

    def run(self, dispatcher, tracker, domain):
        agreed = self.consent is None or tracker.get_slot(self.consent)
        text = self.receipt.format_map(tracker.slots) if agreed else "Nothing was done."
        dispatcher.utter_message(text)
        return [AllSlotsReset()]


class SubmitReading(Finish, Action):
    consent, receipt = "reading_ok", "Submitted {reading} for {account_number}."

    def name(self):
        return "action_submit_reading"


class TakePayment(Finish, Action):
    consent, receipt = "payment_ok", "Paid {amount} pounds."

    def name(self):
        return "action_take_payment"


class OpenAccount(Finish, Action):
    consent, receipt = "opening_ok", "Opened for {surname}, {meter_serial}, {phone}, {email}."

    def name(self):
        return "action_open_account"


class BookMove(Finish, Action):
    consent, receipt = "move_ok", "Booked {from_town} to {to_town}, {move_date:.10}."

    def name(self):
        return "action_book_move"


class TopUp(Finish, Action):
    receipt = "Topped up {amount} pounds."

    def name(self):
        return "action_top_up"


class Clear(Action):
    def name(self):
        return "action_clear"

    def run(self, dispatcher, tracker, domain):
        return [ActiveLoop(None), AllSlotsReset()]
