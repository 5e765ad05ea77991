"""The tree's Python as a whole, and what a name in it stands for."""

from __future__ import annotations

import ast
import os.path
import re
import sys
from collections.abc import Iterator
from functools import cache, cached_property
from importlib.machinery import PathFinder
from pathlib import PurePosixPath
from typing import Any, Union

from scopes import Scopes
from source import UNREADABLE, Source

#: A dotted name from outside the tree, or a module or a class of the tree.
Meaning = Union[str, "Module", ast.ClassDef, None]

#: What `import *` is known to bring from outside the tree.
STARRED = {"torch.autograd": {"Function", "Variable"}, "torch.autograd.function": {"Function"}}


@cache
def is_standard(name: str) -> bool:
    """The first folder of the path is the reader's own, and the others are the standard library."""
    return name in sys.builtin_module_names or bool(PathFinder.find_spec(name, sys.path[1:]))


class Project:
    def __init__(self, request: dict[str, Any], contents: dict[str, bytes]) -> None:
        self.request, self.contents = request, contents
        self.errors: dict[str, Exception] = {}
        self._modules: dict[str, Module | None] = {}
        self._words: dict[str, set[bytes]] = {}
        self._owners: dict[ast.ClassDef, Module] = {}
        self._by_name: dict[str, list[str]] = {}
        for path in contents:
            stem = path.removesuffix(".py").removesuffix("__init__").rstrip("/")
            self._by_name.setdefault(os.path.basename(stem), []).append(stem)

    def module(self, path: str) -> Module | None:
        """None if there is no such file, or it does not parse."""
        if path not in self._modules and path in self.contents:
            self._modules[path] = None
            try:
                module = self._modules[path] = Module(self, Source(path, self.contents[path]))
                self._owners.update(dict.fromkeys(module.source.all(ast.ClassDef), module))
            except UNREADABLE as error:
                self.errors[path] = error
        return self._modules.get(path)

    @cached_property
    def modules(self) -> list[Module]:
        paths = [path for path in self.contents if path.endswith(".py")]
        return [module for module in map(self.module, paths) if module]

    def owner(self, node: ast.ClassDef) -> Module:
        return self._owners[node]

    def spelling(self, word: str) -> Iterator[str]:
        """The paths of the files that have a word."""
        spelled = word.encode()
        for path, data in self.contents.items():
            if path not in self._words and spelled in data:
                self._words[path] = set(re.findall(rb"[\w\x80-\xff]+", data))
            if spelled in self._words.get(path, ()):
                yield path

    def at(self, stem: str) -> Module | None:
        return self.module(stem + ".py") or self.module(os.path.join(stem, "__init__.py"))

    def find(self, name: str, importer: str) -> Module | None:
        """Scripts add to `sys.path` as they like, so this is the nearest path that ends so."""
        if (top := name.partition(".")[0]) in ("torch", "numpy") or is_standard(top):
            return None
        ending = "/" + name.replace(".", "/")
        stems = self._by_name.get(name.rpartition(".")[2], [])
        stems = [stem for stem in stems if f"/{stem}".endswith(ending)]
        stems.sort(key=lambda stem: (-len(os.path.commonpath([stem, importer])), len(stem)))
        return next((m for m in map(self.at, stems) if m and m.source.path != importer), None)


class Module:
    def __init__(self, project: Project, source: Source) -> None:
        self.project, self.source = project, source
        self._meanings: dict[ast.AST, Meaning] = {}
        self._members: dict[str, Meaning] = {}

    @cached_property
    def scopes(self) -> Scopes:
        return Scopes(self.source)

    def dotted(self, node: ast.AST) -> str:
        """Such as "numpy.float" for `np.float`, or "builtins.len". Empty for the tree's own."""
        meaning = self.meaning(node)
        return meaning if isinstance(meaning, str) else ""

    def meaning(self, node: ast.AST) -> Meaning:
        """Of a name, an attribute, or what binds a name."""
        if node not in self._meanings:
            # A name that leads back to itself means nothing.
            self._meanings[node] = None
            self._meanings[node] = self._resolve(node)
        return self._meanings[node]

    def member(self, name: str) -> Meaning:
        if name not in self._members:
            self._members[name] = None
            binders = self.scopes.bound_in(self.source.module, name)
            self._members[name] = self._agreed(binders) if binders else self._starred(name)
        return self._members[name]

    def imported_by(self, statement: ast.ImportFrom, name: str = "") -> Meaning:
        """The module of a `from` statement, or a module `name` in it."""
        dotted = ".".join(filter(None, [statement.module, name]))
        if not statement.level:
            return self.project.find(dotted, self.source.path) or dotted
        folders = PurePosixPath(self.source.path).parts
        if statement.level > len(folders):
            return None
        return self.project.at(
            "/".join([*folders[: -statement.level], *dotted.split(".")]).rstrip("/")
        )

    @cached_property
    def imports(self) -> set[Module]:
        """The tree's modules that this one names in an import."""
        found: list[Meaning] = []
        for alias in self.source.all(ast.alias):
            statement = self.source.parents[alias]
            if isinstance(statement, ast.ImportFrom):
                found += [self.imported_by(statement), self.imported_by(statement, alias.name)]
            else:
                found.append(self.project.find(alias.name, self.source.path))
        return {one for one in found if isinstance(one, Module)}

    def _resolve(self, node: ast.AST) -> Meaning:
        if isinstance(node, ast.Attribute):
            return self._inside(self.meaning(node.value), node.attr)
        if isinstance(node, ast.alias):
            return self._import(node)
        if isinstance(node, ast.ClassDef):
            return node
        if not isinstance(node, ast.Name):
            return None
        if not isinstance(node.ctx, ast.Load):
            value = self.scopes.value_of(node)
            return self.meaning(value) if value else None
        if binders := self.scopes.binders(node.id, node):
            return self._agreed(binders)
        return self._starred(node.id) or f"builtins.{node.id}"

    def _agreed(self, binders: list[ast.AST]) -> Meaning:
        meanings = set(map(self.meaning, binders))
        return meanings.pop() if len(meanings) == 1 else None

    def _import(self, alias: ast.alias) -> Meaning:
        statement = self.source.parents[alias]
        if not isinstance(statement, ast.ImportFrom):
            name = alias.name if alias.asname else alias.name.partition(".")[0]
            return self.project.find(name, self.source.path) or name
        submodule = self.imported_by(statement, alias.name)
        owner = self.imported_by(statement)
        if isinstance(owner, Module):
            return owner.member(alias.name) or (
                submodule if isinstance(submodule, Module) else None
            )
        return submodule

    def _inside(self, owner: Meaning, name: str) -> Meaning:
        if isinstance(owner, str):
            return self.project.find(f"{owner}.{name}", self.source.path) or f"{owner}.{name}"
        if isinstance(owner, Module):
            folder = os.path.dirname(owner.source.path)
            is_package = owner.source.path.endswith("__init__.py")
            submodule = self.project.at(os.path.join(folder, name)) if is_package else None
            return owner.member(name) or submodule
        if owner:
            module = self.project.owner(owner)
            return module._agreed(module.scopes.bound_in(owner, name))
        return None

    def _starred(self, name: str) -> Meaning:
        for statement in reversed(self.source.all(ast.ImportFrom)):
            if statement.names[0].name != "*":
                continue
            owner = self.imported_by(statement)
            if isinstance(owner, Module) and (found := owner.member(name)):
                return found
            if isinstance(owner, str) and name in STARRED.get(owner, ()):
                return f"{owner}.{name}"
        return None
