"""What a process has found, kept where the supervisor can read it even after a crash."""

from __future__ import annotations

import contextlib
import json
import mmap
import os
import pickle
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

JOURNAL_BYTES = 8192
SAVE_SECONDS = 0.5


@dataclass
class Difference:
    #: "value", "shape", "error", "sync", "stream", "leak", "crash" and so on.
    kind: str
    subject: str
    legacy: str
    ported: str
    index: list[int] | None = None
    #: The repeat that showed it, if the call as it was made did not.
    trial: str = ""
    #: The file that replays it.
    call: str | None = None
    probes: list[int] = field(default_factory=list)
    log: str | None = None


@dataclass
class Record:
    """Of one function. Nothing here grows with the number of calls."""

    #: Of "calls", "agreed", "raised", "different", "repeats", "unrecorded" and "unsteady".
    counts: Counter[str] = field(default_factory=Counter)
    #: The calls that were not compared, by reason.
    left_out: Counter[str] = field(default_factory=Counter)
    #: For each subject, the largest tolerance that was needed, and why it is allowed.
    tolerances: dict[str, tuple[float, str]] = field(default_factory=dict)
    #: The first of each kind.
    differences: dict[str, Difference] = field(default_factory=dict)
    already_there: set[str] = field(default_factory=set)
    #: The files of the calls that are to be repeated.
    recorded: set[str] = field(default_factory=set)
    notes: set[str] = field(default_factory=set)
    agreed_probes: set[int] = field(default_factory=set)
    different_probes: set[int] = field(default_factory=set)

    def add(self, other: Record) -> None:
        for name, value in vars(other).items():
            if isinstance(value, (Counter, set)):
                getattr(self, name).update(value)
        self.differences = {**other.differences, **self.differences}
        for subject, used in other.tolerances.items():
            self.tolerances[subject] = max(used, self.tolerances.get(subject, used))


class Journal:
    """Says which side is running, in shared memory: a write costs no system call."""

    def __init__(self, path: Path) -> None:
        with path.open("w+b") as file:
            file.truncate(JOURNAL_BYTES)
            self.memory = mmap.mmap(file.fileno(), JOURNAL_BYTES)
        self.subject: dict[str, Any] = {}
        self.runs = 0

    @contextlib.contextmanager
    def running(self, side: str) -> Iterator[None]:
        self.runs += 1
        text = json.dumps({**self.subject, "side": side, "run": self.runs}).encode() + b"\0"
        self.memory[: len(text)] = text
        try:
            yield
        finally:
            self.memory[0] = 0


def running(folder: Path) -> dict[str, dict[str, Any]]:
    """The calls that processes are in, or died in."""
    calls = {}
    for path in folder.glob("*.journal"):
        try:
            calls[path.stem] = json.loads(path.read_bytes().partition(b"\0")[0])
        except ValueError:
            # It is between calls, or is writing just now.
            continue
    return calls


class Ledger:
    def __init__(self, folder: str) -> None:
        self.folder = Path(folder)
        self.start()
        os.register_at_fork(after_in_child=self.start)

    def start(self) -> None:
        self.records: dict[str, Record] = {}
        self.path = self.folder / f"{os.getpid()}.ledger"
        self.own_journal: Journal | None = None
        self.saved = 0.0

    @property
    def journal(self) -> Journal:
        self.own_journal = self.own_journal or Journal(self.path.with_suffix(".journal"))
        return self.own_journal

    def record(self, function: str) -> Record:
        if function not in self.records:
            self.records[function] = Record()
        return self.records[function]

    def save(self, only_if_due: bool = False) -> None:
        if not self.records or (only_if_due and time.monotonic() - self.saved < SAVE_SECONDS):
            return
        self.saved = time.monotonic()
        partial = self.path.with_suffix(".partial")
        partial.write_bytes(pickle.dumps(self.records))
        partial.replace(self.path)


def merged(folders: Iterable[Path]) -> dict[str, Record]:
    records: dict[str, Record] = {}
    for path in (path for folder in folders for path in sorted(folder.glob("*.ledger"))):
        for function, record in pickle.loads(path.read_bytes()).items():
            records.setdefault(function, Record()).add(record)
    return records
