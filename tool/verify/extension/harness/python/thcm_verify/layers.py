"""Finds the autograd Functions that a port has edited, and how their old and new calls relate."""

from __future__ import annotations

import ast
import warnings
from pathlib import Path
from typing import Any

from .harness import LEGACY, PORTED, ROOT, Layer, settings

#: Today's PyTorch gives the old code its old meaning wherever only these have edited it.
SOUND_RULES = ("python/static-function", "python/import", "python/renamed", "python/python2")


def parsed(path: Path) -> ast.Module | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(path.read_bytes())
    except (OSError, SyntaxError, ValueError):
        return None


def methods_of(owner: ast.ClassDef) -> dict[str, ast.FunctionDef]:
    return {one.name: one for one in owner.body if isinstance(one, ast.FunctionDef)}


def functions_of(module: ast.Module) -> dict[str, ast.ClassDef]:
    return {
        one.name: one
        for one in module.body
        if isinstance(one, ast.ClassDef)
        and "forward" in methods_of(one)
        and any(ast.unparse(base).endswith("Function") for base in one.bases)
    }


def parameters(method: ast.FunctionDef | None) -> list[str]:
    return [one.arg for one in method.args.args[1:]] if method else []


def relation(old: ast.ClassDef, new: ast.ClassDef) -> dict[str, Any]:
    """The old constructor's parameters are found among the new forward's by name, or else last."""
    before, after = methods_of(old), parameters(methods_of(new)["forward"])
    names, inputs = parameters(before.get("__init__")), parameters(before["forward"])
    if not set(names) <= set(after) and len(after) == len(inputs) + len(names):
        after = inputs + names
    return {
        "name": old.name,
        "is_static": "staticmethod" in map(ast.unparse, before["forward"].decorator_list),
        "settings": {name: after.index(name) for name in names if name in after},
        "writes_inputs": "mark_dirty" in ast.unparse(old),
    }


def statement_at(node: ast.AST, line: int) -> tuple[int, int]:
    """The lines of the innermost one."""
    spans = [
        (min(part.lineno for part in [one, *getattr(one, "decorator_list", [])]), one.end_lineno)
        for one in ast.walk(node)
        if isinstance(one, ast.stmt) and one.end_lineno
    ]
    around = [(first, last) for first, last in spans if first <= line <= last]
    return min(around, key=lambda span: span[1] - span[0], default=(line, line))


def layer_of(file: str, module: ast.Module, old: ast.ClassDef, new: ast.ClassDef) -> Layer:
    """Gives the edits inside `old` their probes, whose numbers are negative."""
    edits = settings()["edits"]
    inside = range(old.lineno, (old.end_lineno or old.lineno) + 1)
    if not any(edit["file"] == file and edit["line"] in inside for edit in edits):
        place = {"file": file, "line": old.lineno, "column": old.col_offset + 1}
        edits.append({**place, "rule": "port/changed", "status": "review", "rounds": False})
    layer = Layer(f"{file}:{old.name}", file, relation(old, new))
    for number, edit in enumerate(edits, 1):
        if edit["file"] != file:
            continue
        layer.spans.append((-number, *statement_at(module, edit["line"])))
        if edit["line"] in inside:
            edit["probes"] = [-number]
        if edit["rule"].startswith("python/") and edit["rule"] not in SOUND_RULES:
            layer.unsound.append(-number)
    return layer


def edited_layers() -> list[Layer]:
    found = []
    for path in sorted((ROOT / LEGACY).rglob("*.py")):
        file = str(path.relative_to(ROOT / LEGACY))
        if not path.is_file() or b"Function" not in path.read_bytes():
            continue
        before, after = parsed(path), parsed(ROOT / PORTED / file)
        news = functions_of(after) if after else {}
        for name, old in (functions_of(before) if before else {}).items():
            if before and name in news and ast.dump(old) != ast.dump(news[name]):
                found.append(layer_of(file, before, old, news[name]))
    return found
