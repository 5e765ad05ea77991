"""The build scripts of both sides, the libraries that they make, and how far each has got."""

from __future__ import annotations

import functools
import re
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import isolate
from .compiler import Toolchain
from .harness import BUILD, ROOT, settings
from .recipes import READERS, Recipe

PASSED, FAILED, NOT_RUN = "passed", "failed", "not run"
STAGES = COMPILES, RESOLVES, IMPORTS = "compiles", "every symbol resolves", "imports"
NEEDS_GPU = re.compile("NVIDIA driver|No CUDA GPUs|not compiled with CUDA|CUDA_HOME")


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
        return "-ltorch" in self.recipe.link_flags

    @property
    def imports(self) -> bool:
        return self.is_built and all(stage.verdict == PASSED for stage in self.stages)


@dataclass
class Script:
    """A setup script, an ffi script or a JIT call."""

    side: str
    build: dict[str, Any]
    folder: Path
    recipes: list[Recipe] = field(default_factory=list)
    libraries: list[Library] = field(default_factory=list)
    problem: tuple[str, str, str | None] | None = None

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


def read_scripts(tools: Toolchain, sides: list[str], jobs: int) -> list[Script]:
    scripts, steps = [], []
    for side in sides:
        for index, build in enumerate(settings()[side]["builds"]):
            script = Script(side, build, BUILD / side / str(index))
            scripts.append(script)
            if build["kind"] == "jit" and not build["arguments"]:
                why = "only running the program tells what this call builds"
                script.problem = NOT_RUN, why, None
                continue
            arguments = tools, ROOT / side / build["file"], build, script.folder
            read = functools.partial(READERS[build["kind"]], *arguments)
            steps.append((script, isolate.Step(read, script.folder / "script.log")))
    isolate.run_all([step for _, step in steps], jobs)
    for script, step in steps:
        script.recipes = step.value or []
        if step.missing:
            script.problem = NOT_RUN, f"it needs the Python module {step.missing}", str(step.log)
        elif step.error and NEEDS_GPU.search(step.error):
            script.problem = NOT_RUN, f"it needs a GPU or CUDA: {step.error}", str(step.log)
        elif step.error:
            script.problem = FAILED, step.error, str(step.log)
        elif not script.recipes:
            script.problem = NOT_RUN, "with no options it builds no extension", str(step.log)
    return scripts
