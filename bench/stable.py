"""Times the stable port of each extension against its ATen port: a clean build, or a call.

    bench/stable.py build/bin/thc-migrate builds FOLDER/setup.py...
    bench/stable.py build/bin/thc-migrate call

`builds` ports the folder of each build script both ways, and exits 1 unless the stable builds are
three times as fast, as a geometric mean. `call` needs a GPU, and exits 1 if a call of a small
kernel costs over 3 us more. MAX_JOBS is passed on to the builds.
"""

from __future__ import annotations

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TARGETS = ("aten", "stable")
LEAST_RATIO, MOST_MICROSECONDS = 3.0, 3.0
SMALL_KERNEL = Path(__file__).resolve().parents[1] / "fixtures/rules/stable_cuda/legacy/setup.py"
#: Both modules are in one process and take turns, so that they share its luck.
CALLS = """
import importlib.util, statistics, sys, timeit, torch
x, y = torch.rand(32, device="cuda"), torch.empty(32, device="cuda")
timers = []
for path in sys.argv[1:]:
    spec = importlib.util.spec_from_file_location(f"side{len(timers)}.bins_cuda", path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    timers.append(timeit.Timer("shift(x, y, 2.0)", torch.cuda.synchronize,
                               globals={"shift": module.shift, "x": x, "y": y}))
rounds = [[timer.timeit(500) / 500 * 1e6 for timer in timers] for _ in range(200)]
print(*map(statistics.median, zip(*rounds)))
"""


def built(tool: str, script: Path, target: str, copy: Path) -> float:
    """Ports the script's folder into `copy`, and returns the seconds that it takes to build."""
    options = ["--out", str(copy), "--target", target, "--quiet"]
    subprocess.run([tool, "apply", script.parent, *options], check=True, capture_output=True)
    env = {"TORCH_CUDA_ARCH_LIST": "9.0", "FORCE_CUDA": "1", **os.environ, "CCACHE_DISABLE": "1"}
    start = time.perf_counter()
    command = [sys.executable, script.name, "build_ext"]
    done = subprocess.run(command, cwd=copy, env=env, capture_output=True, text=True)
    if done.returncode != 0 or not any(copy.rglob("*.so")):
        sys.exit(f"{done.stdout[-2000:]}{done.stderr[-2000:]}\n{script} does not build on {target}")
    return time.perf_counter() - start


def time_builds(tool: str, scripts: list[Path], folder: Path) -> bool:
    ratios = []
    print(" ATen s  stable s  ratio")
    for index, script in enumerate(scripts):
        aten, stable = (built(tool, script, one, folder / f"{one}{index}") for one in TARGETS)
        ratios.append(aten / stable)
        print(f"{aten:7.1f} {stable:9.1f} {ratios[-1]:6.2f}  {script}", flush=True)
    mean = statistics.geometric_mean(ratios)
    print(f"geometric mean: {mean:.2f}")
    return mean >= LEAST_RATIO


def time_call(tool: str, folder: Path) -> bool:
    for target in TARGETS:
        built(tool, SMALL_KERNEL, target, folder / target)
    libraries = [next((folder / target).rglob("*.so")) for target in TARGETS]
    output = subprocess.check_output([sys.executable, "-c", CALLS, *libraries], text=True)
    aten, stable = map(float, output.split())
    print(f"ATen {aten:.2f} us, stable {stable:.2f} us: {stable - aten:.2f} us more")
    return stable - aten <= MOST_MICROSECONDS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=os.path.abspath)
    parser.add_argument("what", choices=["builds", "call"])
    parser.add_argument("scripts", nargs="*", type=lambda path: Path(path).resolve())
    arguments = parser.parse_args()
    if (arguments.what == "builds") != bool(arguments.scripts):
        parser.error("`builds` takes build scripts, and `call` takes none")
    with tempfile.TemporaryDirectory() as name:
        if arguments.scripts:
            return int(not time_builds(arguments.tool, arguments.scripts, Path(name)))
        return int(not time_call(arguments.tool, Path(name)))


if __name__ == "__main__":
    sys.exit(main())
