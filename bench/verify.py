"""Times a command under `thc-migrate verify` against the same command on the port alone.

    bench/verify.py build/bin/thc-migrate [--device cpu] [--quick]

Builds are left out. The verified time has the repeats that follow the command. Exits 1 if training
takes more than five times as long, or if ten times the calls take more memory.

With --quick it only measures what comparing adds to a call of 1 MiB tensors, and exits 1 if that
is over 1.4 ms.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
MOST_TIMES_PLAIN = 5
MOST_GROWTH = 1.02
MOST_ADDED_MS = 1.4
#: The workload, and its number of steps.
RUNS = [("train", 300), ("train", 3000), ("calls", 3000)]


def one_call(harness: Path, usage: Path) -> int:
    env = {**os.environ, "WORKLOAD": "one call", "USAGE": str(usage)}
    subprocess.check_call(["sh", harness / "run.sh"], env=env, stdout=subprocess.DEVNULL)
    compared, plain = (1000 * seconds for seconds in json.loads(usage.read_text()))
    print(f"a call takes {plain:.3f} ms, and {compared:.3f} ms when it is compared")
    print(f"comparing adds {compared - plain:.2f} ms")
    return int(compared - plain > MOST_ADDED_MS)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool")
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda")
    parser.add_argument("--quick", action="store_true")
    arguments = parser.parse_args()
    trees = (
        HERE.parent / "fixtures/verify/trees" / ("host" if arguments.device == "cpu" else "device")
    )
    command = [sys.executable, str(HERE / "verify_workload.py"), arguments.device]
    ratios, memory = [], []
    with tempfile.TemporaryDirectory() as folder:
        harness, usage = Path(folder, "harness"), Path(folder, "usage.json")
        sides = [trees / "legacy", trees / "ported", "--device", arguments.device]
        # With nothing recorded there are no repeats.
        sides += ["--record-limit=0"] * arguments.quick
        subprocess.check_call([arguments.tool, "verify", *sides, "--emit", harness, "--", *command])
        if arguments.quick:
            return one_call(harness, usage)
        print("workload  steps  calls  plain s  verified s  ratio  host MiB  device MiB")
        for workload, steps in RUNS:
            env = {**os.environ, "WORKLOAD": workload, "STEPS": str(steps), "USAGE": str(usage)}
            subprocess.check_call(["sh", harness / "run.sh"], env=env, stdout=subprocess.DEVNULL)
            report = json.loads((harness / "verdict.json").read_text())
            host, device = json.loads(usage.read_text())
            start = time.perf_counter()
            subprocess.check_call(command, env={**env, "PYTHONPATH": str(harness / "ported")})
            plain, verified = time.perf_counter() - start, report["seconds"]
            calls = sum(function["calls"] for function in report["functions"])
            print(
                f"{workload:8} {steps:6} {calls:6} {plain:8.1f} {verified:11.1f} "
                f"{verified / plain:6.1f} {host:9.0f} {device:11.1f}",
                flush=True,
            )
            if workload == "train":
                ratios.append(verified / plain)
                memory.append((host, device))
    grows = any(many > few * MOST_GROWTH for few, many in zip(*memory))
    return int(max(ratios) > MOST_TIMES_PLAIN or grows)


if __name__ == "__main__":
    sys.exit(main())
