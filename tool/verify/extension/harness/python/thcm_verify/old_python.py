"""Builds the legacy side with --legacy-python: untouched, and by the tree's own commands."""

from __future__ import annotations

import json
import os
import subprocess
from pathlib import Path

from . import stand_ins
from .compiler import BuildError
from .harness import BUILD, LEGACY, ROOT, Module, UserError, settings
from .scripts import COMPILES, FAILED, NEEDS_GPU, NOT_RUN, PASSED, Stage

#: A build that merely warns of having no CUDA does so at its start.
LAST_WORDS = 400


def torch_version() -> str:
    python = settings()["legacy_python"]
    ask = "import sys, torch; assert sys.version_info >= (3, 6); print(torch.__version__)"
    try:
        done = subprocess.run([python, "-c", ask], capture_output=True, text=True, errors="replace")
    except OSError as error:
        raise UserError(f"cannot run --legacy-python '{python}': {error.strerror}") from error
    if done.returncode != 0:
        cause = done.stderr.strip().rpartition("\n")[2]
        raise UserError(f"'{python}' is no Python 3.6 or later that can import torch ({cause})")
    return done.stdout.strip()


def build_all(jobs: int, with_projects: bool) -> list[Stage]:
    """`with_projects` says that the port's modules need what make, CMake or a script builds."""
    python, stages = settings()["legacy_python"], []
    env = {**os.environ, "PYTHONPATH": str(ROOT / "python"), "MAX_JOBS": str(jobs)}
    # As activating the environment would, for its ninja and its nvcc.
    folders = [str(BUILD / "bin"), os.path.dirname(python), env["PATH"]]
    env["PATH"] = os.pathsep.join(filter(None, folders))
    stand_ins.leave_out_installers(BUILD / "bin")
    env.update(DESTDIR=str(BUILD / "installed"), CMAKE_POLICY_VERSION_MINIMUM="3.5")
    projects = settings()[LEGACY]["projects"] if with_projects else []
    serving = {one["file"] for one in projects if not one["makes_module"]}
    for number, build in enumerate([*projects, *settings()[LEGACY]["builds"]]):
        if build["kind"] == "jit" and not build["arguments"]:
            continue
        log = BUILD / f"{LEGACY}-{number}.log"
        command = [python, "-B", "-m", "thcm_verify.portable.own_build", ROOT / LEGACY]
        with log.open("wb") as output:
            status = subprocess.call(
                [*command, json.dumps(build)], env=env, stdout=output, stderr=output
            )
        stage = Stage(LEGACY, build["file"], build["name"], COMPILES, PASSED)
        if status != 0:
            printed = log.read_text(errors="replace")
            stage.verdict = NOT_RUN if NEEDS_GPU.search(printed[-LAST_WORDS:]) else FAILED
            stage.message, stage.log = str(BuildError(printed)), str(log)
        stages.append(stage)
    needed = [stage for stage in stages if stage.file not in serving]
    return stages if any(stage.verdict == FAILED for stage in needed) else needed


def library_for(module: Module, script: str) -> str | None:
    """Of those with its name, the one nearest to the script. An ffi module is a package."""
    last, folder = module.name.rpartition(".")[2], (ROOT / LEGACY / script).parent
    found: list[Path] = []
    for path in sorted((ROOT / LEGACY).rglob("*.so")):
        stem = path.name.partition(".")[0]
        if stem == last or (stem, path.parent.name) == (f"_{last}", last):
            found.append(path if stem == last else path.parent)
    best = min(
        found,
        key=lambda path: (not path.is_relative_to(folder), "/build/lib" in str(path)),
        default=None,
    )
    return str(best) if best else None
