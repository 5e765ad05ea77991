"""
summary: Leaves the installed pybind11 out of a build that has PyTorch's.
why: PyTorch's headers need the release of pybind11 that comes with them, which the other one hides.
before: |
  CppExtension('ops', sources, include_dirs=['include', pybind11.get_include()])
after: |
  CppExtension('ops', sources, include_dirs=['include'])
limits: >-
  A script is left alone if the two releases are the same, or if it also builds a module without
  PyTorch.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator

from finding import Finding
from installed import ask
from project import Module
from source import first_line, last_name
from syntax import call_of

#: Prints the release of each copy of the headers, or a dash.
ASK = r"""
import pathlib, re
for name in ("torch", "pybind11"):
    spec = importlib.util.find_spec(name)
    folder = pathlib.Path(spec and spec.origin or os.devnull).parent
    headers = folder.glob("include/pybind11/detail/common.h")
    text = "".join(header.read_text("utf-8") for header in headers)
    print(".".join(re.findall(r"define PYBIND11_VERSION_M..OR (\d+)", text)) or "-")
"""


def makers_of_folder(module: Module) -> Iterator[tuple[ast.AST, ast.ClassDef | None]]:
    """Each use of `get_include`, or of a class that puts the call off, as pybind11's sample did."""
    for node in module.source.mentions.get("get_include", []):
        if module.dotted(node) == "pybind11.get_include":
            owners = [one for one in module.source.ancestors(node) if isinstance(one, ast.ClassDef)]
            if not owners:
                yield node, None
            for owner in owners:
                yield from ((use, owner) for use in module.scopes.uses_of(owner))


def propose(module: Module) -> Iterator[Finding]:
    source = module.source
    makers = dict(makers_of_folder(module))
    kinds = {name for one in source.all(ast.Call) if "Extension" in (name := last_name(one.func))}
    if not (makers and kinds) or kinds - {"CppExtension", "CUDAExtension"}:
        return
    calls = [call for maker in makers if (call := call_of(source, maker))]
    lists = dict.fromkeys(source.parents[call] for call in calls)
    if len(calls) < len(makers) or not all(isinstance(one, ast.List) for one in lists):
        return
    owners = [owner for owner in dict.fromkeys(makers.values()) if owner]
    own, other = ask(ASK)
    if own in ("-", other):
        return
    finding = Finding(module, calls[0])
    for folders in lists:
        assert isinstance(folders, ast.List)
        finding.remove_items(folders, calls)
    for owner in filter(source.module.body.__contains__, owners):
        last = owner.end_lineno or 0
        while last < source.module.body[-1].lineno and source.line(last + 1).isspace():
            last += 1
        finding.remove_lines(first_line(owner), last)
    for statement in source.module.body:
        if isinstance(statement, ast.Import) and ast.unparse(statement) == "import pybind11":
            uses = module.scopes.uses_of(statement.names[0])
            if all(last_name(source.parents[use]) == "get_include" for use in uses):
                finding.remove_statement(statement)
    yield finding.exact("removed; PyTorch has another pybind11, which these headers would hide")
