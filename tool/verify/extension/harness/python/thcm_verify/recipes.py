"""Learns a tree's compiler commands, by running its own build with compilers that only record.

The commands are then run all together, and cached, which the tree's build would not do. Each
function here runs the tree's code, in a process of its own.
"""

from __future__ import annotations

import json
import os
import runpy
import shlex
import subprocess
import sys
import types
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from unittest import mock

import torch

from .compiler import CC, CUDA, CXX, Toolchain, Unit
from .harness import ROOT, settings
from .portable.own_build import with_root

SHIMS = {CC: "thcm-gcc", CXX: "thcm-g++", CUDA: "thcm-nvcc"}


@dataclass
class Recipe:
    """How to make one library."""

    name: str
    units: list[Unit]
    link_flags: list[str]
    cwd: str
    place: str | None = None
    #: Of a torch.utils.ffi module: the headers that declare its functions, and the objects that
    #: another script compiled for it.
    headers: list[str] | None = None
    objects: list[str] = field(default_factory=list)


def assume_gpu() -> None:
    """Most builds leave out their CUDA sources when they see no GPU, though nvcc needs none."""
    import torch.utils.cpp_extension

    if torch.version.cuda and not torch.cuda.is_available():
        os.environ.setdefault("TORCH_CUDA_ARCH_LIST", "9.0")
        if settings()["device"] == "cuda":
            mock.patch.object(torch.cuda, "is_available", lambda: True).start()


def record_compilers(tools: Toolchain, folder: Path) -> None:
    shims = folder / "bin"
    shims.mkdir()
    for tool, name in SHIMS.items():
        script = Path(__file__).with_name("shim.py")
        words = [sys.executable, "-IS", str(script), tool, tools.programs[tool], str(folder)]
        (shims / name).write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
        (shims / name).chmod(0o755)
    os.environ.update(
        PATH=f"{shims}{os.pathsep}{os.environ['PATH']}",
        CC=SHIMS[CC],
        CXX=SHIMS[CXX],
        PYTORCH_NVCC=SHIMS[CUDA],
        LDSHARED=f"{SHIMS[CC]} -shared",
        LDCXXSHARED=f"{SHIMS[CXX]} -shared",
    )


def unit_of(command: dict[str, Any]) -> Unit:
    given: list[str] = command["words"]
    source = given[max(at for at, word in enumerate(given) if word == "-c") + 1]
    words, flags = iter(given), []
    for word in words:
        if word in ("-MF", "--dependency-output"):
            next(words)
        elif word == "-ccbin":
            host = next(words)
            flags += [] if host == SHIMS[CC] else [word, host]
        elif word not in ("-c", source, "-MD", "-MMD", "--generate-dependencies-with-compile"):
            flags.append(word)
    cwd = command["cwd"]
    return Unit(command["tool"], os.path.normpath(os.path.join(cwd, source)), flags, cwd)


def recipe_of(name: str, library: Path, place: str | None) -> Recipe:
    link = json.loads(library.read_text())
    units = [unit_of(word) for word in link["words"] if isinstance(word, dict)]
    flags = [word for word in link["words"] if isinstance(word, str)]
    return Recipe(name, units, flags, link["cwd"], place)


def run_script(script: Path, arguments: list[str]) -> None:
    os.chdir(script.parent)
    sys.path.insert(0, str(script.parent))
    sys.argv = [script.name, *arguments]
    try:
        runpy.run_path(str(script), run_name="__main__")
    except SystemExit as ending:
        if ending.code:
            raise


def from_setup(tools: Toolchain, script: Path, build: dict[str, Any], folder: Path) -> list[Recipe]:
    import setuptools  # type: ignore[import-untyped]

    assume_gpu()
    record_compilers(tools, folder)
    arguments = ["build_ext", "--build-lib", str(folder / "lib"), "--build-temp", str(folder / "o")]
    # setuptools' own `setup` ends in this one.
    core = sys.modules["distutils.core"]
    real, recipes = core.setup, []

    def setup(**attributes: Any) -> Any:
        distribution = real(**{**attributes, "script_args": arguments})
        command = distribution.get_command_obj("build_ext")
        for extension in distribution.ext_modules or []:
            command.inplace = False
            library = Path(command.get_ext_fullpath(extension.name))
            command.inplace = True
            place = os.path.abspath(command.get_ext_fullpath(extension.name))
            recipes.append(recipe_of(command.get_ext_fullname(extension.name), library, place))
        return distribution

    mock.patch.object(core, "setup", setup).start()
    # It would download what setup_requires names.
    mock.patch.object(setuptools, "_install_setup_requires", create=True).start()
    run_script(script, arguments)
    return recipes


def from_jit(tools: Toolchain, script: Path, build: dict[str, Any], folder: Path) -> list[Recipe]:
    """The call is made here, since the file that holds it may need a whole program around it."""
    assume_gpu()
    record_compilers(tools, folder)
    tree = str(ROOT / script.relative_to(ROOT).parts[0])
    arguments = with_root(json.loads(build["arguments"]), tree)
    os.chdir(script.parent)
    builder = getattr(sys.modules["torch.utils.cpp_extension"], arguments.pop("function"))
    library = folder / f"{arguments['name']}.so"
    try:
        builder(**{**arguments, "build_directory": str(folder), "verbose": True})
    except (ImportError, OSError):
        # It goes on to load the library, which holds only its command.
        if not library.exists():
            raise
    return [recipe_of(arguments["name"], library, None)]


def from_ffi(tools: Toolchain, script: Path, build: dict[str, Any], folder: Path) -> list[Recipe]:
    """torch.utils.ffi is gone, so this takes its place, and compiles as cffi did."""
    assume_gpu()
    recipes = []

    def create_extension(
        name: str,
        headers: str | list[str],
        sources: str | list[str],
        verbose: bool = True,
        with_cuda: bool = False,
        package: bool = False,
        relative_to: str = ".",
        **options: Any,
    ) -> Any:
        base = os.path.abspath(os.path.dirname(relative_to))

        def paths(names: str | list[str]) -> list[str]:
            listed = [names] if isinstance(names, str) else names
            return [os.path.normpath(os.path.join(base, one)) for one in listed]

        flags = ["-O2", "-fPIC", "-fwrapv", "-DNDEBUG", "-fexceptions"]
        flags += [f"-I{path}" for path in paths(options.get("include_dirs", []))]
        for macro, value in options.get("define_macros", []):
            flags.append(f"-D{macro}" if value is None else f"-D{macro}={value}")
        flags += options.get("extra_compile_args", [])
        units = [
            Unit(CC if one.endswith(".c") else CXX, one, flags, base) for one in paths(sources)
        ]
        link = ["-shared", *(f"-l{library}" for library in options.get("libraries", []))]
        link += [flag for flag in flags + options.get("extra_link_args", []) if flag == "-fopenmp"]
        objects = paths(options.get("extra_objects", []))
        recipes.append(Recipe(name, units, link, base, None, paths(headers), objects))
        return mock.Mock()

    ffi = types.ModuleType("torch.utils.ffi")
    vars(ffi)["create_extension"] = create_extension
    sys.modules[ffi.__name__] = vars(torch.utils)["ffi"] = ffi
    # The scripts that it starts compile for GPUs and against libraries that are gone.
    for starter in ("call", "check_call"):
        mock.patch.object(subprocess, starter, return_value=0).start()
    mock.patch.object(os, "system", return_value=0).start()
    run_script(script, [])
    return recipes


READERS = {"setup": from_setup, "jit": from_jit, "ffi": from_ffi}
