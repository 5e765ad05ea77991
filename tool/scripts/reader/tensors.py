"""What is evidently a tensor, and the `.data` of such tensors where it is passed to a function."""

from __future__ import annotations

import ast
from functools import cache
from typing import Any

from source import Source, last_name

#: Functions and methods that return one tensor.
MAKERS = {
    *("Variable", "clone", "contiguous", "cuda", "empty", "empty_like", "fill_", "new"),
    *("new_empty", "new_zeros", "resize_", "resize_as_", "type_as", "zero_", "zeros_like"),
}


@cache
def values_of(function: ast.FunctionDef) -> dict[str, list[ast.expr | None]]:
    """What is assigned to each local. None stands for a value that is bound in another way."""
    plain = {
        target: node.value
        for node in ast.walk(function)
        if isinstance(node, ast.Assign)
        for target in node.targets
    }
    values: dict[str, list[ast.expr | None]] = {}
    for node in ast.walk(function):
        if isinstance(node, ast.arg):
            values.setdefault(node.arg, []).append(None)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            values.setdefault(node.id, []).append(plain.get(node))
    return values


def makes_tensor(source: Source, node: ast.expr | None) -> bool:
    if not isinstance(node, ast.Call):
        return False
    name, _ = source.resolve(node.func)
    if name.startswith("numpy."):
        return False
    is_typed = name.startswith("torch.") and name.endswith(("Tensor", ".zeros", ".ones"))
    return is_typed or last_name(node.func) in MAKERS


def is_tensor(source: Source, node: ast.expr, function: ast.FunctionDef) -> bool:
    values = values_of(function).get(node.id, []) if isinstance(node, ast.Name) else [node]
    return bool(values) and all(makes_tensor(source, value) for value in values)


def data_arguments(source: Source) -> list[dict[str, Any]]:
    found = []
    for call in source.nodes:
        if not isinstance(call, ast.Call):
            continue
        function = next((f for f in source.ancestors(call) if isinstance(f, ast.FunctionDef)), None)
        suffixes = [
            (source.data.rindex(b".", *source.span(argument)), source.span(argument)[1])
            for argument in call.args
            if isinstance(argument, ast.Attribute)
            and argument.attr == "data"
            and function
            and is_tensor(source, argument.value, function)
        ]
        if suffixes:
            found.append({"callee": last_name(call.func), "suffixes": suffixes})
    return found
