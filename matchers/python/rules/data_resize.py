"""
summary: Makes `x.data.resize_(...)` and its kin change `x` again.
why: >-
  `.data` was the tensor itself. It is now a new alias each time, so a change of its shape or its
  storage is lost, and nothing says so.
before: images.data.resize_(batch.size()).copy_(batch)
after: images.data = images.data.resize_(batch.size()).copy_(batch)
limits: Where the call's value is used, `x` still keeps its old shape, which is reported.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator

from finding import Finding, once_per_file
from project import Module
from source import last_name
from syntax import call_of, is_guarded, method_calls

RESHAPERS = ("resize_", "resize_as_", "set_", "squeeze_", "t_", "transpose_", "unsqueeze_")


def propose(module: Module) -> Iterator[Finding]:
    source, doubts = module.source, []
    for data, call in method_calls(source, *RESHAPERS):
        if not (isinstance(data, ast.Attribute) and data.attr == "data"):
            continue
        # An object's own attribute may have that name too.
        if last_name(data.value) == "self" or is_guarded(source, call):
            continue
        whole = call
        while last_name(source.parents[whole]).endswith("_"):
            if not (following := call_of(source, source.parents[whole])):
                break
            whole = following
        statement = source.parents[whole]
        if isinstance(statement, ast.Assign) and ast.unparse(statement.targets[0]) == ast.unparse(
            data
        ):
            continue
        if not isinstance(statement, ast.Expr) or ast.Call in map(type, ast.walk(data)):
            doubts.append(call)
            continue
        finding = Finding(module, call)
        finding.before(statement, source.text(data) + " = ")
        yield finding.exact(
            f"the result of {last_name(call.func)} is stored, since .data is an alias"
        )
    why = (
        "this changes the shape of an alias, and no longer the tensor's; assign the result to .data"
    )
    yield from once_per_file(module, doubts, why)
