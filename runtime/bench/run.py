#!/usr/bin/env python3
"""Builds and runs the runtime's benchmark. Start it with a Python that has PyTorch for CUDA.

The exit status is 1 if a case falls short of its floor. The floors are set for an H200.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

import results

RUNTIME = Path(__file__).resolve().parents[1]


def build(folder: Path) -> Path:
    options = ["-DTENSORITER_WITH_TORCH=ON", f"-DPython3_EXECUTABLE={sys.executable}"]
    jobs = str(os.cpu_count() or 1)
    for command in (
        ["cmake", "-S", str(RUNTIME), "-B", str(folder), "-DTENSORITER_BUILD_TESTS=OFF", *options],
        ["cmake", "--build", str(folder), "--target", "tensoriter_bench", "--parallel", jobs],
    ):
        subprocess.run(command, stdout=sys.stderr, check=True)
    return folder / "bench" / "tensoriter_bench"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build-dir", type=Path, default=RUNTIME.parent / "build-bench")
    parser.add_argument("--chart", type=Path, help="also write an SVG chart here")
    arguments = parser.parse_args()

    try:
        program = build(arguments.build_dir.resolve())
        measured = results.parse(subprocess.check_output([program], text=True))
    except subprocess.CalledProcessError as error:
        print(error, file=sys.stderr)
        return 2
    print(results.table(measured))
    if arguments.chart:
        arguments.chart.write_text(results.chart(measured), encoding="utf-8")
    shortfalls = results.shortfalls(measured)
    print("\n".join(shortfalls) or "Every floor holds.")
    return 1 if shortfalls else 0


if __name__ == "__main__":
    sys.exit(main())
