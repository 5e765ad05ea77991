"""
summary: Ports Python 2 in the build scripts, and in whatever loads with the extension.
why: >-
  Such a file does not run on a Python that PyTorch supports. Its syntax and its removed names are
  ported. Its division of integers, and its lists that are now iterators, are ported for review.
before: |
  for i in xrange(len(rois) / 2):
      print "pair", i
after: |
  for i in range(len(rois) // 2):
      print("pair", i)
limits: >-
  Other files in Python 2 are reported once. A division changes if both sides are evidently
  integers, or if it gives a size. Tuple parameters are not read.
"""

from __future__ import annotations

import ast
import os.path
import re
from collections.abc import Iterator
from functools import cache

from edits import Piece
from era import predates_1_3
from finding import Finding, once_per_file
from flow import places_of
from project import Module, Project, is_standard
from reach import around_extensions
from renames import Renamer
from source import last_name
from syntax import call_of, is_guarded, method_calls
from tensors import is_integer

COUNTERS = ("narrow", "range", "repeat", "reshape", "resize_", "view", "xrange")
ITERATORS = {f"builtins.{name}" for name in ("filter", "map", "range", "zip")}


@cache
def removed_names(module: Module) -> list[Finding]:
    return list(Renamer(module, "python/python2").findings())


def has_old_syntax(module: Module) -> bool:
    return bool(module.source.old_syntax and module.source.old_syntax.repairs)


def shows_python_2(module: Module) -> bool:
    """Mixed tabs do not, since they are as often a slip in a later tree."""
    return has_old_syntax(module) or bool(removed_names(module))


@cache
def left_out(project: Project) -> list[Module]:
    return [m for m in project.modules if has_old_syntax(m) and m not in around_extensions(project)]


def syntax(module: Module) -> Iterator[Finding]:
    source = module.source
    repairs = (
        sorted(source.old_syntax.repairs + source.old_syntax.indents) if source.old_syntax else []
    )
    for first in repairs[:1]:
        finding = Finding(module, (source.offset_of(first.begin), source.offset_of(first.end)))
        for begin, end, text in repairs:
            at = source.offset_of(begin)
            if begin == end:
                finding.beside((source.line_start(begin[0]), at), 1, text)
            else:
                finding.splice(at, source.offset_of(end), text)
        yield finding.exact("this file's syntax is now Python 3's")


@cache
def defines(project: Project, function: str) -> bool:
    return any(b"def " + function.encode() in data for data in project.contents.values())


def dictionary_methods(module: Module) -> Iterator[Finding]:
    source = module.source
    for receiver, call in method_calls(source, "iteritems", "iterkeys", "itervalues", "has_key"):
        name = last_name(call.func)
        is_own = defines(module.project, name)
        if is_own or len(call.args) != (name == "has_key") or is_guarded(source, call):
            continue
        finding, end = Finding(module, call), source.span(call.func)[1]
        if name == "has_key":
            is_bare = isinstance(
                source.parents[call], (ast.If, ast.BoolOp, ast.UnaryOp, ast.Assert)
            )
            outer = source.parents[call]
            whole = outer if isinstance(outer, ast.UnaryOp) else call
            word = " in " if whole is call else " not in "
            pieces: list[Piece] = [source.span(call.args[0]), word, source.span(receiver)]
            finding.collage(source.span(whole), [*pieces] if is_bare else ["(", *pieces, ")"])
        else:
            finding.splice(end - len(name), end, name.removeprefix("iter"))
        yield finding.review(f"a dictionary has no {name} now")


@cache
def package_parts(project: Project) -> set[Module]:
    """The modules that are loaded under a package's name, and not as scripts or beside one."""

    def folder(module: Module) -> str:
        return os.path.dirname(module.source.path)

    parts = [one for one in project.modules if one.source.path.endswith("/__init__.py")]
    parts += [one for by in project.modules for one in by.imports if folder(one) != folder(by)]
    seen = set(parts)
    for part in parts:
        parts += part.imports - seen
        seen |= part.imports
    return seen


def sibling_imports(module: Module) -> Iterator[Finding]:
    """Python 2 looked beside a package's module first."""
    source, project = module.source, module.project
    folder = os.path.dirname(source.path)
    is_in_package = os.path.join(folder, "__init__.py") in project.contents
    if (
        not (folder and is_in_package and module in package_parts(project))
        or b"sys.path" in source.data
    ):
        return
    for statement in source.import_statements:
        is_from = isinstance(statement, ast.ImportFrom)
        name = getattr(statement, "module", None) or statement.names[0].name
        is_simple = (
            not getattr(statement, "level", 0)
            if is_from
            else len(statement.names) == 1 and "." not in name
        )
        top = name.partition(".")[0]
        # Python 3 finds these too, and the file may well be meant for it.
        if is_standard(top) or top in folder.split("/") or project.at(top):
            continue
        sibling = project.at(os.path.join(folder, top))
        if not is_simple or sibling in (None, module) or is_guarded(source, statement):
            continue
        finding, begin = Finding(module, statement), source.span(statement)[0]
        if is_from:
            finding.insert(source.data.index(name.encode(), begin + len("from")), ".")
        else:
            finding.insert(begin, "from . ")
        yield finding.review(f"{name} is the module beside this one, which Python 2 found first")


@cache
def is_unreachable_by_path(project: Project, folder: bytes) -> bool:
    """Whether no script of an old tree can have put a folder of that name on `sys.path`."""
    return predates_1_3(project) and not any(
        b"sys.path" in data and re.search(rb"['\"/]%s/?['\"]" % re.escape(folder), data)
        for data in project.contents.values()
    )


def is_used_as_list(module: Module, node: ast.expr) -> bool:
    outer = module.source.parents[node]
    if isinstance(outer, ast.Assign) and isinstance(outer.targets[0], ast.Name):
        uses = module.scopes.uses_of(outer.targets[0])
        return isinstance(node, ast.Call) and any(is_used_as_list(module, use) for use in uses)
    if isinstance(outer, ast.Call):
        return last_name(outer.func) in ("array", "len", "shuffle")
    is_method = last_name(outer) in ("append", "extend", "index", "pop", "remove", "sort")
    return is_method or isinstance(outer, (ast.Subscript, ast.BinOp))


def lists(module: Module) -> Iterator[Finding]:
    source = module.source
    calls = [call for _, call in method_calls(source, "items", "keys", "values") if not call.args]
    for node in (node for name in sorted(ITERATORS) for node in source.mentions.get(name[9:], [])):
        if module.dotted(node) in ITERATORS and (call := call_of(source, node)):
            calls.append(call)
    for call in calls:
        if is_used_as_list(module, call):
            finding = Finding(module, call)
            finding.wrap(call, "list(", ")")
            yield finding.review(f"{last_name(call.func)} gave a list in Python 2")


def must_be_whole(module: Module, node: ast.AST) -> bool:
    """Whether it is a count, a size or an index, where a float raises."""
    outer = module.source.parents[node]
    if isinstance(outer, ast.Call):
        is_layer = module.dotted(outer.func).startswith(("torch.nn.Conv", "torch.nn.Linear"))
        return node in outer.args and (is_layer or last_name(outer.func) in COUNTERS)
    if isinstance(outer, ast.keyword):
        return outer.arg in ("padding", "size", "stride")
    return isinstance(outer, ast.Slice)


def divisions(module: Module) -> Iterator[Finding]:
    source, doubts = module.source, []
    for node in source.all(ast.BinOp):
        if not isinstance(node.op, ast.Div) or any(
            last_name(part) == "float" or isinstance(getattr(part, "value", 0), float)
            for part in ast.walk(node)
        ):
            continue
        # The other files of such a tree may have been written for either Python.
        sides = [shows_python_2(module) and is_integer(module, s) for s in (node.left, node.right)]
        if all(sides) or any(must_be_whole(module, one) for one in places_of(module, node)):
            finding = Finding(module, node)
            finding.insert(source.data.index(b"/", source.span(node.left)[1]), "/")
            yield finding.review("the quotient of two integers stays whole, as in Python 2")
        elif any(sides):
            doubts.append(node)
    # Not a hazard: once the file is ported, nothing shows that it was Python 2.
    for finding in once_per_file(module, doubts, "in Python 2, / on two integers was what // is"):
        yield finding.review(finding.message + "; these may be such, and stay as they are")


def propose(module: Module) -> Iterator[Finding]:
    if module not in around_extensions(module.project):
        if (others := left_out(module.project))[:1] == [module]:
            names = ", ".join(other.source.path for other in others[:6]) + " and more" * (
                len(others) > 6
            )
            why = f"Python 2 is left as it is where no extension needs it: in {names}"
            yield Finding(module, (0, 0)).hazard(why)
        return
    yield from syntax(module)
    yield from removed_names(module)
    future = {module.dotted(alias) for alias in module.source.all(ast.alias)}
    folder = os.path.basename(os.path.dirname(module.source.path)).encode()
    may_be_old = is_python_2(module.project) or is_unreachable_by_path(module.project, folder)
    if may_be_old and "__future__.absolute_import" not in future:
        yield from sibling_imports(module)
    if is_python_2(module.project):
        yield from dictionary_methods(module)
        yield from lists(module)
        if "__future__.division" not in future:
            yield from divisions(module)


@cache
def is_python_2(project: Project) -> bool:
    return any(map(shows_python_2, around_extensions(project)))
