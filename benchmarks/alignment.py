"""The shipped alignment, cost matrix and span included, beside two peers on one thread.

python -m benchmarks.alignment CORPORA
"""

import argparse
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from dtaidistance import dtw_ndim
from librosa.sequence import rqa
from threadpoolctl import threadpool_limits

from sayagain.align.frames import align
from sayagain.speech.evidence import BEND, TOLL
from sayagain.speech.frontend import FrontEnd
from sayagain.speech.posteriors import FRAME_RATE
from sayagain.speech.spectra import Floats

SECONDS = (0.5, 2, 6, 12, 30)


def cpu_seconds(sides: dict[str, Callable[[], object]], rounds: int = 7) -> dict[str, float]:
    """The median CPU time of one call of each side. The sides take turns."""
    times: dict[str, list[float]] = {name: [] for name in sides}
    with threadpool_limits(1):
        for side in sides.values():
            side()
        for _ in range(rounds):
            for name, side in sides.items():
                start, calls = time.process_time(), 0
                while (spent := time.process_time() - start) < 0.03:
                    side()
                    calls += 1
                times[name].append(spent / calls)
    return {name: float(np.median(spent)) for name, spent in times.items()}


def inputs(corpora: Path) -> Iterator[tuple[str, Floats, Floats]]:
    random = np.random.default_rng(0).dirichlet(np.full(40, 0.3), (2, 1500)) ** 0.5
    front_end = FrontEnd()
    clips = sorted((corpora / "getgoing/audio").iterdir())[:200]
    real = np.concatenate([front_end.listen(clip).dense() for clip in clips])
    for name, (a, b) in (("random", list(random)), ("real", np.array_split(real, 2))):
        for frames in (int(seconds * FRAME_RATE) for seconds in SECONDS):
            yield name, a[:frames].astype(np.float32), b[:frames].astype(np.float32)


def race(a: Floats, b: Floats) -> dict[str, float]:
    wide_a, wide_b = a.astype(float), b.astype(float)
    return cpu_seconds(
        {
            "sayagain": lambda: align(a, b, TOLL, BEND),
            "dtaidistance": lambda: dtw_ndim.distance_fast(wide_a, wide_b),
            "librosa": lambda: rqa(np.maximum(a @ b.T - TOLL, 0)),
        }
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    print("| Input | Frames | sayagain, ms | Against dtaidistance | Against librosa |")
    print("|---|---|---|---|---|")
    for name, a, b in inputs(parser.parse_args().corpora):
        ours, *peers = race(a, b).values()
        ratios = " | ".join(f"{peer / ours:.0f}×" for peer in peers)
        print(f"| {name} | {len(a)} × {len(b)} | {ours * 1000:.3f} | {ratios} |")


if __name__ == "__main__":
    main()
