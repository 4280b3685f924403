"""Rasa's own commands, on a bot that was trained before `sayagain init`."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.bot.calls import BOTS, install

# One process runs all the commands, since each would spend ten seconds importing Rasa.
DRIVER = """
import shlex, sys
from rasa.__main__ import main
for line in sys.argv[1:]:
    sys.argv = ["rasa", *shlex.split(line)]
    try:
        main()
    except SystemExit as stop:
        assert not stop.code, line
"""


def rasa(folder, *commands, typed=""):
    done = subprocess.run(
        [sys.executable, "-c", DRIVER, *commands],
        cwd=folder,
        env={**os.environ, "RASA_TELEMETRY_ENABLED": "false"},
        input=typed,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-4000:]
    return done.stdout


@pytest.fixture(scope="module")
def trained_before(tmp_path_factory):
    folder = shutil.copytree(BOTS / "diner", tmp_path_factory.mktemp("bots") / "diner")
    rasa(folder, "train")
    install(folder)
    return folder


def test_every_ordinary_command_works_after_init(trained_before):
    said = rasa(
        trained_before,
        "train --fixed-model-name again",
        "shell nlu --model models/again.tar.gz",
        "test --model models/again.tar.gz --stories data --no-plot",
        "train --force --fixed-model-name forced",
        "test nlu --model models/forced.tar.gz --no-plot",
        "train --dry-run",
        "train nlu",
        "train core",
        "data validate",
        "visualize --out graph.html",
        typed="I am hungry\n",
    )
    assert '"name": "hungry"' in said
    assert '"repetition"' in said
