"""Builds untouched/ with this Python, runs the command there, and records its extensions' calls.

Give the file to `thc-migrate verify --recording` on any machine.
"""

import argparse
import functools
import json
import os
import subprocess
import sys
import tempfile
import threading
import types
from importlib.machinery import ExtensionFileLoader
from typing import Any, Dict, Tuple

from . import ZEROED_MEMORY, frames

FILE_VARIABLE = "THCM_VERIFY_RECORDING"
ROOT = os.path.realpath(os.path.join(__file__, "../../../.."))
TREE = os.path.join(ROOT, "untouched")
ONE_AT_A_TIME = threading.RLock()


def snapshot(value: Any) -> Tuple[Dict[str, Any], bytes]:
    from . import wire

    with tempfile.TemporaryFile() as file:
        window = wire.Window(file.fileno())
        message = wire.pack(value, window, lambda one: {"class": type(one).__name__, "handle": 0})
        return message, window.memory[: message["size"]]


def recorded(module: str, name: str, function: Any, *args: Any, **kwargs: Any) -> Any:
    with ONE_AT_A_TIME:
        before, inputs = snapshot((args, kwargs))
        result = error = None
        try:
            result = function(*args, **kwargs)
            return result
        except Exception as raised:
            error = str(raised)
            raise
        finally:
            after, outputs = snapshot((args, kwargs, result, error))
            fields = {"module": module, "function": name, "before": before, "after": after}
            frames.append(os.environ[FILE_VARIABLE], fields, inputs + outputs)


def attach(name: str, module: types.ModuleType) -> None:
    from . import members

    for inner, member in members.of_module(module).items():
        if "." not in inner:
            member.replace(functools.partial(recorded, name, inner, member.function))


def install() -> None:
    """In each Python that the command starts."""
    real = ExtensionFileLoader.exec_module

    def exec_module(self: ExtensionFileLoader, module: types.ModuleType) -> None:
        real(self, module)
        if os.path.realpath(self.path).startswith(TREE + os.sep):
            attach(self.name, module)

    ExtensionFileLoader.exec_module = exec_module  # type: ignore[method-assign]


def main() -> int:
    parser = argparse.ArgumentParser("record.sh", description=__doc__)
    parser.add_argument("file", help="where to write the recording")
    path = os.path.abspath(parser.parse_args().file)
    with open(os.path.join(ROOT, "harness.json"), encoding="utf-8") as file:
        settings = json.load(file)
    if not settings["command"]:
        parser.error("this harness has no command; give one after -- when you emit it")
    if os.path.exists(path):
        parser.error(f"'{path}' exists; name a new file")
    import torch

    folders = [os.path.join(ROOT, "python"), TREE]
    for build in settings["legacy"]["builds"]:
        if build["kind"] == "jit":
            continue
        folders.append(os.path.dirname(os.path.join(TREE, build["file"])))
        builder = [sys.executable, "-m", __package__ + ".own_build", TREE, json.dumps(build)]
        if subprocess.call(builder) != 0:
            print(f"thc-migrate: {build['file']} did not build", file=sys.stderr)
    frames.append(path, {"torch": str(torch.__version__)})
    env = {**os.environ, FILE_VARIABLE: path, "PYTHONPATH": os.pathsep.join(folders)}
    env.update(ZEROED_MEMORY, TORCH_EXTENSIONS_DIR=os.path.join(TREE, "jit"))
    status = subprocess.call(settings["command"], cwd=TREE, env=env, stdin=subprocess.DEVNULL)
    frames.append(path, {"status": status})
    return 0 if status == 0 else 3


if __name__ == "__main__":
    sys.exit(main())
