"""An N-best list and the prompt before it, made ready for comparison."""

import math
from functools import lru_cache

from msgspec import Struct

from sayagain.align.strings import joined
from sayagain.limits import KEPT_HYPOTHESES, MAX_CHARACTERS
from sayagain.text.lexicon import Role, lexicon
from sayagain.text.overlap import word_counts
from sayagain.text.phrase import Word, phrase
from sayagain.turn import Hypothesis, Prompt

# How many of the best hypotheses, or of their distinct contents, are compared by sound.
_SOUNDED = 4
# The last of ten scored hypotheses gets about e^-2 of the weight that its rank alone gives it.
_SCORE_SHARPNESS = 2.0
_BY_RANK = [1 / (rank + 1) for rank in range(KEPT_HYPOTHESES)]


class Question(Struct, frozen=True, gc=False):
    """What the bot said, as sets of words."""

    words: frozenset[str]
    content: frozenset[str]
    # Content words of the values it read back.
    read_back: frozenset[str]
    # Its other content words. A caller who echoes them ("which city" - "the city of Austin")
    # is wrapping an answer, not giving one.
    wording: frozenset[str]
    trouble: bool


class Reading:
    """What a caller was heard to say.

    `mass[word]` is the weighted share of hypotheses that hold a content word. `core` is the same
    times the word's weight, without the words that only echo the question.
    """

    __slots__ = (
        "best",
        "content",
        "core",
        "core_sounds",
        "core_total",
        "counts",
        "mass",
        "numbers",
        "phrases",
        "refusal",
        "roles",
        "sounds",
        "spellings",
        "weights",
    )  # fmt: skip

    def __init__(
        self, nbest: tuple[Hypothesis, ...], question: Question | None, language: str
    ) -> None:
        kept = [entry for entry in nbest if entry.text and not entry.text.isspace()][
            :KEPT_HYPOTHESES
        ]
        self.phrases = phrases = [phrase(entry.text, language) for entry in kept]
        self.weights = weights = _weights(kept)
        self.best = phrases[0] if phrases else phrase("", language)

        # Hypotheses mostly differ in function words, so there are few distinct contents.
        self.roles = roles = [0.0] * len(Role)
        contents: dict[tuple[Word, ...], float] = {}
        for found, weight in zip(phrases, weights, strict=True):
            contents[found.content] = contents.get(found.content, 0.0) + weight
            for role in found.roles:
                roles[role] += weight

        wording = question.wording if question else frozenset()
        self.mass: dict[str, float] = {}
        self.content: dict[str, float] = {}
        cores: dict[bytes, None] = {}
        for content, weight in contents.items():
            for word in dict.fromkeys(content):
                self.mass[word.text] = self.mass.get(word.text, 0.0) + weight
                self.content[word.text] = self.content.get(word.text, 0.0) + weight * word.weight
            if content and len(cores) < _SOUNDED:
                own = [word.phones for word in content if word.text not in wording]
                cores[b"".join(own or [word.phones for word in content])] = None
        self.core = {text: share for text, share in self.content.items() if text not in wording}
        self.spellings = list({found.spelling: None for found in phrases if found.spelling})
        self.core_total = sum(self.core.values())
        self.core_sounds = joined(list(cores))
        self.sounds = joined([found.phones for found in phrases[:2]])
        self.counts = word_counts([found.texts for found in phrases])
        self.numbers = {text: mass for text, mass in self.mass.items() if text.isdecimal()}
        self.refusal = self.best.opening is Role.NO


def question(prompt: Prompt, language: str) -> Question:
    return _question(prompt.text[:MAX_CHARACTERS], tuple(prompt.values.values()), language)


@lru_cache(maxsize=4096)
def _question(text: str, values: tuple[str, ...], language: str) -> Question:
    said = phrase(text, language)
    content = frozenset([word.text for word in said.content])
    read_back = frozenset([word for value in values for word in phrase(value, language).texts])
    trouble = not lexicon(language).trouble.isdisjoint(said.texts)
    return Question(frozenset(said.texts), content, read_back, content - read_back, trouble)


def _weights(nbest: list[Hypothesis]) -> list[float]:
    """Weights that sum to 1. Scores count only by where they lie in their own range."""
    weights = _BY_RANK[: len(nbest)]
    scores = [entry.score for entry in nbest if entry.score is not None]
    if len(scores) == len(nbest) > 2 and scores == sorted(scores, reverse=True):
        spread = scores[0] - scores[-1]
        if 0 < spread < math.inf:
            top, slope = scores[0], _SCORE_SHARPNESS / spread
            weights = [
                w * math.exp(slope * (s - top)) for w, s in zip(weights, scores, strict=True)
            ]
    total = sum(weights)
    return [weight / total for weight in weights]
