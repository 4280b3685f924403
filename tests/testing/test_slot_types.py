import pytest

from sayagain.testing.expectations import differences
from sayagain.testing.outcome import Outcome
from sayagain.testing.script import ScriptedTurn


@pytest.mark.parametrize(
    ("held", "matches", "differs"),
    [
        (2.0, "2", "two"),
        (2, 2, "2.5"),
        ("007", "007", "7"),
        (True, "yes", "1"),
        (False, "False", None),
        (["a", 1], ["a", "1"], ["a"]),
        ({"rooms": 2}, {"rooms": "2"}, {"room": "2"}),
    ],
)
def test_expected_text_is_read_as_the_slots_own_type(held, matches, differs):
    outcome = Outcome([], [], {"x": held}, ("x",))
    assert not differences(ScriptedTurn(heard="", slots={"x": matches}), outcome)
    assert differences(ScriptedTurn(heard="", slots={"x": differs}), outcome)
