"""What the detector concludes about one turn."""

from typing import Any, Literal

import msgspec
from msgspec import Struct

Zone = Literal["new", "gray", "repeat"]
RepeatKind = Literal["total", "partial", "mixed"]
Advice = Literal["none", "confirm", "replace", "reask", "escalate"]
Source = Literal["text", "nbest", "sound", "context", "values"]
Span = tuple[float, float]


class Candidate(Struct, frozen=True, omit_defaults=True, gc=False):
    """A value that the caller may mean, as a slot would hold it and in its kind's own form."""

    value: str
    probability: float
    canonical: str | None = None


class Match(Struct, frozen=True):
    """What an earlier turn and this one have in common.

    `words` pairs the earlier turn's words with this turn's. The spans are in seconds from the
    start of each turn's audio.
    """

    words: tuple[tuple[str, str], ...] = ()
    earlier_span: Span | None = None
    span: Span | None = None


class Verdict(Struct, frozen=True, kw_only=True):
    """The result for one turn. It holds plain Python values only."""

    turn: int
    probability: float = 0.0
    zone: Zone = "new"
    repeats: int | None = None
    kind: RepeatKind | None = None
    values: dict[str, list[Candidate]] = {}
    advice: Advice = "none"
    # The slot that the advice is about, and the values of it that the caller has refused.
    slot: str | None = None
    refused: tuple[str, ...] = ()
    # How many times the caller has now given this content, this turn included.
    attempt: int = 1
    sources: tuple[Source, ...] = ()
    evidence: dict[str, float] = {}
    match: Match | None = None

    def to_dict(self) -> dict[str, Any]:
        """The verdict as JSON-ready data."""
        data: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self))
        return data
