"""Starts the legacy side's process. This needs no PyTorch, so both can import that at once."""

from __future__ import annotations

import os
import socket
import subprocess
import sys
from multiprocessing.connection import Connection

from . import native
from .harness import LEGACY, ROOT, SESSION_VARIABLE, as_legacy, settings
from .portable import ZEROED_MEMORY


class Process:
    def __init__(self) -> None:
        self.origin = origin()
        #: The descriptor of the memory that it shares with this process.
        self.window = native.memory_file()
        env = {**os.environ, "PYTHONPATH": str(ROOT / "python")}
        del env[SESSION_VARIABLE]
        if old := settings()["legacy_python"]:
            command = [old, "-B", "-m", "thcm_verify.portable.serve"]
            env.update(ZEROED_MEMORY)
        else:
            command = [sys.executable, "-B", "-m", "thcm_verify.reference"]
            env.update(THCM_VERIFY_REFERENCE="1", PYTHONPATH=as_legacy(os.environ["PYTHONPATH"]))
        # Each call's tensors are new there, and glibc would get fresh pages for them each time.
        env.update(MALLOC_MMAP_THRESHOLD_=str(32 << 20), MALLOC_TRIM_THRESHOLD_=str(128 << 20))
        ours, theirs = socket.socketpair()
        passed = [theirs.fileno(), self.window]
        with theirs:
            self.child = subprocess.Popen(
                [*command, *map(str, passed)], cwd=ROOT / LEGACY, env=env, pass_fds=passed
            )
        self.channel = Connection(ours.detach())


def origin() -> tuple[int, dict[str, str]]:
    return os.getpid(), dict(os.environ)


AHEAD: list[Process] = []


def start_ahead() -> None:
    AHEAD.append(Process())


def process() -> Process:
    """One that was started ahead serves unless this is a fork, or has set a variable since."""
    if AHEAD and (ready := AHEAD.pop()).origin == origin():
        return ready
    return Process()
