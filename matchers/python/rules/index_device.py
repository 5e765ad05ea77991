"""
summary: Moves a GPU index to the CPU when the tensor that it indexes is there.
why: PyTorch used to copy the index, and now raises.
before: |
  scores = scores.cuda()
  kept = torch.arange(8)[scores > 0]
after: |
  scores = scores.cuda()
  kept = torch.arange(8)[(scores > 0).cpu()]
limits: >-
  The indexed tensor must evidently be on the CPU. In a tree that uses `Variable`, an index whose
  device is not evident is moved too, which costs nothing if it is there already.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator

from era import may_predate_1_3
from finding import Finding
from project import Module
from tensors import tensor_of


def propose(module: Module) -> Iterator[Finding]:
    source = module.source
    for node in source.all(ast.Subscript):
        parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        parts = [part for part in parts if not isinstance(part, (ast.Constant, ast.Slice))]
        whole = tensor_of(module, node.value) if parts else None
        if not whole or whole.device != "cpu" or source.is_in_f_string(node):
            continue
        for part in parts:
            index = tensor_of(module, part)
            if not index or index.device == "cpu" or index.has_no_dimensions:
                continue
            if index.device == "cuda" or may_predate_1_3(module.project):
                finding = Finding(module, part)
                finding.call_method(part, ".cpu()")
                yield finding.exact("a tensor on the CPU now needs its index there too")
