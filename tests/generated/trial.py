"""Ports programs of one language as one file, runs both sides, and gives each program a verdict."""

from __future__ import annotations

import bisect
import difflib
import json
import re
import subprocess
import tempfile
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from typing import Callable

from program import Program
from toolchain import HERE, BuildError, Toolchain

PRELUDE = (HERE / "native/prelude.h").read_text()
MARK = re.compile(r"^void mark_(\d+)\(void\) \{\}\n", re.MULTILINE)


class Outcome(Enum):
    SAME = "same"
    DIFFERS = "differs"
    UNBUILT = "does not build"
    NOT_RUN = "not run"
    # The generator's fault: the legacy program itself does not build, or crashes.
    INVALID = "invalid"


@dataclass
class Verdict:
    program: Program
    # The worst of its findings, and those that are not exact.
    status: str = "exact"
    findings: list[str] = field(default_factory=list)
    outcome: Outcome = Outcome.NOT_RUN
    detail: str = ""
    port: str = ""

    @property
    def is_failure(self) -> bool:
        return self.status == "exact" and self.outcome in (Outcome.DIFFERS, Outcome.UNBUILT)


class Batch:
    """The text of a file, cut at the mark before each program. A port leaves the marks alone."""

    def __init__(self, text: str) -> None:
        self.prelude, *parts = MARK.split(text)
        self.programs = {int(number): body for number, body in zip(parts[::2], parts[1::2])}

    @staticmethod
    def of(programs: list[Program]) -> Batch:
        batch = Batch(PRELUDE)
        batch.programs = {program.number: program.text for program in programs}
        return batch

    def text(self) -> str:
        marked = (
            f"void mark_{number}(void) {{}}\n{body}" for number, body in self.programs.items()
        )
        return self.prelude + "".join(marked)

    def locator(self) -> Callable[[int], int | None]:
        """From a line to the number of its program."""
        starts, numbers = [self.prelude.count("\n") + 1], [None, *self.programs]
        for body in self.programs.values():
            starts.append(starts[-1] + body.count("\n") + 1)
        return lambda line: numbers[bisect.bisect_right(starts[:-1], line)]


class Unattributed(Exception):
    """Something went wrong with a file, and not on the lines of one program."""


class Trial:
    def __init__(self, tool: Path, toolchain: Toolchain) -> None:
        self.tool = tool
        self.toolchain = toolchain

    def judge(self, programs: list[Program]) -> list[Verdict]:
        verdicts = {program.number: Verdict(program) for program in programs}
        try:
            with tempfile.TemporaryDirectory(prefix="thcm-generated-") as folder:
                self._judge(Path(folder), "programs." + programs[0].language, verdicts)
        except Unattributed as error:
            if len(programs) == 1:
                return [Verdict(programs[0], outcome=Outcome.UNBUILT, detail=str(error))]
            half = len(programs) // 2
            first, rest = self.judge(programs[:half]), programs[half:]
            # One culprit fails the run, and the search for all of them could take hours.
            if any(one.is_failure and one.outcome == Outcome.UNBUILT for one in first):
                return first + [Verdict(program) for program in rest]
            return first + self.judge(rest)
        return list(verdicts.values())

    def _judge(self, folder: Path, name: str, verdicts: dict[int, Verdict]) -> None:
        legacy = Batch.of([verdict.program for verdict in verdicts.values()])
        expected, errors = self._run(self.toolchain.run_legacy, folder / name, legacy)
        errors.update({number: text for number, text in expected.items() if "crashed" in text})
        for number, text in errors.items():
            verdicts[number].outcome, verdicts[number].detail = Outcome.INVALID, text
            legacy.programs.pop(number, None)

        # What is left to a person keeps THC in its file, so the others are ported again without it.
        source = None
        while legacy.programs and not source:
            tree = Path(tempfile.mkdtemp(dir=folder))
            (tree / name).write_text(legacy.text())
            source = self._port(tree, legacy, verdicts)
        if not source:
            return

        ported = Batch(source.read_text())
        if ported.programs.keys() != legacy.programs.keys():
            raise Unattributed("the port lost a function")
        for number, text in ported.programs.items():
            verdicts[number].port = text
        printed, errors = self._run(self.toolchain.run_ported, source, ported)
        for number, text in errors.items():
            verdicts[number].outcome, verdicts[number].detail = Outcome.UNBUILT, text
        for number, text in printed.items():
            sides = expected[number].splitlines(), text.splitlines()
            lines = list(difflib.unified_diff(*sides, "legacy", "port", lineterm=""))
            verdicts[number].outcome = Outcome.DIFFERS if lines else Outcome.SAME
            verdicts[number].detail = "\n".join(lines)

    def _port(self, tree: Path, legacy: Batch, verdicts: dict[int, Verdict]) -> Path | None:
        """The ported file. With none, the programs that are `manual` have left `legacy`."""
        options = ["--era=2017", "--format=json", "-j1", f"--torch={self.toolchain.torch}"]
        result = subprocess.run(
            [self.tool, "apply", tree, *options], capture_output=True, text=True
        )
        if result.returncode not in (0, 1):
            raise Unattributed(f"thc-migrate ended with {result.returncode}: {result.stderr}")
        locate, is_alone = legacy.locator(), len(legacy.programs) == 1
        for number in legacy.programs:
            verdicts[number].status, verdicts[number].findings = "exact", []
        findings = json.loads(result.stdout)["findings"]
        for status in ("review", "manual"):
            for finding in (one for one in findings if one["status"] == status):
                owner = next(iter(legacy.programs)) if is_alone else locate(finding["line"])
                if owner is not None:
                    verdicts[owner].status = status
                    verdicts[owner].findings.append("{status} {rule}: {message}".format(**finding))

        if not any(finding["status"] == "manual" for finding in findings):
            return tree / "programs.cpp"
        manual = [number for number in legacy.programs if verdicts[number].status == "manual"]
        # An error that the tool cannot place withdraws the findings of the whole file.
        if not is_alone and not 0 < len(manual) < len(legacy.programs):
            raise Unattributed("the whole file is manual")
        for number in manual:
            del legacy.programs[number]
        return None

    @staticmethod
    def _run(
        run: Callable[[list[Path], list[int]], dict[int, str]], source: Path, batch: Batch
    ) -> tuple[dict[int, str], dict[int, str]]:
        """What the programs printed, and the errors of those that had to leave `batch`."""
        errors: dict[int, str] = {}
        while batch.programs:
            source.write_text(batch.text())
            try:
                return run([source], list(batch.programs)), errors
            except BuildError as error:
                locate = batch.locator()
                place = re.escape(str(source)) + r":(\d+):\d+: +((?:error:|required from here).*)"
                found = [(locate(int(at)), text) for at, text in re.findall(place, str(error))]
                blamed = {number: text for number, text in reversed(found) if number is not None}
                if not blamed:
                    raise Unattributed(str(error)[:2000]) from error
                errors.update(blamed)
                for number in blamed:
                    del batch.programs[number]
        return {}, errors
