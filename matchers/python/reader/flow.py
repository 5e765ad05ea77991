"""Where a number goes in its file: through arithmetic, variables and the file's own functions."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from project import Module


def next_places(module: Module, node: ast.AST) -> list[ast.AST]:
    outer, scopes = module.source.parents[node], module.scopes
    if isinstance(outer, (ast.Assign, ast.AugAssign)) and node is outer.value:
        return [
            *scopes.uses_of(outer.targets[0] if isinstance(outer, ast.Assign) else outer.target)
        ]
    if isinstance(outer, ast.Call) and isinstance(outer.func, ast.Name) and node in outer.args:
        if module.dotted(outer.func) in ("builtins.abs", "builtins.max", "builtins.min"):
            return [outer]
        return [
            use
            for callee in scopes.binders(outer.func.id, outer)
            if isinstance(callee, ast.FunctionDef)
            for argument, parameter in zip(outer.args, callee.args.args)
            if argument is node
            for use in scopes.uses_of(parameter)
        ]
    return [outer] if isinstance(outer, (ast.BinOp, ast.UnaryOp)) else []


def places_of(module: Module, node: ast.AST) -> Iterator[ast.AST]:
    """The expressions that are computed from it, and it first."""
    found = [node]
    for one in found:
        yield one
        found += [other for other in next_places(module, one) if other not in found]
