"""Reads Python files of a user's tree, without running them, and prints what they hold as JSON.

The one argument is a folder with request.json, which lists the tree's paths and the files to read,
and the bytes of those files under the names 0, 1, 2 and so on.
"""

from __future__ import annotations

import json
import os
import sys

from build_script import describe
from source import Source


def read(path: str, data: bytes, listing: list[str]) -> dict[str, object]:
    try:
        return {"build": describe(Source(path, data), listing)}
    except SyntaxError as error:
        return {"error": error.msg, "line": error.lineno or 1}
    except (ValueError, RecursionError, MemoryError) as error:
        return {"error": str(error) or "it is nested too deeply", "line": 1}


def main(folder: str) -> None:
    with open(os.path.join(folder, "request.json"), encoding="utf-8") as stream:
        request = json.load(stream)
    answers = []
    for index, path in enumerate(request["read"]):
        with open(os.path.join(folder, str(index)), "rb") as file:
            answers.append(read(path, file.read(), request["tree"]))
    json.dump(answers, sys.stdout)


main(sys.argv[1])
