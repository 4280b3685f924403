"""Results as the JUnit XML that CI servers read."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Literal
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from sayagain.vendors.hints import plain

Status = Literal["passed", "failure", "error"]


@dataclass(frozen=True)
class CaseResult:
    """An `error` is a test that could not be run."""

    file: Path
    name: str
    status: Status
    details: str = ""
    seconds: float = 0.0


def junit_xml(results: Sequence[CaseResult]) -> bytes:
    root = Element("testsuites", _totals(results), name="sayagain")
    for file, group in groupby(results, lambda result: plain(result.file.as_posix())):
        cases = list(group)
        suite = SubElement(root, "testsuite", _totals(cases), name=file)
        for result in cases:
            names = {"classname": file, "file": file, "name": plain(result.name)}
            case = SubElement(suite, "testcase", names, time=f"{result.seconds:.3f}")
            lines = [_legal(line) for line in result.details.splitlines()]
            if result.status != "passed":
                SubElement(case, result.status, message=lines[0]).text = "\n".join(lines)
            elif lines:
                SubElement(case, "system-out").text = "\n".join(lines)
    indent(root)
    document: bytes = tostring(root, "utf-8", xml_declaration=True)
    return document


def _totals(results: Sequence[CaseResult]) -> dict[str, str]:
    return {
        "tests": str(len(results)),
        "failures": str(sum(result.status == "failure" for result in results)),
        "errors": str(sum(result.status == "error" for result in results)),
        "time": f"{sum(result.seconds for result in results):.3f}",
    }


def _legal(line: str) -> str:
    """XML cannot hold control characters. The indentation stays."""
    return line if line.isprintable() else plain(line)
