"""Learns a tree's compiler commands, by running its own build with compilers that only record.

The commands are then run all together, and cached, which the tree's build would not do. Each
function here runs the tree's code, in a process of its own.
"""

from __future__ import annotations

import json
import os
import re
import runpy
import subprocess
import sys
import types
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from unittest import mock

import torch

from . import shim, stand_ins
from .compiler import CC, CXX, BuildError, Toolchain, Unit
from .harness import ROOT, settings
from .portable.own_build import project_commands, with_root

#: What a library's own link needs, and the module that takes its objects in needs too.
INHERITED = re.compile(r"-l(?!ineinfo$).+|-fopenmp|-pthread|-Wl,(-rpath[,=].+|--(no-)?as-needed.*)")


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
    #: Whether make, CMake or a shell script compiles some of its units.
    has_project: bool = False


def assume_gpu() -> None:
    """Most builds leave out their CUDA sources when they see no GPU, though nvcc needs none."""
    import torch.utils.cpp_extension

    if torch.version.cuda and not torch.cuda.is_available():
        os.environ.setdefault("TORCH_CUDA_ARCH_LIST", "9.0")
        if settings()["device"] == "cuda":
            mock.patch.object(torch.cuda, "is_available", lambda: True).start()


def unit_of(command: dict[str, Any]) -> Unit:
    given: list[str] = command["words"]
    source = given[max(at for at, word in enumerate(given) if word == "-c") + 1]
    words, flags = iter(given), []
    for word in words:
        if word.partition("=")[0] == "-ccbin":
            host = word.partition("=")[2] or next(words)
            flags += [] if stand_ins.is_stand_in(host) else ["-ccbin", host]
        elif word not in ("-c", source):
            flags.append(word)
    cwd = command["cwd"]
    return Unit(command["tool"], os.path.normpath(os.path.join(cwd, source)), flags, cwd)


def parts_of(link: dict[str, Any], is_whole: bool = False) -> Iterator[Unit | str]:
    """Its units and its flags. A library of the tree becomes part of the module that links it, and
    so has its launches counted and its `exit` caught."""
    is_whole |= any("--whole-archive" in word for word in link["words"] if isinstance(word, str))
    is_archive = link["tool"] == shim.ARCHIVER and not is_whole
    for word in link["words"]:
        if isinstance(word, dict):
            parts = [unit_of(word)] if "-c" in word["words"] else parts_of(word, is_whole)
            for part in parts:
                if isinstance(part, Unit):
                    part.is_member |= is_archive
                yield part
        elif "output" not in link:
            yield word
        # A copy of the CUDA runtime inside the module could not be watched.
        elif "cudart_static" in word:
            continue
        elif word.startswith("-L"):
            yield "-L" + os.path.join(link["cwd"], word[2:])
        elif INHERITED.fullmatch(word):
            yield word
        elif shim.FOR_LINKER.fullmatch(word) and not word.startswith("-"):
            path = os.path.join(link["cwd"], word)
            yield from filter(os.path.isfile, [path])


def recipe_of(name: str, link: dict[str, Any], place: str | None) -> Recipe:
    parts = list(parts_of(link))
    # CMake names a library twice when two others need it.
    units = {repr(one): one for one in parts if isinstance(one, Unit)}
    flags = [one for one in parts if isinstance(one, str)]
    recipe = Recipe(name, list(units.values()), flags, link["cwd"], place)
    recipe.has_project = any(isinstance(one, dict) and "output" in one for one in link["words"])
    recipe.has_project |= "output" in link
    return recipe


def unlinked_libraries(folder: Path, recipes: list[Recipe]) -> list[Recipe]:
    """The shared libraries that make or CMake leaves for Python to load."""
    made = [
        recipe_of(Path(one["output"]).name.partition(".")[0], one, one["output"])
        for one in stand_ins.made_in(folder)
        if "-shared" in one["words"] or "--shared" in one["words"]
    ]
    kept: list[Recipe] = []
    for recipe in sorted(made, key=lambda one: -len(one.units)):
        others = [{unit.source for unit in one.units} for one in recipes + kept]
        if not any(other >= {unit.source for unit in recipe.units} for other in others):
            kept.append(recipe)
    return kept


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
    stand_ins.install(tools, folder)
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
            name = command.get_ext_fullname(extension.name)
            recipes.append(recipe_of(name, json.loads(library.read_text()), place))
        return distribution

    mock.patch.object(core, "setup", setup).start()
    # It would download what setup_requires names.
    mock.patch.object(setuptools, "_install_setup_requires", create=True).start()
    run_script(script, arguments)
    return recipes + unlinked_libraries(folder, recipes)


def from_jit(tools: Toolchain, script: Path, build: dict[str, Any], folder: Path) -> list[Recipe]:
    """The call is made here, since the file that holds it may need a whole program around it."""
    assume_gpu()
    stand_ins.install(tools, folder)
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
    return [recipe_of(arguments["name"], json.loads(library.read_text()), None)]


def from_project(
    tools: Toolchain, script: Path, build: dict[str, Any], folder: Path
) -> list[Recipe]:
    """A Makefile, a CMake project or a shell script. It may go on to run what it has made, or to
    move what a setup script would have, so a failure need not matter."""
    assume_gpu()
    further = stand_ins.install(tools, folder)
    env = {**os.environ, **further}
    os.chdir(script.parent)
    commands = project_commands(build)
    if build["kind"] == "shell":
        text = shim.by_name(os.fsdecode(script.read_bytes()))
        commands = [["bash", "-c", text, f"./{script.name}"]]
    failed = any(subprocess.call(one, env=env, stdin=subprocess.DEVNULL) for one in commands)
    for command in stand_ins.made_in(folder):
        # It may have cleaned up after the setup script that it took to have run.
        if not (output := Path(command["output"])).exists():
            output.parent.mkdir(parents=True, exist_ok=True)
            output.write_text(json.dumps(command))
    recipes = unlinked_libraries(folder, []) if build["makes_module"] else []
    if failed and not recipes:
        raise BuildError((folder / "script.log").read_text(errors="replace"))
    return recipes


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
