"""Writes many mutants into one port. The variable MUTANTS, such as ",3,17,", switches some on.

Each mutant is a copy of one function with one change, so the function itself compiles as before.
A function that is entered adds the numbers of its mutants to the file that MUTANT_LOG names.
"""

from __future__ import annotations

import ast
import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from textwrap import indent

HOST, CUDA, PYTHON, CALLER = "C++", "CUDA", "Python in a Function", "other Python"
SOURCES = {"src/host.cpp": HOST, "src/device.cpp": CUDA, "src/kernels.cu": CUDA}
LAYERS = "layers.py"

NATIVE_SWITCH = """#include <cstdio>
#include <cstdlib>
#include <cstring>
static bool is_mutant(const char *number) {
  if (const char *path = getenv("MUTANT_LOG")) {
    FILE *log = fopen(path, "a");
    fputs(number, log);
    fclose(log);
  }
  return getenv("MUTANTS") && strstr(getenv("MUTANTS"), number);
}
"""
PYTHON_SWITCH = """import os
def is_mutant(number):
    if "MUTANT_LOG" in os.environ:
        with open(os.environ["MUTANT_LOG"], "a") as log:
            log.write(number)
    return number in os.environ.get("MUTANTS", "")
"""

#: An operator is only taken between spaces, where it is no pointer and no template's bracket.
OPERATORS = {"+": "-", "-": "+", "*": "/", "/": "*", "<": "<=", "<=": "<", ">": "<", ">=": ">"}
OPERATORS |= {"==": "!=", "!=": "==", "&&": "||", "+=": "="}
NAMES = {"fmin": "fmax", "fmax": "fmin", "fminf": "fmaxf", "fmaxf": "fminf", "floor": "ceil"}
NAMES |= {"floorf": "ceilf", "expf": "__expf", "FLT_MAX": "FLT_MIN", "add_": "sub_"}
NAMES |= {"threadIdx.x": "threadIdx.y", "blockIdx.x": "blockIdx.y", "zeros_like": "ones_like"}
NAMES |= {"sum": "mean", "abs": "neg", "(double)": "", ".contiguous()": ""}
#: A pattern, and what a match becomes.
CHANGES: list[tuple[str, Callable[[str], str]]] = [
    ("|".join(f"(?<= ){re.escape(one)}(?= )" for one in OPERATORS), OPERATORS.__getitem__),
    (r"(?<=[\w.\s(-])\b(fm(in|ax)f?|floorf?|expf|add_|zeros_like)(?=\()", NAMES.__getitem__),
    (r"FLT_MAX|(thread|block)Idx\.x|(?<=\.)(sum|abs)(?=\()", NAMES.__getitem__),
    (r"\(double\)|\.contiguous\(\)", NAMES.__getitem__),
    (r"(?<![\w.])\d+(?![\w.])", lambda number: str(int(number) + 1)),
    (r"(?<![\w.])\d+\.\d+", lambda number: f"{float(number) * 1.001:.7f}"),
    (r"(?<=[ (])-(?=\w)", lambda _: ""),
]
#: A statement that declares nothing, on a line of its own.
NATIVE_STATEMENT = r"(?m)(?:\A|[;{})]\n) +(?P<part>[\w:.<>]+(\[.*\] \+?= | \+?= |\().*)(?=;$)"
PYTHON_STATEMENT = r"(?m)^ +(?P<part>\w+\[.*\] \+?= .*)$"
FUNCTION = re.compile(r"(?ms)^(\w[^;{}()#\n]*?\b(\w+)\([^;{}]*\)) \{\n(.*?)^\}\n")


@dataclass(frozen=True)
class Mutant:
    number: int
    language: str
    file: str
    line: int
    change: str

    def __str__(self) -> str:
        return f"mutant {self.number}, {self.file}:{self.line}: {self.change}"


def switched_on(mutants: list[Mutant]) -> str:
    return "".join(f",{one.number}," for one in mutants)


def changes_in(body: str, is_python: bool) -> Iterator[tuple[int, int, str]]:
    nothing = "pass" if is_python else "(void)0"
    statement = PYTHON_STATEMENT if is_python else NATIVE_STATEMENT
    for pattern, change in [*CHANGES, (statement, lambda _: nothing)]:
        for match in re.finditer(pattern, body):
            start, end = match.span("part" if match.groupdict() else 0)
            line = body[body.rfind("\n", 0, start) + 1 :].partition("\n")[0]
            # That loop would never end.
            if match[0] != "+=" or "for (" not in line:
                yield start, end, change(match[0])


class Planter:
    def __init__(self, seed: int, most: int) -> None:
        """`most` is the number of mutants that a function gets, if it has the places."""
        self.random, self.most = random.Random(seed), most
        self.mutants: list[Mutant] = []

    def copies(self, language: str, file: str, line: int, body: str) -> dict[int, str]:
        changes = list(changes_in(body, file == LAYERS))
        bodies = {}
        for start, end, new in self.random.sample(changes, min(self.most, len(changes))):
            where = line + body.count("\n", 0, start)
            before = body[:start].rpartition("\n")[2].lstrip()
            after = body[end:].partition("\n")[0]
            change = f"{before}[{body[start:end]} => {new}]{after}"
            self.mutants.append(Mutant(len(self.mutants) + 1, language, file, where, change))
            bodies[len(self.mutants)] = body[:start] + new + body[end:]
        return bodies

    def native(self, file: str, text: str) -> str:
        def planted(match: re.Match[str]) -> str:
            head, name, body = match.groups()
            line = text.count("\n", 0, match.start(3)) + 1
            bodies = self.copies(SOURCES[file], file, line, body)
            if "__global__" not in head:
                tests = (f'if (is_mutant(",{n},")) {{\n{one}}} else ' for n, one in bodies.items())
                return f"{head} {{\n{''.join(tests)}{{\n{body}}}\n}}\n"
            # A kernel cannot read the environment, so the launch chooses among its copies.
            kernels = [
                f"{head.replace(name, f'{name}_{n}')} {{\n{one}}}\n" for n, one in bodies.items()
            ]
            choice = "".join(f'is_mutant(",{n},") ? &{name}_{n} : ' for n in bodies)
            chooser = f"static auto choose_{name}() {{ return {choice}&{name}; }}\n"
            return "".join([match[0], *kernels, chooser, f"#define {name} choose_{name}()\n"])

        return NATIVE_SWITCH + FUNCTION.sub(planted, text)

    def python(self, text: str) -> str:
        lines, top = text.splitlines(keepends=True), ast.parse(text).body
        methods = [one for owner in top if isinstance(owner, ast.ClassDef) for one in owner.body]
        functions = [one for one in [*top, *methods] if isinstance(one, ast.FunctionDef)]
        for function in sorted(functions, key=lambda one: -one.lineno):
            first, last = function.body[0].lineno, function.end_lineno
            body, margin = "".join(lines[first - 1 : last]), " " * function.body[0].col_offset
            bodies = self.copies(CALLER if function in top else PYTHON, LAYERS, first, body)
            heads = [f'elif is_mutant(",{number},"):' for number in bodies]
            branches = zip([*heads, "else:"], [*bodies.values(), body])
            chain = "".join(f"{margin}{head}\n{indent(one, '    ')}" for head, one in branches)
            lines[first - 1 : last] = [chain.replace("elif", "if", 1) if bodies else body]
        return PYTHON_SWITCH + "".join(lines)

    def plant(self, port: Path) -> None:
        for file in SOURCES:
            (port / file).write_text(self.native(file, (port / file).read_text()))
        (port / LAYERS).write_text(self.python((port / LAYERS).read_text()))
