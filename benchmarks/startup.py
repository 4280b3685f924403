"""How long the command takes to answer, and what many known values cost the detector.

python -m benchmarks.startup
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

from sayagain import Detector, Prompt, Turn
from sayagain.text.pronounce import dictionary
from tests.logs.samples import misheard_call

_ROUNDS = 7


def fastest(sides: dict[str, Callable[[], object]]) -> None:
    """Runs the sides in turn, and prints each one's best time and its ratio to the first."""
    best = dict.fromkeys(sides, float("inf"))
    for _ in range(_ROUNDS):
        for name, side in sides.items():
            start = time.perf_counter()
            side()
            best[name] = min(best[name], time.perf_counter() - start)
    first = next(iter(best.values()))
    for name, seconds in best.items():
        print(f"{name:34} {1000 * seconds:8.2f} ms {seconds / first:6.1f}x")


def commands(folder: Path) -> None:
    log = folder / "calls.jsonl"
    log.write_text("\n".join(json.dumps(misheard_call(f"c{n}")) for n in range(10)))
    program = Path(sys.executable).with_name("sayagain")
    lines: dict[str, list[str | Path]] = {
        "python -c 'import numba'": [sys.executable, "-c", "import numba"],
        "sayagain --help": [program, "--help"],
        "sayagain replay, ten calls": [program, "replay", log],
    }
    run = partial(subprocess.run, check=True, capture_output=True)
    fastest({name: partial(run, line) for name, line in lines.items()})


def known_values() -> None:
    rng, words = Random(0), [word for word in dictionary() if word.isalpha()]
    stops = [f"{rng.choice(words)} {rng.choice(words)}" for _ in range(100_000)]
    asked = Prompt("Which stop?", asks="stop")
    turns = [Turn.heard(*rng.sample(stops[:100], 10), bot=asked) for _ in range(10)]
    fastest(
        {
            f"ten turns, {count:,} known values": partial(
                Detector(values={"stop": stops[:count]}).replay, turns
            )
            for count in (0, 100, 10_000, 100_000)
        }
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        commands(Path(scratch))
    known_values()
