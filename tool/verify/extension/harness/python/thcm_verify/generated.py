"""The command of a run that was given none: finds calls, and then makes them, to be compared."""

from __future__ import annotations

import os
import pickle
import sys
import traceback
from pathlib import Path

import torch

from . import hook, live, remote, search, trials
from .harness import settings


def explain(progress: search.Progress, functions: list[str]) -> None:
    ledger = live.recorder().ledger
    for name in [*functions, *(one.label for one in hook.session().layers)]:
        if name not in progress.reached and (why := progress.complaints.get(name)):
            is_guess = not why.startswith("it")
            text = f"the best call that was tried {why}" if is_guess else why
            ledger.record(name).notes.add(f"no inputs were found: {text}")
    ledger.save()


def main() -> None:
    """Its file has what the tree's tests reached, and then, for a restart, what was found."""
    path = Path(sys.argv[1])
    # They import PyTorch while the search runs.
    remote.workers(os.getpid())
    progress = pickle.loads(path.read_bytes())
    if not isinstance(progress, search.Progress):
        progress = search.search(progress)
        path.write_bytes(pickle.dumps(progress))
    if settings()["device"] == "cuda":
        torch.cuda.init()
    bench = trials.unguarded()
    explain(progress, list(bench.functions))
    for find in progress.finds:
        print(find.target.key, find.candidate, flush=True)
        try:
            driver = bench.driver(find.target, find.native)
            driver.backward(driver.forward(find.candidate))
        except (Exception, SystemExit):
            # If a side raised it, that has been compared.
            traceback.print_exc()
    live.recorder().ledger.save()
    # How the tree's libraries take the end of a process is not in question.
    os._exit(0)


if __name__ == "__main__":
    main()
