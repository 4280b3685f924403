"""Misheard calls to the example bot, with and without sayagain, side by side."""

import asyncio
import re
from dataclasses import dataclass
from itertools import zip_longest

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from sayagain.testing.bot import EXAMPLE, Bot, BotReply, train, without_sayagain
from sayagain.text.words import mentions

_PATIENCE = 14
_GOALS = {"utter_departures", "utter_booking"}


@dataclass(frozen=True)
class Caller:
    """The values that a caller means, and what the recogniser makes of each attempt at a slot.

    An attempt reads "said: first hypothesis | second hypothesis". One that opens with a no is
    what the caller says on hearing a wrong value read back. After the last, they are heard right.
    """

    title: str
    values: dict[str, str]
    attempts: dict[str, list[str]]
    request: str = "I need a bus"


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
    Caller(
        "A name spelled, and a code mended",
        {"surname": "Marsh", "booking_code": "BD4815"},
        {
            "surname": [
                "Marsh: Nash | Marsh",
                "no, with an M, M A R S H: no with an M am A R S age",
                "Marsh: Nash | Marsh",
            ],
            "booking_code": [
                "B D 4 8 1 5: B D 4 8 5 0",
                "no, the last two digits are one five",
            ],
        },
        request="check my booking",
    ),
)


def play_demo() -> None:
    console = Console(highlight=False)
    console.print("Training the example bot and loading it into Rasa, with and without sayagain...")
    config = without_sayagain((EXAMPLE / "config.yml").read_text("utf-8"))
    stock, repairing = Bot(train(config=config), EXAMPLE), Bot(train(), EXAMPLE)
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


async def place_call(bot: Bot, caller: Caller) -> list[tuple[str, BotReply]]:
    """Each thing that the caller says, with the bot's reply, until the bot has done its job."""
    attempts = {slot: [*caller.attempts.get(slot, ()), v] for slot, v in caller.values.items()}
    call: list[tuple[str, BotReply]] = []
    line = caller.request
    while len(call) < _PATIENCE:
        nbest = [{"text": text} for text in _hypotheses(line)]
        reply = await bot.say(caller.title, nbest[0]["text"], {"nbest": nbest})
        call.append((line, reply))
        if _GOALS.intersection(reply.actions):
            break
        line = _answer(reply, caller, attempts)
    return call


def _answer(reply: BotReply, caller: Caller, attempts: dict[str, list[str]]) -> str:
    """`attempts` are those still to come. The last for each slot is made as often as need be."""
    question = reply.texts[-1]
    is_check = re.search("is that right|Did you", question)
    if is_check and any(mentions(question, value) for value in caller.values.values()):
        return "yes"
    for slot, lines in attempts.items():
        is_wrong = reply.slots.get(slot) not in (None, caller.values[slot])
        if is_wrong and lines[0].startswith("no, "):
            return lines.pop(0)
    if is_check:
        return "no"
    lines = attempts[reply.slots.get("requested_slot", "time")]
    return lines.pop(0) if len(lines) > 1 else lines[0]


def _hypotheses(line: str) -> list[str]:
    return line.rpartition(": ")[2].split(" | ")


def _draw(turn: tuple[str, BotReply]) -> Table:
    line, reply = turn
    said, misheard, heard = line.partition(": ")
    rows = Table.grid(Column(style="dim", width=7), Column())
    rows.add_row("caller", Text(said, "bold"))
    if misheard:
        rows.add_row("heard", Text(heard, "yellow"))
    if (verdict := reply.verdict) and verdict["advice"] != "none":
        repeat = f" ({verdict['probability']:.0%} a repeat)" * (verdict["zone"] != "new")
        rows.add_row("advice", Text(verdict["advice"] + repeat, "cyan"))
    rows.add_row("bot", Text(reply.text))
    return rows


def _outcome(caller: Caller, call: list[tuple[str, BotReply]]) -> Text:
    slots = call[-1][1].slots
    if wrong := [slot for slot, value in caller.values.items() if slots.get(slot) != value]:
        return Text(f"Wrong {' and '.join(wrong)} after {len(call)} turns", "bold red")
    return Text(f"All right after {len(call)} turns", "bold green")
