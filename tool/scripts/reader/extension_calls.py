"""The calls of an extension's functions, and which of their arguments may have any strides."""

from __future__ import annotations

import ast
from functools import cache
from itertools import takewhile
from typing import Any

from source import Source, last_name

#: Methods whose result has the strides of their tensor.
KEEP_STRIDES = {"clone", "cuda", "detach", "double", "float", "half", "int", "long", "to"}


def variable_of(node: ast.expr) -> str:
    """The variable that an argument has its strides from, if there is one."""
    if isinstance(node, ast.Call) and last_name(node.func) in KEEP_STRIDES:
        return variable_of(node.func.value) if isinstance(node.func, ast.Attribute) else ""
    if isinstance(node, ast.Attribute) and node.attr == "data":
        return variable_of(node.value)
    return node.id if isinstance(node, ast.Name) else ""


@cache
def unchecked_parameters(function: ast.FunctionDef) -> set[str]:
    """Those that the function neither replaces, nor tests for contiguity."""
    names = {argument.arg for argument in function.args.args}
    for node in ast.walk(function):
        if isinstance(node, ast.Assign):
            for target in node.targets:
                replaced = {part.id for part in ast.walk(target) if isinstance(part, ast.Name)}
                names -= replaced - {variable_of(node.value)}
        elif isinstance(node, ast.Call) and "contig" in (name := last_name(node.func)):
            names -= set(map(variable_of, node.args))
            if name != "contiguous" and isinstance(node.func, ast.Attribute):
                names.discard(variable_of(node.func.value))
    return names


def extension_calls(source: Source, bound: set[str]) -> list[dict[str, Any]]:
    calls = []
    for node in source.nodes:
        if not (isinstance(node, ast.Call) and last_name(node.func) in bound):
            continue
        functions = [
            outer for outer in source.ancestors(node) if isinstance(outer, ast.FunctionDef)
        ]
        unchecked = unchecked_parameters(functions[0]) if functions else set()
        plain = list(takewhile(lambda arg: not isinstance(arg, ast.Starred), node.args))
        calls.append(
            {
                "name": last_name(node.func),
                "arguments": len(plain) + len(node.keywords),
                "spreads": len(plain) < len(node.args),
                "unchecked": [i for i, arg in enumerate(plain) if variable_of(arg) in unchecked],
            }
        )
    return calls
