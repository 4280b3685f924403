"""An owner's regular expression as an automaton over the symbols that a caller says."""

import re
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Any

import interegular
import numpy as np

from sayagain.errors import InputError
from sayagain.repair.symbols import DIGITS, LETTERS

MAX_PATTERN_CHARACTERS = 300
MAX_STATES = 1000
# Building an automaton can take time exponential in the pattern's length. Most take 30 ms.
_MOST_SECONDS = 1.0
_LONG_REPEAT = re.compile(r"\{(\d*,)?\d{3}")
_UNSPOKEN = " -/._#"
_ANCHORS = re.compile(r"\\b|^\^|(?<!\\)\$$")


class _OutOfTimeError(Exception):
    """Not an InputError, which is a ValueError: the automaton's builder swallows those."""


class Pattern:
    """`following[state, n]` is the state after the alphabet's nth symbol, or -1. It starts at 0.

    Case does not count, and separators such as a postcode's space need not be said.
    """

    def __init__(self, expression: str, alphabet: str = LETTERS + DIGITS) -> None:
        self.alphabet = alphabet
        self._unspoken = [sign for sign in _UNSPOKEN if sign not in alphabet]
        if len(expression) > MAX_PATTERN_CHARACTERS:
            raise InputError(f"the pattern is longer than {MAX_PATTERN_CHARACTERS} characters")
        if _LONG_REPEAT.search(expression):
            raise InputError("the pattern is too large")
        # In a thread of its own, so that the watch on its time displaces nobody's profiler.
        with ThreadPoolExecutor(1, initializer=_limit_time) as builder:
            builder.submit(self._build, expression).result()
        if not self.accepting.any():
            raise InputError("the pattern matches nothing made of letters and digits")

    def accepts(self, symbols: str) -> bool:
        state = 0
        for symbol in symbols:
            if symbol not in self.alphabet:
                return False
            if (state := self._rows[state][self.alphabet.index(symbol)]) < 0:
                return False
        return bool(self.accepting[state])

    def log_chance(self, symbols: str) -> float:
        """Of accepted symbols, if each is drawn evenly from those that could come there."""
        state, total = 0, 0.0
        for symbol in symbols:
            total -= self._log_choices[state]
            state = self._rows[state][self.alphabet.index(symbol)]
        return total

    def formatted(self, symbols: str) -> str:
        """Accepted symbols with the case and the fewest separators that the pattern asks for."""
        texts = self._with_separators({self._machine.initial: ""})
        for symbol in symbols:
            texts = self._with_separators(self._after(texts, symbol))
        return min((texts[state] for state in texts if state in self._machine.finals), key=len)

    def _build(self, expression: str) -> None:
        try:
            self._machine = _compiled(expression)
            self._determinise()
        except _OutOfTimeError:
            raise InputError("the pattern is too large") from None
        finally:
            sys.setprofile(None)

    def _determinise(self) -> None:
        first = frozenset(self._with_separators({self._machine.initial: ""}))
        numbers, states = {first: 0}, [first]
        self._rows: list[list[int]] = []
        for state in states:
            row = []
            for symbol in self.alphabet:
                after = self._after(dict.fromkeys(state, ""), symbol)
                reached = frozenset(self._with_separators(after))
                if reached and reached not in numbers:
                    numbers[reached] = len(states)
                    states.append(reached)
                row.append(numbers.get(reached, -1))
            self._rows.append(row)
            if len(states) > MAX_STATES:
                raise InputError("the pattern is too large")
        self.following = np.array(self._rows, np.int32)
        self._log_choices = np.log(np.maximum(1, (self.following >= 0).sum(axis=1))).tolist()
        self.accepting = np.array([not state.isdisjoint(self._machine.finals) for state in states])

    def _after(self, texts: dict[int, str], symbol: str) -> dict[int, str]:
        reached: dict[int, str] = {}
        for state, text in texts.items():
            for written in symbol.upper(), symbol:
                if (following := self._step(state, written)) is not None:
                    reached.setdefault(following, text + written)
        return reached

    def _with_separators(self, texts: dict[int, str]) -> dict[int, str]:
        states = list(texts)
        for state in states:
            for sign in self._unspoken:
                if (following := self._step(state, sign)) not in (None, *texts):
                    texts[following] = texts[state] + sign
                    states.append(following)
        return texts

    def _step(self, state: int, character: str) -> Any:
        return self._machine.map.get(state, {}).get(self._machine.alphabet[character])


@lru_cache(maxsize=256)
def compile_pattern(expression: str, alphabet: str = LETTERS + DIGITS) -> Pattern:
    return Pattern(expression, alphabet)


def _compiled(expression: str) -> Any:
    try:
        re.compile(expression)
        return interegular.parse_pattern(_ANCHORS.sub("", expression)).to_fsm()
    except (re.error, OverflowError, RecursionError, interegular.InvalidSyntax) as error:
        raise InputError(f"the pattern is not a valid regular expression: {error}") from None
    except interegular.Unsupported as error:
        raise InputError(f"the pattern cannot be made into an automaton: {error}") from None


def _limit_time() -> None:
    """Stops this thread's work once it has had its share of the processor."""
    deadline = time.thread_time() + _MOST_SECONDS

    def check(*_: object) -> None:
        if time.thread_time() > deadline:
            raise _OutOfTimeError

    sys.setprofile(check)
