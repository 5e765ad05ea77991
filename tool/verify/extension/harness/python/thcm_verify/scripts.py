"""The build scripts of both sides, the libraries that they make, and how far each has got."""

from __future__ import annotations

import functools
import os
import re
import shutil
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import isolate, shim, stand_ins
from .compiler import Toolchain
from .harness import BUILD, ROOT, settings
from .recipes import READERS, Recipe, from_project

PASSED, FAILED, NOT_RUN = "passed", "failed", "not run"
STAGES = COMPILES, RESOLVES, IMPORTS = "compiles", "every symbol resolves", "imports"
NOTHING_BUILT = "with no options it builds no extension"
NEEDS_GPU = re.compile(
    "NVIDIA driver|No CUDA GPUs|not compiled with CUDA|CUDA_HOME|(?i:CUDA is not avail)"
)
TORCH_LIBRARY = re.compile(r"(^-l|/lib)(torch|torch_cpu|c10)($|\.so)")


@dataclass
class Stage:
    side: str
    #: The build file, and the module if the stage is about one.
    file: str
    module: str
    stage: str
    verdict: str
    message: str = ""
    log: str | None = None


@dataclass
class Library:
    script: Script
    recipe: Recipe
    path: Path
    objects: list[Future[Path]] = field(default_factory=list)
    is_built: bool = False
    stages: list[Stage] = field(default_factory=list)
    #: Of a ported library.
    counterpart: Library | None = None
    #: Whether its legacy build has nothing to compile when it sees no GPU.
    is_for_gpu: bool = False

    @property
    def uses_torch(self) -> bool:
        """The others, such as Cython's, have nothing to do with THC."""
        return any(map(TORCH_LIBRARY.search, self.recipe.link_flags))

    @property
    def imports(self) -> bool:
        return self.is_built and all(stage.verdict == PASSED for stage in self.stages)


@dataclass
class Script:
    """A setup script, an ffi script, a JIT call, or a project of make, CMake or the shell."""

    side: str
    build: dict[str, Any]
    folder: Path
    recipes: list[Recipe] = field(default_factory=list)
    libraries: list[Library] = field(default_factory=list)
    problem: tuple[str, str, str | None] | None = None

    @property
    def only_serves(self) -> bool:
        """Whether it is a project that makes nothing but what other scripts may link."""
        return self.build["kind"] not in READERS and not self.build["makes_module"]

    def may_need_project(self) -> bool:
        """Whether it fails, as one that looks for a library does, or links a file of the tree."""
        if self.build["kind"] not in ("setup", "jit"):
            return False
        paths = [
            os.path.normpath(os.path.join(recipe.cwd, flag.removeprefix("-L")))
            for recipe in self.recipes
            for flag in recipe.link_flags
            if flag.startswith("-L") or not flag.startswith("-")
        ]
        has_failed = self.problem is not None and self.problem[0] == FAILED
        return has_failed or any(Path(one).is_relative_to(ROOT / self.side) for one in paths)

    def only_wraps(self, others: list[Script]) -> bool:
        """Whether it is a project that ran, and left the building to scripts beside or below it.

        A setup script that fails has stages of its own, or gets the port's commands.
        """
        folder = Path(self.build["file"]).parent
        return (
            self.build["kind"] not in READERS
            and self.problem is not None
            and self.problem[1] == NOTHING_BUILT
            and any(
                one.side == self.side and Path(one.build["file"]).is_relative_to(folder)
                for one in others
                if one.recipes or one.build["kind"] in READERS
            )
        )

    def add_library(self, recipe: Recipe) -> Library:
        path = self.folder / "built" / str(len(self.libraries)) / f"{recipe.name}.so"
        path.parent.mkdir(parents=True)
        self.libraries.append(Library(self, recipe, path))
        return self.libraries[-1]

    def stages(self) -> list[Stage]:
        stage = functools.partial(Stage, self.side, self.build["file"], self.build["name"])
        loaded = [one for library in self.libraries for one in library.stages]
        if not self.problem:
            return [stage(COMPILES, PASSED), *loaded] if self.libraries else []
        later = [stage(name, NOT_RUN, "it was not built") for name in STAGES[1:]]
        return [stage(COMPILES, *self.problem), *(loaded or later)]


def read(tools: Toolchain, scripts: list[Script], jobs: int) -> None:
    steps = []
    for script in scripts:
        build, script.problem = script.build, None
        if build["kind"] == "jit" and not build["arguments"]:
            script.problem = NOT_RUN, "only running the program tells what this call builds", None
            continue
        shutil.rmtree(script.folder, ignore_errors=True)
        arguments = tools, ROOT / script.side / build["file"], build, script.folder
        reader = functools.partial(READERS.get(build["kind"], from_project), *arguments)
        steps.append((script, isolate.Step(reader, script.folder / "script.log")))
    isolate.run_all([step for _, step in steps], jobs)
    for script, step in steps:
        script.recipes = step.value or []
        if step.missing:
            script.problem = NOT_RUN, f"it needs the Python module {step.missing}", str(step.log)
        elif step.error and NEEDS_GPU.search(step.error):
            script.problem = NOT_RUN, f"it needs a GPU or CUDA: {step.error}", str(step.log)
        elif step.error:
            script.problem = FAILED, step.error, str(step.log)
        elif not script.recipes and not script.only_serves:
            script.problem = NOT_RUN, NOTHING_BUILT, str(step.log)


def read_scripts(tools: Toolchain, sides: list[str], jobs: int) -> list[Script]:
    """A project is run only if it makes a module, or if a script may need what it makes."""
    scripts = [
        Script(side, build, BUILD / side / str(index))
        for side in sides
        for index, build in enumerate([*settings()[side]["builds"], *settings()[side]["projects"]])
    ]
    read(tools, [one for one in scripts if not one.only_serves], jobs)
    needy = [one for one in scripts if one.may_need_project()]
    serving = [one for one in scripts if one.only_serves and one.side in {n.side for n in needy}]
    # One may need another, or run it.
    read(tools, serving, 1)
    served = {one.side for one in serving if stand_ins.made_in(one.folder)}
    read(tools, [one for one in needy if one.side in served], jobs)
    for script in scripts:
        if script.only_wraps(scripts):
            script.problem = None
        for command in stand_ins.made_in(script.folder):
            if shim.recorded(command["output"]):
                os.unlink(command["output"])
    return scripts


def stages_of(scripts: list[Script]) -> list[Stage]:
    """A project's failure is told only where it may be the cause of another."""
    failing = {one.side for one in scripts if one.problem and not one.only_serves}
    failing |= {one.side for one in scripts for library in one.libraries if not library.imports}
    return [
        stage
        for one in scripts
        if one.side in failing or not one.only_serves
        for stage in one.stages()
    ]
