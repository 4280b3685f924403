from functools import partial

import pytest

from sayagain.testing.bot import EXAMPLE
from tests.testing.runs import sayagain


@pytest.fixture
def run(capsys):
    return partial(sayagain, capsys, "test")


@pytest.fixture
def run_on_bus(run):
    return partial(run, "--bot", EXAMPLE)
