"""Times `thc-migrate diff TREE --op NAME` against Clang's parse of the files that it edits.

    bench/operators.py build/bin/thc-migrate pytorch/aten -- -Ipytorch -Ipytorch/aten/src ...

The flags after `--` go to Clang, and must name the tree's generated headers. Nothing is built,
and nothing of the tree is run or changed. Exits 1 if a limit is passed.
"""

from __future__ import annotations

import argparse
import os
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

MOST_TIMES_CLANG = 3
MOST_BYTES = 2 << 30
CLANG = ["-xcuda", "--cuda-host-only", "-nocudalib", "-std=gnu++17", "-fsyntax-only", "-w"]


def measure(command: list[str]) -> tuple[float, int]:
    """Seconds of wall time, and the peak memory of the largest process in bytes."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"this failed, so its time means nothing: {command}")
    return time.perf_counter() - start, usage.ru_maxrss * 1024


def edited_units(tree: Path, patch: str) -> list[Path]:
    """A generic file cannot be parsed alone, so the source beside its folder stands for it."""
    edited = [tree / name for name in re.findall(r"^--- a/(.*\.(?:cu|cpp))$", patch, re.MULTILINE)]
    units = {
        path.parent.parent / path.name if path.parent.name == "generic" else path for path in edited
    }
    return sorted(unit for unit in units if unit.exists())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--op", default="equal")
    parser.add_argument("--clang", default="clang++-22")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("tool")
    parser.add_argument("tree", type=Path)
    parser.add_argument("flags", nargs="*")
    args = parser.parse_args()

    port = [args.tool, "diff", str(args.tree), "--op", args.op]
    patch = subprocess.run(port, capture_output=True, text=True, errors="replace").stdout
    units = edited_units(args.tree, patch)
    if not units:
        sys.exit(f"--op {args.op} edits no source that Clang could parse")

    ports, parses = [], []
    for _ in range(args.runs):
        ports.append(measure(port))
        parses.append(sum(measure([args.clang, *CLANG, *args.flags, str(u)])[0] for u in units))
    seconds = statistics.median(elapsed for elapsed, _ in ports)
    peak = max(memory for _, memory in ports)
    ratio = seconds / statistics.median(parses)
    print(f"--op {args.op}: {seconds:.2f} s, {peak / (1 << 20):.0f} MiB")
    print(f"Clang on {', '.join(unit.name for unit in units)}: {statistics.median(parses):.2f} s")
    print(f"ratio: {ratio:.2f} (at most {MOST_TIMES_CLANG})")
    return 0 if ratio <= MOST_TIMES_CLANG and peak < MOST_BYTES else 1


if __name__ == "__main__":
    sys.exit(main())
