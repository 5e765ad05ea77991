"""Compiles units, with a cache of objects and precompiled PyTorch headers."""

from __future__ import annotations

import contextlib
import fcntl
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from . import headers
from .harness import ROOT

CC, CXX, CUDA = "cc", "cxx", "cuda"
UNUSED_DAYS = 30
#: Of the file beside a precompiled header that lists the words in it. It is written last.
WORDS = ".words"
#: The macros that PyTorch's builds define for its own headers.
TORCH_MACROS = ("-DTORCH_API", "-DNDEBUG", "-D_GLIBCXX", "-DPYBIND11", "-D_FORTIFY", "-DPy_")
FAILURE = re.compile(
    r": error|fatal error|(nvcc|ptxas) fatal|ld: |Error: |CMake Error|command not found|: \*{3} "
)


@dataclass
class Toolchain:
    torch_version: str
    torch_home: str
    cuda_home: str | None
    #: The name of the GPU, and its architecture as in sm_90.
    gpu: str | None
    architecture: str
    programs: dict[str, str] = field(default_factory=dict)
    #: Changes whenever an object might, for a reason outside the harness.
    identity: str = ""

    @staticmethod
    def find() -> Toolchain:
        """This starts CUDA."""
        import torch
        from torch.utils.cpp_extension import CUDA_HOME

        has_gpu = torch.cuda.is_available()
        major, minor = torch.cuda.get_device_capability() if has_gpu else (9, 0)
        gpu = torch.cuda.get_device_name() if has_gpu else None
        home = os.path.dirname(torch.__file__)
        tools = Toolchain(str(torch.__version__), home, CUDA_HOME, gpu, f"sm_{major}{minor}")
        tools.programs = {
            CC: os.environ.get("CC", "gcc"),
            CXX: os.environ.get("CXX", "g++"),
            CUDA: os.path.join(CUDA_HOME or "", "bin", "nvcc"),
        }
        versions = [
            subprocess.run([program, "--version"], capture_output=True, text=True).stdout
            for program in filter(shutil.which, tools.programs.values())
        ]
        tools.identity = digest(torch.__version__, torch.version.git_version, sys.version, versions)
        return tools

    @property
    def include(self) -> str:
        return f"{self.torch_home}/include"

    def system_folders(self) -> list[str]:
        cuda = [f"{self.cuda_home}/include", f"{self.cuda_home}/include/cccl"]
        return [self.include, sysconfig.get_paths()["include"], *cuda]


@dataclass
class Unit:
    tool: str
    source: str
    flags: list[str]
    cwd: str
    #: What it needs of PyTorch's headers, if it may do with less than all.
    lean: headers.Lean | None = None
    #: If it does not, the header of PyTorch's to read first.
    header: str = ""
    #: Those that a port defines. A header that was read first would not meet one that breaks it.
    macros: set[str] | None = None
    #: Whether it is in a static library, and so linked only if something needs it.
    is_member: bool = False
    #: The port's unit, if its object should serve the legacy side as well.
    twin: Unit | None = None

    @property
    def is_c(self) -> bool:
        return self.tool == CC and self.source.endswith(".c")


class Compiled(NamedTuple):
    path: Path
    was_cached: bool
    #: The files that went into it, but for those of the toolchain.
    inputs: list[str]


class BuildError(Exception):
    def __init__(self, output: str) -> None:
        lines = output.splitlines() or ["the compiler failed"]
        first = next((line for line in lines if FAILURE.search(line)), lines[-1])
        super().__init__(re.sub(rf"{re.escape(str(ROOT))}/(legacy/|ported/)?", "", first).strip())
        self.output = output


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode(errors="backslashreplace")).hexdigest()[:24]


def content(path: str) -> str | None:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest() if os.path.isfile(path) else None


def portable(text: str) -> str:
    """Each run has a folder of its own."""
    return text.replace(str(ROOT), "@")


def run(command: list[str], cwd: str) -> None:
    try:
        done = subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    except OSError as error:
        raise BuildError(f"cannot run {command[0]}: {error.strerror}") from error
    if done.returncode != 0:
        raise BuildError(" ".join(command) + "\n" + done.stdout.decode(errors="replace"))


def dependencies(rule: Path, cwd: str) -> list[str]:
    """The files of a make rule, as compilers write it."""
    text = os.fsdecode(rule.read_bytes()).replace("\\\n", " ").partition(": ")[2]
    words = (re.sub(r"\\([ #])", r"\1", word) for word in re.findall(r"(?:\\.|\S)+", text))
    return [os.path.normpath(os.path.join(cwd, word.replace("$$", "$"))) for word in words]


class Compiler:
    def __init__(self, tools: Toolchain) -> None:
        self.tools = tools
        home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
        self.cache = Path(home, "thc-migrate", "objects").absolute()
        self.cache.mkdir(parents=True, exist_ok=True)
        #: The harness's files that went into an object.
        self.read: set[str] = set()
        #: The headers that are precompiled, if the cache does not have them so already.
        self.worth_precompiling: set[str] = set()
        for entry in self.cache.iterdir():
            with contextlib.suppress(FileNotFoundError):
                if time.time() - entry.stat().st_mtime > UNUSED_DAYS * 86400:
                    shutil.rmtree(entry, ignore_errors=True)

    @contextlib.contextmanager
    def entry(self, *key: object) -> Iterator[Path]:
        """A folder of the cache, which no other thread or run is working in."""
        folder = self.cache / digest(self.tools.identity, *key)
        folder.mkdir(exist_ok=True)
        os.utime(folder)
        with (folder / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield folder

    def precompiled(self, name: str, flags: list[str]) -> Path | None:
        """GCC checks the precompiled header against each command, and reads the text if need be."""
        kept = [one for one in flags if one.startswith((*TORCH_MACROS, "-O", "-std", "-m", "-f"))]
        kept = [flag for flag in kept if flag != "-fno-gnu-unique"]
        kept += [flag for flag in flags if flag == "-pthread"]
        # So that both sides share it. Of two options of a kind, the last still counts.
        kept.sort(key=lambda flag: flag[:2])
        folders = [
            *self.tools.system_folders(),
            f"{self.tools.include}/torch/csrc/api/include",
        ]
        with self.entry(name, kept, folders) as folder:
            header = folder / "torch.h"
            if not header.with_suffix(WORDS).exists():
                if name not in self.worth_precompiling:
                    return None
                header.write_text(f"#include <{name}>\n")
                search = [f"-isystem{one}" for one in folders]
                command = ["-x", "c++-header", *kept, *search, "-MD", "-MF", "next.d", header.name]
                run([self.tools.programs[CXX], *command], str(folder))
                files = dependencies(folder / "next.d", str(folder))
                words = frozenset[str]().union(*map(headers.words_in, files))
                (folder / "next").write_text(json.dumps(list(words)))
                (folder / "next").rename(header.with_suffix(WORDS))
        return header

    def read_first(self, unit: Unit, flags: list[str]) -> list[str]:
        ready = self.precompiled(unit.header, flags) if unit.header else None
        if unit.macros is None:
            return ["-include", str(ready or unit.header)] if unit.header else []
        if ready and unit.macros.isdisjoint(json.loads(ready.with_suffix(WORDS).read_text())):
            return ["-include", str(ready)]
        return []

    def translate(self, unit: Unit, flags: list[str], folder: Path) -> list[str]:
        """Makes next.o, and returns the files that went into it."""
        rule = folder / "next.d"
        files = ["-MD", "-MF", str(rule), "-c", unit.source, "-o", str(folder / "next.o")]
        run([self.tools.programs[unit.tool], *flags, "-w", *files], unit.cwd)
        fixed = [*self.tools.system_folders(), str(self.cache), "/usr/include", "/usr/lib"]
        # nvcc names its own headers by their real paths.
        starts = tuple(f"{one}/" for one in [*fixed, *map(os.path.realpath, fixed)])
        return [name for name in dependencies(rule, unit.cwd) if not name.startswith(starts)]

    def translate_soonest(self, unit: Unit, flags: list[str], folder: Path) -> list[str]:
        """Only the compiler's answer with all of PyTorch's headers is an error."""
        if unit.lean:
            headers.write(self.tools.include, unit.lean, folder / "lean")
            first = [f"-I{folder}/lean", f"-D{headers.PER_OPERATOR}"]
            with contextlib.suppress(BuildError):
                names = self.translate(unit, [*first, *flags], folder)
                # It may have read a file that the includes did not show.
                own = [name for name in names if not name.startswith(f"{ROOT}/reference/")]
                if headers.suffices(self.tools.include, unit.lean, own):
                    return names
        return self.translate(unit, [*self.read_first(unit, flags), *flags], folder)

    def compile(self, unit: Unit) -> Compiled:
        # Debug information doubles the time, and changes no code.
        flags = [flag for flag in unit.flags if not re.fullmatch(r"-g\d?|-W[^,]*", flag)]
        flags = unit.flags if unit.tool == CUDA else flags
        words = list(map(portable, [unit.tool, unit.source, *flags]))
        with self.entry(words, content(unit.source)) as folder:
            for listing in folder.glob("*.json"):
                inputs = json.loads(listing.read_text())
                found = {name.replace("@", str(ROOT), 1): text for name, text in inputs.items()}
                if all(content(name) == text for name, text in found.items()):
                    self.read.update(found)
                    return Compiled(listing.with_suffix(".o"), True, list(found))

            names = self.translate_soonest(unit, flags, folder)
            self.read.update(names)
            inputs = {portable(name): content(name) for name in names}
            made = (folder / "next.o").rename(folder / f"{digest(inputs)}.o")
            made.with_suffix(".json").write_text(json.dumps(inputs))
            return Compiled(made, False, names)
