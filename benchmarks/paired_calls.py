"""Whether sayagain ever makes a call worse: the same callers ring bots with and without it.

python -m benchmarks.paired_calls [--pairs 2400] [--seed 0] [--bots bank parcel] [--show 5]

Both sides are real Rasa, in process. The scripted calls are in benchmarks/bots/, and their goals
are taken from the bot without sayagain. The errors depend on the seed and the bot's training data
alone, so they stay the same when sayagain changes.
"""

import argparse
import asyncio
import os
import shutil
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from math import ceil
from multiprocessing import get_context
from pathlib import Path
from unittest.mock import patch

from sayagain.rasa.project import Project
from sayagain.testing.bot import EXAMPLE
from sayagain.testing.call import play
from sayagain.testing.comparison import (
    HARMS,
    PairedCall,
    both_right,
    comparison_summary,
    lost_turns,
    worst,
)
from sayagain.testing.files import read_scripts
from sayagain.testing.misheard import Conditions, Trial
from sayagain.testing.plan import plan_of
from sayagain.testing.target import Connection, Target
from tests.bot.calls import BOTS, install
from tests.bot.duckling import duckling
from tests.testing.runs import without_rasas_rework

SCRIPTS = Path(__file__).parent / "bots"
NAMES = sorted(path.name.partition(".")[0] for path in SCRIPTS.glob("*.calls.yml"))
# No stock bot can read these, so the turns that they cost are shown apart.
CORRECTIONS = {"spell", "contrast", "point"}


def training_phrases(folder: Path) -> list[str]:
    """What a recogniser for this bot would be told to listen for."""
    from rasa.shared.importers.rasa import RasaFileImporter

    data = RasaFileImporter(training_data_paths=str(Project(folder).data)).get_nlu_data()
    listed = [element for table in data.lookup_tables for element in table["elements"]]
    return [*listed, *(example.get("text") for example in data.intent_examples)]


async def trials_of(name: str, folder: Path, stock: Connection, of_bot: Conditions) -> list[Trial]:
    """The bot's calls are shared out evenly among its scripts."""
    file = SCRIPTS / f"{name}.calls.yml"
    scripts, phrases = read_scripts(file), training_phrases(folder)
    plans = [plan_of(script.steps, await play(script, file, stock)) for script in scripts]
    each = ceil(of_bot.calls / len(scripts))
    conditions = Conditions(calls=each, seed=of_bot.seed, error_rate=of_bot.error_rate)
    return [
        Trial(f"{name}: {script.name}", plan, plans, phrases, conditions)
        for script, plan in zip(scripts, plans, strict=True)
    ]


async def ring(name: str, folder: Path, conditions: Conditions) -> list[PairedCall]:
    ours, stock = (Target(bot=folder, stock=stock).connect(folder) for stock in (False, True))
    pairs: list[PairedCall] = []
    with without_rasas_rework():
        for trial in await trials_of(name, folder, stock, conditions):
            pairs += map(PairedCall, await trial.run(ours), await trial.run(stock))
    return pairs


def paired_calls(conditions: Conditions, name: str) -> list[PairedCall]:
    with (
        tempfile.TemporaryDirectory() as scratch,
        duckling() as url,
        patch.dict(os.environ, RASA_DUCKLING_HTTP_URL=url),
    ):
        folder = EXAMPLE
        if name != "bus":
            install(folder := shutil.copytree(BOTS / name, Path(scratch, name)))
        return asyncio.run(ring(name, folder, conditions))


def row(name: str, pairs: list[PairedCall]) -> str:
    effects = Counter(pair.effect for pair in pairs)
    right = (
        sum(p.ours.result == "right" for p in pairs),
        sum(p.stock.result == "right" for p in pairs),
    )
    counts = [effects[effect] for effect in ("helped", "unchanged", *HARMS)]
    cells = [
        name,
        len(pairs),
        *counts,
        "{} : {}".format(*right),
        "{1} : {2}".format(*lost_turns(pairs)),
    ]
    return f"| {' | '.join(map(str, cells))} |"


def report(by_bot: dict[str, list[PairedCall]], shown: int) -> None:
    pairs = [pair for each in by_bot.values() for pair in each]
    for pair in worst(pairs)[:shown]:
        print(pair, end="\n\n")
    columns = ["bot", "pairs", "helped", "unchanged", *HARMS, "right", "turns lost"]
    print(f"| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
    print(*(row(name, each) for name, each in (by_bot | {"all": pairs}).items()), sep="\n")
    print(f"\n{comparison_summary(pairs)}")
    plain = [p for p in both_right(pairs) if CORRECTIONS.isdisjoint(p.stock.habits)]
    print(
        "Turns lost in {} calls right on both, in which stock Rasa heard no spelling, contrast or "
        "pointing: {}, against {}".format(*lost_turns(plain))
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=2400, help="over all the bots")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--error-rate", type=float, default=0.2)
    parser.add_argument("--bots", nargs="+", choices=NAMES, default=NAMES)
    parser.add_argument("--show", type=int, default=5, help="how many of the worst pairs to print")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    calls = ceil(options.pairs / len(options.bots))
    conditions = Conditions(calls=calls, seed=options.seed, error_rate=options.error_rate)
    with ProcessPoolExecutor(options.jobs, get_context("spawn")) as pool:
        results = pool.map(partial(paired_calls, conditions), options.bots)
        report(dict(zip(options.bots, results, strict=True)), options.show)


if __name__ == "__main__":
    main()
