"""One run of `sayagain test`."""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from io import TextIOWrapper
from pathlib import Path
from statistics import fmean
from textwrap import indent
from time import perf_counter

from sayagain.errors import InputError
from sayagain.report.summary import counted, printable
from sayagain.testing.call import Mismatch, play
from sayagain.testing.files import read_scripts
from sayagain.testing.junit import Result, Status
from sayagain.testing.misheard import Ending, Noise, Trial, is_clean
from sayagain.testing.outcome import NoAnswer
from sayagain.testing.script import Script
from sayagain.testing.target import Target

_LABELS = {"passed": "ok", "failure": "FAIL", "error": "ERROR"}


@dataclass
class Run:
    """Prints each result as it comes. With `noise`, a clean call that passes is then misheard."""

    target: Target
    noise: Noise | None = None
    # The least share of a test's misheard calls that must reach their goal.
    least_share: float = 0.0
    # The same bot without sayagain, to mishear the same calls.
    stock: Target | None = None
    results: list[Result] = field(default_factory=list)
    _endings: list[Ending] = field(default_factory=list)
    _stock_endings: list[Ending] = field(default_factory=list)

    @property
    def exit_code(self) -> int:
        statuses = {result.status for result in self.results}
        return 2 if "error" in statuses else int("failure" in statuses)

    async def all(self, files: Sequence[Path], only: str = "") -> None:
        if isinstance(sys.stdout, TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")
        # Loading Rasa takes a while, so mistakes in the files are reported first.
        scripts = [(file, script) for file in files for script in self._read(file)]
        chosen = [(file, s) for file, s in scripts if only.casefold() in s.name.casefold()]
        if scripts and not chosen:
            raise InputError(f"no call's name contains `{only}`")
        for file, script in chosen:
            try:
                await self._test(file, script)
            except InputError as error:  # There is no bot to talk to.
                self._add(Result(file, script.name, "error", str(error)))
                break
        if self.noise and not self._endings and not self.exit_code:
            raise InputError("nothing to mishear: every call has recognition errors of its own")
        self._summarise()

    def _read(self, file: Path) -> list[Script]:
        try:
            return read_scripts(file)
        except InputError as error:
            self._add(Result(file, "(the file)", "error", str(error)))
            return []

    async def _test(self, file: Path, script: Script) -> None:
        bot = self.target.connect(file)
        start = perf_counter()
        try:
            outcomes = await play(script, file, bot)
        except NoAnswer:
            raise
        except (Mismatch, InputError) as error:
            status: Status = "failure" if isinstance(error, Mismatch) else "error"
            self._add(Result(file, script.name, status, str(error), perf_counter() - start))
            return
        self._add(Result(file, script.name, "passed", "", perf_counter() - start))
        if self.noise and is_clean(script, outcomes):
            await self._mishear(file, script, Trial(script, outcomes, self.noise))

    async def _mishear(self, file: Path, script: Script, trial: Trial) -> None:
        start = perf_counter()
        endings = await trial.run(self.target.connect(file))
        stock_endings = await trial.run(self.stock.connect(file)) if self.stock else []
        self._endings += endings
        self._stock_endings += stock_endings
        details = _shares(endings, stock_endings)
        lost = [ending for ending in endings if ending.problem]
        if lost:
            details += f"\nThe first that did not ({lost[0].problem}):\n{lost[0].transcript}"
        enough = (len(endings) - len(lost)) / len(endings) >= self.least_share
        status: Status = "passed" if enough else "failure"
        self._add(
            Result(file, f"{script.name} (misheard)", status, details, perf_counter() - start)
        )

    def _add(self, result: Result) -> None:
        self.results.append(result)
        print(printable(f"{_LABELS[result.status]:<6}{result.file}: {result.name}"), flush=True)
        if result.details:
            details = "\n".join(map(printable, result.details.splitlines()))
            print(indent(details, " " * 6), end="\n\n", flush=True)

    def _summarise(self) -> None:
        counts = Counter(result.status for result in self.results)
        errors = f", {counted(counts['error'], 'error')}" if counts["error"] else ""
        print(f"\n{counts['passed']} passed, {counts['failure']} failed{errors}")
        if self._endings:
            print(_shares(self._endings, self._stock_endings))


def _shares(endings: list[Ending], stock_endings: list[Ending]) -> str:
    stock = f"\nWithout sayagain: {_share(stock_endings)}" if stock_endings else ""
    return _share(endings) + stock


def _share(endings: list[Ending]) -> str:
    reached = [ending.turns for ending in endings if not ending.problem]
    wrong = sum(ending.problem.startswith("wrong") for ending in endings)
    turns = f", in {fmean(reached):.1f} turns on average" if reached else ""
    return (
        f"{len(reached)} of {counted(len(endings), 'misheard call')} reached the goal "
        f"({len(reached) / len(endings):.1%}){turns}; {wrong} ended with a wrong value, "
        f"{len(endings) - len(reached) - wrong} gave up"
    )
