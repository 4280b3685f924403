"""Letters and digits, such as a postcode or a booking code."""

import re
from collections.abc import Collection

from sayagain.repair.kinds.spelled import Spelled
from sayagain.repair.symbols import DIGITS, LETTERS, has_code_words, is_symbols, say_symbol

_GROUP = 3


class Code(Spelled):
    name = "code"
    alphabet = LETTERS + DIGITS
    any_value = "[A-Z0-9]{2,40}"

    def __init__(self, language: str, pattern: str | None = None) -> None:
        super().__init__(language, pattern)
        letters = [n for n, symbol in enumerate(self.alphabet) if symbol in LETTERS]
        self.other_tack = "spell" if (self._pattern.following[:, letters] >= 0).any() else "digits"

    def is_part(self, text: str) -> bool:
        return is_symbols(text, self.language) and any(o[0].symbols for o in self.hear(text))

    def is_spelled_out(self, text: str) -> bool:
        return has_code_words(text, self.language)

    def one_difference(self, first: str, second: str) -> tuple[str, str] | None:
        a, b = self.symbols(first), self.symbols(second)
        differences = [pair for pair in zip(a, b, strict=False) if pair[0] != pair[1]]
        return differences[0] if len(a) == len(b) and len(differences) == 1 else None

    def spoken(self, written: str, rivals: Collection[str] = ()) -> str:
        """In groups, with a code word for each letter in which a rival differs."""
        own = self.symbols(written)
        alike = [symbols for symbols in map(self.symbols, rivals) if len(symbols) == len(own)]
        said = iter(
            say_symbol(symbol, self.language, any(other[n] != symbol for other in alike))
            for n, symbol in enumerate(own)
        )
        return ", ".join(" ".join(next(said) for _ in range(size)) for size in group_sizes(written))


def group_sizes(written: str) -> list[int]:
    """The value's own groups, with long ones cut into threes and a last four."""
    sizes = []
    for group in re.findall(r"[^\W_]+", written):
        threes = max(0, len(group) - 2) // _GROUP
        sizes += [_GROUP] * threes + [len(group) - _GROUP * threes]
    return sizes
