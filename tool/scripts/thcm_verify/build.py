"""Builds both sides of each module, loads them, and says how far each got."""

from __future__ import annotations

import ctypes
import functools
import importlib.util
import os
import re
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from . import isolate, legacy
from .compiler import CC, CUDA, CXX, BuildError, Compiler, Toolchain, Unit, run
from .harness import (
    BUILD,
    LEGACY,
    ORACLE,
    PORTED,
    ROOT,
    WATCH,
    Module,
    UserError,
    in_tree,
    settings,
)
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

    def stages(self) -> list[Stage]:
        stage = functools.partial(Stage, self.side, self.build["file"], self.build["name"])
        loaded = [one for library in self.libraries for one in library.stages]
        if not self.problem:
            return [stage(COMPILES, PASSED), *loaded] if self.libraries else []
        later = [stage(name, NOT_RUN, "it was not built") for name in STAGES[1:]]
        return [stage(COMPILES, *self.problem), *(loaded or later)]


@dataclass
class Built:
    stages: list[Stage]
    modules: list[Module]
    #: What the legacy side needed, to build today.
    changes: list[str]
    #: The files of the legacy tree that a compiler read.
    compiled: set[str]


def read_scripts(tools: Toolchain, sides: list[str], jobs: int) -> list[Script]:
    scripts, steps = [], []
    for side in sides:
        for index, build in enumerate(settings()[side]["builds"]):
            script = Script(side, build, BUILD / side / str(index))
            scripts.append(script)
            if build["kind"] == "jit" and not build["arguments"]:
                script.problem = (
                    NOT_RUN,
                    "only running the program tells what this call builds",
                    None,
                )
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


def likeness(old: Recipe, new: Recipe) -> tuple[int, bool]:
    """Several modules of a tree may have one name, and a port by hand may change it."""

    def stems(recipe: Recipe, side: str) -> set[str]:
        return {
            os.path.splitext(os.path.relpath(one.source, ROOT / side))[0] for one in recipe.units
        }

    return len(stems(old, LEGACY) & stems(new, PORTED)), old.name == new.name


def header_for(unit: Unit, side: str) -> str:
    """nvcc has no precompiled headers. The legacy side is not on trial for its includes."""
    facts = settings()[side]["units"].get(in_tree(unit.source, side))
    if not facts or unit.tool == CUDA or unit.is_c:
        return ""
    return "torch/extension.h" if side == LEGACY and facts["torch"] else str(facts["header"])


def resolve(library: Path) -> None:
    try:
        ctypes.CDLL(str(library), os.RTLD_NOW)
    except OSError as error:
        problem = str(error).removeprefix(f"{library}: ")
        raise OSError(subprocess.check_output(["c++filt"], input=problem, text=True)) from error


def is_module(library: Path) -> bool:
    """One that only registers operators is not."""
    return b"PyInit_" in library.read_bytes()


def load(name: str, library: Path) -> None:
    resolve(library)
    library.with_suffix(".resolved").touch()
    if (
        is_module(library)
        and (spec := importlib.util.spec_from_file_location(name, library))
        and spec.loader
    ):
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


class Builder:
    def __init__(self, tools: Toolchain, jobs: int) -> None:
        self.tools, self.jobs = tools, jobs
        self.compiler = Compiler(tools)
        self.changes: set[str] = set()
        self.started = self.ended = 0
        cuda = f"{tools.cuda_home}/lib64"
        self.cuda_libraries = [f"-L{cuda}", f"-Wl,-rpath,{cuda}", "-lcudart", "-lcublas"]

    def library(self, script: Script, recipe: Recipe) -> Library:
        path = script.folder / "built" / f"{len(script.libraries)}" / f"{recipe.name}.so"
        path.parent.mkdir(parents=True)
        script.libraries.append(Library(script, recipe, path))
        return script.libraries[-1]

    def pair(self, scripts: list[Script], compares: bool) -> list[Library]:
        """Every library to build. Two scripts may build the same one."""
        ported: dict[object, Library] = {}
        for script in scripts:
            for recipe in script.recipes if script.side == PORTED else []:
                key = recipe.name, recipe.place, *sorted(unit.source for unit in recipe.units)
                if key not in ported:
                    ported[key] = self.library(script, recipe)
        for new in ported.values():
            # The others, such as Cython's, have nothing to do with THC.
            if compares and "-ltorch" in new.recipe.link_flags:
                new.counterpart = self.counterpart(
                    new, [one for one in scripts if one.side == LEGACY]
                )
        return [one for new in ported.values() for one in (new, new.counterpart) if one]

    def counterpart(self, new: Library, scripts: list[Script]) -> Library | None:
        found = [(script, recipe) for script in scripts for recipe in script.recipes]
        # Of equals, `max` takes the first.
        found.sort(key=lambda one: one[0].build["file"] != new.script.build["file"])
        best = max(found, key=lambda one: likeness(one[1], new.recipe), default=None)
        if best and any(likeness(best[1], new.recipe)):
            script, recipe = best[0], replace(best[1], units=list(best[1].units))
        else:
            failed = [one for one in scripts if one.build == new.script.build and one.problem]
            units = [legacy.from_port(unit) for unit in new.recipe.units]
            if not failed or not all(os.path.isfile(unit.source) for unit in units):
                return None
            script, recipe = failed[0], replace(new.recipe, units=units)
            self.changes.add(
                f"{script.build['file']} does not run, so the port's commands are used"
            )
            script.recipes.append(recipe)
            script.problem = None
        if recipe.headers is not None:
            legacy.add_kernels(recipe, new.recipe, self.changes)
        flags = [flag for unit in new.recipe.units for flag in unit.flags]
        standard = next((flag for flag in flags if flag.startswith("-std=c++")), "-std=c++17")
        recipe.units = [
            legacy.over_reference(self.tools, one, standard, self.changes) for one in recipe.units
        ]
        return self.library(script, recipe)

    def compile(self, unit: Unit) -> Path:
        try:
            made, was_cached = self.compiler.compile(unit)
        finally:
            self.ended += 1
        if not was_cached:
            name = os.path.relpath(unit.source, ROOT)
            print(f"[{self.ended}/{self.started}] compiled {name}", file=sys.stderr, flush=True)
        return made

    def compile_all(self, libraries: list[Library], own: list[Unit]) -> list[Future[Path]]:
        work: list[tuple[Unit, list[Future[Path]]]] = []
        for library in libraries:
            for unit in library.recipe.units:
                unit.header = header_for(unit, library.script.side)
                work.append((unit, library.objects))
        objects: list[Future[Path]] = []
        work += [(unit, objects) for unit in own]
        # Those that would only wait for a precompiled header come last.
        makers = {unit.header: unit for unit, _ in work if unit.header}
        work.sort(
            key=lambda job: (
                job[0] is not makers.get(job[0].header),
                bool(job[0].header),
                job[0].tool != CUDA,
            )
        )
        self.started = len(work) + bool(own)
        with ThreadPoolExecutor(self.jobs) as pool:
            for unit, results in work:
                results.append(pool.submit(self.compile, unit))
        return objects

    def link(self, output: Path, objects: list[Path], flags: list[str], cwd: str) -> None:
        run(
            [self.tools.programs[CXX], "-shared", *map(str, objects), *flags, "-o", str(output)],
            cwd,
        )

    def link_own(self, objects: list[Future[Path]]) -> None:
        try:
            watch = self.compile(legacy.own_unit(self.tools, legacy.NATIVE / "Watch.cpp"))
            # With no soname, the sides name it by its path.
            self.link(WATCH, [watch], ["-ldl"], str(ROOT))
            torch = [f"-L{self.tools.torch_home}/lib", "-lc10", "-lc10_cuda", "-ltorch_cuda"]
            flags = [str(WATCH), *torch, *self.cuda_libraries]
            self.link(ORACLE, [one.result() for one in objects], flags, str(ROOT))
        except BuildError as error:
            (BUILD / "reference.log").write_text(error.output, errors="replace")
            raise UserError(
                f"the reference THC does not build ({error}); it needs the CUDA Toolkit and a "
                f"PyTorch for CUDA; see {BUILD / 'reference.log'}"
            ) from error

    def objects_of(self, library: Library) -> list[Path]:
        try:
            return [one.result() for one in library.objects]
        except BuildError as error:
            if library.recipe.headers is None:
                raise
            # Some ffi trees tell their users to set CC=g++.
            units = [
                replace(one, tool=CXX) if one.tool == CC else one for one in library.recipe.units
            ]
            try:
                objects = [self.compiler.compile(unit)[0] for unit in units]
            except BuildError:
                raise error from None
            self.changes.add(f"the C files of {library.recipe.name} are compiled as C++")
            return objects

    def link_side(self, library: Library, compares: bool) -> None:
        recipe, script = library.recipe, library.script
        try:
            objects = self.objects_of(library)
            flags = [*recipe.link_flags, *([str(WATCH), "-Wl,--wrap=exit"] if compares else [])]
            if script.side == LEGACY:
                flags += [str(ORACLE), *self.cuda_libraries]
                if missing := legacy.missing_functions(objects):
                    stub = legacy.own_unit(self.tools, legacy.NATIVE / "Missing.cpp")
                    objects.append(self.compiler.compile(stub)[0])
                    flags += [f"-Wl,--defsym={name}=thcm_missing" for name in missing]
                    self.changes.add(f"the reference has no body for {', '.join(missing)}")
                if recipe.headers is not None:
                    source = library.path.with_name("binding.cpp")
                    binding = legacy.binding(self.tools, recipe, objects, source)
                    objects.append(self.compiler.compile(binding)[0])
            self.link(library.path, objects, flags, recipe.cwd)
            library.is_built = True
        except BuildError as error:
            log = library.path.with_name("build.log")
            log.write_text(error.output, errors="replace")
            script.problem = script.problem or (FAILED, str(error), str(log))

    def load_all(self, libraries: list[Library]) -> None:
        steps = []
        for library in libraries:
            name = library.recipe.name if library.recipe.headers is None else LEGACY
            run_step = functools.partial(load, name, library.path)
            steps.append(isolate.Step(run_step, library.path.with_name("load.log")))
        isolate.run_all(steps, self.jobs)
        for library, step in zip(libraries, steps):
            script = library.script
            stage = functools.partial(Stage, script.side, script.build["file"], library.recipe.name)
            failure = FAILED, str(step.error), str(step.log)
            if not library.path.with_suffix(".resolved").exists():
                library.stages = [
                    stage(RESOLVES, *failure),
                    stage(IMPORTS, NOT_RUN, "it does not load"),
                ]
            else:
                imports = stage(IMPORTS, *failure) if step.error else stage(IMPORTS, PASSED)
                library.stages = [stage(RESOLVES, PASSED), imports]


def build(tools: Toolchain, jobs: int, compares: bool) -> Built:
    """Without `compares`, the port alone is built."""
    builder = Builder(tools, jobs)
    scripts = read_scripts(tools, [PORTED, LEGACY] if compares else [PORTED], jobs)
    libraries = builder.pair(scripts, compares)
    own = builder.compile_all(libraries, legacy.oracle_units(tools) if compares else [])
    if compares:
        builder.link_own(own)
    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(lambda library: builder.link_side(library, compares), libraries))
    builder.load_all([library for library in libraries if library.is_built])

    stages = [stage for script in scripts for stage in script.stages()]
    modules: list[Module] = []
    for new in libraries:
        if new.script.side != PORTED or not new.imports:
            continue
        name, old = new.recipe.name, new.counterpart
        is_taken = any(one.name == name for one in modules)
        label = f"{new.script.build['file']}:{name}" if is_taken else name
        module = Module(name, label, str(new.path), new.recipe.place)
        modules.append(module)
        if old and old.imports and is_module(new.path):
            module.legacy, module.is_ffi = str(old.path), old.recipe.headers is not None
        elif compares and "-ltorch" in new.recipe.link_flags and (not old or old.imports):
            why = "it only registers operators" if old else "the legacy tree builds no such module"
            stages.append(
                Stage(LEGACY, new.script.build["file"], module.name, "compared", NOT_RUN, why)
            )
    compiled = {in_tree(name, LEGACY) for name in builder.compiler.read}
    return Built(stages, modules, sorted(builder.changes), compiled)
