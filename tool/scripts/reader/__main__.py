"""Reads Python files of a user's tree, without running them, and prints what they hold as JSON.

The one argument is a folder. Its request.json lists the tree's paths, the names that its C++ binds
and the files to read, whose bytes are beside it under the names 0, 1, 2 and so on.
"""

from __future__ import annotations

import json
import os
import sys
from typing import Any

from build_script import describe
from extension_calls import extension_calls
from source import Source


def read(file: dict[str, Any], data: bytes, request: dict[str, Any]) -> dict[str, Any]:
    try:
        source = Source(file["path"], data)
        return {
            "build": describe(source, request["tree"]) if file["builds"] else None,
            "calls": extension_calls(source, set(request["bound"])),
        }
    except SyntaxError as error:
        return {"error": error.msg, "line": error.lineno or 1}
    except (ValueError, RecursionError, MemoryError) as error:
        return {"error": str(error) or "it is nested too deeply", "line": 1}


def main(folder: str) -> None:
    with open(os.path.join(folder, "request.json"), encoding="utf-8") as stream:
        request = json.load(stream)
    answers = []
    for index, file in enumerate(request["read"]):
        with open(os.path.join(folder, str(index)), "rb") as data:
            answers.append(read(file, data.read(), request))
    json.dump(answers, sys.stdout)


main(sys.argv[1])
