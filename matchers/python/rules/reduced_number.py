"""
summary: Gives NumPy a number, or a tensor on the CPU, where it used to get one.
why: >-
  Until PyTorch 0.4, `x.data.norm()` was a Python number, and until 1.0 a tensor went to the CPU by
  itself when NumPy read it. NumPy can no longer read a tensor on a GPU.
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
from tensors import REDUCTIONS, tensor_of


def reaches_numpy(module: Module, node: ast.AST) -> bool:
    outers = (module.source.parents[place] for place in places_of(module, node))
    return any(
        isinstance(one, ast.Call) and module.dotted(one.func).startswith("numpy.") for one in outers
    )


def given_to_numpy(module: Module) -> Iterator[ast.expr]:
    for call in module.source.all(ast.Call):
        if call.args and module.dotted(call.func).startswith("numpy."):
            yield from call.args


def propose(module: Module) -> Iterator[Finding]:
    if not predates_1_3(module.project):
        return
    numbers: set[ast.AST] = set()
    for receiver, call in method_calls(module.source, *sorted(REDUCTIONS)):
        if last_name(receiver) != "data" or call.args or call.keywords:
            continue
        is_tensors = isinstance(receiver, ast.Attribute) and last_name(receiver.value) != "self"
        if is_tensors and reaches_numpy(module, call):
            numbers.update(places_of(module, call))
            finding = Finding(module, call)
            finding.after(call, ".item()")
            yield finding.review("this was a Python number, and NumPy is given it")
    for argument in given_to_numpy(module):
        tensor = tensor_of(module, argument)
        if not tensor or argument in numbers or module.source.is_in_f_string(argument):
            continue
        if tensor.device == "cuda" or (tensor.has_no_dimensions and not tensor.device):
            finding = Finding(module, argument)
            finding.call_method(argument, ".item()" if tensor.has_no_dimensions else ".cpu()")
            yield finding.review("NumPy can no longer read a tensor on a GPU")
