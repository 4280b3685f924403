from pathlib import Path

import pytest
from ruamel.yaml import YAML

from tests.repair.correcting import corrected, is_right

CORRECTIONS = YAML(typ="safe").load(Path(__file__).with_name("corrections.yml"))


@pytest.mark.parametrize("language", sorted({case["language"] for case in CORRECTIONS}))
def test_nineteen_corrections_in_twenty_give_the_bot_the_right_value(language):
    cases = [case for case in CORRECTIONS if case["language"] == language]
    missed = [
        case["correction"] for case in cases if not is_right(corrected(**case), case["meant"])
    ]
    assert len(missed) <= len(cases) // 20, missed
