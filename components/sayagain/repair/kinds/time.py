"""A time of day. Its parts are the hour as it was said, the minute, and 1 for after noon."""

import datetime
import re
from collections.abc import Collection

from sayagain.repair.kinds.parts import InParts, Parts, Readings
from sayagain.text.language import cues
from sayagain.text.lexicon import Role, lexicon
from sayagain.text.locales import written_time
from sayagain.text.terms import terms

_ISO = re.compile(r"\d{4}-\d\d-\d\dT(\d\d:\d\d).*")
_TALK, _ODD_MINUTE = 0.2, 0.35
_FRACTIONS = {"half": 30, "quarter": 15}


class Time(InParts):
    name = "time"
    parts = {"hour": 12, "minute": 12, "half": 2}  # noqa: RUF012
    named_parts = (*InParts.named_parts, "hour", "minute")

    def parse(self, text: str) -> Readings:
        found = terms(iso[1] if (iso := _ISO.fullmatch(text)) else text, self.language)
        # As written, since the word for a quarter may also be the ordinal "fourth".
        words = [term.written.casefold().replace("'", "").replace("’", "") for term in found]
        items: list[int | str] = []
        half, marked, weight, position = None, False, 1.0, 0
        while position < len(words):
            names, end = cues(self.language, "clock").at(words, position)
            word = found[position].text
            if names & {"noon", "midnight"}:
                half, marked = int("noon" in names), True
                items += [] if items else [12]
            elif names & {"am", "pm", "hour"}:
                half, marked = half if "hour" in names else int("pm" in names), True
            elif names:
                items.append(_FRACTIONS.get(min(names), min(names)))
            elif word.isdecimal():
                items += divmod(int(word), 100) if len(word) in (3, 4) else [int(word[:5])]
            elif items and "0" in cues(self.language, "symbols").at([word], 0)[0]:
                items.append(0)
            elif lexicon(self.language).role(word) is not Role.FUNCTION:
                weight *= _TALK
            position = end
        readings: Readings = {}
        for (hour, minute), fit in _clock_readings(items, marked).items():
            if (hour or 0) < 24 and (minute or 0) < 60 and (hour, minute, half) != (None,) * 3:
                on_a_dial = hour is None or 0 < hour <= 12
                readings[hour, minute, half if on_a_dial else None] = weight * fit
        return readings

    def canonical(self, parts: Parts) -> str | None:
        hour, minute, half = parts
        if hour is None or hour > 23 or not 0 <= (minute or 0) < 60:
            return None
        if half is not None and 0 < hour <= 12:
            hour = hour % 12 + 12 * half
        return f"{hour:02}:{minute or 0:02}"

    def completed(self, new: Parts, whole: Parts) -> Parts:
        """ "Quarter to" has minutes below zero, which count back from the hour."""
        hour, minute, half = super().completed(new, whole)
        if hour is None or minute is None or minute >= 0:
            return hour, minute, half
        return hour - 1 or 12, 60 + minute, half

    def clarity(self, text: str) -> float:
        """Few appointments are at an odd minute, so such a time is more often misheard."""
        readings = self.readings(text).items()
        fits = (weight * (_ODD_MINUTE if (parts[1] or 0) % 5 else 1) for parts, weight in readings)
        return max(fits, default=super().clarity(text))

    def from_canonical(self, canonical: str) -> Parts:
        hour, minute = map(int, canonical.split(":"))
        return (hour % 12 or 12, minute, hour // 12)

    def readings(self, text: str) -> Readings:
        """13:00 gets the parts of 1 p.m., so that the two vote together."""
        return {
            (hour % 12 or 12, minute, hour // 12)
            if hour is not None and not 0 < hour <= 12
            else (hour, minute, half): weight
            for (hour, minute, half), weight in super().readings(text).items()
        }

    def is_mentioned(self, value: str, text: str) -> bool:
        if not (wanted := self.read(value)):
            return super().is_mentioned(value, text)
        found = terms(text, self.language)
        stretches = (found[n : n + length] for n in range(len(found)) for length in (2, 3, 4))
        said = (text[each[0].start : each[-1].end] for each in stretches)
        same = any(self.readings(s).get(self.from_canonical(wanted)) == 1 for s in said)
        return same or (not value.isdecimal() and super().is_mentioned(value, text))

    def formatted(self, canonical: str, like: Collection[str] = ()) -> str:
        halves = {parts[2] for text in like for parts in InParts.readings(self, text)}
        when = datetime.time.fromisoformat(canonical)
        # Where nobody has said a.m. or p.m., the bot is not told either.
        return f"{when.hour}:{when:%M}" if halves == {None} else written_time(when, self.language)


def _clock_readings(
    items: list[int | str], marked: bool
) -> dict[tuple[int | None, int | None], float]:
    """The hour and minute in numbers and the words that link them."""
    match items:
        case []:
            return {(None, None): 1.0}
        case [int(number)]:
            bare = {(number, 0): 0.5, (None, number): 0.4, (number, None): 0.35}
            return {(number, 0): 1.0} if marked else bare
        case (
            [int(hour), int(minute)]
            | [int(hour), "plus", int(minute)]
            | [int(minute), "past", int(hour)]
        ):
            return {(hour, minute): 1.0}
        case [int(hour), int(tens), int(units)] if tens % 10 == 0 and units < 10:
            return {(hour, tens + units): 0.8}
        case [int(hour), "minus", int(minute)] | [int(minute), "to", int(hour)] if 0 < minute < 31:
            return {(hour - 1 or 12, 60 - minute): 1.0}
        case ["to", int(minute), int(hour)]:
            return {(hour - 1 or 12, 60 - minute): 1.0}
        case [int(minute), "to" | "past" as side, "half_to", int(hour)]:
            return {(hour - 1 or 12, 30 + (minute if side == "past" else -minute)): 1.0}
        case ["half_to", int(hour)]:
            return {(hour - 1 or 12, 30): 1.0}
        case ["plus", int(minute), *_] | [int(minute), "past"]:
            return {(None, minute): 0.8}
        case ["minus", int(minute)] | [int(minute), "to"] if 0 < minute < 31:
            return {(None, -minute): 0.8}
        case [int(hour), int(tens), int(units)] if tens < 6 and units < 10:
            return {(hour, 10 * tens + units): 0.5}
        case [str(), *rest] | [*rest, str()]:
            return {clock: fit / 2 for clock, fit in _clock_readings(rest, marked).items()}
    return {}
