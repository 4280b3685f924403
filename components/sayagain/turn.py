"""What one caller turn consists of, whether it comes from a live call, a log or a test."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct

from sayagain.errors import InputError
from sayagain.limits import MAX_CHARACTERS, MAX_HYPOTHESES

if TYPE_CHECKING:
    from sayagain.speech.sound import Sound


class Hypothesis(Struct, frozen=True, omit_defaults=True, gc=False):
    """One entry of an N-best list. The score is the recogniser's own, on any scale."""

    text: str
    score: float | None = None


class Prompt(Struct, frozen=True, omit_defaults=True):
    """What the bot said before a turn: the slot it `asks` for and the `values` it read back."""

    text: str = ""
    act: str | None = None
    asks: str | None = None
    values: dict[str, str] = {}
    grammar: str | None = None


class Turn(Struct, frozen=True, kw_only=True):
    """One caller turn. Every piece of evidence is optional.

    `nbest` is in the recogniser's order, best first. `refusal` is the bot's own reading of
    whether the caller said no; left as None, a leading "no" counts. `spoken` is False for button,
    `/intent` and keypad turns, which are never repeats.
    """

    nbest: tuple[Hypothesis, ...] = ()
    bot: Prompt | None = None
    sound: Sound | None = None
    seconds: float | None = None
    refusal: bool | None = None
    spoken: bool = True
    language: str = "en"

    def __post_init__(self) -> None:
        if len(self.nbest) > MAX_HYPOTHESES:
            raise InputError(f"{len(self.nbest)} hypotheses; the limit is {MAX_HYPOTHESES}")
        for hypothesis in self.nbest:
            if len(hypothesis.text) > MAX_CHARACTERS:
                raise InputError(
                    f"{len(hypothesis.text):,} characters of text; the limit is {MAX_CHARACTERS:,}"
                )

    @classmethod
    def heard(cls, *texts: str, bot: Prompt | None = None, language: str = "en") -> Turn:
        """A turn from its hypotheses alone, best first."""
        return cls(nbest=tuple(map(Hypothesis, texts)), bot=bot, language=language)

    @property
    def text(self) -> str:
        """The best hypothesis that holds any words."""
        return next((entry.text for entry in self.nbest if entry.text.strip()), "")
