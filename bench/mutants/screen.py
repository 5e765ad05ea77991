"""Runs the workload with each mutant and without, with no part of verify's comparison.

    screen.py JOBS NUMBER...        in the root of the built port

It prints JSON: for each mutant the cases that enter its function, and those whose result it
changes. Those are null if it crashes or hangs.
"""

from __future__ import annotations

import importlib
import json
import os
import pickle
import signal
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

import torch

SECONDS = 90
#: Far more than the order of a sum explains.
NOISE = 1e-4
Tasks = dict[str, Callable[[], Any]]
sys.path.insert(0, os.getcwd())
drive = importlib.import_module("drive")


def in_child(tasks: Tasks, folder: str) -> NoReturn:
    try:
        for name, task in tasks.items():
            signal.alarm(SECONDS)
            answer = pickle.dumps(task())
            Path(folder, name).write_bytes(answer)
    except Exception as error:
        print(f"{name}: {error!r:.200}", file=sys.stderr, flush=True)
    finally:
        os._exit(0)


def forked(groups: Sequence[Tasks], jobs: int) -> dict[str, Any]:
    """Each group runs in a child, so PyTorch is imported once. None stands for a crash."""
    answers: dict[str, Any] = {}
    running: dict[int, Tasks] = {}
    waiting = list(filter(None, groups))
    with tempfile.TemporaryDirectory() as folder:
        while waiting or running:
            if waiting and len(running) < jobs:
                tasks = waiting.pop()
                running[os.fork() or in_child(tasks, folder)] = tasks
                continue
            tasks = running.pop(os.wait()[0])
            for name in tasks:
                path = Path(folder, name)
                answers[name] = pickle.loads(path.read_bytes()) if path.exists() else None
                if answers[name] is None:
                    break
            if rest := {name: task for name, task in tasks.items() if name not in answers}:
                waiting.append(rest)
    return answers


def results(case: str) -> list[Any]:
    found = drive.results(case)
    if torch.cuda.is_initialized():
        torch.cuda.synchronize()
    return [one.detach().cpu().clone() if torch.is_tensor(one) else one for one in found]


def baseline() -> dict[str, tuple[list[Any], set[str]]]:
    found = {}
    for case in drive.CASES:
        with tempfile.NamedTemporaryFile("r") as log:
            os.environ["MUTANT_LOG"] = log.name
            found[case] = results(case), set(log.read().split(","))
    return found


def is_same(case: str, a: Any, b: Any) -> bool:
    if not torch.is_tensor(a) or not torch.is_tensor(b):
        return type(a) is type(b) and bool(a == b)
    tolerance = NOISE if case in drive.NOISY else 0
    return a.shape == b.shape and torch.allclose(a, b, tolerance, 0, equal_nan=True)


def changed_by(number: str, expected: dict[str, list[Any]]) -> list[str]:
    os.environ["MUTANTS"] = f",{number},"
    found = {case: results(case) for case in expected}
    return [
        case
        for case, old in expected.items()
        if len(old) != len(found[case]) or not all(map(partial(is_same, case), old, found[case]))
    ]


def main() -> None:
    jobs, *numbers = sys.argv[1:]
    plain = forked([{"plain": baseline}], 1)["plain"]
    if not plain:
        sys.exit("the workload crashes with no mutant")
    expected = {case: old for case, (old, _) in plain.items()}
    raising = [case for case, old in expected.items() if any(isinstance(one, str) for one in old)]
    unsteady = forked([{"again": partial(changed_by, "none", expected)}], 1)["again"]
    if raising or unsteady != []:
        sys.exit(f"with no mutant, {raising} raise and {unsteady} differ from run to run")
    reach = {one: [case for case in plain if one in plain[case][1]] for one in numbers}
    tasks: Tasks = {
        one: partial(changed_by, one, {case: expected[case] for case in cases})
        for one, cases in reach.items()
        if cases
    }
    # A mutant on the host may spoil the heap. On the GPU it is the start of CUDA that costs.
    on_gpu = [one for one in tasks if not drive.ON_HOST.issuperset(reach[one])]
    groups = [[one] for one in tasks if one not in on_gpu]
    groups += [on_gpu[first :: int(jobs)] for first in range(int(jobs))]
    changed = forked([{one: tasks[one] for one in group} for group in groups], int(jobs))
    print(json.dumps({one: [reach[one], cases] for one, cases in changed.items()}))


if __name__ == "__main__":
    main()
