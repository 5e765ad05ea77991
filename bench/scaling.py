"""Times `thc-migrate diff` on a tree, and on a tree that holds several copies of it side by side.

Run it in the Python environment that has PyTorch. It writes nothing to the tree.
"""

from __future__ import annotations

import argparse
import os
import re
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

TOOL = Path(__file__).resolve().parent.parent / "build/bin/thc-migrate"


@dataclass
class Cost:
    wall: float
    cpu: float
    own_mib: float
    largest_mib: float
    patch_lines: int


def high_water_mark(pid: int) -> int:
    """In KiB. A process that has ended has none."""
    found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) if found else 0


def measure(tree: Path, jobs: int) -> Cost:
    with tempfile.TemporaryFile() as patch:
        start, own = time.perf_counter(), 0
        command = [str(TOOL), "diff", str(tree), f"-j{jobs}"]
        process = subprocess.Popen(command, stdout=patch, stderr=subprocess.DEVNULL)
        # The kernel's own figure is the largest of all its processes, which is usually a parse.
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            own = max(own, high_water_mark(process.pid))
            time.sleep(0.02)
        wall, (_, status, usage) = time.perf_counter() - start, ended
        if os.waitstatus_to_exitcode(status) not in (0, 1):
            raise SystemExit(f"{' '.join(command)} failed")
        patch.seek(0)
        lines = patch.read().count(b"\n")
    return Cost(wall, usage.ru_utime + usage.ru_stime, own / 1024, usage.ru_maxrss / 1024, lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path)
    parser.add_argument("--copies", type=int, default=10)
    parser.add_argument("--warm", action="store_true", help="PyTorch's headers are precompiled")
    parser.add_argument("-j", type=int, default=os.cpu_count())
    arguments = parser.parse_args()

    if not arguments.warm:
        measure(arguments.tree, arguments.j)
    small = measure(arguments.tree, arguments.j)
    with tempfile.TemporaryDirectory() as scratch:
        for copy in range(arguments.copies):
            shutil.copytree(arguments.tree, Path(scratch, f"copy{copy}"))
        large = measure(Path(scratch), arguments.j)

    print(f"| | The tree | {arguments.copies} copies | Ratio |\n|---|--:|--:|--:|")
    for title, field in [
        ("Lines of the patch", "patch_lines"),
        ("Wall time, s", "wall"),
        ("CPU time, s", "cpu"),
        ("The main process's memory, MiB", "own_mib"),
        ("The largest process's, MiB", "largest_mib"),
    ]:
        one, many = getattr(small, field), getattr(large, field)
        print(f"| {title} | {one:,.0f} | {many:,.0f} | {many / one:.1f} |")


if __name__ == "__main__":
    main()
