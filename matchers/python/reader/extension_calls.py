"""The calls of an extension's functions: which arguments may have any strides, or are `.data`."""

from __future__ import annotations

import ast
from functools import cache
from itertools import takewhile
from typing import Any

from project import Module
from source import Source, last_name
from tensors import tensor_of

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


def data_arguments(module: Module) -> list[dict[str, Any]]:
    found, source = [], module.source
    for call in source.all(ast.Call):
        suffixes = [
            (source.data.rindex(b".", *source.span(argument)), source.span(argument)[1])
            for argument in call.args
            if isinstance(argument, ast.Attribute)
            and argument.attr == "data"
            and module.scopes.around(call) is not source.module
            and tensor_of(module, argument.value)
        ]
        if suffixes:
            found.append({"callee": last_name(call.func), "suffixes": suffixes})
    return found
