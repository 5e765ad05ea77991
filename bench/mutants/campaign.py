"""Plants faults in the tool's port of fixtures/verify/trees/mutated, and has verify judge them.

Exits 1 if fewer than 200 mutants of compared code change a result, if verify catches under 98% of
those, or if a run of a correct port is not equivalent.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from schemata import CALLER, CUDA, HOST, PYTHON, Mutant, Planter, switched_on

HERE = Path(__file__).resolve().parent
TREES = HERE.parents[1] / "fixtures/verify/trees"
LEAST_MUTANTS, LEAST_SHARE = 200, 0.98
START = time.monotonic()
Report = dict[str, Any]


def say(text: str) -> None:
    print(f"[{time.monotonic() - START:3.0f} s] {text}", flush=True)


def different(report: Report) -> dict[str, set[str]]:
    """The kinds of difference of each function that has one."""
    return {
        one["function"]: {difference["kind"] for difference in one["differences"]}
        for one in report["functions"]
        if one["verdict"] == "different"
    }


class Campaign:
    def __init__(self, arguments: argparse.Namespace, folder: Path) -> None:
        self.arguments, self.folder = arguments, folder
        self.pool = ThreadPoolExecutor(arguments.j)
        self.env = {**os.environ, "DEVICE": arguments.device, "SEED": str(arguments.seed)}
        self.env["OMP_NUM_THREADS"] = "1"
        #: The functions whose calls enter each mutant.
        self.reach: dict[Mutant, set[str]] = {}

    def emit(self, name: str) -> Path:
        tree, harness = TREES / name, self.folder / name
        sides = [tree / "legacy", tree / "ported"] if (tree / "ported").exists() else [tree]
        device = "cpu" if name == "host" else self.arguments.device
        options = ["--device", device, "--quiet", "--call-timeout=60", "--emit", str(harness)]
        command = ["--", sys.executable, str(tree / "drive.py") if sides[1:] else "drive.py"]
        subprocess.check_call([self.arguments.tool, "verify", *sides, *options, *command])
        return harness

    def verify(self, harness: Path, name: str, jobs: int = 1, **variables: str) -> Report:
        """In a copy, so that several can run at once. They share the cached objects."""
        copy = shutil.copytree(harness, self.folder / name, symlinks=True)
        command = [sys.executable, "-B", str(copy / "python/check.py"), f"-j{jobs}"]
        with (copy / "output.txt").open("w") as log:
            subprocess.call(command, env={**self.env, **variables}, stdout=log, stderr=log)
        if (copy / "verdict.json").exists():
            return dict(json.loads((copy / "verdict.json").read_text()))
        return {
            "verdict": "error",
            "functions": [],
            "summary": (copy / "output.txt").read_text()[-600:],
        }

    def screen(self, port: Path, mutants: list[Mutant]) -> list[Mutant]:
        """Those that change a result. A crash is left out, as too easy to catch."""
        numbers = [str(one.number) for one in mutants]
        command = [sys.executable, "-B", str(HERE / "screen.py"), str(self.arguments.j), *numbers]
        found = json.loads(subprocess.check_output(command, cwd=port, env=self.env))
        reached = {one: found[number] for one, number in zip(mutants, numbers) if number in found}
        self.reach = {one: set(cases) for one, (cases, _) in reached.items()}
        live = [one for one, (_, changed) in reached.items() if changed]
        crashing = sum(changed is None for _, changed in reached.values())
        say(f"of {len(reached)} mutants reached, {len(live)} change a result and {crashing} crash")
        return live

    def rounds(self, mutants: list[Mutant]) -> list[list[Mutant]]:
        """Mutants share a run if no function enters two, so each has verdicts of its own."""
        rounds: list[list[Mutant]] = [[] for _ in range(self.arguments.rounds)]
        for mutant in random.Random(self.arguments.seed).sample(mutants, len(mutants)):
            for others in rounds:
                if not any(self.reach[mutant] & self.reach[other] for other in others):
                    others.append(mutant)
                    break
        return list(filter(None, rounds))

    def judge(self, harness: Path, mutants: list[Mutant]) -> dict[Mutant, bool]:
        name = f"mutant-{mutants[0].number}-of-{len(mutants)}"
        report = self.verify(harness, name, MUTANTS=switched_on(mutants))
        found = different(report)
        blamed = [one for one in mutants if self.reach[one] & found.keys()]
        crashed = {function for function, kinds in found.items() if kinds & {"crash", "hang"}}
        strays = found.keys() - {function for one in mutants for function in self.reach[one]}
        verdicts = {one: one in blamed for one in mutants}
        if len(mutants) > 1 and (
            crashed or not report.get("command") or report["command"]["status"]
        ):
            # One mutant may have crashed another's call, or have kept it from being made.
            for one in mutants:
                if one not in blamed or self.reach[one] & crashed:
                    verdicts |= self.judge(harness, [one])
        if strays:
            say(f"in {name}, {sorted(strays)} differ with no mutant")
        return verdicts

    def correct_runs(self, own: Path) -> list[Future[Report]]:
        by_hand = ["host", "device"][: 1 + (self.arguments.device == "cuda")]
        count = self.arguments.correct_runs
        ports = [own, own, *map(self.emit, by_hand[: max(count - 2, 0)])]
        return [
            self.pool.submit(
                self.verify, ports[at % len(ports)], f"correct-{at}", 2, SEED=str(100 + at)
            )
            for at in range(count)
        ]

    def run(self) -> bool:
        own = self.emit("mutated")
        planted = shutil.copytree(own, self.folder / "planted")
        planter = Planter(self.arguments.seed, self.arguments.rounds * 3 // 2)
        planter.plant(planted / "ported")
        first = self.pool.submit(self.verify, planted, "control", self.arguments.j)
        correct = self.correct_runs(own)
        control = first.result()
        say(f"with all mutants off: {control['summary']}")
        if control["verdict"] != "equivalent":
            print((self.folder / "control/output.txt").read_text())
        if not control["functions"]:
            self.pool.shutdown(cancel_futures=True)
            return False
        port = self.folder / "control/ported"
        live = self.pool.submit(self.screen, port, planter.mutants).result()
        # Where verify would blame the port anyway, it gets no credit.
        live = [one for one in live if not self.reach[one] & different(control).keys()]
        runs = [self.pool.submit(self.judge, planted, one) for one in self.rounds(live)]
        alarms = [run.result() for run in correct if run.result()["verdict"] != "equivalent"]
        verdicts = {mutant: is_caught for run in runs for mutant, is_caught in run.result().items()}

        for mutant in sorted(verdicts, key=lambda one: one.number):
            if not verdicts[mutant]:
                print(f"missed ({mutant.language}): {mutant}")
        for report in alarms:
            print(f"false alarm: {report['summary']} {different(report)}")
        judged = Counter(one.language for one in verdicts)
        caught = Counter(one.language for one in verdicts if verdicts[one])
        for language in (HOST, CUDA, PYTHON, CALLER):
            print(f"{language:21} {caught[language]:3} of {judged[language]:3} caught")
        hits, total = (sum(one.values()) - one[CALLER] for one in (caught, judged))
        say(
            f"{hits} of {total} caught in compared code, {sum(caught.values())} of {len(verdicts)} "
            f"in all; {len(alarms)} false alarms in {self.arguments.correct_runs} correct runs"
        )
        is_quiet = not alarms and control["verdict"] == "equivalent"
        return is_quiet and total >= LEAST_MUTANTS and hits >= LEAST_SHARE * total


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", help="the path of thc-migrate")
    parser.add_argument("-j", type=int, default=len(os.sched_getaffinity(0)), metavar="JOBS")
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=12, help="runs of verify with mutants")
    parser.add_argument("--correct-runs", type=int, default=20)
    parser.add_argument("--keep", type=Path, help="a new folder, to keep each run's harness in")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        return int(not Campaign(arguments, (arguments.keep or Path(folder)).absolute()).run())


if __name__ == "__main__":
    sys.exit(main())
