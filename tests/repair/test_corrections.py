from pathlib import Path

from ruamel.yaml import YAML

from tests.repair.correcting import corrected, is_right

FILES = sorted(Path(__file__).parent.glob("*corrections.yml"))


def test_nineteen_corrections_in_twenty_give_the_bot_the_right_value():
    cases = [case for file in FILES for case in YAML(typ="safe").load(file)]
    missed = [
        case["correction"] for case in cases if not is_right(corrected(**case), case["meant"])
    ]
    assert len(cases) > 400
    assert len(missed) <= len(cases) // 20, missed


def test_most_corrections_in_other_ways_do_too():
    cases = YAML(typ="safe").load(Path(__file__).with_name("other_ways.yml"))
    assert sum(is_right(corrected(**case), case["meant"]) for case in cases) >= 0.7 * len(cases)
