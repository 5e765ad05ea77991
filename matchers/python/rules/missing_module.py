"""
summary: Names the libraries that the tree imports and the active Python lacks.
why: Other libraries are not ported, but a layer cannot run until they are installed.
limits: >-
  It looks at the imports at the top of the files that load with an extension, and gives one finding
  for the tree.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator
from functools import cache
from pathlib import PurePosixPath

from finding import Finding, library_of
from installed import ask
from project import Module, Project, is_standard
from reach import around_extensions, built_names
from table import table_of

#: Finding a top-level module runs none of its code.
ASK = "print(*(name for name in sys.argv[1:] if not importlib.util.find_spec(name)))"


@cache
def missing(project: Project) -> dict[str, tuple[Module, ast.stmt]]:
    """Each library, with its first import."""
    own = {
        part.partition(".")[0]
        for path in project.request["tree"]
        for part in PurePosixPath(path).parts
    }
    known = (
        own
        | built_names(project)
        | table_of(project).keys()
        | {"", "torch", project.request["root"]}
    )
    wanted: dict[str, tuple[Module, ast.stmt]] = {}
    for module in filter(around_extensions(project).__contains__, project.modules):
        for statement in module.source.module.body:
            is_plain = isinstance(statement, ast.Import)
            names = [alias.name for alias in getattr(statement, "names", [])] if is_plain else []
            for name in [library_of(statement), *(one.partition(".")[0] for one in names)]:
                if name not in known and not is_standard(name):
                    wanted.setdefault(name, (module, statement))
    return {name: wanted[name] for name in ask(ASK, *wanted)} if wanted else {}


def propose(module: Module) -> Iterator[Finding]:
    names = missing(module.project)
    for first, statement in list(names.values())[:1]:
        if first is module:
            yield Finding(module, statement).hazard(
                f"the active Python lacks {', '.join(sorted(names))}"
            )
