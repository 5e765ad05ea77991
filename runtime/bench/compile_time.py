#!/usr/bin/env python3
"""Times nvcc on one kernel in three dtypes: ported, and written for ATen's Loops.cuh.

Start it with a Python that has PyTorch for CUDA. It needs no GPU.
"""

import importlib.util
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

BENCH = Path(__file__).resolve().parent
ROUNDS = 3

# Those of a PyTorch extension, and the lambdas that Loops.cuh needs.
FLAGS = [
    "-O3",
    "-std=c++20",
    "-arch=sm_90",
    "--expt-relaxed-constexpr",
    "--extended-lambda",
    "-D__CUDA_NO_HALF_OPERATORS__",
    "-D__CUDA_NO_HALF_CONVERSIONS__",
]

FILES = {
    "loops.cu": "On ATen's `Loops.cuh`",
    "ported_thc.cu": "Ported, on THC tensors",
    "ported_aten.cu": "Ported, on ATen tensors",
    "aten_header.cu": "ATen's `TensorBase.h` alone, with no kernel",
}


def processor_seconds(command: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> int:
    torch = importlib.util.find_spec("torch")
    if torch is None or torch.origin is None:
        print(f"{sys.executable} has no PyTorch", file=sys.stderr)
        return 2
    includes = [f"-I{Path(torch.origin).parent / 'include'}", f"-I{BENCH.parent / 'include'}"]
    times: dict[str, list[float]] = {name: [] for name in FILES}
    with tempfile.TemporaryDirectory() as folder:
        nvcc = ["nvcc", *FLAGS, *includes, "-o", f"{folder}/out.o", "-c"]
        for name in list(FILES) * ROUNDS:
            times[name].append(processor_seconds([*nvcc, str(BENCH / "compile_time" / name)]))
    print("| File | Processor seconds | Share of `Loops.cuh` |\n|---|--:|--:|")
    for name, label in FILES.items():
        seconds = median(times[name])
        print(f"| {label} | {seconds:.1f} | {seconds / median(times['loops.cu']):.2f} |")
    return 0


if __name__ == "__main__":
    sys.exit(main())
