"""Real attempts at a postcode, a name and a date of birth, played to a form bot in real Rasa.

python -m benchmarks.capture_calls CORPORA [--part train] [--calls 100] [--show 5]

The bot validates each value and reads it back. It has `sayagain init` and no setting. The caller
answers every question truthfully, makes the next recorded attempt whenever the bot asks for the
value, and hangs up when out of attempts.
"""

import argparse
import asyncio
import shutil
import tempfile
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import msgspec

from sayagain.call import Call
from sayagain.evaluation.capture import ATTEMPTS, recorded_attempts
from sayagain.logs.read import read_calls
from sayagain.move import QUESTIONS
from sayagain.rasa.install import plan_install
from sayagain.rasa.project import Project
from sayagain.repair.kinds import KindName, kind_of
from sayagain.testing.bot import Bot, BotReply, train, without_sayagain
from sayagain.tracker import record
from sayagain.tracker.record import StoredMove
from sayagain.turn import Turn

BOT = Path(__file__).parent / "bots" / "identity"
KINDS: dict[str, KindName] = {"postcode": "code", "name": "name", "birth_date": "date"}
PATIENCE = 12


class Capture(NamedTuple):
    """`attempts` is None if the bot never confirmed the right value."""

    attempts: int | None
    turns: int
    transcript: list[str]


async def play(bot: Bot, sender: str, slot: str, meant: str, attempts: list[Turn]) -> Capture:
    reply = await bot.say(sender, f'/identify{{"only": "{slot}"}}')
    made, transcript = 0, [f"meant: {meant}"]
    for turns in range(PATIENCE):
        if "utter_done" in reply.actions:
            is_right = _is_meant(slot, reply.slots[slot], meant)
            return Capture(made if is_right else None, turns, transcript)
        text, metadata = _answer(reply, slot, meant), None
        if text is None:
            if made == len(attempts):
                break
            text, metadata = (
                attempts[made].text,
                {"nbest": msgspec.to_builtins(attempts[made].nbest)},
            )
            made += 1
        reply = await bot.say(sender, text, metadata)
        transcript.append(f"{text}  ->  {reply.text}")
    return Capture(None, turns, transcript)


def _answer(reply: BotReply, slot: str, meant: str) -> str | None:
    """To a question about a value. None if the bot asks for the value itself."""
    actions = (event for event in reversed(reply.events) if event["event"] == "action")
    move = record.load(next(actions).get("metadata"), StoredMove)
    if move and move.move == "choose" and move.rival:
        both = (move.words, move.spoken), (move.rival.words, move.rival.spoken)
        return next((said for words, said in both if _is_meant(slot, words, meant)), "no")
    if move and move.move in QUESTIONS:
        return "yes" if _is_meant(slot, move.words, meant) else "no"
    if reply.text.endswith("is that right?"):
        return "yes" if _is_meant(slot, reply.slots[slot], meant) else "no"
    return None


def _is_meant(slot: str, value: str, meant: str) -> bool:
    if KINDS[slot] == "date":
        value = kind_of("date", "en-GB").read(value) or value
    return [*filter(str.isalnum, value.casefold())] == [*filter(str.isalnum, meant.casefold())]


async def compare(folder: Path, calls: list[Call], show: int) -> None:
    stock = without_sayagain((folder / "config.yml").read_text())
    sides = {"sayagain": train(folder), "stock Rasa": train(folder, config=stock)}
    print(f"{'':24}{'right within 1, 2, 3':>22}{'turns when right':>18}")
    for side, model in sides.items():
        bot = Bot(model, folder)
        for slot in KINDS:
            captures = [
                await play(bot, f"{slot} {number}", slot, *recorded)
                for number, recorded in enumerate(recorded_attempts(calls, slot))
            ]
            within = "".join(
                f"{fmean(0 < (each.attempts or 0) <= count for each in captures):8.1%}"
                for count in range(1, ATTEMPTS + 1)
            )
            turns = fmean(each.turns for each in captures if each.attempts)
            print(f"{side:12}{slot:12}{within:>22}{turns:18.2f}")
            missed = (each for each in captures if each.attempts is None and side == "sayagain")
            for each in islice(missed, show):
                print("\n    ".join(each.transcript))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--part", default="dev", choices=("dev", "train"))
    parser.add_argument("--calls", type=int, help="play only the first so many")
    parser.add_argument("--show", type=int, default=0, help="print so many misses of each slot")
    arguments = parser.parse_args()
    log = arguments.corpora / "evi-forms" / f"{arguments.part}.jsonl.gz"
    calls = list(islice(read_calls([str(log)], listen=None), arguments.calls))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(BOT, Path(scratch, "bot")))
        plan_install(Project(folder)).carry_out()
        asyncio.run(compare(folder, calls, arguments.show))


if __name__ == "__main__":
    main()
