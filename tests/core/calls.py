"""Short ways to write a call."""

from sayagain import Prompt, Turn

CITIES = ["Austin", "Boston", "Houston", "Dallas", "Denver", "New York", "Newark", "Portland"]
TRIP = {"origin": CITIES, "destination": CITIES}


def said(*texts, after="", asks=None, language="en", **read_back):
    """A turn heard as `texts`, after the bot said `after` and read back the given values."""
    prompt = Prompt(after, asks=asks, values=read_back) if after else None
    return Turn.heard(*texts, bot=prompt, language=language)


def origin(*texts):
    return said(*texts, after="Where are you leaving from?", asks="origin")


def time(*texts):
    return said(*texts, after="What time do you leave?", asks="time")


def refuse(answer="no", **read_back):
    (value,) = read_back.values()
    return said(answer, after=f"{value}, is that right?", **read_back)


def best(verdict, slot):
    return verdict.values[slot][0].value
