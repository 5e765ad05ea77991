"""Builds and runs programs: legacy ones on the reference THC, and ported ones on PyTorch."""

from __future__ import annotations

import hashlib
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

HERE = Path(__file__).resolve().parent
TOOL = HERE.parents[1] / "tool"
CACHE = (
    Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "thc-migrate-dev/generated"
)

COMMON = ["-O0", "-fPIC", "-w", "-fmax-errors=0", "-fno-diagnostics-show-caret"]
# Undefined behaviour stops a program, on either side, and does not pass by luck.
TRAP = ["-fsanitize-undefined-trap-on-error"]
# GCC rounds a call that it can fold differently from libm, and a port may let it fold more.
UNFOLDED = ["-fno-builtin"]
LEGACY_CHECKS = ["-fsanitize=signed-integer-overflow,integer-divide-by-zero,float-cast-overflow"]
# Freed memory is overwritten. glibc leaves alone what goes to a thread's cache.
SCRIBBLE = {"MALLOC_PERTURB_": "165", "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}


class BuildError(Exception):
    """Its text is the compiler's or the loader's."""


def execute(command: Sequence[str | Path], env: dict[str, str] | None = None) -> str:
    environment = {**os.environ, "LC_ALL": "C", **(env or {})}
    result = subprocess.run(
        command, capture_output=True, text=True, errors="replace", env=environment
    )
    if result.returncode != 0:
        raise BuildError(result.stderr)
    return result.stdout


class Toolchain:
    def __init__(self, jobs: int) -> None:
        spec = find_spec("torch")
        if not spec or not spec.origin:
            raise SystemExit("this Python has no PyTorch; `make fuzz` installs one that does")
        self.torch = Path(spec.origin).parent
        cuda = Path(shutil.which("nvcc") or "/usr/local/cuda/bin/nvcc").resolve().parents[1]
        common = [*COMMON, f"-isystem{cuda}/include"]
        self._on_reference = [*common, "-DTHC_REFERENCE_ON_HOST", "-D__CUDA_NO_HALF_OPERATORS__"]
        for flavour in ("torch7", "common"):
            include = TOOL / "verify/reference" / flavour / "include"
            self._on_reference += [f"-I{include}", f"-I{include}/TH", f"-I{include}/THC"]
        # The oldest standard that PyTorch's own builder passes.
        builder = (self.torch / "utils/cpp_extension.py").read_text()
        standard = min(re.findall(r"-std=c\+\+\d\d", builder))
        self._on_torch = [*common, standard, f"-isystem{self.torch}/include", "-fsanitize=return"]
        self._on_torch += [*TRAP, *UNFOLDED, "-DC10_CUDA_NO_CMAKE_CONFIGURE_FILE"]

        self._compiler = execute(["g++", "--version"])
        driver = HERE / "native/Driver.cpp"
        with ThreadPoolExecutor(jobs) as pool:
            header = pool.submit(self._precompile)
            self._reference = self._build_reference(pool)
            self._header = header.result()
        self._driver = self._cached("driver", [driver], ["-rdynamic", str(driver), "-ldl"])

    def _cached(self, name: str, inputs: list[Path], flags: list[str]) -> Path:
        """The file that g++ makes with `flags`. It is made again when one of `inputs` changes."""
        words = " ".join(flags).replace(str(TOOL.parent), "")
        key = hashlib.sha256((self._compiler + words).encode())
        for path in inputs:
            key.update(path.read_bytes())
        made = CACHE / f"{key.hexdigest()[:16]}-{name}"
        if not made.exists():
            CACHE.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=CACHE) as folder:
                execute(["g++", *flags, "-o", Path(folder, name)])
                Path(folder, name).replace(made)
        return made

    def _precompile(self) -> Path:
        header = HERE / "native/precompiled.h"
        flags = [*self._on_torch, "-xc++-header", str(header)]
        return self._cached("torch.h.gch", [header, self.torch / "version.py"], flags).with_suffix(
            ""
        )

    def _build_reference(self, pool: ThreadPoolExecutor) -> Path:
        folder = TOOL / "verify/reference"
        headers = sorted(p for part in ("torch7", "common") for p in (folder / part).rglob("*.*h"))
        sources = [
            *sorted(folder.glob("torch7/src/*.c*")),
            TOOL / "verify/harness/host/Runtime.cpp",
        ]
        flags = [*self._on_reference, "-std=c++17", f"-I{folder}/torch7/src", "-xc++", "-c"]

        def compile_(source: Path) -> str:
            return str(self._cached(source.stem + ".o", [source, *headers], [*flags, str(source)]))

        return self._cached("reference.so", [], ["-shared", *pool.map(compile_, sources)])

    def run_legacy(self, sources: list[Path], numbers: list[int]) -> dict[int, str]:
        compiler = ["g++", "-std=gnu++17"]
        if sources[0].suffix == ".c":
            compiler = ["gcc", "-std=gnu11", "-fexceptions", "-fcommon"]
        compiler += [*self._on_reference, *LEGACY_CHECKS, *TRAP, *UNFOLDED]
        return self._run(compiler, sources, self._reference, numbers)

    def run_ported(self, sources: list[Path], numbers: list[int]) -> dict[int, str]:
        compiler = ["g++", *self._on_torch]
        # In any other port, this header could hide one that it forgot.
        if (sources[0].parent / "aten_compat/tensor.h").exists():
            compiler += ["-include", str(self._header)]
        return self._run(compiler, sources, self.torch / "lib/libtorch_cpu.so", numbers)

    def _run(
        self, compiler: list[str], sources: list[Path], base: Path, numbers: list[int]
    ) -> dict[int, str]:
        """What each program printed."""
        library = sources[0].with_suffix(".so")
        execute([*compiler, "-shared", *sources, "-o", library, "-lm"])
        command: list[str | Path] = [self._driver, base, library, "--", *map(str, numbers)]
        output = execute(command, {**SCRIBBLE, "OMP_NUM_THREADS": "1"})
        _, *parts = re.split(r"^== (\d+)\n", output, flags=re.MULTILINE)
        return {int(number): text for number, text in zip(parts[::2], parts[1::2])}
