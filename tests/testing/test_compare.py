"""`--mishear --compare` against a bot in real Rasa that does harm on purpose."""

import re

import pytest

from sayagain.testing.comparison import HARMS
from tests.testing.runs import TILL, without_rasas_rework

CALLS = 6


@pytest.fixture
def compare(run, monkeypatch):
    def compared(harm):
        monkeypatch.setenv("TILL_HARM", harm)
        code, output = run(TILL, "-k", "Fifteen", "--mishear", CALLS, "--compare", "--seed", 1)
        assert code == 0, output
        total = output.rpartition(" failed\n")[2]
        counts = {name: int(re.search(rf"(\d+)  {text}", total)[1]) for name, text in HARMS.items()}
        right = int(re.search(r"Without sayagain: (\d+)", total)[1])
        assert right > CALLS / 2, output
        return counts, right, output

    with without_rasas_rework():
        yield compared


def test_two_bots_that_act_alike_have_the_same_calls(compare):
    _, _, output = compare("none")
    assert f"Helped 0, unchanged {CALLS}, made worse 0" in output
    assert re.search(r"kept to the script: ([1-9]\d*), against \1\n", output)
    assert "Made worse:" not in output


@pytest.mark.parametrize(
    ("harm", "effect", "problem"),
    [
        ("swap", "wrong", 'action_pay ran with amount "fifty" for "fifteen"'),
        ("twice", "wrong", "action_pay ran once too often"),
        ("unasked", "wrong", "action_refund ran unasked"),
        ("haste", "wrong", "action_pay ran before the caller agreed"),
        ("stall", "unfinished", "the caller gave up"),
        ("dawdle", "longer", "right"),
    ],
)
def test_each_harm_is_counted_and_shown(compare, harm, effect, problem):
    counts, right, output = compare(harm)
    assert counts[effect] > right / 2, output
    assert max(counts, key=counts.get) == effect
    assert f"{HARMS[effect]}\nWith sayagain ({problem}):" in output
    assert "\nWithout (right):" in output
