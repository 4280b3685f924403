"""Kinds of value: how each is read, compared, edited, weighed and said."""

from functools import lru_cache
from typing import Literal

from sayagain.repair.kinds.code import Code
from sayagain.repair.kinds.date import Date
from sayagain.repair.kinds.email import Email
from sayagain.repair.kinds.kind import Kind
from sayagain.repair.kinds.name import Name
from sayagain.repair.kinds.number import Amount, Number
from sayagain.repair.kinds.phone import Phone
from sayagain.repair.kinds.text import Text
from sayagain.repair.kinds.time import Time

KindName = Literal["name", "code", "number", "amount", "date", "time", "phone", "email", "text"]

_KINDS = {kind.name: kind for kind in (Name, Code, Number, Amount, Date, Time, Phone, Email, Text)}


def kind_of(name: KindName, language: str, pattern: str | None = None) -> Kind:
    """One object, however the arguments are passed: caches and directories are keyed by it."""
    return _kind_of(name, language, pattern)


@lru_cache(maxsize=1024)
def _kind_of(name: KindName, language: str, pattern: str | None) -> Kind:
    return _KINDS[name](language, pattern)
