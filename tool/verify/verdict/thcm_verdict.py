"""What equivalent, different and incomplete mean, for every kind of harness.

Each harness carries this file, so it imports only Python's own library.
"""

from __future__ import annotations

import json
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

EQUIVALENT, DIFFERENT, INCOMPLETE = "equivalent", "different", "incomplete"
STATUSES = {EQUIVALENT: 0, DIFFERENT: 1, INCOMPLETE: 3}
VERIFIED, NOT_EXERCISED = "verified", "not exercised"
SCREEN = 36
#: How soon an entry is left out of a text report that is too long.
NEVER, LAST, SOON, FIRST = range(4)

Json = dict[str, Any]
#: Lines of the text report, and one of the above.
Entry = tuple[list[str], int]
#: A JUnit test's class and name, the tag of its outcome unless it passed, and its lines.
Test = tuple[str, str, "str | None", list[str]]


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def calls_text(calls: int, functions: int, differing: int) -> str:
    compared = f"{counted(calls, 'call')} of {counted(functions, 'function')} compared"
    return f"{compared}, {differing} different"


@dataclass
class Evidence:
    """What a run has shown."""

    #: What was done, in words, and whether any call was compared and any differed.
    counts: str
    has_compared: bool
    differs: bool
    #: What the port is counted in, such as "site", and how many of those the calls reached.
    unit: str
    reached: int
    executable: int
    min_coverage: int
    #: What should have been compared and was not, each with its cause.
    problems: list[str]
    device: str
    device_name: str | None
    #: An untouched legacy side has no probes.
    is_measured: bool = True
    #: What the verdict's line adds after the share, and before the device.
    remark: str = ""

    @property
    def percent(self) -> int:
        return 100 * self.reached // self.executable if self.executable else 100

    def shortfall(self) -> list[str]:
        if not self.has_compared:
            return ["no calls were compared"]
        if not self.is_measured:
            return ["--min-coverage needs a legacy side with probes"] * bool(self.min_coverage)
        if self.executable and not self.reached:
            return ["no call reached an edit"]
        if self.percent < self.min_coverage:
            return [f"the calls reached less than the {self.min_coverage}% of --min-coverage"]
        return []

    def share(self) -> str:
        if not self.is_measured:
            return "an untouched legacy side does not show which native edits they reached"
        if not self.executable:
            return "no edit is executable" if self.has_compared else "no edit was exercised"
        total = counted(self.executable, self.unit)
        return f"{self.reached} of {total} exercised ({self.percent}%)"

    def place(self) -> str:
        if self.device == "cpu":
            return " on the CPU, so no GPU code was checked"
        return f" on {self.device_name}" if self.device_name else ""


def judge(run: Evidence) -> Json:
    """The fields that every JSON report has."""
    problems = run.problems + run.shortfall()
    verdict = DIFFERENT if run.differs else INCOMPLETE if problems else EQUIVALENT
    line = f"{verdict}: {run.counts}; {run.share()}{run.remark}{run.place()}"
    return {
        "schema": 1,
        "verdict": verdict,
        "summary": "; ".join([line, *problems]).replace("\n", " "),
        "device": run.device,
        "device_name": run.device_name,
        "coverage": {
            key: getattr(run, key) for key in ("reached", "executable", "percent", "is_measured")
        },
        "problems": problems,
    }


def screenful(entries: list[Entry], is_verbose: bool) -> list[str]:
    kept = [lines for lines, _ in entries]
    length = total = sum(map(len, kept))
    for at in sorted(range(len(entries)), key=lambda at: (entries[at][1], at), reverse=True):
        if length > SCREEN and entries[at][1] != NEVER and not is_verbose:
            length -= len(kept[at])
            kept[at] = []
    more = [f"--verbose shows {counted(total - length, 'more line')}"] * (length < total)
    return [line for lines in kept for line in lines] + more


def as_junit(tests: list[Test]) -> bytes:
    def clean(text: str) -> str:
        return re.sub("[\x00-\x08\x0b-\x1f\ud800-\udfff]", "?", text)

    suite = ElementTree.Element("testsuite", name="thc-migrate verify", tests=str(len(tests)))
    for group, name, outcome, lines in tests:
        element = ElementTree.SubElement(suite, "testcase", classname=group, name=clean(name))
        message = {"message": clean(lines[0])} if outcome else {}
        ElementTree.SubElement(element, outcome or "system-out", message).text = clean(
            "\n".join(lines)
        )
    for total, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(total, str(len(suite.findall(f"testcase/{tag}"))))
    return bytes(ElementTree.tostring(suite, encoding="utf-8", xml_declaration=True))


def publish(folder: Path, report: Json, lines: list[str], tests: list[Test]) -> int:
    """Leaves verdict.json, verdict.xml and verdict.txt, prints the last, and gives the status."""
    summary = report["summary"]
    whole = ("verdict", "the run is complete", "error" if report["problems"] else None, [summary])
    text = "\n".join([*lines, summary, ""]).encode(errors="replace")
    (folder / "verdict.json").write_text(json.dumps(report, indent=2) + "\n")
    (folder / "verdict.xml").write_bytes(as_junit([*tests, whole]))
    (folder / "verdict.txt").write_bytes(text)
    sys.stdout.buffer.write(text)
    return STATUSES[report["verdict"]]
