"""Reads the legacy sources for what a binding does not say: a function's names and checks.

These are only hints for a search that tries each guess, so patterns do in the place of a compiler.
"""

from __future__ import annotations

import functools
import re

from .harness import LEGACY, ROOT

SUFFIXES = (".c", ".cc", ".cpp", ".cu", ".h", ".hpp", ".cuh")
HEAD = re.compile(r"\b(?!if\b|for\b|while\b|switch\b)(\w+)\s*\(([^(){};]*)\)\s*([{;])")
TH_SIZE = re.compile(r"\w+_size\(\s*(?:state,\s*)?(\w+),\s*(\d)\)|(\w+)->size\[(\d)\]")
DTYPES = {"int": "int32", "int32_t": "int32", "long": "int64", "int64_t": "int64", "bool": "bool"}
#: A binding calls a dispatcher, which calls the function of a device, which calls a launcher.
MOST_CALLS = 3


@functools.cache
def text() -> str:
    paths = [one for one in sorted((ROOT / LEGACY).rglob("*")) if one.suffix in SUFFIXES]
    whole = "\n".join(one.read_text(errors="replace") for one in paths if one.is_file())
    return re.sub(r"//.*|(?s:/\*.*?\*/)", "", whole)


@functools.cache
def heads() -> dict[str, list[re.Match[str]]]:
    found: dict[str, list[re.Match[str]]] = {}
    for head in HEAD.finditer(text()):
        found.setdefault(head[1], []).append(head)
    return found


def binds_functions() -> bool:
    """Whether Python has anything to call: by pybind11, as an operator, or by Python's own API."""
    return bool(re.search(r"\.def\b|RegisterOperators|TORCH_LIBRARY|PyMethodDef", text()))


def body(head: re.Match[str]) -> str:
    depth = 0
    for brace in re.compile("[{}]").finditer(text(), head.start(3)) if head[3] == "{" else ():
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return text()[head.end() : brace.start()]
    return ""


def of(function: str, count: int) -> tuple[list[str], str]:
    """Its parameters' names, and its code with that of its callees. Sizes read as in Python."""
    bound = re.findall(rf'"{re.escape(function)}"\s*,\s*&?\s*(?:\w+::)*(\w+)', text())
    for head in (head for name in [*bound, function] for head in heads().get(name, [])):
        names = re.findall(r"[\w>][\s*&]+(\w+)\s*(?:=[^,]*)?(?:,|$)", head[2])
        if len(names) == count == head[2].count(",") + 1:
            break
    else:
        return [f"arg{at}" for at in range(count)], ""
    called, code = {head[1]}, ""
    for _ in range(MOST_CALLS):
        code = "".join(body(one) for name in sorted(called) for one in heads()[name])
        called |= set(re.findall(r"(\w+)\s*\(", code)) & heads().keys()
    return names, TH_SIZE.sub(lambda m: f"{m[1] or m[3]}.size({m[2] or m[4]})", code)


def dtype_of(name: str, code: str) -> str:
    """If it holds integers."""
    read = re.search(rf"\b{name}(?:\.contiguous\(\))?\.(?:data|\w*accessor)\w*<(\w+)", code)
    return DTYPES.get(read[1], "") if read else ""
