"""Runs steps that execute the tree's code, each in a process that it may crash."""

from __future__ import annotations

import multiprocessing
import os
import pickle
import sys
import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable

from .harness import last_words

STEP_SECONDS = 600


@dataclass
class Step:
    run: Callable[[], Any]
    log: Path
    value: Any = None
    error: str | None = None
    #: The name of the module that an import lacked.
    missing: str | None = None

    @property
    def answer(self) -> Path:
        return self.log.with_suffix(".answer")


def in_child(step: Step) -> None:
    with step.log.open("wb") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
    answer: tuple[Any, str | None, str | None]
    try:
        answer = step.run(), None, None
    except (Exception, SystemExit) as error:
        sys.stdout.flush()
        said = last_words(step.log)
        traceback.print_exc()
        message = (str(error).strip() or type(error).__name__).splitlines()[0]
        if isinstance(error, SystemExit) and isinstance(error.code, int):
            message = f"it exits with status {error.code}: {said}"
        answer = None, message, error.name if isinstance(error, ModuleNotFoundError) else None
    step.answer.write_bytes(pickle.dumps(answer))


def run_all(steps: Sequence[Step], jobs: int) -> None:
    """Forks, so that PyTorch is imported once for all. The caller must not have touched CUDA."""
    sys.stdout.flush()
    for first in range(0, len(steps), jobs):
        batch = steps[first : first + jobs]
        children = []
        for step in batch:
            step.log.parent.mkdir(parents=True, exist_ok=True)
            children.append(
                multiprocessing.get_context("fork").Process(None, in_child, args=[step])
            )
            children[-1].start()
        for step, child in zip(batch, children):
            child.join(STEP_SECONDS)
            if child.is_alive():
                child.kill()
                step.error = f"it did not end in {STEP_SECONDS} s"
            elif step.answer.exists():
                step.value, step.error, step.missing = pickle.loads(step.answer.read_bytes())
            else:
                step.error = f"Python ended with status {child.exitcode}: {last_words(step.log)}"
