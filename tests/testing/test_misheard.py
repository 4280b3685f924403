"""The simulated caller, against the example bot in real Rasa."""

import re

import pytest

from sayagain.testing.call import ScriptedCall, play
from sayagain.testing.caller import Caller, Plan
from sayagain.testing.files import read_scripts
from sayagain.testing.script import Step
from sayagain.testing.target import Target
from tests.testing.runs import CONVERSATIONS

TRIPS = CONVERSATIONS / "trips.calls.yml"
ONE_TRIP = TRIPS, "-k", "start to end"


async def converse(errors, stock):
    """What the caller of the first trip says, given what is heard in some of the turns."""
    script = read_scripts(TRIPS)[0]
    caller = Caller(Plan(script.steps, await play(script, TRIPS, Target().connect(TRIPS))))
    call, step, said = ScriptedCall(Target(stock=stock).connect(TRIPS)), script.steps[0], []
    while not caller.finished and len(said) < 12:
        heard = Step(heard=errors[len(said)]) if len(said) in errors else step
        said.append(step.heard)
        step = caller.respond(await call.send(heard))
    return ", ".join(said[1:]), caller.finished and not caller.wrong_slots


@pytest.mark.parametrize(
    ("errors", "stock", "said", "success"),
    [
        ({}, True, "Austin, the Airport, seven p m, yes", True),
        ({1: "exhausting"}, True, "Austin, Austin, the Airport, seven p m, yes", True),
        ({3: "eleven p m"}, True, "Austin, the Airport, seven p m, no, seven p m, yes", True),
        ({4: "qqq"}, True, "Austin, the Airport, seven p m, yes, yes", True),
        ({3: "eleven p m", 4: "yes"}, True, "Austin, the Airport, seven p m, no", False),
        (
            {3: "eleven p m", 4: "qqq"},
            True,
            "Austin, the Airport, seven p m, no, no seven p m, yes",
            True,
        ),
        ({1: "Boston"}, False, "Austin, no Austin, the Airport, seven p m, yes", True),
        (
            {3: "eleven p m", 5: ["eleven p m", "seven p m"]},
            False,
            "Austin, the Airport, seven p m, no, seven p m, yes, yes",
            True,
        ),
    ],
)
async def test_the_caller_puts_the_bot_right(errors, stock, said, success):
    assert await converse(errors, stock) == (said, success)


async def test_a_correction_that_the_bot_misfiles_misses_the_goal():
    said, success = await converse({1: "Boston"}, stock=True)
    assert said.startswith("Austin, no Austin")
    assert not success


def test_the_seed_fixes_the_errors(run):
    def output(seed):
        return run(*ONE_TRIP, "--mishear", 1, "--error-rate", 1, "--seed", seed)[1]

    assert output(1) == output(1) != output(2)


def test_too_few_calls_reaching_the_goal_fails_the_run(run):
    code, output = run(*ONE_TRIP, "--mishear", 1, "--error-rate", 1, "--min-share", 1)
    assert code == 1
    assert "(said: " in output


def test_the_same_calls_are_compared_without_sayagain(run):
    code, output = run(*ONE_TRIP, "--mishear", 5, "--compare")
    with_it, without = output.splitlines()[-2:]
    assert code == 0
    assert re.match(r"[1-5] of 5 misheard calls reached the goal", with_it)
    assert re.match(r"Without sayagain: [1-5] of 5", without)
