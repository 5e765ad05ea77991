"""
summary: Gives a dataclass's field a factory in place of a default that can change.
why: Python 3.11 refuses any default that is not hashable, such as another dataclass or an array.
before: |
  @dataclass
  class Optimizer:
      rate: float = 0.1

  @dataclass
  class Config:
      optimizer: Optimizer = Optimizer()
after: |
  optimizer: Optimizer = dataclasses.field(default_factory=Optimizer)
limits: The default must be a call of one of the tree's dataclasses, or of a NumPy array's maker.
"""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterator

from edits import Piece
from finding import Finding
from project import Module
from syntax import is_constant, keyword_of

ARRAYS = {f"numpy.{name}" for name in ("arange", "array", "asarray", "eye", "ones", "zeros")}


def decorator_of(module: Module, node: ast.ClassDef) -> ast.expr | None:
    found = (
        d
        for d in node.decorator_list
        if module.dotted(getattr(d, "func", d)) == "dataclasses.dataclass"
    )
    return next(found, None)


def is_unhashable(module: Module, value: ast.Call) -> bool:
    made = module.meaning(value.func)
    if not isinstance(made, ast.ClassDef):
        return made in ARRAYS
    owner = module.project.owner(made)
    decorator = decorator_of(owner, made)
    hashes = {("frozen", True), ("unsafe_hash", True), ("eq", False)}
    options = getattr(decorator, "keywords", [])
    has_hash = any(
        one.arg == name and is_constant(one.value, value)
        for one in options
        for name, value in hashes
    )
    return bool(decorator) and not has_hash and not owner.scopes.bound_in(made, "__hash__")


def propose(module: Module) -> Iterator[Finding]:
    source = module.source
    for member in source.all(ast.AnnAssign) if sys.version_info >= (3, 11) else []:
        owner, value = source.parents[member], member.value
        if not (isinstance(owner, ast.ClassDef) and isinstance(value, ast.Call)):
            continue
        if not decorator_of(module, owner) or "ClassVar" in ast.unparse(member.annotation):
            continue
        given = (
            keyword_of(value, "default")
            if module.dotted(value.func) == "dataclasses.field"
            else None
        )
        default = given.value if given else value
        if not (isinstance(default, ast.Call) and is_unhashable(module, default)):
            continue
        finding = Finding(module, default)
        has_arguments = default.args or default.keywords
        factory: list[Piece] = (
            ["lambda: ", source.span(default)] if has_arguments else [source.span(default.func)]
        )
        if given:
            finding.collage(source.span(given), ["default_factory=", *factory])
        else:
            field = finding.spell("dataclasses.field", member)
            finding.collage(source.span(value), [f"{field}(default_factory=", *factory, ")"])
        yield finding.review("each instance now gets a default of its own, where all shared one")
