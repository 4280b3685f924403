"""A phone number, as its digits."""

from collections.abc import Collection
from contextlib import suppress
from functools import cached_property

from sayagain.repair.kinds.code import Code, group_sizes
from sayagain.repair.symbols import DIGITS
from sayagain.text.locales import region_of

# How much less likely a number is whose length its country does not use, as a log.
_IMPOSSIBLE = -6.0


class Phone(Code):
    name = "phone"
    alphabet = DIGITS
    any_value = "[0-9]{5,15}"

    @cached_property
    def _region(self) -> str | None:
        return region_of(self.language)

    def is_whole(self, symbols: str) -> bool:
        # A bare language tag leaves the country open, so only the shortest numbers are ruled out.
        return super().is_whole(symbols) and (self.has_pattern or self._is_possible(symbols))

    def log_prior(self, symbols: str) -> float:
        return super().log_prior(symbols) + (0.0 if self.is_whole(symbols) else _IMPOSSIBLE)

    def spoken(self, written: str, rivals: Collection[str] = ()) -> str:
        import phonenumbers

        digits = self.symbols(written)
        with suppress(phonenumbers.NumberParseException):
            number = phonenumbers.parse(digits, self._region)
            usual = phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.NATIONAL)
            if self.symbols(usual) == digits and len(group_sizes(usual)) > 1:
                written = usual
        return super().spoken(written)

    def _is_possible(self, digits: str) -> bool:
        import phonenumbers

        try:
            number = phonenumbers.parse(digits, self._region)
        except phonenumbers.NumberParseException:
            return len(digits) >= 9
        reason = phonenumbers.is_possible_number_with_reason(number)
        return reason == phonenumbers.ValidationResult.IS_POSSIBLE or len(digits) >= 10
