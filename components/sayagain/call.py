"""A call as every log reader returns it."""

from pathlib import Path
from typing import Any

from msgspec import Struct

from sayagain.turn import Turn
from sayagain.verdict import RepeatKind, Span


class Repeat(Struct, frozen=True, omit_defaults=True):
    """A label: the earlier turn whose content is given again."""

    turn: int
    kind: RepeatKind = "total"


class Truth(Struct, frozen=True, omit_defaults=True):
    """What really happened in a turn. For fitting and scoring only."""

    text: str | None = None
    values: dict[str, str] = {}
    repeats: tuple[Repeat, ...] = ()
    unsure: bool = False
    span: Span | None = None


class Call(Struct, frozen=True, kw_only=True):
    """One call. `truth` and `audio` run parallel to `turns`, so the detector sees neither."""

    id: str
    caller: str
    turns: list[Turn]
    truth: list[Truth | None]
    audio: list[Path | None]
    # From a tracker: the verdict that the live bot stored with each turn, if any.
    recorded: tuple[dict[str, Any] | None, ...] = ()
    # From a tracker: the secret turns, which are blank in `turns`, with their words.
    unmasked: dict[int, Turn] = {}
