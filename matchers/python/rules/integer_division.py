"""
summary: Keeps the division of integer tensors whole.
why: Until PyTorch 1.5, `/` on integer tensors dropped the fraction. It now gives floats, silently.
before: |
  best = scores.view_as(grid).argmax()
  row = best / 8
after: |
  best = scores.view_as(grid).argmax()
  row = torch.div(best, 8, rounding_mode='trunc')
limits: >-
  Both types must be evident. A tree that is evidently that old is changed, and in one that only
  uses `Variable` it is reported once for each file.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator

from era import may_predate_1_3, predates_1_3
from finding import Finding, once_per_file
from project import Module
from tensors import is_integer, tensor_of


def is_integer_tensor(module: Module, node: ast.expr) -> bool:
    tensor = tensor_of(module, node)
    return bool(tensor and tensor.dtype in ("byte", "integer"))


def propose(module: Module) -> Iterator[Finding]:
    source, doubts = module.source, []
    for node in source.all(ast.BinOp) if may_predate_1_3(module.project) else []:
        if not isinstance(node.op, ast.Div) or not is_integer_tensor(module, node.left):
            continue
        is_evident = is_integer(module, node.right) or is_integer_tensor(module, node.right)
        if not is_evident or not predates_1_3(module.project) or source.is_in_f_string(node):
            doubts.append(node)
            continue
        finding = Finding(module, node)
        left, right = source.span(node.left), source.span(node.right)
        start = finding.spell("torch.div", node) + "("
        finding.collage(source.span(node), [start, left, ", ", right, ", rounding_mode='trunc')"])
        yield finding.review("the quotient of an integer tensor stays whole, as it was")
    why = (
        "/ on an integer tensor dropped the fraction until PyTorch 1.5; if that is meant, "
        "write torch.div(a, b, rounding_mode='trunc')"
    )
    yield from once_per_file(module, doubts, why)
