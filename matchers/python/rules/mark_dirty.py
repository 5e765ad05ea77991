"""
summary: Takes a tensor that `forward` does not return out of `mark_dirty`.
why: >-
  Early PyTorch let a Function mark any input that it had changed, such as running statistics.
  It now raises unless each of them is an output.
before: |
  class Count(torch.autograd.Function):
      @staticmethod
      def forward(ctx, x, total):
          total += x.relu_().sum()
          ctx.mark_dirty(x, total)
          return x
after: |
  class Count(torch.autograd.Function):
      @staticmethod
      def forward(ctx, x, total):
          total += x.relu_().sum()
          ctx.mark_dirty(x)
          return x
limits: Every `return` must name its tensors, with no other name for the marked one.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator

from finding import Finding
from project import Module
from syntax import method_calls


def names_returned(function: ast.FunctionDef) -> set[str] | None:
    """With the names that those were assigned from. None if a result is any other expression."""
    found: set[str] = set()
    for node in ast.walk(function):
        if isinstance(node, ast.Return):
            for one in getattr(node.value, "elts", [node.value]):
                if not isinstance(one, ast.Name):
                    return None
                found.add(one.id)
    for node in sorted(ast.walk(function), key=lambda one: -getattr(one, "lineno", 0)):
        if isinstance(node, ast.Assign) and found & names_in(*node.targets):
            found |= sources_of(node.value)
    return found


def sources_of(value: ast.expr) -> set[str]:
    """`x` and `x.mul_(2)` may be the tensor `x`. `x * 2` is not, and `f(x)` is taken not to be."""
    while isinstance(value, ast.Call) and isinstance(value.func, ast.Attribute):
        value = value.func.value
    return set() if isinstance(value, (ast.BinOp, ast.Call)) else names_in(value)


def names_in(*nodes: ast.AST) -> set[str]:
    return {one.id for node in nodes for one in ast.walk(node) if isinstance(one, ast.Name)}


def propose(module: Module) -> Iterator[Finding]:
    source = module.source
    for _, call in method_calls(source, "mark_dirty"):
        statement = function = source.parents[call]
        while function in source.parents and not isinstance(function, ast.FunctionDef):
            function = source.parents[function]
        if not isinstance(statement, ast.Expr) or not isinstance(function, ast.FunctionDef):
            continue
        returned = names_returned(function) if function.name == "forward" else None
        if not returned:
            continue
        kept = [one for one in call.args if not isinstance(one, ast.Name) or one.id in returned]
        if len(kept) == len(call.args):
            continue
        finding = Finding(module, call)
        if kept:
            span = source.span(call.args[0])[0], source.span(call.args[-1])[1]
            finding.splice(*span, ", ".join(map(source.text, kept)))
        else:
            finding.remove_statement(statement)
        yield finding.review("only an output may be marked; the others are still changed in place")
