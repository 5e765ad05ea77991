"""The tree's autograd Functions whose `forward` is an instance method, and how they are used."""

from __future__ import annotations

import ast
from functools import cache, cached_property

from project import Module, Project
from source import last_name
from syntax import call_of, parameters_of

FUNCTION = ("torch.autograd.Function", "torch.autograd.function.Function")
OTHER_BASES = tuple(f"torch.autograd.function.{name}Function" for name in ("Inplace", "NestedIO"))


def methods_of(node: ast.ClassDef) -> dict[str, ast.FunctionDef]:
    return {member.name: member for member in node.body if isinstance(member, ast.FunctionDef)}


def is_plain(method: ast.FunctionDef) -> bool:
    return {"staticmethod", "classmethod"}.isdisjoint(map(last_name, method.decorator_list))


class Family:
    """A class that derives from PyTorch's, and then its descendants in the tree."""

    def __init__(self, module: Module, root: ast.ClassDef, base: ast.expr) -> None:
        self.module, self.root, self.base = module, root, base
        self.classes = [root]
        for known in self.classes:
            self.classes += [
                c for c in heirs_in(module.project).get(known, []) if c not in self.classes
            ]
        self.forwards = [m for c in self.classes if (m := methods_of(c).get("forward"))]

    @cached_property
    def uses(self) -> list[tuple[Module, ast.AST]]:
        """The names that may mean one of the classes, but for those in `super(Class, self)`."""
        project = self.module.project
        found = []
        for node in self.classes:
            for module in filter(None, map(project.module, project.spelling(node.name))):
                aliases = [a.asname for a in module.source.all(ast.alias) if a.name == node.name]
                for name in filter(None, dict.fromkeys([node.name, *aliases])):
                    for use in module.source.mentions.get(name, []):
                        meaning, outer = module.meaning(use), module.source.parents[use]
                        is_other = isinstance(meaning, ast.ClassDef) and meaning is not node
                        if not is_other and last_name(getattr(outer, "func", use)) != "super":
                            found.append((module, use))
        return found

    @cached_property
    def is_applied(self) -> bool:
        """Whether the tree calls `apply`, which takes a forward that only lacks its decorator."""

        def applies(module: Module, use: ast.AST) -> bool:
            owner = call_of(module.source, use) or use
            return last_name(module.source.parents[owner]) == "apply"

        return any(
            module.meaning(use) in self.classes and applies(module, use)
            for module, use in self.uses
        )

    @cached_property
    def is_called(self) -> bool:
        """Whether the tree makes an instance for anything but its `apply`."""
        return any(
            (made := call_of(module.source, use))
            and last_name(module.source.parents[made]) != "apply"
            for module, use in self.uses
        )

    @property
    def is_legacy(self) -> bool:
        plain = [forward for forward in self.forwards if is_plain(forward)]
        if not plain or self.is_applied:
            return bool(plain) and self.is_called
        takes_context = all(parameters_of(forward.args)[:1] == ["ctx"] for forward in plain)
        return self.is_called or "__init__" in methods_of(self.root) or not takes_context


@cache
def heirs_in(project: Project) -> dict[object, list[ast.ClassDef]]:
    found: dict[object, list[ast.ClassDef]] = {}
    for module in project.modules:
        for node in module.source.all(ast.ClassDef):
            for base in node.bases:
                found.setdefault(module.meaning(base), []).append(node)
    return found


@cache
def families_of(project: Project) -> list[Family]:
    found = []
    for name in FUNCTION + OTHER_BASES:
        for node in heirs_in(project).get(name, []):
            module = project.owner(node)
            base = next(base for base in node.bases if module.dotted(base) == name)
            found.append(Family(module, node, base))
    return [family for family in found if family.is_legacy]
