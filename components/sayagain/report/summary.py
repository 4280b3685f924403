"""The terminal summary: what to fix first."""

import io
import re
import sys
from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from sayagain.report.tally import RepeatCount, Tally

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Text from a log without the characters that would steer a terminal."""
    return _CONTROL.sub(" ", text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def print_summary(tally: Tally, top: int) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    console = Console()
    console.print(
        f"[bold]{tally.repeats / tally.turns:.1%} of turns are repeats[/]: "
        f"{tally.repeats:,} of {counted(tally.turns, 'turn')}, "
        f"in {tally.calls_with_repeats:,} of {counted(tally.calls, 'call')}.",
        highlight=False,
    )
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in tally.kinds.most_common())
    details = [f"Kinds: {kinds}." if kinds else "", f"In the gray zone: {tally.gray:,}."]
    console.print(Text(" ".join(details).strip(), style="dim"))
    for noun, questions in (("prompt", tally.prompts), ("slot", tally.slots)):
        _print_table(
            console,
            f"{noun.title()}s whose answers had to be repeated",
            ("repeated", "answers", "rate"),
            (noun,),
            map(_question_row, questions.worst(top)),
        )
    _print_table(
        console,
        "Commonest mishearings, to add as synonyms or hints",
        ("calls",),
        ("heard", "meant"),
        ((f"{count:,}", *pair) for pair, count in tally.mishearings.most_common(top)),
    )
    _print_table(
        console,
        "Worst calls",
        ("repeats", "turns"),
        ("call", "kept saying"),
        (
            (f"{-call.minus_repeats:,}", f"{call.turns:,}", call.id, call.said[:80])
            for call in tally.worst_calls[:top]
        ),
    )


def _question_row(question: RepeatCount) -> tuple[str, ...]:
    return f"{question.repeated:,}", f"{question.answers:,}", f"{question.rate:.0%}", question.name


def _print_table(
    console: Console,
    title: str,
    numbers: Sequence[str],
    texts: Sequence[str],
    rows: Iterable[Sequence[str]],
) -> None:
    table = Table(box=None, header_style="dim")
    for heading in numbers:
        table.add_column(heading, justify="right", no_wrap=True)
    for heading in texts:
        table.add_column(heading, overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    if table.row_count:
        console.print(Text(f"\n{title}", style="bold"), table)
