"""A simulated recogniser. Every bot hears the nth attempt at a scripted line alike."""

from collections.abc import Iterable
from dataclasses import dataclass
from random import Random

from msgspec.structs import replace
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from sayagain.detect.file import load_model
from sayagain.testing.plan import is_speech
from sayagain.testing.script import ScriptedTurn
from sayagain.text.mishear import Mishearer
from sayagain.text.numbers import numerals
from sayagain.text.phrase import phrase

# Words that were misheard once tend to be misheard again, often in the very same way.
AGAIN = 0.6
SAME_WAY = 0.5
# In dstc2 train, 7.0% of yeses and noes are misheard, and 22.9% of values.
YES_OR_NO = 0.3
_RIGHT_ONE_LISTED = 0.6
_MOST_RIVALS = 3
# The shares of errors that give another of the bot's words, another symbol, and no symbol.
_KNOWN_WORD, _OTHER_SYMBOL, _LOST_SYMBOL = 0.5, 0.7, 0.15
_ALIKE = 0.5
_ALIKE_SYMBOLS = (
    "BCDEGPTVZ3",
    "MN",
    "FSX",
    "AHJK8",
    "IRY",
    "QUW2",
    "LO",
    "159",
    "067",
    "04",
    "238",
)
_FRAME_WORD_WEIGHT = 0.15


@dataclass(frozen=True)
class Saying:
    """What a caller says: the nth `attempt` at some `topic`, however it is worded this time."""

    step: ScriptedTurn
    topic: str
    attempt: int
    is_yes_or_no: bool = False
    # The words that carry the value. The others are misheard less often.
    stressed: str = ""


class Confuser:
    """Finds what a word could be misheard as. `vocabulary` is what the bot listens for."""

    def __init__(self, vocabulary: Iterable[str], language: str) -> None:
        known = sorted({word for text in vocabulary for word in text.lower().split()})
        numbers = [numerals(language).spelt(str(n)) for n in (*range(20), *range(20, 100, 10))]
        self._language = language
        self._mishearer = Mishearer(load_model().scores, known, language)
        self._sounds = {word: phrase(word, language).phones for word in known if word.isalpha()}
        self._numbers = {word: phrase(word, language).phones for word in numbers}

    def rival(self, word: str, rng: Random, among_letters: bool) -> str:
        """A digit is taken for a letter only `among_letters`."""
        draw = rng.random()
        if _is_symbols(word) and (len(word) > 1 or draw < _OTHER_SYMBOL + _LOST_SYMBOL):
            place = rng.randrange(len(word))
            symbol = word[place].upper()
            alike = "".join(group for group in _ALIKE_SYMBOLS if symbol in group)
            others = [s for s in alike if s != symbol and (among_letters or s.isdecimal())]
            other = rng.choice(others or [""]) if draw > _LOST_SYMBOL else ""
            return word[:place] + other + word[place + 1 :]
        near = self._known_alike(word) if draw < _KNOWN_WORD else []
        rival = rng.choice(near) if near else self._mishearer.word(word, rng)
        # A capital on the right hypothesis alone would give it away.
        return rival.capitalize() if word.istitle() and len(word) > 1 else rival

    def _known_alike(self, word: str) -> list[str]:
        phones = phrase(word, self._language).phones
        scorer = Levenshtein.normalized_similarity
        sounds = self._numbers if word in self._numbers else self._sounds
        found = process.extract(phones, sounds, scorer=scorer, score_cutoff=_ALIKE, limit=4)
        return [known for other, _, known in found if other != phones]


class NoisyLine:
    """One call's recogniser. Its draws go by topic, attempt and word, and never by turn."""

    def __init__(self, confuser: Confuser, error_rate: float, seed: str, doomed: str) -> None:
        """The first attempt at the `doomed` topic is sure to fail, so no call is a clean one."""
        self._confuser, self._error_rate = confuser, error_rate
        self._seed, self._doomed = seed, doomed
        self._last_error: dict[str, tuple[int, str, str]] = {}

    def hear(self, saying: Saying) -> ScriptedTurn:
        """The turn as an N-best list, which has rivals whether or not its first entry is right."""
        said = saying.step.heard
        if not (isinstance(said, str) and is_speech(said)):
            return saying.step
        key = f"{self._seed} {saying.topic} {saying.attempt}"
        rng, words = Random(key), said.split()
        earlier = self._last_error.pop(saying.topic, None)
        chance = max(AGAIN, self._error_rate) if earlier else self._error_rate
        fails = rng.random() < chance * (YES_OR_NO if saying.is_yes_or_no else 1)
        fails |= (saying.topic, saying.attempt) == (self._doomed, 1)
        same_way, is_listed = rng.random() < SAME_WAY, rng.random() < _RIGHT_ONE_LISTED
        count, rank = rng.randint(1, _MOST_RIVALS), rng.randint(1, _MOST_RIVALS)
        names = [(words[:n].count(word), word) for n, word in enumerate(words)]
        stressed = saying.stressed.split() or words
        if earlier and same_way and earlier[:2] in names:
            name, rivals = earlier[:2], [earlier[2]]
        else:
            name, rivals = min(names, key=lambda each: _draw(key, each, stressed)), []
        of_word, place = Random(f"{key} {name} rivals"), names.index(name)
        among_letters = any(_is_symbols(word) and not word.isdecimal() for word in words)
        rivals += [self._confuser.rival(name[1], of_word, among_letters) for _ in range(count)]
        nbest = [" ".join(filter(None, (*words[:place], r, *words[place + 1 :]))) for r in rivals]
        if fails:
            self._last_error[saying.topic] = (*name, rivals[0])
        if is_listed or not fails:
            nbest.insert(rank if fails else 0, said)
        return replace(saying.step, heard=[*dict.fromkeys(nbest)])


def _draw(key: str, name: tuple[int, str], stressed: list[str]) -> float:
    """Each word draws for itself, so "no Austin" and "Austin" tend to fail in the same word."""
    weight = 1.0 if name[1] in stressed else _FRAME_WORD_WEIGHT
    return Random(f"{key} {name}").expovariate(weight)


def _is_symbols(word: str) -> bool:
    is_letter = len(word) == 1 and word.isupper() and word != "I"
    return word.isascii() and word.isalnum() and (is_letter or not word.isalpha())
