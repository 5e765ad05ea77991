"""Asks the active Python about its libraries, which this process cannot see."""

from __future__ import annotations

import subprocess
import sys

#: Neither the tree nor the reader is on the path.
PREAMBLE = """
import sys
del sys.path[0]
import importlib.util, os
sys.path += filter(None, os.getenv("PYTHONPATH", "").split(":"))
"""


def ask(code: str, *arguments: str) -> list[str]:
    """The words that the code prints."""
    command = [sys.executable, "-E", "-Wignore", "-c", PREAMBLE + code, *arguments]
    return subprocess.check_output(command, text=True).split()
