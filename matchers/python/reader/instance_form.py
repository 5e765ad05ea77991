"""Keeps a Function's instances, under a base class that hands their methods to autograd."""

from __future__ import annotations

import ast
from functools import cache
from pathlib import Path

from edits import Obstacle
from finding import Finding
from function_classes import Family, families_of, is_plain
from project import Module
from source import first_line, last_name
from static_form import need_once_differentiable

BASE = "InstanceFunction"
#: In the template, "# if name" ends a line that only a tree which uses that member gets.
TEMPLATE = Path(__file__).with_name("instance_function.py.in").read_text()


def members_used(family: Family) -> set[str]:
    parts = (part for node in family.classes for part in ast.walk(node))
    return {part.attr for part in parts if isinstance(part, ast.Attribute)}


@cache
def definition(module: Module) -> tuple[int, str]:
    """The base class for all of a file's Functions, and its place."""
    families = [family for family in families_of(module.project) if family.module is module]
    used = set().union(*map(members_used, families))
    lines = [line.partition("  # if ") for line in TEMPLATE.splitlines()]
    text = "".join(f"{code}\n" for code, _, name in lines if not name or name in used)
    first = min(families, key=lambda family: family.root.lineno)
    source = module.source
    method = next((one for one in first.root.body if isinstance(one, ast.FunctionDef)), first.root)
    step = (source.indent(method) or "").removeprefix(source.indent(first.root) or "")
    top = [first.root, *source.ancestors(first.root)][-2]
    assert isinstance(top, ast.stmt)
    line = first_line(top)
    while line > 1 and source.line(line - 1).startswith(b"#"):
        line -= 1
    return source.line_start(line), text.replace("    ", step or "    ") + "\n\n"


def keep_instances(family: Family, finding: Finding) -> None:
    module = family.module
    if family.is_applied or not all(map(is_plain, family.forwards)):
        raise Obstacle("the tree also uses it through apply")
    if inner := members_used(family) & {
        "_do_forward",
        "_do_backward",
        "next_functions",
        "_backend",
    }:
        raise Obstacle(f"it uses {min(inner)}")
    if any(module.scopes.binders(name, family.root) for name in (BASE, "_Call")):
        raise Obstacle(f"the file has an {BASE} or a _Call already")
    offset, text = definition(module)
    base = finding.spell("torch.autograd.Function", module.source.module.body[0])
    need_once_differentiable(finding)
    finding.need(offset, text.replace("(Function)", f"({base})"))
    for node in ast.walk(family.root):
        is_owner = last_name(module.source.parents.get(node, node)) == "__init__"
        if node is family.base or (is_owner and module.dotted(node) == module.dotted(family.base)):
            assert isinstance(node, ast.expr)
            finding.replace(node, BASE)
