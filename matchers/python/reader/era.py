"""What a tree's Python shows of the PyTorch that it was written for."""

from __future__ import annotations

import ast
from functools import cache

from function_classes import families_of
from project import Project


@cache
def predates_1_3(project: Project) -> bool:
    """Whether it has code that no later PyTorch ran: ffi, or a Function that is an instance."""
    for module in project.modules:
        if any(
            module.dotted(one).startswith("torch.utils.ffi") for one in module.source.all(ast.alias)
        ):
            return True
    return any(family.is_called for family in families_of(project))


@cache
def may_predate_1_3(project: Project) -> bool:
    """A tree that uses or imports `Variable` is likely to be that old, also once it is ported."""
    return predates_1_3(project) or any(
        module.dotted(node) == "torch.autograd.Variable"
        for module in project.modules
        for node in (*module.source.mentions.get("Variable", []), *module.source.all(ast.alias))
    )
