"""Processor time of `step` and of `Detector.detect`, early and late in a long call.

python -m benchmarks.steps CORPORA [--turns 4000]

DSTC2's `train` calls, ten hypotheses a turn, are strung together into calls of 200 turns. The
caches of callers' words are emptied before each pass, so every text is new once.
"""

import argparse
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from statistics import fmean, median, quantiles

from sayagain import Detector, Turn
from sayagain.dialogue.step import step
from sayagain.logs.read import read_calls, read_values
from sayagain.text.caches import forget_words

LENGTH = 200
STRETCHES = {"turns 1 to 10": slice(10), "turns 101 to 200": slice(100, None)}


def timed(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return 1000 * (time.process_time() - started)


def stepped(detector: Detector, call: Sequence[Turn]) -> Iterator[float]:
    state = detector.state_after()
    for turn in call:
        started = time.process_time()
        state = step(state, turn).state
        yield 1000 * (time.process_time() - started)


def detected(detector: Detector, call: Sequence[Turn]) -> Iterator[float]:
    return (timed(partial(detector.detect, turn, call[:n])) for n, turn in enumerate(call))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--turns", type=int, default=4000)
    options = parser.parse_args()
    corpus = options.corpora / "dstc2"
    logged = read_calls([corpus / "train.jsonl.gz"], listen=None)
    turns = list(islice(chain.from_iterable(call.turns for call in logged), options.turns))
    calls = [turns[start : start + LENGTH] for start in range(0, len(turns), LENGTH)]
    print("ms a turn: median, mean, 99th percentile")
    for name, values in ("no values", None), ("values", read_values(corpus / "values.json")):
        detector = Detector(values=values)
        detector.warm_up()
        for way in stepped, detected:
            forget_words()
            times = [list(way(detector, call)) for call in calls]
            for stretch, part in STRETCHES.items():
                ms = [each for call in times for each in call[part]]
                figures = median(ms), fmean(ms), quantiles(ms, n=100)[-1]
                print(f"{name:10}{way.__name__:10}{stretch:18}", *(f"{x:6.2f}" for x in figures))


if __name__ == "__main__":
    main()
