"""Puts shim.py in the place of the programs that a tree's build calls."""

from __future__ import annotations

import json
import os
import shlex
import shutil
import sys
from pathlib import Path
from typing import Any

from . import shim
from .compiler import CC, CUDA, CXX, Toolchain
from .harness import BUILD, ROOT, settings

SHIMS = {CC: "thcm-gcc", CXX: "thcm-g++", CUDA: "thcm-nvcc"}
#: The names by which make, CMake and shell scripts know each tool.
NAMES = {
    CC: ["gcc", "cc"],
    CXX: ["g++", "c++"],
    CUDA: ["nvcc"],
    shim.ARCHIVER: ["ar"],
    shim.FINISHER: ["ranlib", "strip"],
    shim.PYTHON: ["python", "python2", "python3"],
    shim.SHELL: ["thcm-sh"],
}


def write_program(path: Path, words: list[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
    path.chmod(0o755)


def leave_out_installers(programs: Path) -> None:
    for name in settings()["installers"]:
        write_program(programs / name, ["echo", "thc-migrate verify leaves out", name])


def install(tools: Toolchain, folder: Path) -> dict[str, str]:
    """Changes this process's environment. Returns what make, CMake and scripts need beyond it."""
    import torch.utils

    def stand_in(path: Path, tool: str, program: str) -> None:
        write_program(path, [sys.executable, "-IS", shim.__file__, tool, program, str(folder)])

    shims, programs = folder / "bin", folder / shim.PROGRAMS
    real = {**tools.programs, shim.PYTHON: sys.executable, shim.SHELL: "bash"}
    for tool, name in SHIMS.items():
        stand_in(shims / name, tool, real[tool])
    for tool, names in NAMES.items():
        for name in names:
            stand_in(programs / name, tool, real.get(tool, name))
    leave_out_installers(programs)
    (folder / shim.MADE).mkdir()
    env = {
        "PATH": os.pathsep.join([str(programs), str(shims), os.environ["PATH"]]),
        shim.TREE: str(ROOT / folder.relative_to(BUILD).parts[0]),
        "CMAKE_PREFIX_PATH": os.pathsep.join(
            filter(None, [torch.utils.cmake_prefix_path, os.environ.get("CMAKE_PREFIX_PATH")])
        ),
        # CMake 4 would refuse most projects of that time.
        "CMAKE_POLICY_VERSION_MINIMUM": "3.5",
        "DESTDIR": str(folder / "installed"),
        "GIT_ALLOW_PROTOCOL": "file",
    }
    if tools.cuda_home:
        env.update(dict.fromkeys(["CUDA_HOME", "CUDA_PATH"], tools.cuda_home))
        env.update(dict.fromkeys(["CUDACXX", "CUDA_NVCC_EXECUTABLE"], str(programs / "nvcc")))
        # Some builds find the Toolkit from where nvcc is.
        for part in ("include", "lib64"):
            (programs.parent / part).symlink_to(Path(tools.cuda_home, part))
    assigned = [f"{name}={value}" for name, value in env.items()]
    for name, options in (("make", ["SHELL=thcm-sh"]), ("cmake", [])):
        if program := shutil.which(name):
            write_program(shims / name, ["env", *assigned, program, *options])
    os.environ.update(
        PATH=f"{shims}{os.pathsep}{os.environ['PATH']}",
        CC=SHIMS[CC],
        CXX=SHIMS[CXX],
        PYTORCH_NVCC=SHIMS[CUDA],
        LDSHARED=f"{SHIMS[CC]} -shared",
        LDCXXSHARED=f"{SHIMS[CXX]} -shared",
    )
    return env


def is_stand_in(program: str) -> bool:
    return program in SHIMS.values() or program.startswith(str(BUILD))


def made_in(folder: Path) -> list[dict[str, Any]]:
    """The commands of what make, CMake and scripts were to make."""
    found = [json.loads(path.read_text()) for path in (folder / shim.MADE).glob("*")]
    return sorted(found, key=lambda command: command["output"])
