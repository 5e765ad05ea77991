"""Stands in for a compiler: `shim.py TOOL COMPILER FOLDER ARGUMENTS...`.

An output under FOLDER gets the command that would have made it, as JSON. Anything else, such as a
question for the version, goes to the compiler.
"""

import json
import os
import sys

MARK = '{"tool":'


def recorded(path: str) -> object:
    """The command in an object file that this wrote, or else the argument as it is."""
    if path.endswith(".o") and os.path.isfile(path):
        with open(path, "rb") as file:
            if file.read(len(MARK)) == MARK.encode():
                file.seek(0)
                return json.load(file)
    return path


def main() -> None:
    tool, compiler, folder, *words = sys.argv[1:]
    at = words.index("-o") if "-o" in words else None
    if at is None or not os.path.abspath(words[at + 1]).startswith(folder + os.sep):
        os.execvp(compiler, [compiler, *words])
    output = words[at + 1]
    del words[at : at + 2]
    with open(output, "w") as file:
        json.dump({"tool": tool, "cwd": os.getcwd(), "words": list(map(recorded, words))}, file)


if __name__ == "__main__":
    main()
