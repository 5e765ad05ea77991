"""
summary: Ports the calls of THNN's backend to PyTorch's operators.
why: '`torch._thnn` is gone. Each function has a row in the table, under `THNN`.'
before: |
  from torch._thnn import type2backend
  backend = type2backend[x.type()]
  backend.SpatialAdaptiveAveragePooling_updateOutput(backend.library_state, x, out, 3, 2)
after: |
  out.set_(F.adaptive_avg_pool2d(x.detach(), (2, 3)))
limits: A file is ported only if every function that it calls has a row.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from edits import Obstacle
from finding import Finding
from project import Module
from source import last_name
from syntax import call_of, is_guarded
from table import table_of, write

FUNCTION = re.compile(r"\w+_(updateOutput|updateGradInput|accGradParameters)")


def port(finding: Finding, alias: ast.alias) -> list[str]:
    module, source, caveats = finding.module, finding.source, []
    calls = []
    for name in filter(FUNCTION.fullmatch, source.mentions):
        row = table_of(module.project).get(f"THNN.{name}")
        for node in source.mentions[name]:
            if not (row and (call := call_of(source, node))):
                raise Obstacle(f"{name} has no port")
            calls.append(call)
            caveats += [row.caveat, write(finding, row, call)]
    backends = set()
    for use in module.scopes.uses_of(alias):
        statement = source.statement(use)
        if not (isinstance(statement, ast.Assign) and statement.value is source.parents[use]):
            raise Obstacle("a backend is not kept in a variable")
        backends.add(last_name(statement.targets[0]))
        finding.remove_statement(statement)
    for node in (node for name in backends for node in source.mentions.get(name, [])):
        is_read = isinstance(getattr(node, "ctx", None), ast.Load)
        if is_read and not any(outer in calls for outer in source.ancestors(node)):
            raise Obstacle("a backend is used for more than calls")
    return caveats


def propose(module: Module) -> Iterator[Finding]:
    source = module.source
    for alias in source.all(ast.alias):
        statement = source.statement(alias)
        name = (
            f"{statement.module}.{alias.name}"
            if isinstance(statement, ast.ImportFrom)
            else alias.name
        )
        if not name.startswith("torch._thnn") or is_guarded(source, statement):
            continue
        finding = Finding(module, statement)
        try:
            if ast.unparse(statement) != "from torch._thnn import type2backend":
                raise Obstacle("more than type2backend is imported")
            finding.remove_statement(statement)
            yield finding.ported(
                "THNN's functions are now PyTorch's operators", port(finding, alias)
            )
        except Obstacle as why:
            yield finding.manual(f"torch._thnn is gone, and {why}; use torch.nn.functional")
