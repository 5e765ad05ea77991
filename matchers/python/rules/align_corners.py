"""
summary: Gives `grid_sample` and `affine_grid` the alignment that they had.
why: The default of `align_corners` became False in PyTorch 1.3, which shifts every sample.
before: y = F.grid_sample(x, grid)
after: y = F.grid_sample(x, grid, align_corners=True)
limits: >-
  A tree that is evidently that old is changed, and in one that only uses `Variable` it is reported
  once for each file. The same default of `upsample` changed in 0.4, which no tree shows, so that is
  only reported.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator

from era import may_predate_1_3, predates_1_3
from finding import Finding, once_per_file
from project import Module
from syntax import call_of, keyword_of, spreads

#: The position of `align_corners`.
SAMPLERS = {"torch.nn.functional.grid_sample": 4, "torch.nn.functional.affine_grid": 2}
UPSAMPLERS = {"torch.nn.functional.upsample": 4, "torch.nn.Upsample": 3}


def unaligned(module: Module, positions: dict[str, int]) -> list[ast.Call]:
    return [
        call
        for name, position in positions.items()
        for node in module.source.mentions.get(name.rpartition(".")[2], [])
        if module.dotted(node) == name and (call := call_of(module.source, node))
        if len(call.args) + len(call.keywords) > 0 and len(call.args) <= position
        if not (keyword_of(call, "align_corners") or spreads(call))
    ]


def propose(module: Module) -> Iterator[Finding]:
    samplers = unaligned(module, SAMPLERS)
    if samplers and predates_1_3(module.project):
        for call in samplers:
            finding = Finding(module, call)
            finding.add_keyword(call, "align_corners=True")
            yield finding.review("the corners stay aligned, as they were before PyTorch 1.3")
    elif samplers and may_predate_1_3(module.project):
        why = "align_corners was True until PyTorch 1.3; pass it, if this was written for that"
        yield from once_per_file(module, samplers, why)
    linear = [
        call
        for call in unaligned(module, UPSAMPLERS)
        if any(str(getattr(part, "value", "")).endswith("linear") for part in ast.walk(call))
    ]
    if linear and may_predate_1_3(module.project):
        why = "align_corners was True until PyTorch 0.4; pass it, if this was written for that"
        yield from once_per_file(module, linear, why)
