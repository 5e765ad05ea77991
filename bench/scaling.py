"""Measures how the cost of `thc-migrate diff` grows with its input.

Given a tree, it compares that with several copies of it side by side. With none, it grows one file
in each of the ways below. Run it in the Python environment that has PyTorch.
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

#: The most that ten times the code may cost, in times the CPU time.
LIMIT = 13


@dataclass
class Growth:
    """A file whose `part` is repeated, each time with its own number for the "#"."""

    title: str
    count: int
    path: str
    head: str
    part: str
    tail: str = ""

    def write(self, folder: Path, count: int) -> None:
        parts = "".join(self.part.replace("#", str(number)) for number in range(count))
        (folder / self.path).write_text(self.head + parts + self.tail)
        # Python's calls into an extension are read only in a tree that has one.
        for path, text in FFI_MODULE.items() if self.path.endswith(".py") else ():
            (folder / path).write_text(text)


FFI_MODULE = {
    "build.py": "from torch.utils.ffi import create_extension\n"
    'ffi = create_extension("_ext.ops", ["ops.h"], ["ops.cpp"])\n',
    "ops.h": "int fill(int);\n",
    "ops.cpp": "int fill(int n) { return n; }\n",
}
GROWTHS = {
    "c": Growth(
        "Functions in one C file",
        500,
        "ops.c",
        "#include <TH/TH.h>\n",
        """
int scale#(THFloatTensor *in, THFloatTensor *out, float by) {
  THArgCheck(in->nDimension == 2, 1, "not a matrix");
  THFloatTensor *dense = THFloatTensor_newContiguous(in);
  THFloatTensor_resizeAs(out, dense);
  THFloatTensor_mul(out, dense, by);
  THFloatTensor_free(dense);
  return 1;
}
""",
    ),
    "free": Growth(
        "`free` calls in one function",
        500,
        "ops.c",
        "#include <TH/TH.h>\nvoid sum(THFloatTensor *in, THFloatTensor *out) {\n",
        """  THFloatTensor *copy# = THFloatTensor_newClone(in);
  THFloatTensor_cadd(out, out, 1, copy#);
  THFloatTensor_free(copy#);
""",
        "}\n",
    ),
    "python": Growth(
        "Functions in one Python file",
        2000,
        "layers.py",
        "from torch.autograd import Variable\nfrom _ext import ops\n",
        """

def layer#(x):
    out = Variable(x.new())
    ops.fill(x, out.data)
    return out
""",
    ),
    "autograd": Growth(
        "Autograd Functions in one Python file",
        500,
        "layers.py",
        "from torch.autograd import Function\n",
        """

class Scale#(Function):
    def __init__(self, by):
        self.by = by

    def forward(self, x):
        return x * self.by

    def backward(self, grad):
        return grad * self.by


def scale#(x):
    return Scale#(2)(x)
""",
    ),
}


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


def measure(tool: Path, tree: Path, jobs: int) -> Cost:
    with tempfile.TemporaryFile() as patch:
        start, own = time.perf_counter(), 0
        command = [str(tool), "diff", str(tree), f"-j{jobs}"]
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


def grow(tool: Path, growths: list[Growth], scale: float, jobs: int) -> bool:
    """Returns whether each stays within the limit. The start-up is the cost of a single part."""

    def cost(growth: Growth, count: int) -> float:
        with tempfile.TemporaryDirectory() as scratch:
            growth.write(Path(scratch), count)
            found = measure(tool, Path(scratch), jobs)
        if found.patch_lines < count:
            raise SystemExit(f"{growth.title}: the file was not ported")
        return found.cpu

    print("| | Count | Start-up, s | CPU time, s | Ten times, s | Ratio | Without the start-up |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    ratios = []
    for growth in growths:
        count = round(growth.count * scale)
        # The first run precompiles PyTorch's headers.
        _, start, one, ten = (cost(growth, size) for size in (1, 1, count, 10 * count))
        ratios.append(ten / one)
        print(
            f"| {growth.title} | {count:,} | {start:.2f} | {one:.2f} | {ten:.2f} | "
            f"{ten / one:.1f} | {(ten - start) / (one - start):.1f} |",
            flush=True,
        )
    return max(ratios) <= LIMIT


def copy(tool: Path, tree: Path, copies: int, jobs: int) -> None:
    small = measure(tool, tree, jobs)
    with tempfile.TemporaryDirectory() as scratch:
        for number in range(copies):
            shutil.copytree(tree, Path(scratch, f"copy{number}"))
        large = measure(tool, Path(scratch), jobs)

    print(f"| | The tree | {copies} copies | Ratio |\n|---|--:|--:|--:|")
    for title, field in [
        ("Lines of the patch", "patch_lines"),
        ("Wall time, s", "wall"),
        ("CPU time, s", "cpu"),
        ("The main process's memory, MiB", "own_mib"),
        ("The largest process's, MiB", "largest_mib"),
    ]:
        one, many = getattr(small, field), getattr(large, field)
        print(f"| {title} | {one:,.0f} | {many:,.0f} | {many / one:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path, nargs="?")
    parser.add_argument("--copies", type=int, default=10)
    parser.add_argument("--warm", action="store_true", help="PyTorch's headers are precompiled")
    parser.add_argument("--only", choices=GROWTHS, action="append", help="grow a file in this way")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the files' sizes")
    parser.add_argument("--tool", type=Path, default=TOOL)
    parser.add_argument("-j", type=int, default=os.cpu_count())
    arguments = parser.parse_args()

    if arguments.tree:
        if not arguments.warm:
            measure(arguments.tool, arguments.tree, arguments.j)
        copy(arguments.tool, arguments.tree, arguments.copies, arguments.j)
        return
    growths = [GROWTHS[name] for name in arguments.only or GROWTHS]
    if not grow(arguments.tool, growths, arguments.scale, arguments.j):
        raise SystemExit(f"ten times the code took more than {LIMIT} times the CPU time")


if __name__ == "__main__":
    main()
