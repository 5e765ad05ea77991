"""Times `thc-migrate verify` on a legacy tree against the build of its port, with the same jobs.

    bench/verify_build.py build/bin/thc-migrate TREE [-j N] [--device cpu] [-- COMMAND...]

verify runs whole, first with an empty cache and then after one line of the port has changed. Exits
1 if the first takes over 1.5 times the build, or the second over a third of it.
"""

from __future__ import annotations

import argparse
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

MOST_COLD, MOST_CHANGED = 1.5, 1 / 3
SOURCES = (".c", ".cc", ".cpp", ".cu")


class Cost(NamedTuple):
    wall: float
    processor: float


def timed(commands: Sequence[tuple[list[str], Path]], env: dict[str, str]) -> Cost:
    def now() -> Cost:
        return Cost(time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]))

    start = now()
    for command, folder in commands:
        done = subprocess.run(
            command, cwd=folder, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        if done.returncode != 0:
            output = done.stdout.decode(errors="replace")[-3000:]
            sys.exit(f"{output}\n{command} ended with status {done.returncode}")
    return Cost(*(after - before for before, after in zip(start, now())))


def own_builds(harness: Path) -> list[tuple[list[str], Path]]:
    """The port's setup scripts and JIT calls, as its users run them."""
    commands, port = [], harness / "ported"
    for build in json.loads((harness / "harness.json").read_text())["ported"]["builds"]:
        script = port / build["file"]
        if build["kind"] == "setup":
            commands.append(([sys.executable, script.name, "build_ext"], script.parent))
        elif build["arguments"]:
            own = harness / "python/thcm_verify/portable/own_build.py"
            commands.append(([sys.executable, str(own), str(port), json.dumps(build)], port))
    return commands


def most_edited(report: dict[str, Any], port: Path) -> Path:
    """Of the sources that the calls reached. A C file has become C++."""
    edits = Counter(one["file"] for one in report["findings"] if one["verdict"] == "verified")
    for file, _ in edits.most_common():
        for path in (Path(port, file), Path(port, file).with_suffix(".cpp")):
            if file.endswith(SOURCES) and path.exists():
                return path
    sys.exit("no call reached an edit of a source; name one with --change")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=os.path.abspath)
    parser.add_argument("tree", type=os.path.abspath)
    parser.add_argument("-j", type=int, default=len(os.sched_getaffinity(0)), metavar="JOBS")
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda")
    parser.add_argument("--build", help="a shell command, if the port's scripts are not enough")
    parser.add_argument("--change", help="the port's file to change, if not the most edited")
    at = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    arguments, command = parser.parse_args(sys.argv[1:at]), sys.argv[at:]
    tool, options = arguments.tool, [f"-j{arguments.j}", "--device", arguments.device]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        harness, port, report = folder / "harness", folder / "port", folder / "report.json"
        subprocess.check_call([tool, "verify", arguments.tree, *options, "--emit", harness])
        shutil.copytree(harness / "ported", port, symlinks=True)
        env = {**os.environ, "XDG_CACHE_HOME": str(folder / "cache"), "CCACHE_DISABLE": "1"}
        env["MAX_JOBS"] = str(arguments.j)
        if arguments.device == "cpu":
            env.update(CUDA_VISIBLE_DEVICES="", TORCH_CUDA_ARCH_LIST="9.0")
        given = [(["sh", "-c", arguments.build], harness / "ported")] if arguments.build else None
        own = timed(given or own_builds(harness), env)
        print(f"{'':27} wall s  ratio  processor s  ratio")

        def row(title: str, cost: Cost) -> float:
            wall, processor = (one / peer for one, peer in zip(cost, own))
            figures = f"{cost.wall:6.0f} {wall:6.2f} {cost.processor:12.0f} {processor:6.2f}"
            print(f"{title:27} {figures}", flush=True)
            return wall

        row("the port's own build", own)
        options += ["--format=json", "--report", str(report)]
        verify = [([tool, "verify", arguments.tree, str(port), *options, *command], Path.cwd())]
        cold = row("verify, with no cache", timed(verify, env))
        first = json.loads(report.read_text())
        changed = port / arguments.change if arguments.change else most_edited(first, port)
        with changed.open("a") as source:
            source.write("\nstatic_assert(true);\n")
        again = row("verify, after one new line", timed(verify, env))
        seconds = json.loads(report.read_text())["seconds"]
        print(f"the line is in {changed.relative_to(port)}; the calls took {seconds:.0f} s")
    return int(cold > MOST_COLD or again > MOST_CHANGED)


if __name__ == "__main__":
    sys.exit(main())
