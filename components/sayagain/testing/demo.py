"""Misheard calls to the example bot, with and without sayagain, side by side."""

import asyncio
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, repeat, zip_longest

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from sayagain.testing.bot import EXAMPLE, Bot, Reply, train, without_sayagain
from sayagain.text.words import mentions

_PATIENCE = 14


@dataclass(frozen=True)
class Caller:
    """A caller who wants a trip, and what the recogniser makes of each attempt at a slot.

    An attempt reads "said: first hypothesis | second hypothesis".
    """

    title: str
    trip: dict[str, str]
    attempts: dict[str, list[str]]


CALLERS = (
    Caller(
        "The same mistake every time (after Lopes et al., Table 1)",
        {"origin": "Downtown", "destination": "Airport", "time": "seven p m"},
        {
            "time": [
                "seven p m: eleven p m | seven p m",
                "seven p m: eleven p m | heaven p m",
                "seven p m: eleven p m | seven p m",
                "seven p m: eleven p m | heaven p m",
                "seven p m",
            ]
        },
    ),
    Caller(
        "A correction after the bot has moved on (after Kitaoka et al., Figure 1)",
        {"origin": "Airport", "destination": "Riverside Interchange", "time": "nine a m"},
        {
            "destination": [
                "uh, Riverside Interchange by the mall: uh riverside station by the mall"
                " | uh riverside in a change by the mall",
                "no, Riverside Interchange on the ring road:"
                " no riverside interchange on the ring road",
            ]
        },
    ),
)


def play_demo() -> None:
    console = Console(highlight=False)
    console.print("Training the example bot and loading it into Rasa, with and without sayagain...")
    stock = Bot(train(config=without_sayagain((EXAMPLE / "config.yml").read_text("utf-8"))))
    repairing = Bot(train())
    for caller in CALLERS:
        table = Table("Stock Rasa", "With sayagain", title=caller.title, expand=True)
        for column in table.columns:
            column.ratio = 1
        calls = [asyncio.run(place_call(bot, caller)) for bot in (stock, repairing)]
        for turns in zip_longest(map(_draw, calls[0]), map(_draw, calls[1])):
            table.add_row(*turns)
        table.add_section()
        table.add_row(*(_outcome(caller, call) for call in calls))
        console.print()
        console.print(table)


async def place_call(bot: Bot, caller: Caller) -> list[tuple[str, Reply]]:
    """Each thing that the caller says, with the bot's reply, until the bot names a bus."""
    scripts = {slot: caller.attempts.get(slot, [value]) for slot, value in caller.trip.items()}
    attempts = {slot: chain(lines, repeat(lines[-1])) for slot, lines in scripts.items()}
    call: list[tuple[str, Reply]] = []
    line, corrected = "I need a bus", False
    while len(call) < _PATIENCE:
        nbest = [{"text": text} for text in _hypotheses(line)]
        reply = await bot.say(caller.title, nbest[0]["text"], {"nbest": nbest})
        call.append((line, reply))
        if "utter_departures" in reply.actions:
            break
        misheard = reply.slots.get("destination") not in (None, caller.trip["destination"])
        if misheard and not corrected:
            line, corrected = next(attempts["destination"]), True
        else:
            line = _answer(reply, caller, attempts)
    return call


def _answer(reply: Reply, caller: Caller, attempts: Mapping[str, Iterator[str]]) -> str:
    question = reply.texts[-1]
    if re.search("is that right|Did you", question):
        return "yes" if any(mentions(question, value) for value in caller.trip.values()) else "no"
    return next(attempts[reply.slots.get("requested_slot", "time")])


def _hypotheses(line: str) -> list[str]:
    return line.rpartition(": ")[2].split(" | ")


def _draw(turn: tuple[str, Reply]) -> Table:
    line, reply = turn
    said, misheard, heard = line.partition(": ")
    rows = Table.grid(Column(style="dim", width=7), Column())
    rows.add_row("caller", Text(said, "bold"))
    if misheard:
        rows.add_row("heard", Text(heard, "yellow"))
    if (verdict := reply.verdict) and verdict["advice"] != "none":
        rows.add_row("repeat", Text(f"{verdict['probability']:.0%}, {verdict['advice']}", "cyan"))
    rows.add_row("bot", Text(reply.text))
    return rows


def _outcome(caller: Caller, call: list[tuple[str, Reply]]) -> Text:
    slots = call[-1][1].slots
    if wrong := [slot for slot, value in caller.trip.items() if slots.get(slot) != value]:
        return Text(f"Wrong {' and '.join(wrong)} after {len(call)} turns", "bold red")
    return Text(f"The right bus after {len(call)} turns", "bold green")
