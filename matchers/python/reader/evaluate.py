"""Works out, from the syntax tree alone, what a script passes to the functions that it imports.

It follows assignments, loops and the script's own functions. Whatever it cannot tell is UNKNOWN.
"""

from __future__ import annotations

import ast
import contextlib
import operator
import posixpath
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from source import last_name
from values import (
    UNKNOWN,
    Imported,
    Origins,
    Shadow,
    Unknown,
    copied,
    is_known,
    known,
    origins_of,
    traced,
)
from world import PATH_ATTRIBUTES, VERSION, World

#: Past these, loops and functions are no longer followed, and values are cut short.
MAX_STEPS, MAX_DEPTH, MAX_LENGTH = 200_000, 12, 100_000

OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Div: posixpath.join,
    ast.Mod: lambda left, right: left % known(right),
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Is: operator.eq,
    ast.IsNot: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, whole: item in whole,
    ast.NotIn: lambda item, whole: item not in whole,
}
CONTAINER_METHODS = {
    *("append", "clear", "copy", "count", "extend", "get", "index", "insert", "items", "keys"),
    *("pop", "remove", "reverse", "setdefault", "update", "values"),
}
#: What an operation raises on operands that it does not model.
FAILURES = (Unknown, TypeError, ValueError, LookupError, AttributeError, ArithmeticError)

Scope = dict[str, Any]
#: Whether a test holds, or the body of a `try` gets to its end.
Choices = dict[ast.AST, bool]


@dataclass
class Call:
    name: str
    args: list[Any]
    keywords: dict[str, Any]
    #: The call itself, then the calls of the script's functions that led to it.
    stack: list[ast.Call]
    #: False in a branch that was not chosen, and in a function that nothing calls.
    is_reached: bool


class Leave(Exception):
    """A `return`, `break` or `continue`."""

    def __init__(self, statement: ast.stmt, value: Any = UNKNOWN) -> None:
        self.statement, self.value = statement, value


def gives_up(body: list[ast.stmt]) -> bool:
    last = body[-1] if body else None
    if isinstance(last, ast.Expr) and isinstance(last.value, ast.Call):
        return last_name(last.value.func) == "exit"
    return isinstance(last, ast.Raise)


class Evaluator:
    def __init__(self, world: World, assumed: Choices | None = None) -> None:
        self.world = world
        #: The way taken at each test that could go either way. Those given here are kept to.
        self.choices: Choices = {}
        self._assumed = assumed or {}
        self._is_aside = False
        #: The calls of imported functions.
        self.calls: list[Call] = []
        #: The strings that were put together from others.
        self.computed: list[str] = []
        #: The tests of PyTorch's version that stop the script.
        self.version_gates: list[ast.expr] = []
        self._scopes: list[Scope] = [{"__file__": world.file, "__name__": "__main__"}]
        self._stack: list[ast.Call] = []
        self._entered: set[ast.AST] = set()
        self._compared: Origins = frozenset()
        self._steps = 0

    def run(self, module: ast.Module) -> None:
        with contextlib.suppress(Leave):
            self.block(module.body)
        for node in ast.walk(module):
            if isinstance(node, ast.FunctionDef) and node not in self._entered:
                self.aside(node.body, {argument.arg: UNKNOWN for argument in node.args.args})

    def aside(self, body: list[ast.stmt], variables: Scope) -> None:
        """Runs `body` for the calls in it, and forgets what it does to variables."""
        before = self._scopes, self._is_aside
        self._scopes, self._is_aside = [*map(Shadow, self._scopes), variables], True
        with contextlib.suppress(Leave):
            self.block(body)
        self._scopes, self._is_aside = before

    def choose(self, node: ast.AST, usual: bool = True) -> bool:
        if self._is_aside:
            return usual
        return self.choices.setdefault(node, self._assumed.get(node, usual))

    def holds(self, test: ast.expr) -> bool:
        truth = self.truth(test)
        return self.choose(test) if truth is None else truth

    def block(self, body: list[ast.stmt]) -> None:
        for statement in body:
            with contextlib.suppress(*FAILURES):
                self.execute(statement)

    def execute(self, node: ast.stmt) -> None:
        scope = self._scopes[-1]
        if isinstance(node, ast.Import):
            for alias in node.names:
                name = alias.name if alias.asname else alias.name.split(".")[0]
                scope[alias.asname or name] = Imported(name)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                scope[alias.asname or alias.name] = self.imported(f"{node.module}.{alias.name}")
        elif isinstance(node, ast.FunctionDef):
            scope[node.name] = node
        elif isinstance(node, ast.Assign):
            value = self.value(node.value)
            for target in node.targets:
                self.assign(target, value)
        elif isinstance(node, ast.AnnAssign) and node.value:
            self.assign(node.target, self.value(node.value))
        elif isinstance(node, ast.AugAssign):
            self.augment(node)
        elif isinstance(node, ast.Global):
            scope.update({f"global {name}": True for name in node.names})
        elif isinstance(node, ast.Expr):
            self.value(node.value)
        elif isinstance(node, (ast.If, ast.Assert)):
            self.branch(node)
        elif isinstance(node, ast.For):
            self.loop(node)
        elif isinstance(node, ast.While):
            self.loop_once(node)
        elif isinstance(node, (ast.With, ast.ClassDef)):
            self.block(node.body)
        elif isinstance(node, ast.Try):
            self.attempt(node)
        elif isinstance(node, ast.Delete):
            for target in node.targets:
                if isinstance(target, ast.Subscript):
                    del self.value(target.value)[self.value(target.slice)]
        elif isinstance(node, ast.Return):
            raise Leave(node, node.value and self.value(node.value))
        elif isinstance(node, (ast.Break, ast.Continue)):
            raise Leave(node)

    def branch(self, node: ast.If | ast.Assert) -> None:
        self._compared = frozenset()
        holds = self.truth(node.test)
        body, orelse = (node.body, node.orelse) if isinstance(node, ast.If) else ([], [ast.Raise()])
        if holds is None:
            # Optional parts count as chosen, unless choosing them ends the script or the function.
            holds = not gives_up(body) and not any(isinstance(s, ast.Return) for s in body)
            if not gives_up(body) and not gives_up(orelse):
                holds = self.choose(node.test, holds)
            self.aside(orelse if holds else body, {})
        elif gives_up(body if holds else orelse) and VERSION in self._compared:
            self.version_gates.append(node.test)
        self.block(body if holds else orelse)

    def attempt(self, node: ast.Try) -> None:
        for handler in node.handlers:
            self.aside(handler.body, {})
        rescues = [handler.body for handler in node.handlers if not gives_up(handler.body)]
        succeeds = not rescues or self.choose(node)
        self.block((node.body + node.orelse if succeeds else rescues[0]) + node.finalbody)

    def loop(self, node: ast.For) -> None:
        for item in self.items(node.iter):
            self.assign(node.target, item)
            try:
                self.block(node.body)
            except Leave as leave:
                if isinstance(leave.statement, ast.Return):
                    raise
                if isinstance(leave.statement, ast.Break):
                    break

    def loop_once(self, node: ast.While) -> None:
        """That is enough to show what depends on it."""
        try:
            self.block(node.body if self.holds(node.test) else [])
        except Leave as leave:
            if isinstance(leave.statement, ast.Return):
                raise

    def augment(self, node: ast.AugAssign) -> None:
        """A list changes under all its names."""
        old = self.value(node.target)
        new = self.value(ast.BinOp(node.target, node.op, node.value))
        if isinstance(old, list) and isinstance(new, list):
            old[:] = new
        else:
            self.assign(node.target, new)

    def assign(self, target: ast.expr, value: Any) -> None:
        if isinstance(target, ast.Name):
            self._scopes[0 if f"global {target.id}" in self._scopes[-1] else -1][target.id] = value
        elif isinstance(target, ast.Subscript):
            self.value(target.value)[self.value(target.slice)] = value
        elif isinstance(target, (ast.Tuple, ast.List)):
            fits = isinstance(value, (list, tuple)) and len(value) == len(target.elts)
            for index, element in enumerate(target.elts):
                self.assign(element, value[index] if fits else UNKNOWN)

    def value(self, node: ast.expr) -> Any:
        self._steps += 1
        try:
            return self.compute(node)
        except FAILURES:
            return UNKNOWN

    def truth(self, node: ast.expr) -> bool | None:
        if isinstance(node, ast.BoolOp):
            decisive = isinstance(node.op, ast.Or)
            truths = [self.truth(operand) for operand in node.values]
            return decisive if decisive in truths else None if None in truths else not decisive
        value = self.value(node)
        return bool(value) if is_known(value) else None

    def items(self, node: ast.expr) -> list[Any]:
        value = self.value(node)
        follows = isinstance(value, (list, tuple, dict)) and self._steps < MAX_STEPS
        return list(value) if follows else [UNKNOWN]

    def spread(self, nodes: list[ast.expr]) -> list[Any]:
        found = []
        for node in nodes:
            found += self.items(node.value) if isinstance(node, ast.Starred) else [self.value(node)]
        return found

    def imported(self, name: str) -> Any:
        return self.world.constants.get(name, Imported(name))

    def compute(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Constant):
            return traced(node.value, frozenset([node]))
        if isinstance(node, ast.Name):
            holders = [scope for scope in self._scopes if node.id in scope]
            return holders[-1][node.id] if holders else self.imported(node.id)
        if isinstance(node, (ast.List, ast.Set)):
            return self.spread(node.elts)
        if isinstance(node, ast.Tuple):
            return tuple(self.spread(node.elts))
        if isinstance(node, ast.Dict):
            return {self.value(k): self.value(v) for k, v in zip(node.keys, node.values) if k}
        if isinstance(node, (ast.ListComp, ast.SetComp, ast.GeneratorExp)):
            return list(self.comprehend(node.elt, node.generators))
        if isinstance(node, ast.JoinedStr):
            parts = [
                self.value(p.value if isinstance(p, ast.FormattedValue) else p) for p in node.values
            ]
            return self.apply(lambda *parts: "".join(map(str, known(parts))), *parts)
        if isinstance(node, ast.Attribute):
            owner = self.value(node.value)
            if isinstance(owner, Imported):
                return self.imported(f"{owner.name}.{node.attr}")
            return self.apply(PATH_ATTRIBUTES[node.attr], owner)
        if isinstance(node, ast.Subscript):
            whole, index = self.value(node.value), self.value(node.slice)
            return (
                self.apply(operator.getitem, whole, index)
                if isinstance(whole, str)
                else whole[index]
            )
        if isinstance(node, ast.Slice):
            return slice(
                *(part and self.value(part) for part in (node.lower, node.upper, node.step))
            )
        if isinstance(node, ast.BinOp):
            return self.combine(node.op, self.value(node.left), self.value(node.right))
        if isinstance(node, ast.Compare):
            values = self.spread([node.left, *node.comparators])
            self._compared |= origins_of(values)
            pairs = zip(node.ops, values, values[1:])
            return all(self.compare(op, left, right) for op, left, right in pairs)
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
            return -self.value(node.operand)
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            holds = self.truth(node.operand)
            return UNKNOWN if holds is None else not holds
        if isinstance(node, ast.BoolOp):
            for value in self.spread(node.values):
                if bool(known(value)) == isinstance(node.op, ast.Or):
                    break
            return value
        if isinstance(node, ast.IfExp):
            return self.value(node.body if self.holds(node.test) else node.orelse)
        return self.call(node) if isinstance(node, ast.Call) else UNKNOWN

    def compare(self, op: ast.cmpop, left: Any, right: Any) -> Any:
        if isinstance(left, Imported) and isinstance(right, Imported):
            return OPERATORS[type(op)](left, right)
        return OPERATORS[type(op)](known(left), right if isinstance(right, dict) else known(right))

    def combine(self, op: ast.operator, left: Any, right: Any) -> Any:
        if isinstance(op, ast.Add) and list in (type(left), type(right)):
            sides = [
                side if isinstance(side, (list, tuple)) else [UNKNOWN] for side in (left, right)
            ]
            return [*sides[0], *sides[1]][:MAX_LENGTH]
        return self.apply(OPERATORS[type(op)], left, right)

    def comprehend(self, element: ast.expr, loops: list[ast.comprehension]) -> Iterator[Any]:
        if not loops:
            yield self.value(element)
            return
        for item in self.items(loops[0].iter):
            self.assign(loops[0].target, item)
            if all(map(self.holds, loops[0].ifs)):
                yield from self.comprehend(element, loops[1:])

    def apply(self, function: Callable[..., Any], *args: Any, **keywords: Any) -> Any:
        origins = origins_of([args, keywords])
        result = traced(function(*args, **keywords), origins)
        self._compared |= origins
        if isinstance(result, str):
            if len(result) > MAX_LENGTH:
                return UNKNOWN
            self.computed.append(result)
        return result

    def call(self, node: ast.Call) -> Any:
        args, keywords = self.spread(node.args), {}
        for keyword in node.keywords:
            value = self.value(keyword.value)
            if keyword.arg:
                keywords[keyword.arg] = value
            elif isinstance(value, dict):
                keywords.update(value)

        if isinstance(node.func, ast.Attribute):
            owner, name = self.value(node.func.value), node.func.attr
            if isinstance(owner, str):
                return self.apply(self.world.methods[name], owner, *known(args), **known(keywords))
            if isinstance(owner, (list, dict)) and name in CONTAINER_METHODS:
                if name == "extend" and not isinstance(args[0], (list, tuple)):
                    args = [[UNKNOWN]]
                result = getattr(owner, name)(*copied(args), **copied(keywords))
                return list(result) if name in ("items", "keys", "values") else result
            callee = Imported(f"{owner.name}.{name}") if isinstance(owner, Imported) else UNKNOWN
        else:
            callee = self.value(node.func)

        if isinstance(callee, ast.FunctionDef):
            follows = len(self._stack) < MAX_DEPTH and self._steps < MAX_STEPS
            return self.enter(callee, node, args, keywords) if follows else UNKNOWN
        if not isinstance(callee, Imported):
            return UNKNOWN
        if callee.name in ("os.getenv", "os.environ.get") and "ARCH" in args[0]:
            return args[1]
        if callee.name in self.world.functions:
            return self.apply(self.world.functions[callee.name], *args, **keywords)
        stack = [node, *self._stack]
        self.calls.append(
            Call(callee.name, copied(args), copied(keywords), stack, not self._is_aside)
        )
        return UNKNOWN

    def enter(
        self, function: ast.FunctionDef, call: ast.Call, args: list[Any], keywords: Scope
    ) -> Any:
        self._entered.add(function)
        signature = function.args
        names = [argument.arg for argument in signature.posonlyargs + signature.args]
        scope: Scope = dict.fromkeys(names, UNKNOWN)
        scope.update(zip(reversed(names), map(self.value, reversed(signature.defaults))))
        for argument, default in zip(signature.kwonlyargs, signature.kw_defaults):
            scope[argument.arg] = self.value(default) if default else UNKNOWN
        scope.update(zip(names, args))
        scope.update({name: keywords.pop(name) for name in list(keywords) if name in scope})
        if signature.vararg:
            scope[signature.vararg.arg] = args[len(names) :]
        if signature.kwarg:
            scope[signature.kwarg.arg] = keywords

        self._scopes.append(scope)
        self._stack.insert(0, call)
        try:
            self.block(function.body)
        except Leave as leave:
            return leave.value
        finally:
            self._scopes.pop()
            self._stack.pop(0)
        return None
