"""Recognises a value again in any text, however it is grouped, worded or spelled."""

from itertools import groupby

from sayagain.privacy.spoken import LEAST_DIGITS, content_of, spoken_words
from sayagain.repair.symbols import folded
from sayagain.text.caches import word_cache
from sayagain.text.language import cues, language_of
from sayagain.text.lexicon import Role, lexicon

# Any three digits of a PIN give it away. Of a longer number it takes four, as on a receipt.
_SHORT_NUMBER = 6
# A shorter word turns up by chance inside others, so it counts only as a whole word.
_LEAST_LETTERS = 5


class Traces:
    """The parts of some values by which they are known."""

    def __init__(self) -> None:
        self._digits: set[str] = set()
        self._words: set[str] = set()

    def __len__(self) -> int:
        return len(self._digits) + len(self._words)

    def add(self, words: list[str], language: str) -> None:
        """Notes a value, given as `spoken_words`."""
        digits = _digits(words, language)
        self._digits |= _runs(digits, LEAST_DIGITS + (len(digits) > _SHORT_NUMBER))
        words = _without_names(words, language)
        known = lexicon(language)
        # A password may be any word, even "perfect".
        content = content_of(words, language) or {
            word for word in words if known.role(word) is Role.STEERING and len(words) == 1
        }
        kept = [word for word in words if word in content - known.trouble and not word.isdecimal()]
        forms = [*kept, "".join(kept), *_spelled(words, language)]
        if digits and len(whole := "".join(words)) > LEAST_DIGITS and not whole.isdecimal():
            forms.append(whole)  # "A7 K9" has neither a word nor three digits.
        self._words.update([plain for form in forms if len(form) > 1 and (plain := folded(form))])

    def found_in(self, text: str, language: str) -> bool:
        if not self._digits.isdisjoint(_digit_runs_in(text, language)):
            return True
        if not self._words:
            return False
        forms = _forms_in(text, language)
        joined = "".join(forms)
        return not self._words.isdisjoint(forms) or any(
            word in joined
            for word in self._words
            if len(word) >= _LEAST_LETTERS or not word.isalpha()
        )


def digits_in(text: str, language: str) -> str:
    return _digits(spoken_words(text, language), language)


@word_cache(4096)
def _digit_runs_in(text: str, language: str) -> set[str]:
    words = spoken_words(text, language)
    plain = "".join(filter(str.isdecimal, words))
    return {
        run
        for digits in ({plain, _digits(words, language)} if plain else ())
        for length in (LEAST_DIGITS, LEAST_DIGITS + 1)
        for run in _runs(digits, length)
    }


@word_cache(4096)
def _forms_in(text: str, language: str) -> list[str]:
    words = spoken_words(text, language)
    return [folded(form) for form in (*words, *_spelled(words, language))]


def _digits(words: list[str], language: str) -> str:
    """All the digits in order. Beside a number, "oh", "to" and "for" are digits too."""
    symbols = cues(language, "symbols")
    named = [
        word
        if word.isdecimal()
        else min(filter(str.isdecimal, symbols.at([word], 0)[0]), default="")
        for word in words
    ]
    runs = (list(run) for _, run in groupby(zip(named, words, strict=True), lambda p: bool(p[0])))
    return "".join(
        digits for run in runs if any(word.isdecimal() for _, word in run) for digits, _ in run
    )


def _runs(digits: str, length: int) -> set[str]:
    return {digits[start : start + length] for start in range(len(digits) - length + 1)}


def _spelled(words: list[str], language: str) -> list[str]:
    """What each run of letters or code words spells."""
    code_words = {*language_of(language).code_words.split(), *language_of("en").code_words.split()}
    runs = groupby(words, lambda word: word in code_words or (len(word) == 1 and word.isalpha()))
    spelled = ("".join([word[0] for word in run]) for is_letters, run in runs if is_letters)
    return [letters for letters in spelled if len(letters) > 2]


def _without_names(words: list[str], language: str) -> list[str]:
    """Without the "password" of "my password is", which the bot may well say again."""
    names, telling = cues(language, "privacy"), cues(language, "telling")
    kept, position = [], 0
    while position < len(words):
        lists, end = names.at(words, position)
        if not lists and "copula" not in telling.at(words, position)[0]:
            kept.append(words[position])
        position = end
    return kept
