"""Runs one of the legacy tree's builds as its authors did.

Its arguments are the tree, and the build as harness.json has it.
"""

import json
import os
import re
import subprocess
import sys
from typing import Any, Dict, List


def with_root(value: Any, tree: str) -> Any:
    """The arguments of a JIT call name the tree's root "/tree"."""
    if isinstance(value, dict):
        return {name: with_root(one, tree) for name, one in value.items()}
    if isinstance(value, list):
        return [with_root(one, tree) for one in value]
    if isinstance(value, str):
        return re.sub(r"^(-[IL])?/tree\b", lambda match: (match[1] or "") + tree, value)
    return value


def project_commands(build: Dict[str, Any]) -> List[List[str]]:
    """For the project's own folder. Neither objects nor a cache that were committed are used."""
    name = os.path.basename(build["file"])
    if build["kind"] == "cmake":
        return [
            ["rm", "-f", "build/CMakeCache.txt"],
            ["cmake", "-S.", "-Bbuild", "-GUnix Makefiles"],
            ["make", "-k", "-Cbuild"],
        ]
    return [["make", "-kB", "-f", name] if build["kind"] == "make" else ["bash", "./" + name]]


def run(tree: str, build: Dict[str, Any]) -> None:
    folder, name = os.path.split(os.path.join(tree, build["file"]))
    os.chdir(folder)
    if "makes_module" in build:
        import torch

        os.environ.setdefault("CMAKE_PREFIX_PATH", os.path.dirname(torch.__file__))
        sys.exit(any(map(subprocess.call, project_commands(build))))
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
