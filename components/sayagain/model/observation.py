"""A turn with everything about it that is worked out once and compared several times."""

from msgspec import Struct

from sayagain.text.reading import Reading, question
from sayagain.text.values import Vocabulary
from sayagain.turn import Turn
from sayagain.verdict import Span


class Observation:
    """`question`, `reading`, `spotted` and `sound` are None where the turn lacks that evidence."""

    __slots__ = ("links", "own", "question", "reading", "refusal", "sound", "spotted", "turn")

    def __init__(self, turn: Turn, vocabulary: Vocabulary) -> None:
        self.turn = turn
        self.question = question(turn.bot, turn.language) if turn.bot else None
        reading = Reading(turn.nbest, self.question, turn.language)
        self.refusal = bool(turn.refusal) or reading.refusal
        self.reading = reading if reading.phrases and turn.spoken else None
        known = vocabulary.known(turn.language)
        self.spotted = known.spot(reading) if known and self.reading else None
        self.sound = turn.sound if turn.spoken and turn.sound and turn.sound.has_speech else None
        # Filled in on first use: this turn's own features, and how it compares with earlier turns.
        self.own: list[float] | None = None
        self.links: list[Link] | None = None

    @property
    def asks(self) -> str | None:
        return self.turn.bot.asks if self.turn.bot else None

    @property
    def read_back(self) -> dict[str, str]:
        return self.turn.bot.values if self.turn.bot else {}

    @property
    def audible(self) -> bool:
        return self.reading is not None or self.sound is not None


class Link(Struct, frozen=True, gc=False):
    """The probability that a turn repeats the one `distance` turns before it, and the evidence."""

    distance: int
    probability: float
    row: list[float]
    spans: tuple[Span, Span] | None
