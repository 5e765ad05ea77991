"""The harness's folders, and the values that its processes pass to each other."""

from __future__ import annotations

import functools
import json
import os
import sys
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
RESULTS = ROOT / "results"
WATCH, ORACLE = BUILD / "libthcm_watch.so", BUILD / "libthcm_oracle.so"
SIDES = LEGACY, PORTED = "legacy", "ported"
#: Not a function: the record that holds what is wrong with a recording.
RECORDING = "the recording"
#: Names the file of a process's Session.
SESSION_VARIABLE = "THCM_VERIFY_SESSION"
#: Set until a process of the command imports PyTorch. That one most likely makes the calls.
AHEAD_VARIABLE = "THCM_VERIFY_AHEAD"


class UserError(Exception):
    """Ends the run with status 2."""


@functools.cache
def settings() -> dict[str, Any]:
    """What thc-migrate wrote about the tree, its edits and the options."""
    return dict(json.loads((ROOT / "harness.json").read_text(encoding="utf-8")))


def is_untouched() -> bool:
    """Whether the legacy side is the real old program, which has no probes."""
    return bool(settings()["legacy_python"] or settings()["recording"])


def progress(message: str) -> None:
    if not settings()["quiet"]:
        print("thc-migrate:", message, file=sys.stderr, flush=True)


def last_words(log: Path) -> str:
    lines = log.read_text(errors="replace").strip().splitlines()
    return lines[-1].strip()[:300] if lines else "it printed nothing"


def end_alike(status: int) -> None:
    """The supervisor learns of a side's crash from how the process that made the call ends."""
    if status < 0:
        os.kill(os.getpid(), -status)
    os._exit(abs(status) or 1)


def as_legacy(text: str) -> str:
    """With each path of the port turned into the legacy side's."""
    return text.replace(str(ROOT / PORTED), str(ROOT / LEGACY))


def in_tree(path: str, side: str) -> str:
    """As the port's report names the file."""
    return os.path.relpath(os.path.realpath(path), ROOT / side)


@dataclass
class Module:
    name: str
    #: The name in reports. Where two modules have one name, it has the build file too.
    label: str
    ported: str
    #: Where `build_ext --inplace` would put it. A JIT module has no place.
    place: str | None
    #: None if there is nothing to compare with.
    legacy: str | None = None
    is_ffi: bool = False

    def nearness(self, path: str) -> int:
        """Of two modules with one name, a file of the port means the one that is nearer."""
        return len(os.path.commonprefix([Path(self.place or "").parts, Path(path).parts]))


@dataclass
class Layer:
    """An autograd Function that the port has edited."""

    #: "file.py:Class".
    label: str
    file: str
    #: What the legacy side's process needs to call the old class.
    about: dict[str, Any]
    #: A probe for each edit of the file, with the first and the last line of its statement.
    spans: list[tuple[int, int, int]] = field(default_factory=list)
    #: The probes of old code that means something else on today's PyTorch.
    unsound: list[int] = field(default_factory=list)


@dataclass
class Session:
    """What one run of the command, or of the repeats, is to do."""

    folder: str
    modules: list[Module]
    layers: list[Layer] = field(default_factory=list)
    #: Whether a second legacy process gets the same calls, which tells state from noise.
    has_twin: bool = False
    #: For each function that ended an earlier run: the side that did it, and in which call.
    crashes: dict[str, tuple[str, int]] = field(default_factory=dict)
    #: For the repeats: the files of each function's recorded calls.
    recorded: dict[str, list[str]] = field(default_factory=dict)
    #: Whether those calls come from another run, and so have not been compared in this one.
    is_replay: bool = False
    #: Whether the calls are generated, and so may be ones that the code was not written for.
    is_generated: bool = False
    #: The functions that an earlier run of the repeats has been through.
    finished: list[str] = field(default_factory=list)

    def save(self) -> Path:
        path = Path(self.folder, "session.json")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(asdict(self)))
        return path

    @staticmethod
    def load(path: str) -> Session:
        fields = json.loads(Path(path).read_text())
        fields["modules"] = [Module(**one) for one in fields["modules"]]
        fields["layers"] = [Layer(**one) for one in fields["layers"]]
        return Session(**fields)
