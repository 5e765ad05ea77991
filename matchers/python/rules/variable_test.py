"""
summary: Ends the recursion of a function that unwraps a `Variable`.
why: Since PyTorch 0.4 every tensor is a `Variable`, and so is its `.data`.
before: |
  def clear(tensor):
      if isinstance(tensor, Variable):
          return clear(tensor.data)
      return tensor.zero_()
after: |
  def clear(tensor):
      if isinstance(tensor, Variable) and tensor.requires_grad:
          return clear(tensor.data)
      return tensor.zero_()
limits: Other tests for a `Variable` stay, since both of their branches now take any tensor.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator

from finding import Finding
from project import Module
from source import last_name
from syntax import call_of


def propose(module: Module) -> Iterator[Finding]:
    source = module.source
    for node in source.mentions.get("isinstance", []):
        test = call_of(source, node)
        if not test or list(map(module.dotted, test.args[1:])) != ["torch.autograd.Variable"]:
            continue
        branch, function = source.parents[test], module.scopes.around(test)
        if not (isinstance(branch, ast.If) and isinstance(function, ast.FunctionDef)):
            continue
        subject = ast.unparse(test.args[0])
        if any(
            isinstance(call, ast.Call)
            and last_name(call.func) == function.name
            and f"{subject}.data" in map(ast.unparse, call.args)
            for statement in branch.body
            for call in ast.walk(statement)
        ):
            finding = Finding(module, test)
            finding.after(test, f" and {source.text(test.args[0])}.requires_grad")
            yield finding.review("every tensor is now a Variable, so this recursed without end")
