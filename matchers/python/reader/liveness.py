"""The statements of a script that some of its expressions depend on. The rest can be removed."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from typing import Optional

from edits import Edits
from source import Source, first_line, last_name

#: A variable: the function that it is local to, and its name. `sys.argv` is one of its own.
Variable = tuple[Optional[ast.AST], str]
MUTATORS = {"append", "extend", "insert", "pop", "remove", "setdefault", "update"}
EXITS = (ast.Break, ast.Continue, ast.Return, ast.Global, ast.Nonlocal)


def own_nodes(node: ast.AST, skipped: Collection[ast.AST] = ()) -> Iterator[ast.AST]:
    """Those of a statement, without the statements in it."""
    yield node
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.stmt) and child not in skipped:
            yield from own_nodes(child, skipped)


def bound_by(node: ast.AST) -> list[str]:
    if isinstance(node, (ast.Import, ast.ImportFrom)):
        return [alias.asname or alias.name.split(".")[0] for alias in node.names]
    if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
        return [node.id]
    if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        return [node.name]
    return [node.arg] if isinstance(node, ast.arg) else []


@cache
def locals_of(function: ast.AST) -> set[str]:
    inner = [node for node in ast.walk(function) if node is not function]
    shared = {
        n for node in inner if isinstance(node, (ast.Global, ast.Nonlocal)) for n in node.names
    }
    return {name for node in inner for name in bound_by(node)} - shared


class Liveness:
    def __init__(self, source: Source, replaced: Collection[ast.AST]) -> None:
        """What the `replaced` expressions read is not needed for their sake."""
        self.source, self.replaced = source, replaced
        self.live: set[ast.AST] = {source.module}
        self.needed: set[Variable] = set()
        #: The statements that may give a variable a value, or change the one that it has.
        self.changers: dict[Variable, list[ast.stmt]] = {}
        self._mutated: set[Variable] = set()
        self._aliases: dict[Variable, list[Variable]] = {}
        self._called: set[ast.AST] = set()
        self._functions = {n.name: n for n in source.nodes if isinstance(n, ast.FunctionDef)}
        for statement in source.nodes:
            if isinstance(statement, ast.stmt):
                for node in own_nodes(statement):
                    self.index(node, statement)

    def statement_of(self, node: ast.AST) -> ast.stmt:
        return next(n for n in (node, *self.source.ancestors(node)) if isinstance(n, ast.stmt))

    def functions_around(self, node: ast.AST) -> list[ast.FunctionDef]:
        return [
            outer for outer in self.source.ancestors(node) if isinstance(outer, ast.FunctionDef)
        ]

    def variable(self, name: str, user: ast.AST) -> Variable:
        return next((f for f in self.functions_around(user) if name in locals_of(f)), None), name

    def holder(self, node: ast.AST) -> Variable | None:
        """The variable that `a`, `a.b`, `a[b]` and `a.b()` are part of."""
        if isinstance(node, ast.Attribute) and last_name(node.value) in self.source.imports:
            return None, self.source.resolve(node)[0]
        if isinstance(node, (ast.Attribute, ast.Subscript)):
            return self.holder(node.value)
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            return self.holder(node.func.value)
        if not isinstance(node, ast.Name):
            return None
        name, statement = self.source.imports.get(node.id, ("", None))
        if statement:
            return (None, name) if isinstance(statement, ast.ImportFrom) else None
        return self.variable(node.id, node)

    def reads(self, node: ast.AST) -> set[Variable]:
        parts = list(own_nodes(node, self.replaced))
        names = {self.variable(part.id, part) for part in parts if isinstance(part, ast.Name)}
        return names | set(filter(None, map(self.holder, parts)))

    def index(self, node: ast.AST, statement: ast.stmt) -> None:
        for name in bound_by(node):
            self.changers.setdefault(self.variable(name, node), []).append(statement)
        changed: list[ast.expr] = []
        if isinstance(node, (ast.Attribute, ast.Subscript)) and not isinstance(node.ctx, ast.Load):
            changed = [node]
        elif isinstance(node, ast.AugAssign):
            changed = [node.target]
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            is_alone = isinstance(self.source.parents[node], ast.Expr)
            changed = [node.func.value] if is_alone or node.func.attr in MUTATORS else []
        elif isinstance(node, ast.Call) and (callee := self._functions.get(last_name(node.func))):
            # A function may change its arguments, and so its parameters are other names for them.
            for given in filter(
                None, map(self.holder, node.args + [k.value for k in node.keywords])
            ):
                self._aliases.setdefault(given, []).extend(
                    (callee, a.arg) for a in callee.args.args
                )
        elif isinstance(node, (ast.Assign, ast.For)):
            value = node.value if isinstance(node, ast.Assign) else node.iter
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            for whole in filter(None, map(self.holder, getattr(value, "elts", [value]))):
                self._aliases.setdefault(whole, []).extend(filter(None, [self.holder(target)]))
        for variable in filter(None, map(self.holder, changed)):
            self._mutated.add(variable)
            self.changers.setdefault(variable, []).append(statement)

    def need(self, variables: Iterable[Variable]) -> None:
        for variable in variables:
            if variable in self.needed:
                continue
            self.needed.add(variable)
            for statement in self.changers.get(variable, []):
                self.keep(statement)
                self.keep_callers(statement, within=variable[0])
            for alias in self._mutated.intersection(self._aliases.get(variable, [])):
                self.need([alias])
                if alias[0] is not variable[0]:
                    self.keep_callers(self.changers[alias][-1])

    def keep(self, node: ast.AST) -> None:
        """Also keeps what decides whether it runs."""
        statement = self.statement_of(node)
        if statement in self.live:
            return
        self.live.add(statement)
        self.need(self.reads(statement))
        if self.source.parents[statement] is not self.source.module:
            self.keep(self.source.parents[statement])
        inner = [part for part in ast.walk(statement) if isinstance(part, ast.stmt)]
        # What a `try` runs decides which way it goes, and a class may be used in any way.
        is_whole = isinstance(statement, (ast.Try, ast.ClassDef)) and not any(
            part in self.replaced for part in ast.walk(statement)
        )
        for part in inner:
            if is_whole or (isinstance(part, EXITS) and not isinstance(statement, ast.If)):
                self.keep(part)

    def keep_callers(self, node: ast.AST, within: ast.AST | None = None) -> None:
        """Keeps what leads to `node`, unless that only matters `within` a call of its function."""
        for function in self.functions_around(node)[:1]:
            if function is not within and function not in self._called:
                self._called.add(function)
                for mention in self.source.mentions.get(function.name, []):
                    self.keep(mention)
                    self.keep_callers(mention)

    def remove_the_rest(self, edits: Edits) -> None:
        for node in self.source.nodes:
            is_kept = node in self.live or self.source.parents.get(node) in self.live
            if node in self.live or (is_kept and isinstance(node, ast.ExceptHandler)):
                for name in ("body", "orelse", "finalbody"):
                    self.thin(edits, node, name)

    def thin(self, edits: Edits, owner: ast.AST, name: str) -> None:
        source, block = self.source, getattr(owner, name, [])
        if not block:
            return
        if (
            name == "orelse"
            and isinstance(owner, (ast.If, ast.For))
            and self.live.isdisjoint(block)
        ):
            edits.remove_lines((owner.body[-1].end_lineno or 0) + 1, block[-1].end_lineno or 0)
            return
        for index, statement in enumerate(block):
            if statement in self.live:
                continue
            last = statement.end_lineno or 0
            shares_line = index + 1 < len(block) and block[index + 1].lineno == last
            is_needed = index == 0 and self.live.isdisjoint(block)
            if shares_line or is_needed or source.indent(statement) is None:
                edits.replace(statement, "pass")
            elif index == 0:
                edits.remove_lines(first_line(statement), last)
            else:
                # The comments and the blank lines before it are its own.
                edits.remove_lines((block[index - 1].end_lineno or 0) + 1, last)
