import json
import signal
import sys
from typing import NamedTuple

import pytest

from sayagain.cli import main
from tests.logs.samples import misheard_call, smooth_call, write_lines


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def verdicts(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def sayagain(capfd, monkeypatch):
    """Runs the command in this process."""

    def run(*arguments):
        capfd.readouterr()
        monkeypatch.setenv("COLUMNS", "120")
        monkeypatch.setattr(sys, "argv", ["sayagain", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return Result(stopped.value.code, *capfd.readouterr())

    on_terminate = signal.getsignal(signal.SIGTERM)
    yield run
    signal.signal(signal.SIGTERM, on_terminate)


@pytest.fixture
def log(tmp_path):
    return write_lines(tmp_path / "calls.jsonl", [misheard_call(), smooth_call()])
