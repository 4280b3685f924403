"""`--mishear`, against the example bot in real Rasa."""

import re

from tests.testing.runs import CONVERSATIONS

ONE_TRIP = CONVERSATIONS / "trips.calls.yml", "-k", "start to end"


def test_the_seed_fixes_the_errors(run):
    def output(seed):
        return run(*ONE_TRIP, "--mishear", 1, "--error-rate", 1, "--seed", seed)[1]

    assert output(1) == output(1) != output(2)


def test_too_few_calls_reaching_the_goal_fails_the_run(run):
    code, output = run(*ONE_TRIP, "--mishear", 3, "--error-rate", 1, "--min-share", 1)
    assert code == 1
    assert "(said: " in output


def test_the_same_calls_are_compared_without_sayagain(run):
    code, output = run(*ONE_TRIP, "--mishear", 5, "--compare")
    with_it, without = output.splitlines()[-2:]
    assert code == 0
    assert re.match(r"[1-5] of 5 misheard calls reached the goal", with_it)
    assert re.match(r"Without sayagain: [1-5] of 5", without)
