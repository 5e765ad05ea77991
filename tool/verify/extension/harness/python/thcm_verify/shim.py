"""Stands in for a build's program: `shim.py TOOL PROGRAM FOLDER ARGUMENTS...`.

An output under FOLDER gets the command that would have made it, as JSON, with its inputs' commands
inside. Under make, CMake or a shell script, so does whatever is made from the tree's sources.
Anything else, such as a question for the version, goes to the program.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
import shlex
import sys

MARK = '{"tool":'
#: Names the tree, in the environment of make, CMake or a shell script.
TREE = "THCM_VERIFY_TREE"
#: In FOLDER: the stand-ins of that environment, and a copy of each output that was written in it.
PROGRAMS, MADE = "project/bin", "made"
ARCHIVER, FINISHER, SHELL, PYTHON = "ar", "finisher", "shell", "python"
SOURCES = (".c", ".cc", ".cpp", ".cxx", ".c++", ".C", ".cu")
#: Where CMake finds out what a compiler can do.
TRIAL = re.compile(r"/CMakeFiles/(CMakeTmp|CMakeScratch|\d)")
#: The options that only write a rule for make, with a word after them and without.
RULE_NAMES = ("-MF", "-MT", "-MQ", "--dependency-output")
RULE_SWITCHES = ("-MD", "-MMD", "-MP", "--generate-dependencies-with-compile")
FOR_LINKER = re.compile(r"--?shared|-[lL].*|-Wl,.*|[^-].*\.(o|a|so[.\d]*)")


def recorded(path: str) -> dict[str, object] | None:
    """The command in a file that this wrote."""
    if os.path.isfile(path):
        with open(path, "rb") as file:
            if file.read(len(MARK)) == MARK.encode():
                file.seek(0)
                return dict(json.load(file))
    return None


def with_inputs(words: list[str]) -> list[object]:
    folders = [word[2:] for word in words if word.startswith("-L")]

    def found(word: str) -> object:
        names = [f"{one}/lib{word[2:]}.{kind}" for one in folders for kind in ("so", "a")]
        return next(filter(None, map(recorded, names if word.startswith("-l") else [word])), word)

    return list(map(found, words))


def spelled_out(given: list[str]) -> list[str]:
    """With response files read, no rules for make, and -l and -L joined to their values."""
    words, all_words = iter(given), []
    for word in words:
        if word == "--options-file" or (word.startswith("@") and os.path.isfile(word[1:])):
            with open(word[1:] if word.startswith("@") else next(words)) as file:
                all_words += spelled_out(shlex.split(file.read()))
        elif word in RULE_NAMES:
            next(words)
        elif word not in RULE_SWITCHES:
            all_words.append(word + next(words, "") if word in ("-L", "-l") else word)
    return all_words


def command(tool: str, words: list[object]) -> dict[str, object]:
    return {"tool": tool, "cwd": os.getcwd(), "words": words}


def write(folder: str, output: str, made: dict[str, object]) -> None:
    output = os.path.abspath(output)
    copy = os.path.join(folder, MADE, hashlib.sha256(os.fsencode(output)).hexdigest())
    for path in (output, copy):
        with open(path, "w") as file:
            json.dump({**made, "output": output}, file)


def take_output(words: list[str]) -> str | None:
    for at, word in enumerate(words[:-1]):
        if word in ("-o", "--output-file"):
            del words[at]
            return words.pop(at)
    return None


def compile_or_link(tool: str, folder: str, words: list[str], tree: str) -> bool:
    output = take_output(words)
    sources = [
        word
        for before, word in zip(["", *words], words)
        if word.endswith(SOURCES) and before != "-include" and os.path.isfile(word)
    ]
    rest = [word for word in words if word not in (*sources, "-c", "--compile")]
    inputs = with_inputs(rest)
    is_own = any(os.path.realpath(one).startswith(tree + os.sep) for one in sources)
    if TRIAL.search(os.getcwd()) or not (is_own or inputs != rest):
        return False
    if {"-E", "-S", "-ptx", "--ptx", "-cubin", "--cubin", "-fatbin", "--fatbin"} & set(words):
        return False
    flags = [word for word in rest if not FOR_LINKER.fullmatch(word)]
    units = [command(tool, [*flags, "-c", one]) for one in sources]
    if {"-M", "-MM"} & set(words):
        # The legacy side's includes cannot be followed yet.
        open(output or os.devnull, "w").close()
    elif {"-c", "--compile", "-dc"} & set(words):
        for source, unit in zip(sources, units):
            write(folder, output or os.path.splitext(os.path.basename(source))[0] + ".o", unit)
    else:
        write(folder, output or "a.out", command(tool, [*units, *inputs]))
    return True


def archive(folder: str, words: list[str]) -> bool:
    output, *members = [word for word in words[1:] if not word.startswith("-")] or [""]
    inputs = with_inputs(members)
    earlier = recorded(output)
    if inputs != members:
        write(folder, output, command(ARCHIVER, [*filter(None, [earlier]), *inputs]))
    return bool(earlier) or inputs != members


def stands_in(tool: str, folder: str, words: list[str]) -> bool:
    tree = os.environ.get(TREE)
    if tool == FINISHER:
        return any(map(recorded, words))
    if tool == PYTHON:
        # verify runs a setup script by itself, and installs nothing.
        return words[:2] == ["-m", "pip"] or any(one.endswith("setup.py") for one in words[:2])
    words = spelled_out(words)
    if tool == ARCHIVER:
        return archive(folder, words)
    if tree:
        return compile_or_link(tool, folder, words, tree)
    output = take_output(words)
    if output is None or not os.path.abspath(output).startswith(folder + os.sep):
        return False
    with open(output, "w") as file:
        json.dump(command(tool, with_inputs(words)), file)
    return True


def by_name(script: str) -> str:
    """A compiler that is called by its path would pass the stand-ins by."""
    return re.sub(r"""[^\s"';&|(=`]*/bin/(nvcc|gcc|g\+\+|cc|c\+\+|ar)(?=\s)""", r"\1", script)


def main() -> None:
    tool, program, folder, *words = sys.argv[1:]
    if tool == SHELL:
        os.execvp(program, [program, *words[:-1], by_name(words[-1])])
    if not stands_in(tool, folder, words):
        # nvcc and ccache look for a compiler in their turn.
        own = os.path.join(folder, PROGRAMS)
        path = [one for one in os.environ["PATH"].split(os.pathsep) if one != own]
        env = {**os.environ, "PATH": os.pathsep.join(path)}
        env.pop(TREE, None)
        os.execvpe(program, [program, *words], env)


if __name__ == "__main__":
    main()
