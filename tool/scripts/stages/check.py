"""Builds the extensions in tree/, loads them, and says how far each got.

It needs the Python that has PyTorch, ninja, and a compiler. Exit status: 3, or 2 for an error.
"""

from __future__ import annotations

import json
import shutil
import subprocess
import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
WORK = HERE / "build"
PASSED, FAILED, NOT_RUN = "passed", "failed", "not run"
STAGES = COMPILES, RESOLVES, IMPORTS = "compiles", "every symbol resolves", "imports"
ERROR, INCOMPLETE = 2, 3


@dataclass
class Verdict:
    #: The build file, and the module if the stage is about one.
    file: str
    module: str
    stage: str
    verdict: str
    message: str = ""
    log: str | None = None


def step(name: str, request: dict[str, Any], folder: Path) -> tuple[dict[str, Any], Path]:
    """Runs a function of steps.py in a process of its own, which the tree's code may crash."""
    folder.mkdir(parents=True, exist_ok=True)
    log, result = folder / f"{name}.log", folder / f"{name}.json"
    command = [sys.executable, "-B", str(HERE / "steps.py"), name, json.dumps(request), str(result)]
    with log.open("wb") as stream:
        status = subprocess.call(
            command, cwd=folder, stdin=subprocess.DEVNULL, stdout=stream, stderr=stream
        )
    answer: dict[str, Any] = json.loads(result.read_text()) if result.exists() else {}
    if status != 0:
        answer.setdefault("error", f"Python ended with status {status}")
    return answer, log


def first_error(log: Path, otherwise: str) -> str:
    for line in log.read_text(errors="replace").splitlines():
        if ": error" in line or "fatal error" in line or "nvcc fatal" in line or "ld: " in line:
            return line.replace(f"{HERE / 'tree'}/", "").strip()
    return otherwise


def load(file: str, library: Path, output: Path) -> list[Verdict]:
    relative = library.relative_to(output)
    module = ".".join([*relative.parent.parts, relative.name.split(".")[0]])
    answer, log = step(
        "load", {"module": module, "library": str(library)}, output.parent / f"load-{module}"
    )
    error = answer.get("error")
    if not answer.get("resolved"):
        return [
            Verdict(file, module, RESOLVES, FAILED, str(error), str(log)),
            Verdict(file, module, IMPORTS, NOT_RUN, "it does not load"),
        ]
    return [
        Verdict(file, module, RESOLVES, PASSED),
        Verdict(file, module, IMPORTS, FAILED, error, str(log))
        if error
        else Verdict(file, module, IMPORTS, PASSED),
    ]


def check(build: dict[str, Any], folder: Path) -> list[Verdict]:
    file, name, output = build["file"], build["name"], folder / "lib"

    def stop(verdict: str, message: str, log: Path | None = None) -> list[Verdict]:
        later = [Verdict(file, name, stage, NOT_RUN, "it was not built") for stage in STAGES[1:]]
        return [Verdict(file, name, COMPILES, verdict, message, str(log) if log else None), *later]

    if build["kind"] == "jit" and not build["arguments"]:
        return stop(NOT_RUN, "only running the program tells what this call builds")
    request = {**build, "tree": str(HERE / "tree"), "output": str(output)}
    answer, log = step(build["kind"], request, folder)
    if "obstacle" in answer:
        return stop(NOT_RUN, answer["obstacle"], log)
    if "error" in answer:
        return stop(FAILED, first_error(log, answer["error"]), log)
    libraries = sorted(output.rglob("*.so"))
    if not libraries:
        return stop(NOT_RUN, "with no options it builds no extension", log)
    loaded = [verdict for library in libraries for verdict in load(file, library, output)]
    return [Verdict(file, name, COMPILES, PASSED), *loaded]


def as_text(verdicts: list[Verdict], host: dict[str, Any]) -> str:
    lines = []
    for one in verdicts:
        subject = f"{one.file}: {one.module}" if one.module else one.file
        details = (f": {one.message}" if one.message else "") + (
            f"; see {one.log}" if one.log else ""
        )
        lines.append(f"{subject}: {one.stage}: {one.verdict}{details}")
    counts = ", ".join(
        f"{sum(one.verdict == kind for one in verdicts)} {kind}"
        for kind in (PASSED, FAILED, NOT_RUN)
    )
    if host["gpu"]:
        where = f"on {host['gpu']}"
    elif host["cuda"]:
        where = "with no GPU (the build was told that there is one)"
    else:
        where = "without CUDA"
    lines.append(
        f"incomplete: {counts} with PyTorch {host['torch']} {where}; no calls were compared"
    )
    return "\n".join(lines) + "\n"


def main() -> int:
    shutil.rmtree(WORK, ignore_errors=True)
    host, _ = step("describe", {}, WORK)
    if "error" in host:
        problem = f"cannot import PyTorch ({host['error']}); activate the environment that has it"
        (HERE / "error.txt").write_text(problem)
        print("error:", problem, file=sys.stderr)
        return ERROR
    builds = json.loads((HERE / "builds.json").read_text(encoding="utf-8"))
    verdicts = [one for i, build in enumerate(builds) for one in check(build, WORK / str(i))]
    report = {
        "schema": 1,
        "verdict": "incomplete",
        "torch_version": host["torch"],
        "device_name": host["gpu"],
        "stages": list(map(asdict, verdicts)),
        "findings": [],
    }
    (HERE / "verdict.json").write_text(json.dumps(report, indent=2) + "\n")
    text = as_text(verdicts, host).encode(errors="replace")
    (HERE / "verdict.txt").write_bytes(text)
    sys.stdout.buffer.write(text)
    return INCOMPLETE


if __name__ == "__main__":
    sys.exit(main())
