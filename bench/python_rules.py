"""Measures what the `python` rules cost on a tree, beside Python's own parser on the same files."""

from __future__ import annotations

import argparse
import ast
import contextlib
import subprocess
import sys
import time
from pathlib import Path

TOOL = Path(__file__).resolve().parent.parent / "build/bin/thc-migrate"

#: The most seconds that 100,000 lines may take.
LIMIT = 10


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path)
    parser.add_argument("--tool", type=Path, default=TOOL)
    arguments = parser.parse_args()
    files = [path.read_bytes() for path in arguments.tree.rglob("*.py") if path.is_file()]
    lines = sum(data.count(b"\n") for data in files)

    start = time.perf_counter()
    for data in files:
        with contextlib.suppress(SyntaxError):
            ast.parse(data)
    parsed = time.perf_counter()
    command = [arguments.tool, "diff", arguments.tree, "--rules=python", "-j2"]
    done = subprocess.run(command, capture_output=True, text=True)
    seconds = time.perf_counter() - parsed
    if done.returncode > 1:
        sys.exit(done.stderr)

    rate = seconds / lines * 100_000
    print(f"{lines:,} lines in {seconds:.1f} s: {rate:.1f} s for each 100,000 lines")
    print(f"{seconds / (parsed - start):.1f} times as long as ast.parse")
    return int(rate > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
