"""Reads Python files of a user's tree, without running them, and prints what they hold as JSON.

The one argument is a folder. Its request.json lists the tree's paths, the names that its C++ binds
and the files at hand, whose bytes are beside it under the names 0, 1, 2 and so on. Each of those
comes with the questions to answer about it; the others are there to be searched.
"""

from __future__ import annotations

import contextlib
import gc
import json
import re
import sys
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from build_script import describe
from extension_calls import extension_calls
from ffi_script import ffi_script
from ffi_setup import ffi_setup
from functions import function_ports
from source import Source
from tensors import data_arguments

UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


def main(folder: Path) -> None:
    request = json.loads((folder / "request.json").read_bytes())
    files = request["read"]
    contents = [(folder / str(index)).read_bytes() for index in range(len(files))]

    @cache
    def parse(index: int) -> Source:
        source = Source(files[index]["path"], contents[index])
        # Each tree lives to the end, so the collector would only walk it again and again.
        gc.freeze()
        return source

    @cache
    def holders() -> dict[bytes, list[int]]:
        found: dict[bytes, list[int]] = {}
        for index, data in enumerate(contents):
            for word in set(re.findall(rb"[\w\x80-\xff]+", data)):
                found.setdefault(word, []).append(index)
        return found

    def search(name: str) -> Iterator[Source]:
        for index in holders().get(name.encode(), []):
            with contextlib.suppress(*UNREADABLE):
                yield parse(index)

    bound = set(request["bound"])
    readers: dict[str, Callable[[Source], Any]] = {
        "build": lambda source: describe(source, request["tree"]),
        "calls": lambda source: extension_calls(source, bound),
        "ffi": lambda source: ffi_script(source, request["tree"]),
        "setup": ffi_setup,
        "functions": lambda source: function_ports(source, search),
        "data": data_arguments,
    }

    def answer(index: int) -> dict[str, Any]:
        try:
            return {name: readers[name](parse(index)) for name in files[index]["questions"]}
        except SyntaxError as error:
            return {"error": error.msg, "line": error.lineno or 1}
        except UNREADABLE as error:
            return {"error": str(error) or "it is nested too deeply", "line": 1}

    json.dump([answer(index) for index in range(len(files))], sys.stdout)


main(Path(sys.argv[1]))
