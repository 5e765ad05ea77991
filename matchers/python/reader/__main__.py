"""Reads Python files of a user's tree, without running them, and prints what they hold as JSON.

The one argument is a folder. Its request.json lists the tree's paths, the names that its C++ binds,
the table of names and the files at hand, whose bytes are beside it under the names 0, 1, 2 and so
on. Each of those comes with the questions to answer about it.
"""

from __future__ import annotations

import gc
import importlib
import json
import os
import sys
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from build_script import describe
from call_ends import call_ends
from extension_calls import data_arguments, extension_calls
from ffi_script import ffi_script
from ffi_setup import ffi_setup
from finding import Finding
from project import Module, Project
from renames import Renamer
from source import UNREADABLE


def propose(rule: str, module: Module) -> Iterable[Finding]:
    family, _, name = rule.partition("/")
    if family != "python":
        return Renamer(module, rule).findings()
    return list(importlib.import_module("rules." + name.replace("-", "_")).propose(module))


def proposals(module: Module) -> list[dict[str, Any]]:
    found = []
    for name in module.project.request["rules"]:
        try:
            findings = sorted(propose(name, module), key=lambda one: one.range)
        except Exception as error:
            # One rule's failure on one file is named, and costs nothing else.
            why = f"this rule could not check this file ({type(error).__name__}: {error})"
            findings = [Finding(module, (0, 0)).hazard(why)]
        found += [finding.answer(name) for finding in findings]
    return found


def main(folder: Path) -> None:
    warnings.simplefilter("ignore")
    # Every syntax tree is kept to the end, so a collection would only walk them again.
    gc.disable()
    request = json.loads((folder / "request.json").read_bytes())
    files = request["read"]
    contents = {file["path"]: (folder / str(i)).read_bytes() for i, file in enumerate(files)}
    project, bound = Project(request, contents), set(request["bound"])
    readers: dict[str, Callable[[Module], Any]] = {
        "build": lambda module: describe(module.source, request["tree"]),
        "calls": lambda module: extension_calls(module.source, bound),
        "ends": lambda module: call_ends(module.source),
        "ffi": lambda module: ffi_script(module.source, request["tree"]),
        "setup": lambda module: ffi_setup(module.source),
        "data": data_arguments,
        "proposals": proposals,
    }

    def answer(file: dict[str, Any]) -> dict[str, Any]:
        try:
            if not (module := project.module(file["path"])):
                raise project.errors[file["path"]]
            return {name: readers[name](module) for name in file["questions"]}
        except SyntaxError as error:
            return {"error": error.msg, "line": error.lineno or 1}
        except UNREADABLE as error:
            return {"error": str(error) or "it is nested too deeply", "line": 1}

    print(json.dumps(list(map(answer, files))), flush=True)
    os._exit(0)


main(Path(sys.argv[1]))
