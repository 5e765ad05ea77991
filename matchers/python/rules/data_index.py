"""
summary: Reads a loss or a sum with `item()`, and not with `.data[0]`.
why: Until PyTorch 0.4 such a tensor had one dimension. It now has none, and an index raises.
before: total = x.sum().data[0]
after: total = x.sum().item()
limits: >-
  In a tree that uses `Variable`, a variable whose name says that it is a loss is ported for review,
  and any other `.data[0]` is reported once for each file.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from era import may_predate_1_3
from finding import Finding, once_per_file
from project import Module
from source import last_name
from syntax import is_constant, is_guarded
from tensors import REDUCTIONS, tensor_of

LOSS = re.compile(r"(?i)loss|cost|^err|penalty|entropy|criterion")


def without_data(node: ast.expr) -> ast.expr | None:
    """The `x` of `x.data`, `x.data.cpu().numpy()` and their kin."""
    has_data = False
    while True:
        step = node.func if isinstance(node, ast.Call) and not node.args else node
        if not (isinstance(step, ast.Attribute) and step.attr in ("cpu", "data", "numpy")):
            return node if has_data else None
        has_data |= step.attr == "data"
        node = step.value


def is_reduced(module: Module, node: ast.expr) -> bool:
    """Whatever `x` is, `x.sum().data` cannot be indexed."""
    return all(
        isinstance(one, ast.Call)
        and last_name(one.func) in REDUCTIONS
        and not (one.args or one.keywords)
        for one in module.scopes.values_of(node)
    )


def propose(module: Module) -> Iterator[Finding]:
    source, doubts = module.source, []
    for node in source.all(ast.Subscript) if "data" in source.mentions else []:
        is_read = isinstance(node.ctx, ast.Load) and is_constant(node.slice, 0)
        subject = without_data(node.value) if is_read else None
        if not subject or last_name(subject) == "self" or is_guarded(source, node):
            continue
        # What is indexed further, or has a method called, is a row and no number.
        if isinstance(source.parents[node], (ast.Attribute, ast.Subscript)):
            continue
        tensor, finding = tensor_of(module, subject), Finding(module, node)
        is_evident = (tensor and tensor.has_no_dimensions) or is_reduced(module, subject)
        if not is_evident and not may_predate_1_3(module.project):
            continue
        named = getattr(subject, "func", subject)
        if source.is_in_f_string(node) or not (is_evident or LOSS.search(last_name(named))):
            doubts.append(node)
            continue
        end = source.span(node)[1]
        finding.splice(source.data.index(b".", source.span(subject)[1]), end, ".item()")
        caveat = "" if is_evident else "it is taken for a single number because of its name"
        yield finding.ported("a tensor with no dimensions is read with item()", [caveat])
    why = ".data[0] raises on a loss or a sum, which now has no dimensions; write .item() there"
    yield from once_per_file(module, doubts, why)
