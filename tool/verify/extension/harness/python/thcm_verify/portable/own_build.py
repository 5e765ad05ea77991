"""Runs one of the legacy tree's builds as its authors did.

Its arguments are the tree, and the build as harness.json has it.
"""

import json
import os
import re
import subprocess
import sys
from typing import Any, Dict


def with_root(value: Any, tree: str) -> Any:
    """The arguments of a JIT call name the tree's root "/tree"."""
    if isinstance(value, dict):
        return {name: with_root(one, tree) for name, one in value.items()}
    if isinstance(value, list):
        return [with_root(one, tree) for one in value]
    if isinstance(value, str):
        return re.sub(r"^(-[IL])?/tree\b", lambda match: (match[1] or "") + tree, value)
    return value


def run(tree: str, build: Dict[str, Any]) -> None:
    folder, name = os.path.split(os.path.join(tree, build["file"]))
    os.chdir(folder)
    if build["kind"] != "jit":
        command = [sys.executable, name, *(["build_ext"] if build["kind"] == "setup" else [])]
        status = subprocess.call(command)
        # This fails where a module's package is only made by installing it.
        if status == 0 and build["kind"] == "setup":
            subprocess.call([*command, "--inplace"])
        sys.exit(status)
    from torch.utils import cpp_extension

    call = with_root(json.loads(build["arguments"]), tree)
    call["build_directory"] = os.path.join(folder, "jit_" + call["name"])
    os.makedirs(call["build_directory"], exist_ok=True)
    getattr(cpp_extension, call.pop("function"))(**call)


if __name__ == "__main__":
    run(sys.argv[1], json.loads(sys.argv[2]))
