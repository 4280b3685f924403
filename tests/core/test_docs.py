import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_python_example_runs():
    (example,) = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/configuration.md").read_text(), re.S
    )
    names = {}
    exec(example, names)
    assert names["verdict"].slot == "origin"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_modules_named_in_the_tour_exist():
    paths = re.findall(r"`(\w+/[\w.]*)`", (ROOT / "docs/how-it-works.md").read_text())
    homes = ROOT, ROOT / "components/sayagain"
    assert paths
    assert [path for path in paths if not any((home / path).exists() for home in homes)] == []
