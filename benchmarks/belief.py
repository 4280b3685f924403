"""What one belief costs a turn: ten hypotheses, three attempts, and 10,000 known values or none.

python -m benchmarks.belief

Every call has a value of its own, and the timed turn's hypotheses are new. The earlier attempts
were read in their own turns, as in a live call. The time is the thread's own.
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


def milliseconds(kind: str, known: int) -> list[tuple[float, float]]:
    """For each call's last attempt: the time to weigh the belief, and with the turn's analysis."""
    rng, (about, make) = Random(known), KINDS[kind]
    values = [make(rng) for _ in range(max(known, CALLS))]
    detector = Detector(values={SLOT: {"kind": kind, "values": values[:known], **about}})
    detector.warm_up()
    gc.freeze()
    times = []
    # The list is indexed from its end, so these values have long left the caches.
    for value in values[-CALLS:]:
        state = detector.state_after()
        for attempt in range(ATTEMPTS):
            heard = [misheard(kind, value, attempt, rng) for _ in range(HYPOTHESES)]
            start = time.thread_time()
            state = advance(state, Turn.heard(*heard, bot=Prompt("Which?", asks=SLOT)))
            analysed = time.thread_time()
            offers = detector.setup.offers.of(state.belief(SLOT, "en"))
            end = time.thread_time()
            wrong = offers[0].words if offers and attempt < ATTEMPTS - 1 else heard[0]
            state = advance(state, Turn.heard("no", bot=Prompt(f"{wrong}?", values={SLOT: wrong})))
        times.append((1000 * (end - analysed), 1000 * (end - start)))
    return times


def main() -> None:
    print(f"{'kind':6} {'known':>7} {'median ms':>10} {'worst ms':>9} {'with analysis':>14}")
    for kind in KINDS:
        for known in 0, KNOWN:
            belief, turn = np.transpose(milliseconds(kind, known))
            figures = f"{np.median(belief):10.2f} {belief.max():9.2f} {np.median(turn):14.2f}"
            print(f"{kind:6} {known:7,} {figures}")
    for expression in BAD_PATTERNS:
        start = time.process_time()
        try:
            Pattern(expression)
        except InputError as error:
            print(f"{expression:20} {1000 * (time.process_time() - start):6.0f} ms  {error}")


if __name__ == "__main__":
    main()
