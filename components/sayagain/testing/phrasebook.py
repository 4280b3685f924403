"""The ways in which a simulated caller puts things.

The phrases are model-written, and are kept apart from the word lists that sayagain reads replies
by, so that a gap in those lists shows. In other languages than English, a caller says a plain yes
or no, repeats and spells.
"""

import re
from random import Random
from string import ascii_uppercase

from sayagain.testing.matching import symbols_of
from sayagain.text.language import language_of
from sayagain.text.tokens import base_language

_PLAIN_SHARE = 0.6
_ENGLISH = {
    "yes": "yeah|yes please|that's right|correct|uh huh|yep that's it|yes it is|yes thanks|I did",
    "no": "nope|no that's wrong|absolutely not|that's not it|not quite|no no no|that is not right"
    "|no that's not what I said|I don't think so|okay stop that's wrong|wrong",
    "correction": "no I said {}|no it's {}|sorry it's {}|that's wrong it's {}|no no {}|I said {}",
    "change": "actually make it {}|no wait {}|sorry I meant {}|actually no {}",
    "hesitation": "um {}|uh {}|oh {}|er {} I think",
    "pause": "um|hold on|just a second|let me think|hang on let me check",
    "off topic": "sorry the dog is barking|is this a real person|what a day I'm having"
    "|not now I'm on the phone|do you close early on Sundays",
    "pardon": "sorry what|say that again|pardon|can you repeat that|I didn't hear you",
    "acknowledgement": "okay|okay|right|thanks|good",
    "contrast": "{0} not {1}|not {1} {0}|it's {0} not {1}",
    "neither": "neither",
}
_PLACES = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_CODE = re.compile(r"(?=.*\d)(?:(?:[^\W\d_]|\w*\d\w*)\b[ -]?)+")
_SHORTEST_CODE = 4
_LONGEST_SPELLED = 14


class Phrasebook:
    def __init__(self, language: str) -> None:
        self._language = language
        self.is_fluent = base_language(language) == "en"
        lists = language_of(language)
        yes, no = (lists.words[word].split()[0] for word in ("yes", "no"))
        self.plain_no = no
        self._plain = {"yes": yes, "acknowledgement": yes, "no": no, "neither": no}
        self._plain |= {"correction": f"{no} {{}}", "change": f"{no} {{}}", "hesitation": "{}"}
        self._code_words = dict(zip(ascii_uppercase, lists.code_words.split(), strict=False))

    def say(self, what: str, rng: Random, *words: str, plain: str = "") -> str:
        """`plain` stands in for the most usual way to say it."""
        is_plain = rng.random() < _PLAIN_SHARE and what in ("yes", "no", "correction")
        if is_plain or not self.is_fluent:
            return plain or self._plain[what].format(*words)
        return rng.choice(_ENGLISH[what].split("|")).format(*words)

    def symbols(self, words: str) -> str:
        """The letters and digits of a name or a code. Other values are not spelled."""
        symbols = symbols_of(words, self._language).upper()
        is_name = words.isalpha() and symbols.isalpha() and len(symbols) <= _LONGEST_SPELLED
        is_code = len(symbols) >= _SHORTEST_CODE and (symbols.isdecimal() or _CODE.fullmatch(words))
        return symbols if is_name or is_code else ""

    def with_code_word(self, symbol: str) -> str:
        known = self.is_fluent and symbol in self._code_words
        return f"{symbol} for {self._code_words[symbol]}" if known else symbol

    def spell(self, words: str, rng: Random) -> str | None:
        if not (symbols := self.symbols(words)):
            return None
        letters = " ".join(symbols)
        clear = f"{words} {letters}" if words.isalpha() else letters
        return rng.choice([letters, clear, " ".join(map(self.with_code_word, symbols))])

    def contrast(self, words: str, wrong: str, rng: Random) -> str | None:
        right, other = self.symbols(words), self.symbols(wrong)
        if not self.is_fluent:
            return None
        if (place := _sole_difference(right, other)) is not None and not words.isalpha():
            words, wrong = right[place], other[place]
        return self.say("contrast", rng, words, wrong)

    def point(self, words: str, wrong: str) -> str | None:
        """Says where the one mistake is, if there is just one."""
        right, other = self.symbols(words), self.symbols(wrong)
        if not (self.is_fluent and right and other):
            return None
        if (place := _sole_difference(right, other)) is None:
            lost = (s for n, s in enumerate(right) if right[:n] + right[n + 1 :] == other)
            return next((f"you missed the {symbol}" for symbol in lost), None)
        noun = "digit" if right.isdecimal() else "letter" if right.isalpha() else "character"
        if place == 0:
            return f"it starts with {right[0]}"
        if place == len(right) - 1:
            return f"the last {noun} is {right[-1]}"
        return f"the {_PLACES[place]} {noun} is {right[place]}" if place < len(_PLACES) else None


def _sole_difference(first: str, second: str) -> int | None:
    places = [n for n, (a, b) in enumerate(zip(first, second, strict=False)) if a != b]
    return places[0] if len(first) == len(second) and len(places) == 1 else None
