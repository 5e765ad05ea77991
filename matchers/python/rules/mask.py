"""
summary: Ports masks from bytes to `bool`.
why: >-
  Comparisons gave bytes until PyTorch 1.2. They now give `bool`, which cannot be subtracted, and
  `masked_fill` and its kin refuse bytes.
before: |
  keep = torch.ByteTensor([1, 0])
  y = x.masked_fill(keep, 0) * (1 - (keep > 0)).float()
after: |
  keep = torch.ByteTensor([1, 0])
  y = x.masked_fill(keep.bool(), 0) * (~(keep > 0)).float()
limits: >-
  The mask's type must be evident in its own function. A sum of two comparisons, which is now their
  `or`, is changed only in a tree that is evidently that old.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator

from era import may_predate_1_3, predates_1_3
from finding import Finding, once_per_file
from project import Module
from syntax import is_constant, keyword_of, method_calls
from tensors import tensor_of

TAKERS = ("masked_fill", "masked_fill_", "masked_scatter", "masked_scatter_", "masked_select")


def dtype_of(module: Module, node: ast.expr) -> str:
    tensor = tensor_of(module, node)
    return tensor.dtype if tensor and not module.source.is_in_f_string(node) else ""


def propose(module: Module) -> Iterator[Finding]:
    source = module.source
    for receiver, call in method_calls(source, *TAKERS):
        position, named = int(module.dotted(receiver) == "torch"), keyword_of(call, "mask")
        for mask in [named.value] if named else call.args[position : position + 1]:
            if dtype_of(module, mask) == "byte":
                finding = Finding(module, mask)
                finding.call_method(mask, ".bool()")
                yield finding.exact("a mask must now be bool")
    sums = []
    for node in source.all(ast.BinOp):
        if not isinstance(node.op, (ast.Add, ast.Sub)) or dtype_of(module, node.right) != "bool":
            continue
        finding, is_sum = Finding(module, node), isinstance(node.op, ast.Add)
        if not is_sum and is_constant(node.left, 1):
            sign = source.data.index(b"-", source.span(node.left)[1])
            after = len(source.data) - len(source.data[sign + 1 :].lstrip(b" "))
            is_product = isinstance(node.right, ast.BinOp) and not source.is_parenthesized(
                node.right
            )
            finding.splice(source.span(node)[0], after, "~(" if is_product else "~")
            if is_product:
                finding.after(node, ")")
            yield finding.exact("a comparison now gives bool, whose complement is ~")
        elif not is_sum and isinstance(node.left, ast.Constant):
            finding.call_method(node.right, ".byte()")
            yield finding.exact("a comparison now gives bool, which cannot be subtracted")
        elif dtype_of(module, node.left) == "bool" and (not is_sum or predates_1_3(module.project)):
            finding.call_method(node.left, ".byte()")
            finding.call_method(node.right, ".byte()")
            yield finding.review("the result is still of bytes, so as a mask it needs .bool()")
        elif dtype_of(module, node.left) == "bool" and may_predate_1_3(module.project):
            sums.append(node)
    why = "a sum of two comparisons is now their or, and never 2; convert them first to count"
    yield from once_per_file(module, sums, why)
