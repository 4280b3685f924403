"""The tables of docs/values.md are true."""

import json
import re

import pytest

from sayagain import Detector
from sayagain.repair.field import kind_by_shape
from sayagain.repair.kinds import kind_of
from tests.docs.pages import EXAMPLES, ROOT
from tests.repair.correcting import corrected, is_right

KINDS, _, CORRECTIONS = (ROOT / "docs/values.md").read_text("utf-8").partition("## Corrections")
THREE_CELLS = re.compile(r"\| `(.+?)` \| `(.+?)` \| `(.+?)` \|")


@pytest.mark.parametrize(("kind", "heard", "canonical"), THREE_CELLS.findall(KINDS))
def test_the_table_of_kinds(kind, heard, canonical):
    assert kind_of(kind, "en").read(heard) == canonical


@pytest.mark.parametrize(("wrong", "correction", "meant"), THREE_CELLS.findall(CORRECTIONS))
def test_the_table_of_corrections(wrong, correction, meant):
    kind = "date" if "," in wrong else kind_by_shape(wrong) or ("text" if " " in wrong else "name")
    offer = corrected(kind=kind, first=[wrong], read_back=wrong, correction=[correction])
    assert is_right(offer, meant), offer


def test_the_values_file():
    (example,) = (each for each in EXAMPLES if each.page == "values.md")
    fields = Detector(values=json.loads(example.text)).fields
    assert [field.kind for field in fields] == [None, "code", "name", "date"]
