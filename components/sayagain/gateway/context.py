"""Where a call stands, as Rasa tells the gateway before each turn."""

from collections.abc import Iterable

from msgspec import Struct

from sayagain.repair.grammar import ESCAPES, Grammar, choose, topic
from sayagain.speech.sound import Sound
from sayagain.turn import Hypothesis, Prompt, Turn
from sayagain.verdict import Zone

VERSION = 1
RASA_TOKEN_VARIABLE = "SAYAGAIN_RASA_TOKEN"


class Answers(Struct, frozen=True, kw_only=True):
    """The answers that the slots in play can take."""

    values: dict[str, list[str]] = {}
    incomplete: frozenset[str] = frozenset()
    refused: dict[str, list[str]] = {}
    # What callers say to the bot unasked, from its training examples.
    requests: list[str] = []
    escapes: tuple[str, ...] = ESCAPES

    def grammar(
        self, zone: Zone, previous: str | None, current: str | None, likely: Iterable[str] = ()
    ) -> Grammar:
        return choose(
            zone,
            previous,
            current,
            self.values,
            self.refused,
            likely=likely,
            requests=self.requests,
            escapes=self.escapes,
            incomplete=self.incomplete,
        )


class EarlierTurn(Struct, frozen=True):
    """A Turn with its sound packed."""

    nbest: tuple[Hypothesis, ...]
    bot: Prompt | None
    sound: str | None
    refusal: bool | None
    spoken: bool

    @classmethod
    def of(cls, turn: Turn) -> "EarlierTurn":
        sound = turn.sound.pack() if turn.sound else None
        return cls(turn.nbest, turn.bot, sound, turn.refusal, turn.spoken)

    def turn(self, language: str) -> Turn:
        return Turn(
            nbest=self.nbest,
            bot=self.bot,
            sound=Sound.unpack(self.sound) if self.sound else None,
            refusal=self.refusal,
            spoken=self.spoken,
            language=language,
        )


class Context(Struct, frozen=True, kw_only=True):
    """The recent turns, oldest first, the prompt now being answered, and the bot's settings."""

    version: int = VERSION
    turns: list[EarlierTurn] = []
    prompt: Prompt | None = None
    answers: Answers = Answers()
    language: str = "en"
    # The answer may hold a secret, so only its text goes to Rasa.
    private: bool = False
    window: int = 3
    gray: tuple[float, float] | None = None
    prior: float | None = None

    @property
    def slot(self) -> str | None:
        return topic(self.prompt)
