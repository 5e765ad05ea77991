"""Which statements of a file give a name its value."""

from __future__ import annotations

import ast

from source import Source

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def bound_name(node: ast.AST) -> str | None:
    if isinstance(node, ast.Name):
        return None if isinstance(node.ctx, ast.Load) else node.id
    if isinstance(node, ast.alias):
        return node.asname or node.name.split(".")[0]
    if isinstance(node, ast.arg):
        return node.arg
    return node.name if isinstance(node, (*FUNCTIONS, ast.ClassDef, ast.ExceptHandler)) else None


class Scopes:
    def __init__(self, source: Source) -> None:
        self.source = source
        self._binders: dict[str, list[ast.AST]] = {}
        for kind in (ast.Name, ast.alias, ast.arg, *FUNCTIONS, ast.ClassDef, ast.ExceptHandler):
            for node in source.all(kind):
                if name := bound_name(node):
                    self._binders.setdefault(name, []).append(node)
        self._by_scope: dict[str, dict[ast.AST, list[ast.AST]]] = {}
        self._uses: dict[str, dict[ast.AST, list[ast.Name]]] = {}
        self._globals = {
            (self.around(node), name) for node in source.all(ast.Global) for name in node.names
        }

    def around(self, node: ast.AST) -> ast.AST:
        """The innermost scope. Decorators, bases and defaults belong to the one outside."""
        is_parameter = isinstance(node, ast.arg)
        for outer in self.source.ancestors(node):
            if isinstance(outer, (*FUNCTIONS, ast.ClassDef, ast.Lambda)):
                if is_parameter or isinstance(node, ast.stmt) or node is outer.body:
                    return outer
            elif isinstance(outer, COMPREHENSIONS):
                return outer
            node = outer
        return self.source.module

    def bound_in(self, scope: ast.AST, name: str) -> list[ast.AST]:
        if name not in self._by_scope:
            self._by_scope[name] = {}
            for node in self._binders.get(name, []):
                self._by_scope[name].setdefault(self.owner(node, name), []).append(node)
        return self._by_scope[name].get(scope, [])

    def binders(self, name: str, at: ast.AST) -> list[ast.AST]:
        """All that bind the variable which `name` means at a node."""
        if name not in self._binders:
            return []
        scope = innermost = self.around(at)
        while scope is not self.source.module:
            is_seen = scope is innermost or not isinstance(scope, ast.ClassDef)
            if is_seen and (found := self.bound_in(scope, name)):
                return found
            scope = self.around(scope)
        return self.bound_in(scope, name)

    def reaching(self, use: ast.Name) -> list[ast.AST]:
        """The binders whose value the name may have."""
        binders, source = self.binders(use.id, use), self.source
        if len(binders) < 2 or any(self.around(one) is not self.around(use) for one in binders):
            return binders
        here, outer = source.span(use)[0], [use, *source.ancestors(use)]

        def done(binder: ast.AST) -> int:
            statement = source.statement(binder)
            return source.span(statement)[not hasattr(statement, "body")]

        def dominates(binder: ast.AST) -> bool:
            is_before = isinstance(binder, ast.Name) and done(binder) <= here
            return is_before and any(one in outer for one in source.block(source.statement(binder)))

        last = max(filter(dominates, binders), key=done, default=None)
        start = done(last) if last else 0
        loops = [source.span(one) for one in outer if isinstance(one, (ast.For, ast.While))]
        end = max([here, *(stop for begin, stop in loops if begin >= start)])
        return [one for one in binders if start <= done(one) <= end] or binders

    def value_of(self, binder: ast.AST) -> ast.expr | None:
        """What is assigned to a target, if the statement spells it."""
        outer = self.source.parents[binder]
        if isinstance(outer, (ast.Assign, ast.AnnAssign)):
            return outer.value
        whole = self.value_of(outer) if isinstance(outer, ast.Tuple) else None
        if isinstance(outer, ast.Tuple) and isinstance(whole, ast.Tuple):
            pairs = zip(outer.elts, whole.elts) if len(outer.elts) == len(whole.elts) else ()
            return next((value for target, value in pairs if target is binder), None)
        return None

    def values_of(self, node: ast.expr) -> list[ast.expr | None]:
        """What a variable may hold, with None for the unknown. Other code is its own value."""
        if not isinstance(node, ast.Name):
            return [node]
        return [self.value_of(binder) for binder in self.reaching(node)] or [None]

    def owner(self, binder: ast.AST, name: str) -> ast.AST:
        """The scope of the variable that it binds."""
        own = self.around(binder)
        return self.source.module if (own, name) in self._globals else own

    def uses_of(self, binder: ast.AST) -> list[ast.Name]:
        name = bound_name(binder) or ""
        if name not in self._uses:
            self._uses[name] = {}
            for node in self.source.mentions.get(name, []):
                if not isinstance(node, ast.Name) or not isinstance(node.ctx, ast.Load):
                    continue
                if found := self.binders(name, node):
                    self._uses[name].setdefault(self.owner(found[0], name), []).append(node)
        return list(self._uses[name].get(self.owner(binder, name), []))
