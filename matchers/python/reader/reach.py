"""The Python files that must load for a tree's extensions to be built and used."""

from __future__ import annotations

import ast
import os.path
from functools import cache

from finding import library_of
from project import Module, Project
from scopes import FUNCTIONS
from source import last_name
from syntax import keyword_of


@cache
def built_names(project: Project) -> set[str]:
    """The parts of the dotted names of the modules that the tree builds."""
    found = {"_C", "_ext"}
    for module in project.modules:
        for call in module.source.all(ast.Call):
            name = last_name(call.func)
            is_jit = name.startswith("load") and "cpp_extension." in module.dotted(call.func)
            if is_jit or name.lower().endswith("extension"):
                named = keyword_of(call, "name")
                for given in [named.value] if named else call.args[:1]:
                    if isinstance(given, ast.Constant):
                        found.update(str(given.value).split("."))
    return found


def imported_names(module: Module) -> set[str]:
    statements = [one for one in module.source.import_statements if library_of(one) != "torch"]
    names = [alias.name for statement in statements for alias in statement.names]
    names += [getattr(statement, "module", None) or "" for statement in statements]
    return {part for name in names for part in name.split(".")}


def loaded_with(module: Module) -> list[Module]:
    """What it imports, and its package."""
    folder = os.path.dirname(module.source.path.removesuffix("/__init__.py"))
    package = module.project.module(os.path.join(folder, "__init__.py"))
    return [*module.imports, *filter(None, [package])]


@cache
def build_scripts(project: Project) -> set[str]:
    files = project.request["read"]
    return {file["path"] for file in files if {"build", "ffi"} & {*file["questions"]}}


@cache
def around_extensions(project: Project) -> set[Module]:
    """The build scripts, all that leads to an extension by imports, and what those import."""
    reached = [
        m
        for m in project.modules
        if m.source.path in build_scripts(project) or imported_names(m) & built_names(project)
    ]
    importers: dict[Module, list[Module]] = {}
    for module in project.modules:
        for imported in module.imports:
            importers.setdefault(imported, []).append(module)
    for neighbours in (lambda module: importers.get(module, []), loaded_with):
        seen = set(reached)
        for module in reached:
            reached += [other for other in neighbours(module) if other not in seen]
            seen.update(neighbours(module))
    return set(reached)


def stops_extension(module: Module, node: ast.AST) -> bool:
    """Whether a failure there keeps a layer from loading or running. With no layer, any counts."""
    around = around_extensions(module.project)
    is_run_on_import = not any(isinstance(one, FUNCTIONS) for one in module.source.ancestors(node))
    is_layer = imported_names(module) & built_names(module.project)
    return not around or bool(is_layer) or (module in around and is_run_on_import)
