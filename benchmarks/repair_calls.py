"""Real runs of attempts at one value, played to a form bot in real Rasa.

python -m benchmarks.repair_calls CORPORA [--part train]

A run is the turns of a DSTC2 call that give one slot the same value, each within three turns of
the last, where the first is misheard. The caller gives the next attempt whenever the bot asks,
answers every read-back truthfully, and hangs up when out of attempts.
"""

import argparse
import asyncio
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import fmean

import msgspec

from benchmarks.corpus_bot import write_bot
from sayagain.call import Call
from sayagain.logs.read import read_calls, read_values
from sayagain.testing.bot import Bot, train, without_sayagain
from sayagain.text.words import mentions
from sayagain.turn import Turn

SLOTS = ("food", "area", "pricerange")
WINDOW = 3

# Chooses the text that reaches the bot, given the slot's refused values.
Choice = Callable[[Turn, set[str]], str]


@dataclass(frozen=True)
class Run:
    slot: str
    value: str
    attempts: list[Turn]


def runs(call: Call) -> Iterator[Run]:
    for slot in SLOTS:
        found: list[Run] = []
        last = 0
        for position, (turn, truth) in enumerate(zip(call.turns, call.truth, strict=True)):
            value = truth.values.get(slot, "dontcare") if truth else "dontcare"
            if value != "dontcare":
                if not found or found[-1].value != value or position - last > WINDOW:
                    found.append(Run(slot, value, []))
                found[-1].attempts.append(turn)
                last = position
        yield from (
            r for r in found if r.attempts[1:] and not mentions(r.attempts[0].text, r.value)
        )


def best(turn: Turn, refused: set[str]) -> str:
    return turn.text


def skipping(turn: Turn, refused: set[str]) -> str:
    """The classic skip list: the best hypothesis that holds no refused value."""
    texts = (entry.text for entry in turn.nbest if entry.text.strip())
    return next((t for t in texts if not any(mentions(t, v) for v in refused)), turn.text)


async def play(bot: Bot, sender: str, run: Run, choose: Choice) -> tuple[int, int] | None:
    """The turns and the attempts that it takes until the slot holds the value, if it ever does."""
    attempts = list(run.attempts)
    refused: set[str] = set()
    reply = await bot.say(sender, f"/ask_{run.slot}")
    turns = 0
    while reply.slots.get(run.slot) != run.value:
        question = reply.texts[-1] if reply.texts else ""
        if question.endswith("is that right?") or "Did you" in question:
            refused.add(reply.slots.get(run.slot, ""))
            reply = await bot.say(sender, "yes" if f" {run.value}?" in question else "no")
        elif attempts:
            turn = attempts.pop(0)
            metadata = {"nbest": msgspec.to_builtins(turn.nbest)}
            reply = await bot.say(sender, choose(turn, refused), metadata)
        else:
            return None
        turns += 1
    return turns, len(run.attempts) - len(attempts)


async def compare(folder: Path, found: list[Run]) -> None:
    config = (folder / "config.yml").read_text()
    stock = Bot(train(folder, config=without_sayagain(config)), folder)
    repairing = Bot(train(folder), folder)
    sides = {
        "stock Rasa": (stock, best),
        "skip list": (stock, skipping),
        "sayagain": (repairing, best),
    }
    results = {}
    for name, (bot, choose) in sides.items():
        results[name] = [await play(bot, f"{name} {n}", run, choose) for n, run in enumerate(found)]
    common = [n for n in range(len(found)) if all(side[n] for side in results.values())]
    print(f"{len(found)} runs; every side resolves {len(common)}")
    print(f"{'':12}{'unresolved':>11}{'turns':>8}{'turns, common':>15}{'attempts, common':>18}")
    for name, side in results.items():
        resolved = [result for result in side if result]
        shared = [result for n in common if (result := side[n])]
        print(
            f"{name:12}{1 - len(resolved) / len(side):>11.1%}{fmean(r[0] for r in resolved):>8.2f}"
            f"{fmean(r[0] for r in shared):>15.2f}{fmean(r[1] for r in shared):>18.2f}"
        )
    absent = fmean(
        not any(mentions(entry.text, run.value) for turn in run.attempts for entry in turn.nbest)
        for run in found
    )
    print(f"In {absent:.1%} of runs, the value is in no hypothesis of any attempt.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--part", default="dev", choices=("dev", "train"))
    parser.add_argument("--runs", type=int, help="play only the first so many")
    arguments = parser.parse_args()
    corpus = arguments.corpora / "dstc2"
    values = {slot: read_values(corpus / "values.json")[slot] for slot in SLOTS}
    calls = read_calls([str(corpus / f"{arguments.part}.jsonl.gz")], listen=None)
    found = list(islice((run for call in calls for run in runs(call)), arguments.runs))
    with tempfile.TemporaryDirectory() as folder:
        write_bot(Path(folder), read_calls([str(corpus / "train.jsonl.gz")], listen=None), values)
        asyncio.run(compare(Path(folder), found))


if __name__ == "__main__":
    main()
