"""
summary: Gives NumPy a number where a reduction of `.data` used to be one.
why: >-
  Until PyTorch 0.4, `x.data.norm()` was a Python number. It is now a tensor, which NumPy cannot
  read if it is on a GPU.
before: |
  total = 0
  for p in model.parameters():
      total += p.grad.data.norm() ** 2
  total = np.sqrt(total)
after: |
  total = 0
  for p in model.parameters():
      total += p.grad.data.norm().item() ** 2
  total = np.sqrt(total)
limits: It follows arithmetic and variables within one file, in a tree that is evidently old.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator

from era import predates_1_3
from finding import Finding
from flow import places_of
from project import Module
from source import last_name
from syntax import method_calls
from tensors import REDUCTIONS


def reaches_numpy(module: Module, node: ast.AST) -> bool:
    outers = (module.source.parents[place] for place in places_of(module, node))
    return any(
        isinstance(one, ast.Call) and module.dotted(one.func).startswith("numpy.") for one in outers
    )


def propose(module: Module) -> Iterator[Finding]:
    for receiver, call in method_calls(module.source, *sorted(REDUCTIONS)):
        if last_name(receiver) != "data" or call.args or call.keywords:
            continue
        is_tensors = isinstance(receiver, ast.Attribute) and last_name(receiver.value) != "self"
        if is_tensors and reaches_numpy(module, call) and predates_1_3(module.project):
            finding = Finding(module, call)
            finding.after(call, ".item()")
            yield finding.review("this was a Python number, and NumPy is given it")
