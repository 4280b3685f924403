"""What a conversation test says: what was heard in each turn, and what should come of it."""

from typing import Annotated, Any

from msgspec import UNSET, Meta, Struct, UnsetType

from sayagain.limits import MAX_CHARACTERS, MAX_HYPOTHESES
from sayagain.verdict import Advice, RepeatKind, Zone

VERSION = 1
# Stands for any text in an expected response.
GAP = "..."

# An empty expectation would always pass.
_FILLED = Meta(min_length=1)
_Words = Annotated[str, Meta(max_length=MAX_CHARACTERS)]
_Names = Annotated[list[str], _FILLED]
_Probability = Annotated[float, Meta(ge=0, le=1)]


class Strict(Struct, frozen=True, forbid_unknown_fields=True):
    def given(self) -> dict[str, Any]:
        """The keys that the test sets, in the order of their declaration."""
        fields = ((name, getattr(self, name)) for name in self.__struct_fields__)
        return {name: value for name, value in fields if value is not UNSET}


class Scored(Strict, frozen=True):
    text: _Words
    score: float | None = None


class ExpectedVerdict(Strict, frozen=True):
    zone: Zone | UnsetType = UNSET
    advice: Advice | UnsetType = UNSET
    kind: RepeatKind | UnsetType | None = UNSET
    repeats: int | UnsetType | None = UNSET
    attempt: int | UnsetType = UNSET
    slot: str | UnsetType | None = UNSET
    values: Annotated[dict[str, str], _FILLED] | UnsetType = UNSET
    at_least: _Probability | UnsetType = UNSET
    at_most: _Probability | UnsetType = UNSET


class ExpectedGrammar(Strict, frozen=True):
    slots: str | list[str] | UnsetType = UNSET
    has: str | _Names | UnsetType = UNSET
    lacks: str | _Names | UnsetType = UNSET
    doubts: str | _Names | UnsetType = UNSET


class ScriptedTurn(Strict, frozen=True):
    """One caller turn, and the expectations of the bot's reply."""

    heard: (
        _Words
        | Annotated[list[_Words | Scored], Meta(min_length=1, max_length=MAX_HYPOTHESES)]
        | UnsetType
    ) = UNSET
    audio: str | UnsetType = UNSET
    keypad: _Words | UnsetType = UNSET
    metadata: dict[str, Any] | UnsetType = UNSET

    verdict: Zone | ExpectedVerdict | UnsetType = UNSET
    intent: str | UnsetType = UNSET
    slots: Annotated[dict[str, Any], _FILLED] | UnsetType = UNSET
    actions: str | _Names | UnsetType = UNSET
    bot: str | list[str] | UnsetType = UNSET
    grammar: ExpectedGrammar | UnsetType = UNSET

    def __post_init__(self) -> None:
        spoken = self.heard is not UNSET or self.audio is not UNSET
        if spoken == (self.keypad is not UNSET):
            raise ValueError("a turn needs `heard`, `audio` or both, or else `keypad`")
        for key in "verdict", "grammar":
            if isinstance(expected := getattr(self, key), Strict) and not expected.given():
                raise ValueError(f"`{key}` expects nothing")


class Script(Struct, frozen=True):
    """One call of a file, with the line on which it and each of its turns begin."""

    name: str
    steps: list[ScriptedTurn]
    line: int
    lines: list[int]


def listed(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value
