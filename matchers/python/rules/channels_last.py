"""
summary: Makes an image batch dense where it is permuted from channels-last and given to a layer.
why: >-
  Since PyTorch 1.5 a convolution keeps such a layout for its result. A later `view` then raises,
  and an extension that takes a raw pointer reads the wrong elements.
before: features = model(images.permute(0, 3, 1, 2))
after: features = model(images.permute(0, 3, 1, 2).contiguous())
limits: Only in a tree that is evidently that old, and where the result is only passed to calls.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator

from era import predates_1_3
from finding import Finding
from project import Module
from syntax import method_calls


def is_only_passed(module: Module, node: ast.expr) -> bool:
    outer = module.source.parents[node]
    if isinstance(outer, ast.Assign) and isinstance(target := outer.targets[0], ast.Name):
        uses = [
            use for use in module.scopes.uses_of(target) if target in module.scopes.reaching(use)
        ]
        return (
            isinstance(node, ast.Call)
            and bool(uses)
            and all(is_only_passed(module, use) for use in uses)
        )
    return isinstance(outer, ast.Call) and node in outer.args


def propose(module: Module) -> Iterator[Finding]:
    for _, call in method_calls(module.source, "permute"):
        order = ", ".join(map(ast.unparse, call.args)).strip("()[]")
        if order == "0, 3, 1, 2" and is_only_passed(module, call) and predates_1_3(module.project):
            finding = Finding(module, call)
            finding.after(call, ".contiguous()")
            yield finding.review(
                "what is computed from this is dense, as it was before PyTorch 1.5"
            )
