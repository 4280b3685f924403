"""An owner's regular expression as an automaton over the symbols that a caller says."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from sayagain.errors import InputError
from sayagain.repair.channel import NEVER, Automaton
from sayagain.repair.regex_graph import END, RegexGraph
from sayagain.repair.symbols import DIGITS, LETTERS
from sayagain.text.caches import word_cache

MAX_PATTERN_CHARACTERS = 300
MAX_STATES = 1000
# An automaton can be exponentially larger than its pattern, so building one has a budget.
_MAX_STEPS = 300_000
# Where a digit may follow one letter, all ten together are worth so many letters.
_ANY_DIGIT = 2.6
_UNSPOKEN = " -/._#"


class Pattern:
    """Case does not count, and separators such as a postcode's space need not be said."""

    def __init__(self, expression: str, alphabet: str = LETTERS + DIGITS) -> None:
        self.alphabet = alphabet
        self._unspoken = [sign for sign in _UNSPOKEN if sign not in alphabet]
        if len(expression) > MAX_PATTERN_CHARACTERS:
            raise InputError(f"the pattern is longer than {MAX_PATTERN_CHARACTERS} characters")
        self._graph = RegexGraph(expression, alphabet + alphabet.upper() + _UNSPOKEN)
        self._start = self._with_separators(dict.fromkeys(self._graph.first, ""))
        self._determinise()
        self._stand_ins, self._template = self._find_stand_ins(), word_cache(256)(self._format)
        if not any(self._accepting):
            raise InputError("the pattern matches nothing made of letters and digits")

    def accepts(self, symbols: str) -> bool:
        state = 0
        for symbol in symbols:
            if symbol not in self.alphabet:
                return False
            if (state := self._rows[state][self.alphabet.index(symbol)]) < 0:
                return False
        return self._accepting[state]

    def log_chance(self, symbols: str) -> float:
        """Of accepted symbols."""
        state, total = 0, 0.0
        for symbol in symbols:
            n = self.alphabet.index(symbol)
            state, total = self._rows[state][n], total + self._chances[state][n]
        return total

    def formatted(self, symbols: str) -> str:
        """Accepted symbols with the case and the fewest separators that the pattern asks for."""
        own = iter(symbols)
        return "".join(
            [
                each
                if each in self._unspoken
                else next(own).upper()
                if each.isupper()
                else next(own)
                for each in self._template(symbols.translate(self._stand_ins))
            ]
        )

    def _format(self, symbols: str) -> str:
        texts = self._start
        for symbol in symbols:
            texts = self._after(texts, symbol)
        return texts[END]

    def _find_stand_ins(self) -> dict[int, str]:
        """Symbols that the pattern treats alike are formatted alike, so one stands for them all."""
        firsts: dict[tuple[object, ...], str] = {}
        stand_ins = {}
        for symbol in self.alphabet:
            taken = (each or "" for each in set(self._graph.characters))
            treatment = (symbol.isalpha(), *((symbol in c, symbol.upper() in c) for c in taken))
            stand_ins[ord(symbol)] = firsts.setdefault(treatment, symbol)
        return stand_ins

    def share_by_beginnings(self) -> None:
        """Makes each beginning as likely as any other: two letters, or one letter and a digit.

        Otherwise the one postcode area in Z would be as likely as all sixteen in S together.
        """
        following, chances = self.automaton.following, self.automaton.chances
        is_letter = np.array([symbol in LETTERS for symbol in self.alphabet])
        worth = (following[following[0]] >= 0) * np.where(is_letter, 1, _ANY_DIGIT / len(DIGITS))
        worth = worth * (following[0] >= 0)[:, None] + 1e-12
        totals = worth.sum(axis=1)
        for state, own, total in zip(following[0], worth, totals, strict=True):
            if state >= 0:
                chances[state] = np.log(own / total)
        chances[0] = np.log(totals / totals.sum())
        self._chances = chances.tolist()

    def _determinise(self) -> None:
        states, steps = [frozenset(self._start)], 0
        numbers = {states[0]: 0}
        self._rows: list[list[int]] = []
        for state in states:
            steps += len(self.alphabet) * sum(len(self._graph.after[node]) for node in state)
            if steps > _MAX_STEPS or len(states) > MAX_STATES:
                raise InputError("the pattern is too large")
            row = []
            for symbol in self.alphabet:
                reached = frozenset(self._after(dict.fromkeys(state, ""), symbol))
                if reached and reached not in numbers:
                    numbers[reached] = len(states)
                    states.append(reached)
                row.append(numbers.get(reached, -1))
            self._rows.append(row)
        self._accepting = [END in state for state in states]
        following = np.array(self._rows, np.int32)
        chances = _log_chances(following >= 0, self.alphabet).astype(np.float32)
        ends = np.where(self._accepting, 0, NEVER).astype(np.float32)
        self.automaton, self._chances = Automaton(following, chances, ends), chances.tolist()

    def _after(self, texts: dict[int, str], symbol: str) -> dict[int, str]:
        """`texts` has, for each node of the graph that is reached, the shortest way there."""
        reached: dict[int, str] = {}
        for node, text in texts.items():
            self._take(node, text, (symbol.upper(), symbol), reached)
        return self._with_separators(reached)

    def _with_separators(self, texts: dict[int, str]) -> dict[int, str]:
        nodes = list(texts)
        for node in nodes:
            nodes += self._take(node, texts[node], self._unspoken, texts)
        return texts

    def _take(
        self, node: int, text: str, choices: Iterable[str], reached: dict[int, str]
    ) -> list[int]:
        """Goes on with the first choice that the node takes. Returns the nodes that gain by it."""
        taken = self._graph.characters[node] or ""
        if (written := next((each for each in choices if each in taken), None)) is None:
            return []
        text += written
        after = self._graph.after[node]
        gaining = [each for each in after if each not in reached or len(reached[each]) > len(text)]
        reached.update(dict.fromkeys(gaining, text))
        return gaining


@lru_cache(maxsize=256)
def compile_pattern(expression: str, alphabet: str = LETTERS + DIGITS) -> Pattern:
    return Pattern(expression, alphabet)


def _log_chances(allowed: NDArray[np.bool_], alphabet: str) -> NDArray[np.float64]:
    """Where a code may have either, a digit is as likely as a letter, though there are fewer."""
    is_code = set(alphabet) == set(LETTERS + DIGITS)
    worth = [len(LETTERS) / len(DIGITS) if is_code and s in DIGITS else 1.0 for s in alphabet]
    weights = allowed * np.array(worth) + 1e-12
    return np.log(weights / weights.sum(axis=1, keepdims=True))
