#!/usr/bin/env python3
"""Builds and runs the runtime's benchmark. Start it with a Python that has PyTorch for CUDA.

The exit status is 1 if a result falls short of its floor. The operators' are set for an H200.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

import layouts
import results
import sweep
import sweep_results

RUNTIME = Path(__file__).resolve().parents[1]


def build(folder: Path) -> Path:
    options = ["-DTENSORITER_WITH_TORCH=ON", f"-DPython3_EXECUTABLE={sys.executable}"]
    targets = ["--target", "tensoriter_bench", "tensoriter_sweep"]
    for command in (
        ["cmake", "-S", str(RUNTIME), "-B", str(folder), "-DTENSORITER_BUILD_TESTS=OFF", *options],
        ["cmake", "--build", str(folder), *targets, "--parallel", str(os.cpu_count() or 1)],
    ):
        subprocess.run(command, stdout=sys.stderr, check=True)
    return folder / "bench"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build-dir", type=Path, default=RUNTIME.parent / "build-bench")
    parser.add_argument("--seeds", type=int, nargs="+", help="also sweep these seeds' layouts")
    parser.add_argument("--chart", type=Path, help="write an SVG chart of the sweep here")
    arguments = parser.parse_args()
    if arguments.chart and not arguments.seeds:
        parser.error("--chart needs --seeds")

    try:
        built = build(arguments.build_dir.resolve())
        fixed = results.parse(subprocess.check_output([built / "tensoriter_bench"], text=True))
    except subprocess.CalledProcessError as error:
        print(error, file=sys.stderr)
        return 2
    print(results.table(fixed), flush=True)
    shortfalls = results.shortfalls(fixed)

    if arguments.seeds:
        cases = [case for seed in arguments.seeds for case in layouts.cases(seed)]
        timings = sweep.run(built / "libtensoriter_sweep.so", cases)
        print(sweep_results.table(timings))
        shortfalls += sweep_results.shortfalls(timings)
        if arguments.chart:
            title = f"tensoriter's speed on one {fixed.card}, with PyTorch {fixed.pytorch}"
            arguments.chart.write_text(sweep_results.chart(timings, title), encoding="utf-8")
    print("", "\n".join(shortfalls) or "Every floor holds.", sep="\n")
    return 1 if shortfalls else 0


if __name__ == "__main__":
    sys.exit(main())
