"""
summary: Replaces `volatile=True` with `torch.no_grad()` on the function.
why: The flag is now ignored, so an evaluation records its graph and may run out of memory.
before: |
  def predict(model, x):
      return model(Variable(x, volatile=True))
after: |
  @torch.no_grad()
  def predict(model, x):
      return model(Variable(x))
limits: >-
  Only a function that runs a model on its volatile inputs and does not train is changed. Any other
  use is reported once for each file.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator

from finding import Finding, once_per_file
from project import Module
from source import last_name
from syntax import is_constant, keyword_of

TRAINING = {"backward", "grad", "no_grad", "requires_grad", "step", "zero_grad"}


def only_evaluates(module: Module, function: ast.FunctionDef, flagged: list[ast.Call]) -> bool:
    """Whether the inputs are used here, and all that the function wraps is volatile."""
    source = module.source
    for node in ast.walk(function):
        if last_name(node) in TRAINING or isinstance(node, (ast.Yield, ast.YieldFrom)):
            return False
        if (
            isinstance(node, ast.Call)
            and last_name(node.func) == "Variable"
            and node not in flagged
        ):
            return False
    statements = [source.statement(call) for call in flagged]
    is_handed_out = any(
        (isinstance(one, ast.Return) and one.value in flagged)
        or any(isinstance(target, ast.Attribute) for target in getattr(one, "targets", []))
        for one in statements
    )
    is_conditional = any(isinstance(source.parents[one], ast.If) for one in statements)
    return not is_handed_out and not is_conditional and function.name != "forward"


def propose(module: Module) -> Iterator[Finding]:
    source = module.source
    by_scope: dict[ast.AST, list[ast.Call]] = {}
    for keyword in source.all(ast.keyword):
        if keyword.arg == "volatile" and not is_constant(keyword.value, False):
            call = source.parents[keyword]
            if isinstance(call, ast.Call) and module.dotted(call.func) == "torch.autograd.Variable":
                by_scope.setdefault(module.scopes.around(call), []).append(call)
    doubts: list[ast.expr] = [
        node
        for node in source.mentions.get("volatile", [])
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
    ]
    for scope, calls in by_scope.items():
        flags = [flag for call in calls if (flag := keyword_of(call, "volatile"))]
        is_plain = all(is_constant(flag.value, True) for flag in flags) and all(
            call.args and len(call.keywords) == 1 for call in calls
        )
        if not (
            is_plain and isinstance(scope, ast.FunctionDef) and only_evaluates(module, scope, calls)
        ):
            doubts += calls
            continue
        finding = Finding(module, flags[0])
        for flag in flags:
            begin, end = source.span(flag)
            finding.splice(source.data.rindex(b",", 0, begin), end, "")
        line = f"{source.indent(scope)}@{finding.spell('torch.no_grad', scope)}()\n"
        finding.insert(source.line_start(scope.lineno), line)
        yield finding.review(f"all of {scope.name} now runs without recording a graph")
    why = "volatile is now ignored, so a graph is recorded; run the model under torch.no_grad()"
    yield from once_per_file(module, doubts, why)
