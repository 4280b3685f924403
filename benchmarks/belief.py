"""What one belief costs a turn: ten hypotheses, three attempts, and 10,000 known values or none.

python -m benchmarks.belief

Every call has words of its own, so only what the turns before it have read is in a cache. The time
is the thread's own, so other work on the machine counts for little.
"""

import datetime
import gc
import time
from collections.abc import Callable
from random import Random
from string import ascii_uppercase, digits
from typing import Any

import numpy as np

from sayagain import Detector, Prompt, Turn
from sayagain.dialogue.step import advance
from sayagain.errors import InputError
from sayagain.repair.pattern import Pattern
from sayagain.text.pronounce import dictionary

CALLS, KNOWN, HYPOTHESES, ATTEMPTS = 200, 10_000, 10, 3
SLOT = "detail"
WORDS = [word for word in dictionary() if word.isalpha() and 3 < len(word) < 9]
BAD_PATTERNS = ("[A-Z", "[0-9]{500}", "[AB]*A[AB]{24}", "((A{30}){30}){30}")


def postcode(rng: Random) -> str:
    a, b, c, d = rng.choices(ascii_uppercase, k=4)
    return f"{a}{b}{rng.randrange(100)} {rng.randrange(10)}{c}{d}"


def name(rng: Random) -> str:
    return " ".join(rng.sample(WORDS, 2)).title()


def date(rng: Random) -> str:
    day = datetime.date(1930, 1, 1) + datetime.timedelta(rng.randrange(30_000))
    return f"{day.day} {day:%B %Y}"


def misheard(kind: str, value: str, attempt: int, rng: Random) -> str:
    """One symbol or word is wrong. A code is said in symbols, and so is a name the last time."""
    if kind == "date":
        parts, n = value.split(), rng.randrange(3)
        parts[n] = date(rng).split()[n]
    elif kind == "code" or (kind == "name" and attempt == ATTEMPTS - 1):
        parts = list(value.replace(" ", ""))
        n = rng.randrange(len(parts))
        parts[n] = rng.choice(digits if parts[n].isdecimal() else ascii_uppercase)
    else:
        parts = value.split()
        n = rng.randrange(len(parts))
        parts[n] = parts[n][:-2] + rng.choice(WORDS)[-2:]
    return " ".join(parts)


KINDS: dict[str, tuple[dict[str, Any], Callable[[Random], str]]] = {
    "code": ({"pattern": "[A-Z]{1,2}[0-9][A-Z0-9]? [0-9][A-Z]{2}"}, postcode),
    "name": ({}, name),
    "date": ({}, date),
    "text": ({}, name),
}


def milliseconds(kind: str, known: int) -> list[float]:
    """For each call, the time to weigh the belief after its last attempt."""
    rng, (about, make) = Random(known), KINDS[kind]
    values = [make(rng) for _ in range(max(known, CALLS + 1))]
    detector = Detector(values={SLOT: {"kind": kind, "values": values[:known], **about}})
    detector.warm_up()
    gc.freeze()
    times = []
    for value in values[: CALLS + 1]:
        state = detector.state_after()
        for attempt in range(ATTEMPTS):
            heard = [misheard(kind, value, attempt, rng) for _ in range(HYPOTHESES)]
            state = advance(state, Turn.heard(*heard, bot=Prompt("Which?", asks=SLOT)))
            start = time.thread_time()
            offers = detector.setup.offers.of(state.belief(SLOT, "en"))
            spent = time.thread_time() - start
            wrong = offers[0].words if offers and attempt < ATTEMPTS - 1 else heard[0]
            state = advance(state, Turn.heard("no", bot=Prompt(f"{wrong}?", values={SLOT: wrong})))
        times.append(1000 * spent)
    return times[1:]


def main() -> None:
    print(f"{'kind':6} {'known':>7} {'median ms':>10} {'worst ms':>9}")
    for kind in KINDS:
        for known in 0, KNOWN:
            times = milliseconds(kind, known)
            print(f"{kind:6} {known:7,} {np.median(times):10.2f} {max(times):9.2f}")
    for expression in BAD_PATTERNS:
        start = time.process_time()
        try:
            Pattern(expression)
        except InputError as error:
            print(f"{expression:20} {1000 * (time.process_time() - start):6.0f} ms  {error}")


if __name__ == "__main__":
    main()
