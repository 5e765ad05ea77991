"""Builds both sides of each module, loads them, and says how far each got."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import importlib.util
import os
import subprocess
import time
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from . import deferred, headers, isolate, legacy, old_python, pairing, sharing
from .compiler import CC, CUDA, CXX, BuildError, Compiled, Compiler, Toolchain, Unit, run
from .harness import (
    BUILD,
    LEGACY,
    ORACLE,
    PORTED,
    ROOT,
    WATCH,
    Module,
    UserError,
    as_legacy,
    in_tree,
    is_untouched,
    progress,
    settings,
)
from .portable.members import is_module
from .scripts import (
    FAILED,
    IMPORTS,
    NOT_RUN,
    PASSED,
    RESOLVES,
    Library,
    Stage,
    read_scripts,
    stages_of,
)

PROGRESS_SECONDS = 30
#: To precompile a header takes longer than to compile one file that reads it, and halves the time
#: of the others. So it pays only with so many more of them than there are jobs.
READERS_THAT_PAY = 2


@dataclass
class Built:
    stages: list[Stage]
    modules: list[Module]
    #: What the legacy side needed, to build today.
    changes: list[str]
    #: The files of the legacy tree that a compiler read.
    compiled: set[str]


def choose_headers(tools: Toolchain, unit: Unit, side: str) -> None:
    """nvcc has no precompiled headers. The legacy side is not on trial for its includes."""
    facts = settings()[side]["units"].get(in_tree(unit.source, side))
    if not facts or not facts["torch"] or unit.is_c:
        return
    # The settings cannot spell a name that is not UTF-8. The compiler will name that file.
    files = [path for file in facts["files"] if (path := ROOT / side / file).is_file()]
    files += [legacy.RESTORED] * (side == LEGACY)
    unit.lean = headers.lean(tools.include, list(map(str, files)), unit.flags, side == LEGACY)
    if unit.tool == CUDA:
        return
    if side == LEGACY:
        unit.header = "torch/extension.h"
    else:
        unit.header, unit.macros = facts["header"], headers.macros_in(map(headers.text_of, files))


def succeeded(objects: Iterable[Future[Path]]) -> list[Path]:
    return [one.result() for one in objects if not one.exception()]


def resolve(library: Path) -> None:
    try:
        ctypes.CDLL(str(library), os.RTLD_NOW)
    except OSError as error:
        problem = str(error).removeprefix(f"{library}: ")
        raise OSError(subprocess.check_output(["c++filt"], input=problem, text=True)) from error


def load(name: str, library: Path) -> None:
    resolve(library)
    library.with_suffix(".resolved").touch()
    if (
        is_module(str(library))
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
        self.next_line = 0.0
        cuda = f"{tools.cuda_home}/lib64"
        self.cuda_libraries = [f"-L{cuda}", f"-Wl,-rpath,{cuda}", "-lcudart", "-lcublas"]

    def object_of(self, unit: Unit) -> Compiled:
        if unit.twin:
            # The compiler may have read a file that the includes did not show.
            with contextlib.suppress(BuildError):
                shared = self.compiler.compile(unit.twin)
                if sharing.are_alike(shared.inputs):
                    self.compiler.read.update(map(as_legacy, shared.inputs))
                    return shared
        return self.compiler.compile(unit)

    def compile(self, unit: Unit) -> Path:
        try:
            made, was_cached, _ = self.object_of(unit)
        finally:
            self.ended += 1
        if not was_cached and (settings()["verbose"] or time.monotonic() >= self.next_line):
            self.next_line = time.monotonic() + PROGRESS_SECONDS
            progress(f"[{self.ended}/{self.started}] compiled {os.path.relpath(unit.source, ROOT)}")
        return made

    def compile_all(self, libraries: list[Library], own: list[Unit]) -> list[Future[Path]]:
        work = list(own)
        for library in libraries:
            for unit in library.recipe.units:
                choose_headers(self.tools, unit, library.script.side)
                # From the original folders, an include still finds what lies above the tree.
                folders = settings()[library.script.side]["reaching_out"]
                unit.flags = [*unit.flags, *(f"-I{folder}" for folder in folders)]
                work.append(unit)
        readers = [unit for unit in work if unit.header and not (unit.lean or unit.twin)]
        counts = Counter(unit.header for unit in readers)
        worth = {header for header in counts if counts[header] > self.jobs + READERS_THAT_PAY}
        self.compiler.worth_precompiling |= worth
        makers = {unit.header: unit for unit in readers}

        def turn(unit: Unit) -> tuple[bool, ...]:
            """The longest come first, and last those that would wait for a header or an object."""
            waits = not unit.lean and unit.header in worth and unit is not makers[unit.header]
            is_long = not unit.lean and (unit.tool == CUDA or bool(unit.header))
            return bool(unit.twin), waits, not is_long, unit.tool != CUDA

        work.sort(key=turn)
        self.started += len(work)
        with ThreadPoolExecutor(self.jobs) as pool:
            made = {id(unit): pool.submit(self.compile, unit) for unit in work}
        for library in libraries:
            library.objects = [made[id(unit)] for unit in library.recipe.units]
        return [made[id(unit)] for unit in own]

    def compile_with_reference(self, libraries: list[Library]) -> list[Future[Path]]:
        """Returns the harness's own objects. Of TH's tensors, those are what a side calls."""
        own = [legacy.own_unit(self.tools, legacy.NATIVE / "Watch.cpp")]
        own += legacy.core_units(self.tools)
        parts = legacy.tensor_units(self.tools)
        old = [library for library in libraries if library.script.side == LEGACY]
        if any(library.recipe.headers is not None for library in old):
            own += parts.pop(0)
        made = self.compile_all(libraries, own)
        objects = succeeded(one for library in old for one in library.objects)
        while parts and objects and legacy.missing_functions(objects, succeeded(made)):
            made += self.compile_all([], parts.pop(0))
        return made

    def link(self, output: Path, objects: list[Path], flags: list[str], cwd: str) -> None:
        words = ["-shared", *map(str, objects), *flags, "-o", str(output)]
        run([self.tools.programs[CXX], *words], cwd)

    def link_own(self, objects: list[Future[Path]]) -> None:
        try:
            watch, *rest = (one.result() for one in objects)
            # With no soname, the sides name it by its path.
            self.link(WATCH, [watch], ["-ldl"], str(ROOT))
            torch = [f"-L{self.tools.torch_home}/lib", "-lc10", "-lc10_cuda", "-ltorch_cuda"]
            flags = [str(WATCH), *torch, *self.cuda_libraries]
            self.link(ORACLE, rest, flags, str(ROOT))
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
                objects = [self.compiler.compile(unit).path for unit in units]
            except BuildError:
                raise error from None
            self.changes.add(f"the C files of {library.recipe.name} are compiled as C++")
            return objects

    def link_side(self, library: Library, compares: bool) -> None:
        recipe, script = library.recipe, library.script
        try:
            objects = self.objects_of(library)
            flags = [*recipe.link_flags, *([str(WATCH), "-Wl,--wrap=exit"] if compares else [])]
            if recipe.has_project:
                # Apart, the module and its library could each have a function of one name.
                flags += ["-Wl,--allow-multiple-definition"]
                flags += self.cuda_libraries * any(one.tool == CUDA for one in recipe.units)
            members = [made for made, unit in zip(objects, recipe.units) if unit.is_member]
            if script.side == LEGACY:
                flags += [str(ORACLE), *self.cuda_libraries]
                if missing := legacy.missing_functions(objects, [ORACLE]):
                    stub = legacy.own_unit(self.tools, legacy.NATIVE / "Missing.cpp")
                    objects.append(self.compiler.compile(stub).path)
                    flags += [f"-Wl,--defsym={name}=thcm_missing" for name in missing]
                    self.changes.add(f"the reference has no body for {', '.join(missing)}")
                if recipe.headers is not None:
                    source = library.path.with_name("binding.cpp")
                    binding = legacy.binding(self.tools, recipe, objects, source)
                    objects.append(self.compiler.compile(binding).path)
            if members:
                archive = library.path.with_name("members.a")
                run(["ar", "qcs", str(archive), *map(str, members)], recipe.cwd)
                objects = [*(one for one in objects if one not in members), archive]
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


def build(tools: Toolchain, jobs: int, compares: bool, defers: bool) -> Built:
    """Without `compares`, the port alone is built. With `defers`, the calls may ask for more."""
    builder = Builder(tools, jobs)
    on_reference = compares and not is_untouched()
    if on_reference:
        builder.changes.update(settings()["shared_edits"])
    read = read_scripts(tools, [PORTED, LEGACY] if on_reference else [PORTED], jobs)
    scripts = deferred.set_aside(read, builder.changes) if defers else read
    ported = pairing.ported_libraries(scripts)
    for new in ported:
        if on_reference and new.uses_torch:
            new.counterpart = pairing.counterpart(tools, new, scripts, builder.changes)
    libraries = [one for new in ported for one in (new, new.counterpart) if one]
    if compares:
        builder.link_own(builder.compile_with_reference(libraries))
    else:
        builder.compile_all(libraries, [])
    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(lambda library: builder.link_side(library, compares), libraries))
    builder.load_all([library for library in libraries if library.is_built])

    stages = stages_of(scripts)
    is_old = compares and bool(settings()["legacy_python"])
    has_project = any(new.recipe.has_project for new in ported)
    for stage in old_python.build_all(jobs, has_project) if is_old else []:
        if stage.verdict == NOT_RUN and settings()["device"] == "cpu":
            builder.changes.add(f"{stage.file} builds only for a GPU, so it is not compared")
            for new in ported:
                new.is_for_gpu |= new.script.build["file"] == stage.file
        else:
            stages.append(stage)
    modules: list[Module] = []
    for new in (library for library in ported if library.imports):
        name, old = new.recipe.name, new.counterpart
        # A saved call names its module by this label, and a replay sets nothing aside.
        aside = [one.build["name"] for one in read[: read.index(new.script)] if one not in scripts]
        is_taken = name in aside or any(one.name == name for one in modules)
        label = f"{new.script.build['file']}:{name}" if is_taken else name
        module = Module(name, label, str(new.path), new.recipe.place)
        modules.append(module)
        if old and old.imports:
            module.legacy, module.is_ffi = str(old.path), old.recipe.headers is not None
        elif is_old and new.uses_torch:
            module.legacy = old_python.library_for(module, new.script.build["file"])
        if (
            (on_reference or is_old)
            and new.uses_torch
            and not (old or module.legacy or new.is_for_gpu)
        ):
            why = "the legacy tree builds no such module"
            stages.append(
                Stage(LEGACY, new.script.build["file"], module.name, "compared", NOT_RUN, why)
            )
    compiled = {in_tree(name, LEGACY) for name in builder.compiler.read}
    return Built(stages, modules, sorted(builder.changes), compiled)
