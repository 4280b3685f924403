"""What a Rasa bot's names mean to sayagain."""

import re

from anyascii import anyascii
from msgspec import Struct

FALLBACK_INTENT = "nlu_fallback"
REPETITION_INTENT = "repetition"
REQUESTED_SLOT = "requested_slot"
PROBABILITY_SLOT = "repetition_probability"
ZONE_SLOT = "repetition_zone"
VALUE_SLOT = "repair_value"
OLD_VALUE_SLOT = "repair_old_value"
# Slots that say nothing about what the caller wants.
BOOKKEEPING_SLOTS = frozenset(
    {
        REQUESTED_SLOT,
        "session_started_metadata",
        PROBABILITY_SLOT,
        ZONE_SLOT,
        VALUE_SLOT,
        OLD_VALUE_SLOT,
    }
)

_NAME_PARTS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_SECRET = re.compile(
    r"\b(m?pin ?(code|number)?|pass ?(word|wort|code|phrase)|passwd|pwd|secret|otp|cvv|cvc|ssn"
    r"|iban|social security|(security|verification|access|auth) ?(code|answer)"
    r"|(card|cc) ?(number|num|no|nr|digits|code|expiry)|(credit|debit) ?card"
    # The same in the other languages that have word lists.
    r"|kennwort|geheimzahl|(kredit)?karten ?(nummer|nr)|kreditkarte|contrasena|mot ?de ?passe|senha"
    r"|wachtwoord|haslo|losenord|(kaart|kort)nummer|numer karty|ansho ?bango"
    r"|(numero|num) (de |di |do )?(tarjeta|carte|carta|cartao))s?\b|^(card|clave)$"
)


class Conventions(Struct, frozen=True, kw_only=True):
    """`sensitive_slots` adds to the slots that are named like a secret; `open_slots` exempts."""

    language: str = "en"
    deny_intents: frozenset[str] = frozenset({"deny"})
    sensitive_slots: frozenset[str] = frozenset()
    open_slots: frozenset[str] = frozenset()

    def is_sensitive(self, slot: str | None) -> bool:
        if slot is None or slot in self.open_slots:
            return False
        name = " ".join(_NAME_PARTS.findall(anyascii(slot))).lower()
        return slot in self.sensitive_slots or bool(_SECRET.search(name))
