"""Calls that each stand for a way to harm a caller, or to miss their correction."""

import pytest

from sayagain.testing.call import play
from sayagain.testing.files import read_scripts
from sayagain.testing.target import Target
from tests.bot.calls import BOTS, installed
from tests.bot.duckling import duckling

CALLS = [
    pytest.param(file, script, id=f"{file.parent.name}: {script.name}")
    for file in sorted(BOTS.glob("*/faults.yml"))
    for script in read_scripts(file)
]


@pytest.fixture(scope="module")
def targets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bots")
    with duckling() as url, pytest.MonkeyPatch.context() as patch:
        patch.setenv("RASA_DUCKLING_HTTP_URL", url)
        names = (file.parent.name for file in BOTS.glob("*/faults.yml"))
        yield {name: Target(bot=installed(name, folder)) for name in names}


@pytest.mark.parametrize(("file", "script"), CALLS)
async def test_call(targets, file, script):
    await play(script, file, targets[file.parent.name].connect(file))
