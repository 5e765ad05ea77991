"""Times `thc-migrate diff` against `clang++ -fsyntax-only` on an extension, and `scan --quick`.

Run it in the Python environment that has PyTorch. It writes nothing to the tree.
"""

from __future__ import annotations

import argparse
import os
import shutil
import statistics
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOL = ROOT / "build/bin/thc-migrate"
CODE = {".c", ".cc", ".cpp", ".cu", ".cuh", ".h", ".hpp"}


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def run_tool(arguments: list[str], cache: str) -> int:
    """Returns the most memory that any one of its processes held, in KiB."""
    process = subprocess.Popen(
        [TOOL, *arguments],
        env={**os.environ, "XDG_CACHE_HOME": cache},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        raise SystemExit(f"thc-migrate {' '.join(arguments)} failed")
    return usage.ru_maxrss


def clang_command(source: Path, flags: list[str]) -> list[str]:
    spec, nvcc = find_spec("torch"), shutil.which("nvcc")
    assert spec and spec.origin and nvcc, "this needs PyTorch and nvcc"
    torch, cuda = Path(spec.origin).parent / "include", Path(nvcc).resolve().parents[1]
    headers = [torch, torch / "torch/csrc/api/include", cuda / "include/cccl", cuda / "include"]
    command = [
        "clang++-22",
        "-fsyntax-only",
        "-std=c++20",
        "-w",
        "-DTORCH_EXTENSION_NAME=extension",
    ]
    if source.suffix == ".cu":
        command += ["--cuda-host-only", "-nocudalib", f"--cuda-path={cuda}"]
        command += ["-include", str(ROOT / "tool/verify/reference/nvcc.h")]
    command += [f"-isystem{folder}" for folder in (*headers, sysconfig.get_path("include"))]
    return [*command, *flags, str(source)]


def compare_with_clang(tree: Path, jobs: int, defines: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        diff = ["diff", str(tree), f"-j{jobs}"]
        peaks = []
        cold = seconds(lambda: peaks.append(run_tool(diff, scratch)))
        warm = statistics.median(seconds(lambda: run_tool(diff, scratch)) for _ in range(3))

        # Clang gets the ported files: it would stop early at the missing headers of the others.
        ported = Path(scratch) / "ported"
        run_tool(["apply", str(tree), "--out", str(ported)], scratch)
        sources = [path for path in ported.rglob("*") if path.suffix in (".cpp", ".cu")]
        flags = [f"-D{name}" for name in defines]
        flags += [f"-iquote{folder}" for folder in {path.parent for path in sources}]
        commands = [clang_command(source, flags) for source in sources]
        with ThreadPoolExecutor(jobs) as pool:
            clang = seconds(lambda: list(pool.map(subprocess.check_call, commands)))

    print(f"clang++ -fsyntax-only, {len(sources)} files, -j{jobs}: {clang:.1f} s")
    print(f"diff, cold cache: {cold:.1f} s, {clang / cold:.1f} times as fast")
    print(f"diff, warm cache: {warm:.1f} s, {clang / warm:.1f} times as fast")
    print(f"largest process: {peaks[0] / 2**20:.2f} GiB")


def time_quick_scan(tree: Path, jobs: int) -> None:
    files = [path for path in tree.rglob("*") if path.suffix in CODE and path.is_file()]
    lines = sum(path.read_bytes().count(b"\n") for path in files)
    scan = ["scan", "--quick", str(tree), f"-j{jobs}"]
    taken = statistics.median(seconds(lambda: run_tool(scan, os.devnull)) for _ in range(5))
    print(
        f"scan --quick: {lines} lines in {taken:.2f} s, {lines / taken / 1e6:.2f} million a second"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path)
    parser.add_argument("--quick", action="store_true", help="time only scan --quick")
    parser.add_argument("-j", type=int, default=os.cpu_count())
    parser.add_argument("-D", action="append", default=[], help="a macro that the build defines")
    arguments = parser.parse_args()
    if arguments.quick:
        time_quick_scan(arguments.tree, arguments.j)
    else:
        compare_with_clang(arguments.tree, arguments.j, arguments.D)


if __name__ == "__main__":
    main()
