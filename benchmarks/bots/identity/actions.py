"""Validators as a bot's builder would write them, knowing nothing of sayagain."""

import re
from datetime import datetime
from typing import Any

from dateutil import parser
from rasa_sdk import FormValidationAction, Tracker

Slots = dict[str, Any]


def _checked(slot: str) -> Any:
    def validate(self: Any, is_right: bool, *_: Any) -> Slots:
        return {f"{slot}_ok": True} if is_right else {f"{slot}_ok": None, slot: None}

    return validate


class ValidateIdentityForm(FormValidationAction):
    def name(self) -> str:
        return "validate_identity_form"

    async def required_slots(self, slots: list[str], _: Any, tracker: Tracker, __: Any) -> Any:
        """One slot is measured at a time."""
        only = tracker.get_slot("only")
        return [only, f"{only}_ok"]

    def validate_postcode(self, text: str, *_: Any) -> Slots:
        code = re.sub(r"\W", "", text).upper()
        is_valid = re.fullmatch(r"[A-Z]{1,2}\d[A-Z\d]?\d[A-Z]{2}", code)
        return {"postcode": f"{code[:-3]} {code[-3:]}" if is_valid else None}

    def validate_name(self, text: str, *_: Any) -> Slots:
        is_valid = len(text.split()) > 1 and not re.search(r"\d", text)
        return {"name": text.title() if is_valid else None}

    def validate_birth_date(self, text: str, *_: Any) -> Slots:
        try:
            day = parser.parse(text, default=datetime(1, 1, 1), dayfirst=True, fuzzy=True)
        except (ValueError, OverflowError):
            return {"birth_date": None}
        return {"birth_date": f"{day.day} {day:%B %Y}" if 1900 < day.year < 2030 else None}

    validate_postcode_ok = _checked("postcode")
    validate_name_ok = _checked("name")
    validate_birth_date_ok = _checked("birth_date")
