"""Runs clang-format, clang-tidy, ruff and mypy on everything but the fixtures.

clang-tidy takes many seconds a file, so a pass is remembered until the file, a project header that
it includes, its flags or the checks change.
"""

from __future__ import annotations

import argparse
import hashlib
import json
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSES = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "thc-migrate-dev/tidy"
CUDA = Path(shutil.which("nvcc") or "/usr/local/cuda/bin/nvcc").resolve().parents[1]
CUDA_HEADERS = [f"-isystem{CUDA}/include/cccl", f"-isystem{CUDA}/include"]
AS_CUDA = ["-xcuda", "--cuda-host-only", "-nocudalib", f"--cuda-path={CUDA}"]

MYPY = ["--strict", "--untyped-calls-exclude=torch", "--no-error-summary", "--scripts-are-modules"]


def tracked(*patterns: str) -> list[str]:
    command = ["git", "ls-files", "-z", "-co", "--exclude-standard", *patterns, ":!fixtures"]
    names = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return [name for name in names.split("\0") if Path(name).is_file()]


def build_flags() -> dict[str, list[str]]:
    """The flags that CMake compiles each file with, as far as they change what it means."""
    flags: dict[str, list[str]] = {}
    for entry in json.loads(Path("build/compile_commands.json").read_text()):
        command = entry["command"].replace("-isystem ", "-isystem").replace("-isystem=", "-isystem")
        kept = ("-D", "-I", "-U", "-isystem", "-std=")
        words = [word for word in shlex.split(command) if word.startswith(kept)]
        # The fuzzers compile some sources a second time.
        flags.setdefault(os.path.relpath(entry["file"]), words)
    return flags


def embedded_flags(source: str) -> list[str]:
    """The flags for the code that CMake does not compile, such as what the tool carries."""
    if source.startswith("tool/verify/extension/harness/") and source.endswith(".cu"):
        return ["-std=c++17"]
    if source.startswith(("tool/verify/reference/aten/src/", "tool/verify/extension/harness/")):
        python = f"-isystem{sysconfig.get_paths()['include']}"
        return [
            *embedded_flags("tool/verify/reference/torch7/"),
            *embedded_flags("tool/bundled/"),
            python,
        ]
    if source.startswith("tests/rows/driver/"):
        side = "tool/verify/reference/torch7/" if source.endswith("Th.cpp") else "tool/bundled/"
        return [*embedded_flags(side), "-Itool/bundled", "-DROWS_YEAR=2017", "-DROWS_CHAR=int8_t"]
    on_torch = ("runtime/bench/", "tests/meaning/", "tool/bundled/", "tool/verify/reference/aten/")
    if source.startswith((*on_torch, "tool/verify/harness/bridge/")):
        spec = find_spec("torch")
        assert spec and spec.origin, "run this with `make lint`, which installs PyTorch"
        headers = Path(spec.origin).parent / "include"
        system = [f"-isystem{headers}", f"-isystem{headers}/torch/csrc/api/include"]
        system.append("-isystem" + sysconfig.get_path("include"))
        return ["-std=c++20", "-Iruntime/include", *system]
    folders = ["runtime/include", "tool/verify/harness", "tool/verify/reference/torch7/src"]
    for flavour in ("torch7", "common"):
        folders += [
            f"tool/verify/reference/{flavour}/include{part}" for part in ("", "/TH", "/THC")
        ]
    macros = ["-D__CUDA_NO_HALF_OPERATORS__", "-DTHC_REFERENCE_ON_HOST"]
    return ["-std=c++17", *macros, *(f"-I{name}" for name in folders)]


def tidy(source: str, flags: list[str]) -> bool:
    is_cuda = source.endswith(".cu") and "-DTHC_REFERENCE_ON_HOST" not in flags
    language = AS_CUDA if is_cuda else ["-xc++"]
    flags = [*language, *flags, *CUDA_HEADERS, "-Wno-unknown-cuda-version"]
    scan = subprocess.run(["clang++-22", "-MM", *flags, source], capture_output=True, text=True)
    inputs = shlex.split(scan.stdout.replace("\\\n", " "))[1:]
    key = hashlib.sha256(" ".join(flags).replace(str(ROOT), "").encode())
    for name in [*tracked(".clang-tidy", "*/.clang-tidy"), *inputs]:
        key.update(Path(name).read_bytes())
    passed = PASSES / key.hexdigest()
    if inputs and passed.exists():
        return True

    command = ["clang-tidy-22", "--quiet", source, "--", *flags]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode != 0:
        print(f"clang-tidy failed on {source}:\n{result.stdout}{result.stderr}", flush=True)
        return False
    passed.touch()
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-j", type=int, default=os.cpu_count(), help="parallel clang-tidy runs")
    parser.add_argument("folders", nargs="*", default=[""], help="run clang-tidy only on these")
    arguments = parser.parse_args()
    os.chdir(ROOT)
    PASSES.mkdir(parents=True, exist_ok=True)

    python_source = [name for name in tracked("*.py") if not name.startswith("tests/")]
    commands = [
        ["clang-format-22", "--dry-run", "--Werror", *tracked("*.h", "*.cpp", "*.cu", "*.cuh")],
        ["ruff", "check", "--quiet"],
        ["ruff", "format", "--quiet", "--diff"],
        ["mypy", *MYPY, *python_source],
    ]
    results = [subprocess.run(command).returncode == 0 for command in commands]

    flags = build_flags()
    sources = tracked(
        "*.cpp", "*.cu", "tool/bundled/*.h", "tool/verify/reference/aten/preamble/preamble.h"
    )
    sources = [name for name in sources if name.startswith(tuple(arguments.folders))]
    with ThreadPoolExecutor(arguments.j) as pool:
        results += pool.map(
            lambda name: tidy(name, flags.get(name) or embedded_flags(name)), sources
        )
    print(f"lint: {results.count(False)} of {len(results)} checks found problems")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
