"""The examples in the README and the manual, read from the pages themselves."""

import re
import shlex
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


class Example(NamedTuple):
    page: str
    line: int
    language: str
    text: str

    def __str__(self):
        return f"{self.page}:{self.line}"

    @property
    def commands(self):
        """A shell example's lines, without their comments."""
        return [re.sub(r"\s+# .*", "", line) for line in self.text.splitlines() if line]


def _examples(page):
    text = page.read_text("utf-8")
    for found in re.finditer(r"^```(\w*)\n(.*?)^```", text, re.S | re.M):
        yield Example(page.name, text.count("\n", 0, found.start()) + 1, *found.groups())


EXAMPLES = [example for page in PAGES for example in _examples(page)]


def programs(command):
    """The words of each program in a pipeline."""
    return [shlex.split(part) for part in command.split(" | ")]
